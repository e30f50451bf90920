//! `minimax`, `alphabeta` and `expectimax`. A board at the depth limit counts as a draw.

use arena_agents::search::{Algorithm, Ties, Tree, Turn};
use arena_core::model::{Agent, AgentType, Context, Fault, Param, Position, Seat};

use crate::tictactoe::TicTacToe;
use crate::tictactoe::rules::{Board, Cells, Square};

pub(super) fn agent_type(algorithm: Algorithm) -> AgentType<TicTacToe> {
    let (name, help) = match algorithm {
        Algorithm::Minimax => ("minimax", "Searches every line, and expects the best reply"),
        Algorithm::AlphaBeta => ("alphabeta", "Plays as minimax does, from fewer nodes"),
        Algorithm::Expectimax => ("expectimax", "Searches every line, and expects a random reply"),
    };
    let depth = Param::int("depth", 1..=100, "Plies to look ahead; 9 reach every end").default(9);

    AgentType::new(name, help, move |_, params| Searcher {
        algorithm,
        depth: params.int("depth") as u32,
        ties: Ties::of(params),
        value: 0.0,
    })
    .params([depth, Ties::First.param()])
    .counters(&["nodes"])
}

struct Searcher {
    algorithm: Algorithm,
    depth: u32,
    ties: Ties,
    value: f64,
}

impl Agent<TicTacToe> for Searcher {
    fn choose(
        &mut self,
        _: &TicTacToe,
        board: &Board,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        let mut tree = Lookahead {
            seat: board.mover(),
            max_steps: board.steps() + self.depth,
            prefers_quick_wins: self.algorithm != Algorithm::Expectimax,
        };
        let decision = self.algorithm.search(&mut tree, board, self.ties, context)?;
        context.count(0, decision.nodes);
        self.value = decision.value.clamp(-1.0, 1.0);
        Ok(decision.mv)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.value.into());
    }
}

struct Lookahead {
    seat: Seat,
    /// The number of marks at which the search stops.
    max_steps: u32,
    /// Whether an early win counts for more, which would distort an average.
    prefers_quick_wins: bool,
}

impl Tree for Lookahead {
    type Node = Board;
    type Move = Square;
    type Moves = Cells;
    type Value = i32;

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

    fn value(&mut self, board: &Board) -> i32 {
        let worth = board.worth(self.seat);
        if self.prefers_quick_wins { worth } else { worth.signum() }
    }
}
