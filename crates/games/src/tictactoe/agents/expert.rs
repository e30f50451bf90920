//! `expert`: never loses, and wins as often against random play as that allows.

use arena_core::model::{Agent, AgentType, Context, Fault, Position};

use crate::tictactoe::TicTacToe;
use crate::tictactoe::rules::{Board, Square};
use crate::tictactoe::solution::Solution;

pub(super) fn agent_type() -> AgentType<TicTacToe> {
    let help = "Never loses, and wins as often against random play as that allows";
    AgentType::new("expert", help, |_, _| Expert::default()).keeps_moves().optimal()
}

#[derive(Default)]
struct Expert {
    last: Solution,
}

impl Agent<TicTacToe> for Expert {
    fn choose(&mut self, _: &TicTacToe, board: &Board, _: &mut Context) -> Result<Square, Fault> {
        self.last = Solution::of(*board);
        Ok(self.last.best_against_random)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.last.value().into());
    }
}
