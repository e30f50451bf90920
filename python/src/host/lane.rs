//! One of a worker's open games.

use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena::Error;
use arena::model::{Fault, FaultKind, Json, Seat};
use arena_agents::process::Postponement;
use arena_lab::host::Stage;
use arena_lab::host::inside::{GuestSeat, HostedCell, HostedGame};
use pyo3::exceptions::PyBaseException;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyTuple};

use crate::convert::{from_json, to_json};
use crate::state::{PendingSeed, State};

#[derive(FromPyObject)]
pub struct Retry {
    after: f64,
    reason: Option<String>,
}

/// One game after another.
#[pyclass(unsendable, module = "arena._arena")]
pub struct Lane {
    pub(super) inner: HostedGame,
    /// The seat that is being asked for its move.
    pub(super) mover: Seat,
    game: Py<PyAny>,
    #[pyo3(get)]
    game_id: u64,
    /// By seat, that of its next state.
    seeds: Vec<Option<PendingSeed>>,
    /// A tuple, and the state in it.
    last_arguments: Option<(Py<PyTuple>, Py<State>)>,
    has_hidden_information: bool,
    is_timed: bool,
}

impl Lane {
    pub(super) fn new(
        cell: &Rc<HostedCell>,
        number: usize,
        game: Py<PyAny>,
    ) -> Result<Self, Error> {
        Ok(Self {
            inner: HostedGame::new(cell.clone(), number)?,
            mover: 0,
            game,
            game_id: 0,
            seeds: Vec::new(),
            last_arguments: None,
            has_hidden_information: cell.has_hidden_information(),
            is_timed: cell.is_timed(),
        })
    }

    /// Plays on to the next move of a Python agent, and says whether there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> bool {
        let Some(seat) = self.inner.next_turn() else { return false };
        self.mover = seat;
        true
    }

    /// What the mover is given.
    pub(super) fn state(&self, py: Python<'_>) -> PyResult<State> {
        let unguessed = self.inner.game().unguessed_state(self.mover);
        let mut state = State::new(unguessed, self.game.clone_ref(py));
        self.complete(py, &mut state)?;
        Ok(state)
    }

    /// The same as the arguments of a call. Unless the agent has kept the last ones, they are used
    /// again, which saves a quarter of the time that a simple agent takes.
    #[inline]
    fn arguments<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        if let Some((arguments, state)) = &self.last_arguments
            && references(arguments.bind(py)) == 1
            && references(state.bind(py)) == 2
        {
            let mut state = state.borrow_mut(py);
            self.inner.game().reuse_state(&mut state.inner, self.mover);
            self.complete(py, &mut state)?;
            return Ok(arguments.bind(py).clone());
        }

        let state = Py::new(py, self.state(py)?)?;
        let arguments = PyTuple::new(py, [&state])?;
        self.last_arguments = Some((arguments.clone().unbind(), state));
        Ok(arguments)
    }

    #[inline]
    fn complete(&self, py: Python<'_>, state: &mut State) -> PyResult<()> {
        state.pending_seed.clone_from(&self.seeds[self.mover]);
        state.game_id = Some(self.game_id);
        state.illegal = self.inner.illegal().map(str::to_owned);
        if self.has_hidden_information {
            state.seeded(py)?;
        }
        Ok(())
    }

    /// Takes the mover's answer. `share` is its part of a batch's time.
    #[inline]
    pub(super) fn take(&mut self, mv: &Json, nodes: u64, share: Option<Duration>) {
        if self.inner.answer(mv, nodes, share)
            && let Some(seed) = &mut self.seeds[self.mover]
        {
            seed.index += 1;
        }
    }

    /// The `nodes` of a player's last move, if costs are measured.
    #[inline]
    pub(super) fn nodes_of(&self, player: &Bound<'_, PyAny>) -> u64 {
        let read = || player.getattr(intern!(player.py(), "nodes")).ok();
        let nodes = self.is_timed.then(read).flatten();
        let whole = nodes.filter(|nodes| nodes.is_instance_of::<PyInt>());
        whole.and_then(|nodes| nodes.extract::<f64>().ok()).unwrap_or(0.0) as u64
    }
}

#[inline]
fn references<T>(object: &Bound<'_, T>) -> isize {
    // SAFETY: the object is alive, and this thread holds the GIL.
    unsafe { pyo3::ffi::Py_REFCNT(object.as_ptr()) }
}

