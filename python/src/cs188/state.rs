//! The state that homework searches on.

use std::sync::Arc;

use arena::games::pacman::{Direction, Directions, Point, State};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use super::agents::{AgentState, Configuration};
use super::{Grid, Maze, course_class};

/// A position. Agent 0 is Pac-Man, and the ghosts follow.
#[pyclass(frozen)]
pub struct GameState {
    maze: Py<Maze>,
    state: State,
    /// A bit for each ghost whose place the course would give as floats. Homework can tell, since
    /// only integers index a grid.
    float_ghosts: u64,
    /// Shared with the successors until food is eaten.
    food: Arc<PyOnceLock<Py<Grid>>>,
    /// The list that homework was given, which it may have changed.
    capsules: PyOnceLock<Py<PyList>>,
}

/// An agent's number as homework gave it, or `None` if that is no whole number from 0.
struct AgentIndex(Option<usize>);

impl FromPyObject<'_, '_> for AgentIndex {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(object.extract::<isize>().ok().and_then(|index| index.try_into().ok())))
    }
}

const PACMAN: AgentIndex = AgentIndex(Some(0));

impl GameState {
    pub(super) fn new(maze: Py<Maze>, state: State, float_ghosts: u64) -> Self {
        Self {
            maze,
            state,
            float_ghosts,
            food: Arc::new(PyOnceLock::new()),
            capsules: PyOnceLock::new(),
        }
    }

    fn maze(&self) -> &Maze {
        self.maze.get()
    }

    /// The ghost that an agent is, or `None` for Pac-Man.
    fn mover(&self, py: Python, agent: AgentIndex) -> PyResult<Option<usize>> {
        let agent = agent.0.filter(|&agent| agent < self.getNumAgents());
        let give_up = || self.maze().give_up(py, "it asks for an agent that is not there");
        Ok(agent.ok_or_else(give_up)?.checked_sub(1))
    }

    fn ghost(&self, py: Python, agent: AgentIndex) -> PyResult<usize> {
        self.mover(py, agent)?
            .ok_or_else(|| self.maze().give_up(py, "it takes Pac-Man for a ghost"))
    }

    fn moves(&self, mover: Option<usize>) -> Directions {
        match mover {
            None => self.maze().game.pacman_moves(&self.state),
            Some(ghost) => self.maze().game.ghost_moves(&self.state, ghost),
        }
    }

    fn ghost_position(&self, py: Python, ghost: usize) -> PyResult<Py<PyTuple>> {
        let floats = self.float_ghosts >> ghost & 1 == 1;
        self.maze().tuples.of(py, self.state.ghosts()[ghost].position(), floats)
    }

    fn ghost_state(&self, py: Python, index: usize) -> PyResult<AgentState> {
        let maze = self.maze();
        let ghost = self.state.ghosts()[index];
        let direction = maze.name(py, ghost.heading()).clone().unbind();
        Ok(AgentState {
            current: Configuration { pos: self.ghost_position(py, index)?, direction },
            start: maze.tuples.of(py, maze.game.ghost_starts()[index], false)?,
            isPacman: false,
            scaredTimer: ghost.scared_time(),
        })
    }

    fn capsule_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for cell in self.state.capsules() {
            list.append(self.maze().tuples.of(py, cell, false)?)?;
        }
        Ok(list)
    }

    fn cell(&self, x: &Bound<PyAny>, y: &Bound<PyAny>) -> PyResult<Point> {
        let cell = x.extract().ok().zip(y.extract().ok());
        let cell = cell.and_then(|(x, y)| self.maze().game.cell(x, y));
        cell.ok_or_else(|| {
            self.maze().give_up(x.py(), "it asks for a cell that is not in the maze")
        })
    }
}

