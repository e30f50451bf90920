//! The tests of the real binary. They are one program, which builds much sooner than many.

mod browser;
mod common;
mod docs;
mod doudizhu;
mod formats;
mod gomoku;
mod inference;
mod library;
mod long_runs;
mod outside;
mod outside_gomocup;
mod outside_library;
mod outside_python;
mod pacman;
mod pacman_mazes;
mod per_move;
mod pins;
mod reports;
mod run;
mod saved_runs;
mod slurm;
mod snake;
mod specs;
mod tictactoe;
mod trained;
mod viewer;
