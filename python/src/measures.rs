//! A Python function as a measure of the final state.

use std::sync::Arc;

use arena::model::{Json, Params, Rng, Seat};
use arena::stepwise;
use arena_agents::process::start_message;
use arena_core::catalogue::{AnyState, MeasureCode, MeasureFunction, Rules, StateFunction};
use pyo3::prelude::*;

use crate::convert::{from_json, to_json};
use crate::state::State;

/// `function` is a `FinalFunction` of `_agents/measures.py`, and `path` its pickle.
pub fn measure_function(version: String, path: String, function: Py<PyAny>) -> MeasureFunction {
    let code = PythonMeasure { path, function: Arc::new(function) };
    MeasureFunction { version, code: Some(Arc::new(code)) }
}

struct PythonMeasure {
    path: String,
    function: Arc<Py<PyAny>>,
}

impl MeasureCode for PythonMeasure {
    fn path(&self) -> &str {
        &self.path
    }

    fn prepare(&self, rules: &dyn Rules) -> StateFunction {
        let function = self.function.clone();
        let game = Python::attach(|py| python_game(py, rules)).map_err(|error| error.to_string());
        Box::new(move |position, seat| {
            let game = game.as_ref().map_err(|error| format!("cannot open its game: {error}"))?;
            Python::attach(|py| {
                call(function.bind(py), game, position, seat).map_err(|error| describe(py, &error))
            })
        })
    }
}

/// The `Game` that an agent's states have under these rules.
fn python_game(py: Python<'_>, rules: &dyn Rules) -> PyResult<Py<PyAny>> {
    let facts = rules.facts();
    let name = facts.python_code.as_ref().unwrap_or(&facts.name);
    let setup = from_json(py, &start_message(facts, rules.setup(), &Params::default())["setup"])?;
    Ok(py.import("arena._game")?.call_method1("quiet_game", (name, setup))?.unbind())
}

fn call(
    function: &Bound<'_, PyAny>,
    game: &Py<PyAny>,
    position: Box<dyn AnyState>,
    seat: Seat,
) -> PyResult<Json> {
    let state = stepwise::State::real(position, Rng::from_seed(0));
    let value = function.call1((State::new(state, game.clone_ref(function.py())), seat))?;
    to_json(&value)
}

/// An exception and where it was raised, to follow a measure's name.
fn describe(py: Python<'_>, error: &PyErr) -> String {
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok());
    format!("raised {error}\n{}", traceback.unwrap_or_default()).trim_end().to_owned()
}
