//! Games in Python as arena's [`Game`](arena::model::Game). `arena/_games` loads them.

mod agents;
mod arrays;
mod chance;
mod copying;
mod failure;
mod history;
mod loader;
mod moves;
mod outcomes;
mod pictures;
mod position;
mod rules;
mod survey;
mod views;

pub use failure::{RulesError, end_host_on_failure, exception, guarded};
pub use loader::Loader;
pub use position::Position;
use pyo3::prelude::*;
pub use rules::PythonGame;

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("RulesError", module.py().get_type::<RulesError>())?;
    module.add_function(wrap_pyfunction!(chance::draw_bits, module)?)?;
    module.add_function(wrap_pyfunction!(chance::draw_count, module)?)?;
    module.add_function(wrap_pyfunction!(chance::draw_unit, module)?)?;
    module.add_function(wrap_pyfunction!(failure::report_broken_rules, module)?)?;
    module.add_function(wrap_pyfunction!(loader::cache_folder, module)?)
}
