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

    /// Adds the encodings of arena's games, which `stepwise` needs.
    // Inline, so that only a program that calls it compiles the environments.
    #[inline]
    pub fn with_encodings(self) -> Self {
        self.with_encoding::<snake::Snake>()
            .with_encoding::<pacman::Pacman>()
            .with_encoding::<gomoku::Gomoku>()
            .with_encoding::<tictactoe::TicTacToe>()
            .with_encoding::<doudizhu::DouDizhu>()
    }
}
