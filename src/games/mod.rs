//! The five games, each in a folder, and their list.

pub mod doudizhu;
pub mod gomoku;
pub mod pacman;
pub mod snake;
#[cfg(test)]
mod tests;
pub mod tictactoe;

pub use crate::catalogue::Catalogue;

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
