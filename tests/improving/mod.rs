//! Writing, reviewing, tuning and training an agent.

mod checkpoints;
mod cost;
mod formulas;
mod ideas;
mod learning;
mod learning_matches;
mod per_move;
mod review;
mod review_solvers;
mod tune;
mod verdicts;
