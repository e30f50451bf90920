//! Writing, reviewing, tuning and training an agent.

mod checkpoints;
mod cost;
mod formulas;
mod learning;
mod per_move;
mod review;
mod tune;
mod verdicts;
