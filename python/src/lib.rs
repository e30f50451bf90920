//! `arena._arena`, the native part of the Python package. It only converts: the rules and the
//! figures are those of the `arena` crate, and `_arena.pyi` has the types.

mod arrays;
mod convert;
mod cs188;
mod environments;
mod games;
mod host;
mod interrupt;
mod measures;
mod rules;
mod state;
mod tasks;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use arena::Catalogue;
use arena_agents::process::python_code;
use arena_core::text::{names, paths};
use pyo3::prelude::*;

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::standard().with_loader(Arc::new(games::Loader)));

/// A `UserCode` of `_agents/pickled.py`. `path` is that of its pickle.
#[derive(FromPyObject)]
enum UserCode {
    Measure { function: Py<PyAny>, path: String, version: String },
    AgentType { name: String, path: String, version: String },
}

fn catalogue_with(code: Vec<UserCode>) -> Catalogue {
    code.into_iter().fold(CATALOGUE.clone(), |catalogue, code| match code {
        UserCode::Measure { function, path, version } => {
            catalogue.with_measure_function(measures::measure_function(version, path, function))
        }
        UserCode::AgentType { name, path, version } => {
            catalogue.with_python_agent(&name, &path, &version)
        }
    })
}

/// The names of the built-in games.
#[pyfunction]
fn game_names() -> Vec<&'static str> {
    CATALOGUE.games().map(|game| game.facts.name.as_str()).collect()
}

/// The parameters that arena itself reads of a Python agent whose code is given.
#[pyfunction]
fn python_agent_keys() -> Vec<&'static str> {
    let agent = CATALOGUE.games().find_map(|game| game.agent(python_code::TYPE).ok());
    let keys = agent.iter().flat_map(|agent| &agent.params).map(|param| param.name.as_str());
    keys.filter(|&key| key != python_code::KEY).collect()
}

/// What follows the message that `typed` is none of the `valid` names.
#[pyfunction]
fn advice(typed: &str, valid: Vec<String>) -> String {
    names::advice(typed, &valid.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| arena::cli::run(CATALOGUE.clone(), arguments));
    let _ = std::io::stdout().flush();
    code
}

/// Sets the words that start a worker of this package.
#[pyfunction]
fn set_worker(words: Vec<PathBuf>) {
    python_code::set_worker(words.iter().map(|word| paths::to_text(word)).collect());
}

#[pymodule]
fn _arena(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(advice, module)?)?;
    module.add_function(wrap_pyfunction!(game_names, module)?)?;
    module.add_function(wrap_pyfunction!(python_agent_keys, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(set_worker, module)?)?;
    module.add_function(wrap_pyfunction!(state::observe, module)?)?;
    games::add_to(module)?;
    host::add_to(module)?;
    module.add("cs188", cs188::classes(module.py())?)?;
    module.add_class::<environments::Environments>()?;
    module.add_class::<rules::Player>()?;
    module.add_class::<rules::Rules>()?;
    module.add_class::<state::State>()?;
    tasks::add_to(module)
}
