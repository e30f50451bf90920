//! An agent for each game, written as another crate would write it. These tests compile the play
//! loop again, so they are a program of their own.

mod doudizhu;
mod experiments;
mod gomoku;
mod pacman;
mod snake;
mod tictactoe;

use arena::Catalogue;
use arena::model::{AgentType, Game, Lookup, Params, Value};

/// Plays a spec that names an agent of ours, and returns a column of the summary.
fn figures<G: Game>(agent: AgentType<G>, spec: &str, column: &str) -> Vec<f64> {
    let spec = format!("game = '{}'\n{spec}", G::FACTS.name);
    let rows = arena::run_spec(&Catalogue::standard().with_agent(agent), &spec).unwrap();
    rows.iter().map(|row| row[column].as_number().unwrap()).collect()
}

/// The rules under a set-up.
fn rules<G: Game>(values: &[(&str, Value)]) -> G {
    let with = |setup: Params, (key, value): &(&str, Value)| setup.with(key, value.clone());
    let mut setup = values.iter().fold(Params::defaults(&G::setup_params()), with);
    G::resolve(&mut setup, &mut Lookup::default()).unwrap();
    G::new(&setup).unwrap()
}
