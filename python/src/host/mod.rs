//! The native half of a worker that plays whole games. `_agents/host.py` drives it.

mod batch;
mod generator;
mod lane;

use std::rc::Rc;
use std::time::Duration;

use arena_lab::host::Pace;
use arena_lab::host::inside::HostedCell;
use lane::Lane;
use pyo3::prelude::*;

use crate::convert::exception;
use crate::{UserCode, catalogue_with, games};

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Cell>()?;
    module.add_class::<Lane>()?;
    module.add_class::<batch::Batch>()?;
    module.add_function(wrap_pyfunction!(batch::advance, module)?)?;
    module.add_function(wrap_pyfunction!(generator::switch_generator, module)?)
}

/// The rules and the built-in agents of a cell, and the way back to the runner.
#[pyclass(unsendable, module = "arena._arena")]
pub struct Cell(Rc<HostedCell>);

#[pymethods]
impl Cell {
    /// `functions` are those of its measures.
    #[new]
    fn new(request: &str, functions: Vec<UserCode>) -> PyResult<Self> {
        let cell =
            Rc::new(HostedCell::load(&catalogue_with(functions), request).map_err(exception)?);
        games::end_host_on_failure(cell.clone());
        Ok(Self(cell))
    }

    fn play_one_by_one(&self) {
        self.0.note_loaded(Pace::OneByOne);
    }

    /// A block holds whole deals.
    fn play_in_batches(&self, games: u64) {
        self.0.note_loaded(Pace::Batched(games.next_multiple_of(self.0.games_per_deal())));
    }

    fn play_concurrently(&self, games: u64) {
        self.0.note_loaded(Pace::Concurrent(games));
    }

    fn done(&self) {
        self.0.note_done();
    }

    fn tick(&self, idle_seconds: f64) {
        self.0.note_tick(Duration::from_secs_f64(idle_seconds));
    }

    /// `game` is the `Game` of its states.
    fn lane(&self, number: usize, game: Py<PyAny>) -> PyResult<Lane> {
        Lane::new(&self.0, number, game).map_err(exception)
    }
}
