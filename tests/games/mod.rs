//! The five games and their agents.

mod doudizhu;
mod gomoku;
mod new_mazes;
mod pacman;
mod pacman_mazes;
mod snake;
mod tictactoe;
