//! `perfect`: a uniform choice among the moves that keep the best result.

use arena_core::model::{Agent, AgentType, Context, Fault, Position};

use crate::tictactoe::TicTacToe;
use crate::tictactoe::rules::{Board, Square};
use crate::tictactoe::solution::Solution;

pub(super) fn agent_type() -> AgentType<TicTacToe> {
    AgentType::new("perfect", "Picks uniformly among the optimal moves", |_, _| Perfect::default())
        .optimal()
}

#[derive(Default)]
struct Perfect {
    last: Solution,
}

impl Agent<TicTacToe> for Perfect {
    fn choose(
        &mut self,
        _: &TicTacToe,
        board: &Board,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        self.last = Solution::of(*board);
        Ok(self.last.optimal.pick(context.rng()))
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.last.value().into());
    }
}
