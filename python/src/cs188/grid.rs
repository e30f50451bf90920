//! The food and the walls, as `grid[x][y]`.

use std::sync::Arc;

use arena::games::pacman::{Pacman, Point};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

use super::{TupleCache, course_class};

/// A flag for each cell. Its lists are made when first asked for, as many states share it.
#[pyclass(frozen)]
pub struct Grid {
    #[pyo3(get)]
    width: usize,
    #[pyo3(get)]
    height: usize,
    /// Column by column.
    flags: Vec<bool>,
    tuples: Arc<TupleCache>,
    /// The cells whose flag is false, and those whose flag is true.
    cells: [PyOnceLock<Py<PyList>>; 2],
    columns: PyOnceLock<Py<PyList>>,
}

impl Grid {
    pub(super) fn new(
        game: &Pacman,
        tuples: Arc<TupleCache>,
        set: impl Iterator<Item = Point>,
    ) -> Self {
        let width = game.width();
        let height = game.height();
        let mut flags = vec![false; width * height];
        for cell in set {
            flags[cell.x() * height + cell.y()] = true;
        }
        Self {
            width,
            height,
            flags,
            tuples,
            cells: [PyOnceLock::new(), PyOnceLock::new()],
            columns: PyOnceLock::new(),
        }
    }

    fn cells_that_are<'py>(&self, py: Python<'py>, flag: bool) -> PyResult<&Bound<'py, PyList>> {
        let make = || {
            let places = (0..self.flags.len()).filter(|&place| self.flags[place] == flag);
            let cell = |place: usize| ((place / self.height) as f64, (place % self.height) as f64);
            let cells = places.map(|place| self.tuples.at(py, cell(place), false));
            PyList::new(py, cells.collect::<PyResult<Vec<_>>>()?).map(Bound::unbind)
        };
        Ok(self.cells[usize::from(flag)].get_or_try_init(py, make)?.bind(py))
    }

    /// The columns are of the list class `read_only_list`, which notices a change.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyList>> {
        let make = || {
            let read_only_list = py.get_type::<Self>().getattr("read_only_list")?;
            let columns =
                self.flags.chunks(self.height).map(|flags| read_only_list.call1((flags,)));
            let columns = read_only_list.call1((columns.collect::<PyResult<Vec<_>>>()?,))?;
            PyResult::Ok(columns.cast_into::<PyList>()?.unbind())
        };
        Ok(self.columns.get_or_try_init(py, make)?.bind(py))
    }
}

#[pymethods]
impl Grid {
    fn __getitem__<'py>(&self, x: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let columns = self.columns(x.py())?;
        match x.extract::<isize>() {
            Ok(x @ 0..) => columns.get_item(x as usize),
            _ => columns.as_any().get_item(x),
        }
    }

    #[getter]
    fn data<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.columns(py).cloned()
    }

    #[pyo3(signature = (key = 1.0))]
    fn asList<'py>(&self, py: Python<'py>, key: f64) -> PyResult<Bound<'py, PyList>> {
        if key != 0.0 && key != 1.0 {
            return Ok(PyList::empty(py));
        }
        Ok(self.cells_that_are(py, key == 1.0)?.get_slice(0, self.flags.len()))
    }

    #[pyo3(signature = (item = 1.0))]
    fn count(&self, item: f64) -> usize {
        self.flags.iter().filter(|&&flag| f64::from(u8::from(flag)) == item).count()
    }

    #[getter(__class__)]
    fn class<'py>(grid: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        course_class(grid)
    }
}
