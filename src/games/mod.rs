//! The catalogue, and one folder for each game.

mod catalogue;
pub(crate) mod doudizhu;
pub(crate) mod gomoku;
pub(crate) mod pacman;
mod playback;
mod rules;
mod sitting;
pub mod snake;
#[cfg(test)]
mod tests;
pub(crate) mod tictactoe;

pub use catalogue::Catalogue;
pub(crate) use catalogue::{AnyGame, GameInfo};
pub(crate) use playback::Playback;
pub(crate) use rules::{AnyTable, Lineup, Rules};
pub(crate) use sitting::{Actor, Sitting};

impl Catalogue {
    /// The games and agents that arena ships.
    pub fn standard() -> Self {
        Self::empty()
            .with_game::<snake::Snake>()
            .with_game::<pacman::Pacman>()
            .with_game::<gomoku::Gomoku>()
            .with_game::<tictactoe::TicTacToe>()
            .with_game::<doudizhu::DouDizhu>()
    }
}
