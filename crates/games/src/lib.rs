//! The five games, each in a folder with its rules and its own agents.

pub mod doudizhu;
pub mod gomoku;
pub mod pacman;
mod patterns;
pub mod snake;
mod terms;
#[cfg(test)]
mod tests;
pub mod tictactoe;
mod view;

use arena_agents::with_common_agents;
use arena_core::catalogue::Catalogue;
use arena_core::model::Defined;

/// The five games, ready to be named in specs.
pub fn catalogue() -> Catalogue {
    Catalogue::empty()
        .with_definition(with_common_agents(snake::Snake::definition()))
        .with_definition(with_common_agents(pacman::Pacman::definition()))
        .with_definition(with_common_agents(gomoku::Gomoku::definition()))
        .with_definition(with_common_agents(tictactoe::TicTacToe::definition()))
        .with_definition(with_common_agents(doudizhu::DouDizhu::definition()))
}
