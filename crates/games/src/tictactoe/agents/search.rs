//! `minimax`, `alphabeta` and `expectimax`. Without a formula, a board at the depth limit counts as
//! a draw.
//!
//! [`lookahead`](arena_agents::search::lookahead) would do, but allocates a list at every node.

use arena_agents::formula::{self, Formula};
use arena_agents::search::{Algorithm, Decision, LeafValue, Ties, Tree, Turn};
use arena_core::model::{
    Agent, AgentType, Context, Fault, Param, Position, Scene, Seat, number_json,
};

use crate::tictactoe::TicTacToe;
use crate::tictactoe::rules::{Board, Cells, INDICES, Square};

pub(super) fn agent_type(algorithm: Algorithm) -> AgentType<TicTacToe> {
    let depth = Param::int("depth", 1..=100, "Plies to look ahead; 9 reach every end").default(9);

    AgentType::prepared(algorithm.name(), algorithm.help(), move |game, params, _| {
        let formula = Formula::if_given(game, params)?;
        let depth = params.int("depth") as u32;
        let ties = Ties::of(params);
        Ok(move |_: &TicTacToe| Searcher {
            settings: Settings { algorithm, depth, ties },
            formula: formula.clone().map(RememberedFormula::new),
            value: 0.0,
        })
    })
    .params([depth, Ties::First.param()])
    .params(formula::params())
    .resolve(formula::resolve_optional)
    .counters(&["nodes"])
}

struct Searcher {
    settings: Settings,
    formula: Option<RememberedFormula>,
    value: f64,
}

#[derive(Clone, Copy)]
struct Settings {
    algorithm: Algorithm,
    depth: u32,
    ties: Ties,
}

impl Settings {
    fn search<V: LeafValue>(
        self,
        root: &Board,
        rate: impl FnMut(&Board) -> V,
        context: &mut Context,
    ) -> Result<Decision<Square>, Fault> {
        let mut tree = Lookahead { seat: root.mover(), max_steps: root.steps() + self.depth, rate };
        self.algorithm.search(&mut tree, root, self.ties, context)
    }
}

impl Agent<TicTacToe> for Searcher {
    fn choose(
        &mut self,
        _: &TicTacToe,
        root: &Board,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        let settings = self.settings;
        let decision = if let Some(formula) = &mut self.formula {
            let decision = settings.search(root, |board| formula.rate(root, board), context);
            formula.check().and(decision)?
        } else {
            // An early win counts for more, unless that would distort an average.
            let limit = if settings.algorithm == Algorithm::Expectimax { 1 } else { i32::MAX };
            let rate = |board: &Board| board.worth(root.mover()).clamp(-limit, limit);
            let decision = settings.search(root, rate, context)?;
            Decision { value: decision.value.clamp(-1.0, 1.0), ..decision }
        };

        context.count(0, decision.nodes);
        self.value = decision.value;
        Ok(decision.mv)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), number_json(self.value));
    }
}

/// There are so few boards that a formula is worked out only once for each.
struct RememberedFormula {
    formula: Formula<TicTacToe>,
    /// By board and seat, with NaN for what is unknown. It is empty if values depend on the root.
    known: Vec<[f64; 2]>,
}

impl RememberedFormula {
    fn new(formula: Formula<TicTacToe>) -> Self {
        let boards = if formula.looks_back() { 0 } else { INDICES };
        Self { formula, known: vec![[f64::NAN; 2]; boards] }
    }

    #[inline]
    fn rate(&mut self, root: &Board, board: &Board) -> f64 {
        let seat = root.mover();
        let mut rate = || self.formula.rate(&Scene::new(&TicTacToe, root, board, seat));
        let Some(known) = self.known.get_mut(board.index()) else { return rate() };
        if known[seat].is_nan() {
            known[seat] = rate();
        }
        known[seat]
    }

    /// What was rated after a fault is forgotten.
    fn check(&mut self) -> Result<(), Fault> {
        self.formula.check().inspect_err(|_| self.known.fill([f64::NAN; 2]))
    }
}

struct Lookahead<R> {
    seat: Seat,
    /// The number of marks at which the search stops.
    max_steps: u32,
    rate: R,
}

impl<V: LeafValue, R: FnMut(&Board) -> V> Tree for Lookahead<R> {
    type Node = Board;
    type Move = Square;
    type Moves = Cells;
    type Value = V;

    fn turn(&self, board: &Board) -> Turn {
        if board.is_over() || board.steps() == self.max_steps {
            Turn::Leaf
        } else if board.mover() == self.seat {
            Turn::Max
        } else {
            Turn::Min
        }
    }

    fn moves(&mut self, board: &Board) -> Cells {
        board.free()
    }

    fn enter(&mut self, board: &Board, square: Square) -> Board {
        board.after(square)
    }

    fn value(&mut self, board: &Board) -> V {
        (self.rate)(board)
    }
}
