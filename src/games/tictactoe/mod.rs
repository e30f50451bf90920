//! The game of tictactoe.