#[pymethods]
impl GameState {
    #[pyo3(signature = (agentIndex = PACMAN))]
    fn getLegalActions<'py>(
        &self,
        py: Python<'py>,
        agentIndex: AgentIndex,
    ) -> PyResult<Bound<'py, PyList>> {
        if self.state.is_over() {
            return Ok(PyList::empty(py));
        }

        let maze = self.maze();
        let moves = self.moves(self.mover(py, agentIndex)?);
        let mut in_order = maze.order.iter().filter(|&&direction| moves.contains(direction));
        let mut next = |_| maze.name(py, in_order.next().copied().unwrap_or_default());
        PyList::new(py, (0..moves.len()).map(&mut next))
    }

    fn generateSuccessor(&self, agentIndex: AgentIndex, action: &Bound<PyAny>) -> PyResult<Self> {
        let py = action.py();
        let maze = self.maze();
        let mover = self.mover(py, agentIndex)?;
        let direction =
            maze.direction(action).filter(|&direction| self.moves(mover).contains(direction));
        let direction =
            direction.ok_or_else(|| maze.give_up(py, "it tries a move that is not legal"))?;
        if let Some(given) = self.capsules.get(py)
            && !self.capsule_list(py)?.eq(given)?
        {
            return Err(maze.give_up(py, "it changes a state's capsules"));
        }

        let mut state = self.state.clone();
        let mut float_ghosts = self.float_ghosts;
        match mover {
            None => maze.game.move_pacman(&mut state, direction),
            Some(ghost) => {
                // The move that ends its scared time rounds the ghost's place to integers.
                let floats = state.ghosts()[ghost].scared_time() != 1;
                float_ghosts = float_ghosts & !(1 << ghost) | u64::from(floats) << ghost;
                maze.game.move_ghost(&mut state, ghost, direction);
            }
        }
        for (index, ghost) in state.ghosts().iter().enumerate() {
            float_ghosts &= !(u64::from(ghost.heading() == Direction::Stop) << index);
        }

        let has_eaten = state.food_left() != self.state.food_left();
        let food = if has_eaten { Arc::new(PyOnceLock::new()) } else { self.food.clone() };
        let maze = self.maze.clone_ref(py);
        Ok(Self { maze, state, float_ghosts, food, capsules: PyOnceLock::new() })
    }

    fn getLegalPacmanActions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.getLegalActions(py, PACMAN)
    }

    fn generatePacmanSuccessor(&self, action: &Bound<PyAny>) -> PyResult<Self> {
        self.generateSuccessor(PACMAN, action)
    }

    fn getPacmanState(&self, py: Python) -> PyResult<AgentState> {
        let maze = self.maze();
        let direction = maze.name(py, self.state.heading()).clone().unbind();
        Ok(AgentState {
            current: Configuration { pos: self.getPacmanPosition(py)?, direction },
            start: maze.tuples.of(py, maze.start, false)?,
            isPacman: true,
            scaredTimer: 0,
        })
    }

    fn getPacmanPosition(&self, py: Python) -> PyResult<Py<PyTuple>> {
        self.maze().tuples.of(py, self.state.pacman(), false)
    }

    fn getGhostStates(&self, py: Python) -> PyResult<Vec<AgentState>> {
        (0..self.state.ghosts().len()).map(|ghost| self.ghost_state(py, ghost)).collect()
    }

    fn getGhostState(&self, py: Python, agentIndex: AgentIndex) -> PyResult<AgentState> {
        self.ghost_state(py, self.ghost(py, agentIndex)?)
    }

    fn getGhostPositions(&self, py: Python) -> PyResult<Vec<Py<PyTuple>>> {
        (0..self.state.ghosts().len()).map(|ghost| self.ghost_position(py, ghost)).collect()
    }

    fn getGhostPosition(&self, py: Python, agentIndex: AgentIndex) -> PyResult<Py<PyTuple>> {
        self.ghost_position(py, self.ghost(py, agentIndex)?)
    }

    fn getNumAgents(&self) -> usize {
        1 + self.state.ghosts().len()
    }

    fn getScore(&self) -> f64 {
        self.state.score().into()
    }

    fn getCapsules(&self, py: Python) -> PyResult<Py<PyList>> {
        let make = || self.capsule_list(py).map(Bound::unbind);
        Ok(self.capsules.get_or_try_init(py, make)?.clone_ref(py))
    }

    fn getNumFood(&self) -> usize {
        self.state.food_left()
    }

    fn getFood(&self, py: Python) -> PyResult<Py<Grid>> {
        let Maze { game, tuples, .. } = self.maze();
        let make = || Py::new(py, Grid::new(game, tuples.clone(), self.state.food()));
        Ok(self.food.get_or_try_init(py, make)?.clone_ref(py))
    }

    fn getWalls(&self, py: Python) -> Py<Grid> {
        self.maze().walls.clone_ref(py)
    }

    fn hasFood(&self, x: &Bound<PyAny>, y: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.state.has_food(self.cell(x, y)?))
    }

    fn hasWall(&self, x: &Bound<PyAny>, y: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.maze().game.is_wall(self.cell(x, y)?))
    }

    fn isWin(&self) -> bool {
        self.state.is_won()
    }

    fn isLose(&self) -> bool {
        self.state.is_lost()
    }

    #[getter(__class__)]
    fn class<'py>(state: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        course_class(state)
    }
}
