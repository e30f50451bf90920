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
use arena_core::text::paths;
use pyo3::prelude::*;

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::standard().with_loader(Arc::new(games::Loader)));

/// A Python agent as a type that specs may name, or the function of a measure.
#[derive(FromPyObject)]
struct AgentType {
    name: String,
    /// The path of its pickle.
    code: String,
    version: String,
    measure: Option<Py<PyAny>>,
}

fn catalogue_with(agents: Vec<AgentType>) -> Catalogue {
    let mut catalogue = CATALOGUE.clone();
    for AgentType { name, code, version, measure } in agents {
        catalogue = match measure {
            Some(it) => {
                catalogue.with_measure_function(measures::measure_function(version, code, it))
            }
            None => catalogue.with_python_agent(&name, &code, &version),
        };
    }
    catalogue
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
    tasks::add_classes(module)
}
