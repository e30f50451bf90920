//! `minimax` and `alphabeta`, which try the best few points by their pattern scores.

use std::cmp::Reverse;
use std::sync::Arc;

use arena_agents::formula::{self, Formula};
use arena_agents::search::{Algorithm, Ties, Tree, Turn};
use arena_core::model::{
    Agent, AgentType, Context, Fault, Param, Position, Scene, Seat, shortest_json,
};

use crate::gomoku::scorer::{self, PatternScores, Points, Scorer, Totals};
use crate::gomoku::{Board, Colour, Gomoku, MAX_POINTS, Point};

/// The value of a win, less one for each ply before it. No sum of scores comes near it.
const WIN: f64 = 1e12;

pub(super) fn minimax() -> AgentType<Gomoku> {
    agent_type(Algorithm::Minimax, "Searches the points with the best pattern scores")
}

pub(super) fn alphabeta() -> AgentType<Gomoku> {
    agent_type(Algorithm::AlphaBeta, Algorithm::AlphaBeta.help())
}

fn agent_type(algorithm: Algorithm, help: &str) -> AgentType<Gomoku> {
    AgentType::prepared(algorithm.name(), help, move |game, params, _| {
        let table = Arc::new(PatternScores::of(params, false)?);
        let formula = Formula::if_given(game, params)?;
        let ties = Ties::of(params);
        let depth = params.int("depth") as u32;
        let width = params.int("width") as usize;
        Ok(move |game: &Gomoku| Searcher {
            algorithm,
            ties,
            depth,
            width,
            scorer: Scorer::new(game, table.clone()),
            formula: formula.clone(),
            value: 0.0,
        })
    })
    .params([
        Param::int("depth", 1..=64, "Plies to look ahead").default(4),
        Param::int("width", 1..=MAX_POINTS as i64, "Moves tried at each node").default(10),
        Ties::First.param(),
    ])
    .params(scorer::params())
    .params(formula::params())
    .resolve(|game, params, lookup| {
        scorer::resolve(params, false)?;
        formula::resolve_optional(game, params, lookup)
    })
    .counters(&["nodes"])
}

struct Searcher {
    algorithm: Algorithm,
    ties: Ties,
    depth: u32,
    width: usize,
    scorer: Scorer,
    formula: Option<Formula<Gomoku>>,
    value: f64,
}

impl Agent<Gomoku> for Searcher {
    fn choose(
        &mut self,
        game: &Gomoku,
        root: &Board,
        context: &mut Context,
    ) -> Result<Point, Fault> {
        let Self { depth, width, .. } = *self;
        self.scorer.sync_with(root);
        let leaves = self.formula.as_mut().map(|formula| FormulaLeaves {
            formula,
            game,
            root,
            board: root.clone(),
        });
        let mut tree = Lookahead { scorer: &mut self.scorer, depth, width, leaves };
        let start = Node { ply: 0, ended: None };
        let decision = self.algorithm.search(&mut tree, &start, self.ties, context);
        if let Some(formula) = &mut self.formula {
            formula.check()?;
        }

        let decision = decision?;
        context.count(0, decision.nodes);
        self.value = decision.value;
        Ok(decision.mv)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), shortest_json(self.value));
    }
}

struct Lookahead<'a> {
    scorer: &'a mut Scorer,
    depth: u32,
    width: usize,
    leaves: Option<FormulaLeaves<'a>>,
}

/// What rates the leaves in place of [`Lookahead::evaluate`].
struct FormulaLeaves<'a> {
    formula: &'a mut Formula<Gomoku>,
    game: &'a Gomoku,
    root: &'a Board,
    /// The position at the current node.
    board: Board,
}

#[derive(Clone, Copy)]
struct Node {
    ply: u32,
    /// If the game is over, its value for the side that would move next.
    ended: Option<f64>,
}

impl Lookahead<'_> {
    /// The position's value for the side to move: its scores less the enemy's, over all points.
    fn evaluate(&self, ply: u32) -> f64 {
        let Totals { threats, potential, .. } = self.scorer.totals();
        let own = self.scorer.to_move() as usize;
        let enemy = 1 - own;
        if threats[own] > 0 {
            WIN - f64::from(ply + 1)
        } else if threats[enemy] > 1 {
            f64::from(ply + 2) - WIN
        } else {
            // The side to move gets to use its patterns first.
            2.0 * potential[own] - potential[enemy]
        }
    }
}

impl Tree for Lookahead<'_> {
    type Node = Node;
    type Move = Point;
    type Moves = Points;
    type Value = f64;

    fn turn(&self, node: &Node) -> Turn {
        if node.ended.is_some() || node.ply == self.depth {
            Turn::Leaf
        } else if node.ply.is_multiple_of(2) {
            Turn::Max
        } else {
            Turn::Min
        }
    }

    fn moves(&mut self, _: &Node) -> Points {
        let scorer = &self.scorer;
        let mut points = scorer.candidates();
        scorer.keep_urgent(&mut points);

        let total = |point| scorer.score(point, Colour::Black) + scorer.score(point, Colour::White);
        let rank = |&point: &Point| (Reverse(total(point)), point);
        if points.len() > self.width {
            points.select_nth_unstable_by_key(self.width, rank);
            points.truncate(self.width);
        }

        points.sort_unstable_by_key(rank);
        points
    }

    fn enter(&mut self, node: &Node, point: Point) -> Node {
        let scorer = &mut self.scorer;
        let ply = node.ply + 1;
        let wins = scorer.makes_five(point, scorer.to_move());
        let loses = scorer.is_forbidden(point);
        scorer.play(point);
        if let Some(leaves) = &mut self.leaves {
            leaves.board.play(point);
        }

        let ended = if wins {
            Some(f64::from(ply) - WIN)
        } else if loses {
            Some(WIN - f64::from(ply))
        } else {
            scorer.is_full().then_some(0.0)
        };
        Node { ply, ended }
    }

    fn leave(&mut self, _: &Node, _: Point) {
        self.scorer.undo();
        if let Some(leaves) = &mut self.leaves {
            leaves.board.undo();
        }
    }

    fn value(&mut self, leaf: &Node) -> f64 {
        if let Some(FormulaLeaves { formula, game, root, board }) = &mut self.leaves {
            let scene = Scene::new(*game, *root, board, root.to_move() as Seat);
            return formula.rate(&Scene { memo: Some(&*self.scorer), ..scene });
        }

        let value = leaf.ended.unwrap_or_else(|| self.evaluate(leaf.ply));
        if leaf.ply.is_multiple_of(2) { value } else { -value }
    }
}
