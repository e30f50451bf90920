//! The five games, each in a folder with its rules and its own agents.

pub mod doudizhu;
pub mod gomoku;
pub mod pacman;
pub mod snake;
#[cfg(test)]
mod tests;
pub mod tictactoe;

use arena_agents::process::command;
use arena_core::catalogue::Catalogue;

/// The five games, ready to be named in specs.
pub fn catalogue() -> Catalogue {
    Catalogue::default()
        .with_game::<snake::Snake>(command())
        .with_game::<pacman::Pacman>(command())
        .with_game::<gomoku::Gomoku>(command())
        .with_game::<tictactoe::TicTacToe>(command())
        .with_game::<doudizhu::DouDizhu>(command())
        .with_encoding::<snake::Snake>()
        .with_encoding::<pacman::Pacman>()
        .with_encoding::<gomoku::Gomoku>()
        .with_encoding::<tictactoe::TicTacToe>()
        .with_encoding::<doudizhu::DouDizhu>()
}
