//! The native half of a worker that plays whole games. `_agents/host.py` drives it.

use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena::model::{Fault, FaultKind, Json, Seat};
use arena_agents::process::Postponement;
use arena_lab::host::inside::{GuestSeat, HostedCell, HostedGame};
use arena_lab::host::{Pace, Stage};
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::CATALOGUE;
use crate::convert::{exception, from_json, to_json};
use crate::state::{PendingSeed, State};

/// The rules and the built-in agents of a cell, and the way back to the runner.
#[pyclass(unsendable, module = "arena._arena")]
pub struct Cell(Rc<HostedCell>);

#[pymethods]
impl Cell {
    #[new]
    fn new(request: &str) -> PyResult<Self> {
        Ok(Self(Rc::new(HostedCell::load(&CATALOGUE, request).map_err(exception)?)))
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

    fn tick(&self) {
        self.0.note_tick();
    }

    /// `game` is the `Game` of its states.
    fn lane(&self, number: usize, game: Py<PyAny>) -> PyResult<Lane> {
        Ok(Lane {
            inner: HostedGame::new(self.0.clone(), number).map_err(exception)?,
            game,
            game_id: 0,
            has_hidden_information: self.0.has_hidden_information(),
            seeds: Vec::new(),
            mover: 0,
        })
    }
}

#[derive(FromPyObject)]
struct Retry {
    after: f64,
    reason: Option<String>,
}

/// One game after another.
#[pyclass(unsendable, module = "arena._arena")]
pub struct Lane {
    inner: HostedGame,
    game: Py<PyAny>,
    #[pyo3(get)]
    game_id: u64,
    has_hidden_information: bool,
    /// By seat, that of its next state.
    seeds: Vec<Option<PendingSeed>>,
    mover: Seat,
}

#[pymethods]
impl Lane {
    /// Returns the seat, the team and the seed of each Python agent.
    fn deal(&mut self, run: u64) -> Vec<(Seat, usize, u32)> {
        static GAMES: AtomicU64 = AtomicU64::new(0);
        self.game_id = GAMES.fetch_add(1, Relaxed);
        let plain = |GuestSeat { seat, team, seed }| (seat, team.index(), seed);
        self.inner.deal(run).into_iter().map(plain).collect()
    }

    /// Notes that a seat gets ready. `seeds` gives the seed of each of its states, by index.
    fn start(&mut self, seat: Seat, seeds: Py<PyAny>) {
        self.inner.call(seat, Stage::Start);
        self.seeds.resize_with(self.seeds.len().max(seat + 1), || None);
        self.seeds[seat] = Some(PendingSeed { seeds, index: 0 });
    }

    /// The state of the next Python agent to move, or None once the game is over.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<State>> {
        let Some(seat) = self.inner.next_turn() else { return Ok(None) };
        self.mover = seat;

        let mut state = State::new(self.inner.unguessed_state(seat), self.game.clone_ref(py));
        state.pending_seed = self.seeds[seat].as_ref().map(|seed| seed.clone_ref(py));
        state.game_id = Some(self.game_id);
        state.illegal = self.inner.illegal().map(str::to_owned);
        if self.has_hidden_information {
            state.seeded(py)?;
        }
        Ok(Some(state))
    }

    /// Takes a move. `seconds` is its share of a batch's time.
    #[pyo3(signature = (r#move, nodes=None, seconds=None))]
    fn answer(
        &mut self,
        r#move: &Bound<'_, PyAny>,
        nodes: Option<&Bound<'_, PyAny>>,
        seconds: Option<f64>,
    ) {
        let mv = to_json(r#move).unwrap_or_else(|_| Json::String(format!("{move:?}")));
        let nodes = nodes.filter(|nodes| nodes.is_instance_of::<PyInt>());
        let nodes = nodes.and_then(|nodes| nodes.extract::<f64>().ok()).unwrap_or(0.0) as u64;
        if self.inner.answer(&mv, nodes, seconds.map(Duration::from_secs_f64))
            && let Some(seed) = &mut self.seeds[self.mover]
        {
            seed.index += 1;
        }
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
