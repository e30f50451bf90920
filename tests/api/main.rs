//! An agent for each game, written as another crate would write it. These tests compile the play
//! loop again, so they are a program of their own.

mod corridor;
mod doudizhu;
mod experiments;
mod false_verdicts;
mod gomoku;
mod pacman;
mod scoring;
mod snake;
mod tictactoe;

use arena::Catalogue;
use arena::model::{AgentType, Defined, Value};

/// Plays a spec that names an agent of ours, and returns a column of the summary.
fn figures<G: Defined>(agent: AgentType<G>, spec: &str, column: &str) -> Vec<f64> {
    let spec = format!("game = '{}'\n{spec}", G::definition().facts().name);
    let rows = arena::run_spec(&Catalogue::standard().with_agent(agent), &spec).unwrap();
    rows.iter().map(|row| row[column].as_number().unwrap()).collect()
}

/// The rules under a set-up.
fn rules<G: Defined>(values: &[(&str, Value)]) -> G {
    G::definition().build_with(values).unwrap()
}
