//! The game of pacman.
