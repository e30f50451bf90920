//! Our Pac-Man rules behind the calls that CS188 homework makes on a `GameState`.
//!
//! Only what a search calls at every node is here. `arena/cs188.py` adds the rest, and sends
//! homework that needs more to the course's own engine.
#![allow(non_snake_case, reason = "the names are the course's")]

mod agents;
mod grid;
mod state;

use std::sync::Arc;

use arena::games::pacman::{Direction, Pacman, Point};
use arena::model::{Attachment, Defined, Encoding, Game, Params, Position, Rng};
use grid::Grid;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};
use state::GameState;

pub fn classes(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    let module = PyModule::new(py, "cs188")?;
    module.add_class::<Maze>()?;
    module.add_class::<GameState>()?;
    module.add_class::<Grid>()?;
    module.add_class::<agents::AgentState>()?;
    module.add_class::<agents::Configuration>()?;
    Ok(module)
}

/// What all the states of one maze share.
#[pyclass(frozen)]
struct Maze {
    game: Pacman,
    /// Where Pac-Man starts.
    start: Point,
    /// The order in which this edition of the course lists moves.
    order: Vec<Direction>,
    names: [Py<PyString>; 5],
    tuples: Arc<TupleCache>,
    walls: Py<Grid>,
    /// Called with a reason when homework asks for what is not here. It raises.
    give_up: Py<PyAny>,
}

#[pymethods]
impl Maze {
    #[new]
    fn new(py: Python, text: &str, order: Vec<String>, give_up: Py<PyAny>) -> PyResult<Self> {
        let definition = Pacman::definition();
        let mut setup = Params::defaults(definition.setup_params());
        setup.attach("layout", Attachment::new("maze", text));
        let game = definition
            .build(&setup)
            .map_err(|problem| PyValueError::new_err(problem.to_string()))?;

        let named =
            |name: &String| Direction::ALL.into_iter().find(|direction| direction.name() == name);
        let tuples = Arc::new(TupleCache::new(&game));
        Ok(Self {
            start: game.start(0, &mut Rng::from_seed(0)).pacman(),
            order: order.iter().filter_map(named).collect(),
            names: Direction::ALL.map(|direction| PyString::intern(py, direction.name()).unbind()),
            walls: Py::new(py, Grid::new(&game, tuples.clone(), game.walls()))?,
            game,
            tuples,
            give_up,
        })
    }

    /// The state that a view of the protocol shows, given as JSON.
    fn state(maze: Bound<Self>, view: &str) -> PyResult<GameState> {
        let view: Position =
            serde_json::from_str(view).map_err(|error| PyValueError::new_err(error.to_string()))?;
        let state = maze
            .get()
            .game
            .read_view(&view)
            .map_err(|error| PyValueError::new_err(error.to_string()))?;

        let ghosts = 0..state.ghosts().len();
        let float_ghosts = ghosts.filter(|&ghost| view["ghosts"][ghost]["position"][0].is_f64());
        Ok(GameState::new(maze.unbind(), state, float_ghosts.map(|ghost| 1 << ghost).sum()))
    }
}

impl Maze {
    fn name<'py>(&self, py: Python<'py>, direction: Direction) -> &Bound<'py, PyString> {
        self.names[direction as usize].bind(py)
    }

    fn direction(&self, name: &Bound<PyAny>) -> Option<Direction> {
        let py = name.py();
        let by_address =
            Direction::ALL.into_iter().find(|&direction| name.is(self.name(py, direction)));
        let by_value = |&direction: &Direction| name.eq(self.name(py, direction)).unwrap_or(false);
        by_address.or_else(|| Direction::ALL.into_iter().find(by_value))
    }

    #[cold]
    fn give_up(&self, py: Python, reason: &str) -> PyErr {
        self.give_up
            .call1(py, (reason,))
            .err()
            .unwrap_or_else(|| PyValueError::new_err(reason.to_owned()))
    }
}

/// The tuple `(x, y)` for each point, made once.
struct TupleCache {
    /// Half cells in a column.
    stride: usize,
    points: Vec<CachedPoint>,
}

struct CachedPoint {
    integers: PyOnceLock<Py<PyTuple>>,
    floats: PyOnceLock<Py<PyTuple>>,
}

impl TupleCache {
    fn new(game: &Pacman) -> Self {
        let empty = |_| CachedPoint { integers: PyOnceLock::new(), floats: PyOnceLock::new() };
        let points = (0..4 * game.width() * game.height()).map(empty).collect();
        Self { stride: 2 * game.height(), points }
    }

    fn of(&self, py: Python, point: Point, floats: bool) -> PyResult<Py<PyTuple>> {
        self.at(py, point.coordinates(), floats)
    }

    fn at(&self, py: Python, (x, y): (f64, f64), floats: bool) -> PyResult<Py<PyTuple>> {
        let make = || {
            if floats {
                PyTuple::new(py, [x, y]).map(Bound::unbind)
            } else {
                PyTuple::new(py, [x as usize, y as usize]).map(Bound::unbind)
            }
        };
        let point = &self.points[(2.0 * x) as usize * self.stride + (2.0 * y) as usize];
        let slot = if floats { &point.floats } else { &point.integers };
        Ok(slot.get_or_try_init(py, make)?.clone_ref(py))
    }
}

/// The course's class that an object stands in for, so that `isinstance` accepts it.
fn course_class<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let own = object.get_type();
    Ok(own.getattr_opt("course_class")?.unwrap_or(own.into_any()))
}
