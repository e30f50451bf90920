//! Pac-Man and the ghosts, as homework reads them.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::course_class;

/// A place and a heading.
#[pyclass(frozen)]
pub struct Configuration {
    #[pyo3(get)]
    pub(super) pos: Py<PyTuple>,
    #[pyo3(get)]
    pub(super) direction: Py<PyString>,
}

#[pymethods]
impl Configuration {
    fn getPosition(&self, py: Python) -> Py<PyTuple> {
        self.pos.clone_ref(py)
    }

    fn getDirection(&self, py: Python) -> Py<PyString> {
        self.direction.clone_ref(py)
    }

    #[getter(__class__)]
    fn class<'py>(configuration: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        course_class(configuration)
    }
}

/// Pac-Man or a ghost.
#[pyclass(frozen)]
pub struct AgentState {
    pub(super) current: Configuration,
    pub(super) start: Py<PyTuple>,
    #[pyo3(get)]
    pub(super) isPacman: bool,
    #[pyo3(get)]
    pub(super) scaredTimer: u32,
}

#[pymethods]
impl AgentState {
    fn getPosition(&self, py: Python) -> Py<PyTuple> {
        self.current.getPosition(py)
    }

    fn getDirection(&self, py: Python) -> Py<PyString> {
        self.current.getDirection(py)
    }

    #[getter]
    fn configuration(&self, py: Python) -> Configuration {
        Configuration { pos: self.getPosition(py), direction: self.getDirection(py) }
    }

    #[getter]
    fn start(&self, py: Python) -> Configuration {
        let direction = pyo3::intern!(py, "Stop").clone().unbind();
        Configuration { pos: self.start.clone_ref(py), direction }
    }

    #[getter(__class__)]
    fn class<'py>(agent: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        course_class(agent)
    }
}
