//! The catalogue of games.

pub(crate) mod doudizhu;

pub(crate) mod gomoku;

pub(crate) mod pacman;

pub mod snake;

pub(crate) mod tictactoe;