/// What an agent has returned. Anything that is no move at all becomes an illegal one.
#[inline]
pub(super) fn to_move(answer: &Bound<'_, PyAny>) -> Json {
    to_json(answer).unwrap_or_else(|_| Json::String(format!("{answer:?}")))
}

/// What is called of a `HostedSeat` at its moves.
#[derive(FromPyObject)]
struct Mover<'py> {
    enter: Bound<'py, PyAny>,
    choose: Bound<'py, PyAny>,
    player: Bound<'py, PyAny>,
}

#[pymethods]
impl Lane {
    /// Returns the seat, the team, the team's copy and the seed of each Python agent.
    fn deal(&mut self, run: u64) -> Vec<(Seat, usize, usize, u32)> {
        static GAMES: AtomicU64 = AtomicU64::new(0);
        self.game_id = GAMES.fetch_add(1, Relaxed);

        let mut guests = Vec::new();
        for GuestSeat { seat, team, copy, seed } in self.inner.deal(run) {
            self.seeds.resize(self.seeds.len().max(seat + 1), None);
            self.seeds[seat] = Some(PendingSeed::first(seed));
            guests.push((seat, team.index(), copy, seed));
        }
        guests
    }

    /// Notes that a seat gets ready.
    fn start(&mut self, seat: Seat) {
        self.inner.call(seat, Stage::Start);
    }

    /// Asks the `seats` for their moves until the game is over, or one raises what is returned.
    /// In Python, this loop would take half as long as a simple agent does.
    fn play(&mut self, seats: &Bound<'_, PyDict>) -> PyResult<Option<Py<PyBaseException>>> {
        let py = seats.py();
        let mut movers: Vec<(Seat, Mover)> = Vec::new();
        for (seat, hosted) in seats {
            movers.push((seat.extract()?, hosted.extract()?));
        }

        let mut entered = None;
        while self.advance() {
            let (_, mover) =
                movers.iter().find(|(seat, _)| *seat == self.mover).expect("it is dealt");
            if entered != Some(self.mover) {
                mover.enter.call0()?;
                entered = Some(self.mover);
            }
            match mover.choose.call1(self.arguments(py)?) {
                Ok(answer) => self.take(&to_move(&answer), self.nodes_of(&mover.player), None),
                Err(error) => return Ok(Some(error.into_value(py))),
            }
        }
        Ok(None)
    }

    /// The state of the next Python agent to move, or None once the game is over.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<State>> {
        self.advance().then(|| self.state(py)).transpose()
    }

    /// Takes the move that `player` has chosen there.
    #[pyo3(signature = (r#move, player))]
    fn answer(&mut self, r#move: &Bound<'_, PyAny>, player: &Bound<'_, PyAny>) {
        self.take(&to_move(r#move), self.nodes_of(player), None);
    }

    /// The seconds to wait for an agent that has raised `Retry`.
    fn put_off(&mut self, retry: Retry) -> f64 {
        let postponement = Postponement { seconds: retry.after, reason: retry.reason };
        self.inner.put_off(postponement).as_secs_f64()
    }

    fn crash(&mut self, traceback: String) {
        self.inner.fail(Fault::new(FaultKind::Crash, "raised an exception"), traceback);
    }

    fn time_out(&mut self, message: String) {
        self.inner.fail(Fault::new(FaultKind::Timeout, message), String::new());
    }

    /// A seat's `end` message, if it is to get one. It notes the call.
    fn end<'py>(&mut self, py: Python<'py>, seat: Seat) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(message) = self.inner.end_message(seat) else { return Ok(None) };
        self.inner.call(seat, Stage::End);
        from_json(py, &message).map(Some)
    }

    /// Ends that call with the measures that the agent has returned.
    fn report(&mut self, measures: &Bound<'_, PyDict>) -> PyResult<()> {
        if measures.is_empty() {
            self.inner.end_call();
        } else {
            self.inner.report(&to_json(measures)?);
        }
        Ok(())
    }

    /// Hands the game over, once its agents have heard their results.
    fn close(&self) {
        self.inner.close();
    }

    fn resume(&self) {
        self.inner.resume();
    }

    fn end_call(&mut self) {
        self.inner.end_call();
    }

    #[getter]
    fn calls(&self) -> u64 {
        self.inner.calls()
    }

    #[getter]
    fn has_ended_well(&self) -> bool {
        self.inner.has_ended_well()
    }
}
