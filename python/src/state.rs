//! `arena.State`. It has no wrapper in Python, as a search calls it millions of times.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use arena::model::{Json, Outcome, Seat, Spaces};
use arena::stepwise;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use crate::arrays::{self, Array};
use crate::convert::{exception, from_items, from_json, to_json, whole};
use crate::games::{self, PythonGame, guarded};
use crate::rules::Rules;

/// One game in play. `Game.new` deals one, and an agent's `choose` is given one.
///
/// States are equal, and hash alike, if they show the same position under the same set-up.
#[pyclass(module = "arena")]
pub struct State {
    pub inner: stepwise::State,
    /// The `Game` that it belongs to.
    #[pyo3(get)]
    game: Py<PyAny>,
    /// In a run, a number that tells this game from the others that the agent is playing.
    #[pyo3(get)]
    pub game_id: Option<u64>,
    /// What was wrong with the agent's last answer, if it is asked for this move again.
    #[pyo3(get)]
    pub illegal: Option<String>,
    pub pending_seed: Option<PendingSeed>,
}

/// A state's seed, which is one of a game's `StateSeeds`. Those are made only if a state needs one.
#[derive(Clone)]
pub struct PendingSeed {
    game_seed: u32,
    seeds: Arc<PyOnceLock<Py<PyAny>>>,
    pub index: usize,
}

impl PendingSeed {
    /// That of a seat's first state, given the `seed` of its start message.
    pub fn first(game_seed: u32) -> Self {
        Self { game_seed, seeds: Arc::new(PyOnceLock::new()), index: 0 }
    }

    fn value(&self, py: Python<'_>) -> PyResult<u64> {
        static STATE_SEEDS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let class = STATE_SEEDS.import(py, "arena._agents.seat", "StateSeeds")?;
        let new = || class.call1((self.game_seed,)).map(Bound::unbind);
        self.seeds.get_or_try_init(py, new)?.bind(py).get_item(self.index)?.extract()
    }
}

impl State {
    pub fn new(inner: stepwise::State, game: Py<PyAny>) -> Self {
        Self { inner, game, game_id: None, illegal: None, pending_seed: None }
    }

    /// The state, for whatever draws chance or makes another.
    #[inline]
    pub fn seeded(&mut self, py: Python<'_>) -> PyResult<&mut stepwise::State> {
        if let Some(seed) = &self.pending_seed {
            self.inner.draw_guesses(seed.value(py)?);
            self.pending_seed = None;
        }
        Ok(&mut self.inner)
    }

    /// The seat that is named, or else the one to move, or else 0.
    fn seat_or_mover(&self, seat: Option<i128>) -> PyResult<Seat> {
        seat.map_or(Ok(self.inner.seat().unwrap_or(0)), |seat| whole("seat", seat))
    }

    fn checked_seat(&self, seat: Option<i128>) -> PyResult<Seat> {
        self.inner.checked(self.seat_or_mover(seat)?).map_err(exception)
    }

    /// The rules and the position, if they are those of a game in Python.
    #[inline]
    fn in_python(&self) -> Option<(&PythonGame, &games::Position)> {
        self.inner.position().typed()
    }

    /// The same for a `feature` that other games lack.
    fn expect_python(&self, feature: &str) -> PyResult<(&PythonGame, &games::Position)> {
        let refuse = || PyValueError::new_err(format!("only a game in Python has {feature}"));
        self.in_python().ok_or_else(refuse)
    }

    fn result(&self, seat: i128) -> PyResult<Outcome> {
        guarded(|| self.inner.outcome(whole("seat", seat)?).map_err(exception))
    }

    fn is_over(&self) -> bool {
        self.inner.seat().is_none()
    }

    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Rules>> {
        Ok(self.game.bind(py).getattr(pyo3::intern!(py, "_rules"))?.cast_into()?)
    }
}

#[pymethods]
impl State {
    /// The seat to move, from 0, or None once the game is over.
    #[getter]
    fn seat(&self) -> Option<Seat> {
        self.inner.seat()
    }

    /// How many moves the game has had, as in the tables.
    #[getter]
    fn steps(&self) -> PyResult<u32> {
        Ok(self.result(0)?.steps)
    }

    /// The legal moves. There are none once the game is over.
    fn legal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.in_python() {
            Some((game, position)) => game.legal_for_agent(py, position),
            None => from_items(py, &self.inner.legal()),
        }
    }

    /// Makes a move in place, after which chance acts. One that is not legal raises ValueError.
    #[pyo3(signature = (r#move))]
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        guarded(|| self.seeded(r#move.py())?.play(&to_json(r#move)?).map_err(exception))
    }

    /// A state to play on. A dealt game's copy is exact; that of an agent's state draws its own
    /// chance and hidden cards.
    fn copy(&mut self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self::new(self.seeded(py)?.copy(), self.game.clone_ref(py)))
    }

    /// The state that an agent in a seat would get. By default that is the seat to move.
    #[pyo3(signature = (seat=None))]
    fn imagine(&mut self, py: Python<'_>, seat: Option<i128>) -> PyResult<Self> {
        guarded(|| {
            let seat = self.seat_or_mover(seat)?;
            let imagined = self.seeded(py)?.imagine(seat).map_err(exception)?;
            Ok(Self::new(imagined, self.game.clone_ref(py)))
        })
    }

    /// Each state that a move can lead to, as `(probability, state)`.
    fn chances(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<Vec<(f64, Self)>> {
        guarded(|| {
            let chances =
                self.seeded(r#move.py())?.chances(&to_json(r#move)?).map_err(exception)?;
            let wrap =
                |(chance, state)| (chance, Self::new(state, self.game.clone_ref(r#move.py())));
            Ok(chances.into_iter().map(wrap).collect())
        })
    }

    /// A copy that has been played to its end with random moves. Each call gives another.
    fn playout(&mut self, py: Python<'_>) -> PyResult<Self> {
        guarded(|| Ok(Self::new(self.seeded(py)?.play_out(), self.game.clone_ref(py))))
    }

    /// What a seat may see, as in the protocol. By default that is the seat to move.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<i128>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let seat = self.checked_seat(seat)?;
            match self.in_python() {
                Some((game, position)) => game.view_for_agent(py, position, seat),
                None => from_json(py, &self.inner.view(seat).map_err(exception)?),
            }
        })
    }

    /// For a game in Python, a copy of the game's own object. What is hidden is a guess.
    fn instance<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let copy = self.copy(py)?;
            let (game, position) = copy.expect_python("an `instance`")?;
            game.object_for_agent(py, position)
        })
    }

    /// What the seat to move may see, as the object that a library's own agents take.
    fn _library_view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let (game, position) = self.expect_python("a library's view")?;
            Ok(game.ask_helper(py, "library_view", position, self.seat_or_mover(None)?))
        })
    }

    /// The value of each term of formulas for a seat, by name. By default that is the seat to move.
    #[pyo3(signature = (seat=None))]
    fn terms<'py>(&self, py: Python<'py>, seat: Option<i128>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let values = PyDict::new(py);
            for (name, value) in self.inner.terms(self.seat_or_mover(seat)?).map_err(exception)? {
                values.set_item(name, term_value(py, &value)?)?;
            }
            Ok(values.into_any())
        })
    }

    /// "win", "loss" or "draw" for a seat, or None until the game is over.
    #[pyo3(signature = (seat=0))]
    fn outcome(&self, seat: i128) -> PyResult<Option<&'static str>> {
        let outcome = self.result(seat)?;
        Ok(self.is_over().then(|| self.inner.scoring().verdict(outcome)))
    }

    /// The game's own word for how it ended, such as "starved", or None until it is over.
    #[pyo3(signature = (seat=0))]
    fn ending(&self, seat: i128) -> PyResult<Option<&str>> {
        let ending = self.result(seat)?.ending;
        Ok(self.is_over().then(|| self.inner.scoring().ending_name(ending)))
    }

    /// A seat's score, as in the tables. In a match it is 0 until the game is over.
    #[pyo3(signature = (seat=0))]
    fn score(&self, seat: i128) -> PyResult<f64> {
        let outcome = self.result(seat)?;
        let scoring = self.inner.scoring();
        Ok(if scoring.is_match() && !self.is_over() { 0.0 } else { scoring.score(outcome) })
    }

    /// What a seat may see, as the environments' array. By default that is the seat to move.
    #[pyo3(signature = (seat=None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i128>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let rules = self.rules(py)?;
            let seat = self.seat_or_mover(seat)?;
            let spaces = rules.get().0.spaces().map_err(exception)?;
            let mut bytes = vec![0; spaces.observation_size()];
            self.inner.observe(seat, &mut bytes).map_err(exception)?;
            Ok(arrays::observations(py, spaces, &[], bytes))
        })
    }

    /// An array with a 1 for each legal action, and otherwise 0.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let rules = self.rules(py)?;
            let spaces = rules.get().0.spaces().map_err(exception)?;
            let mut bytes = vec![0; spaces.actions];
            self.inner.mask(&mut bytes);
            Ok(arrays::masks(py, spaces, &[], bytes))
        })
    }

    /// The environments' action for a legal move.
    fn to_action(&self, r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
        guarded(|| self.inner.action(&to_json(r#move)?).map_err(exception))
    }

    /// The move that a legal action of the environments stands for.
    fn to_move<'py>(&self, py: Python<'py>, action: i128) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| match self.inner.action_move(whole("action", action)?) {
            Some(mv) => from_json(py, &mv),
            None => Err(PyValueError::new_err(format!("action {action} is not legal here"))),
        })
    }

    /// A picture as an array of red, green and blue, row by row from the top left.
    fn image<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| {
            let image = arena::Image::of_frame(&self.inner.frame());
            let shape = [image.height, image.width, 3];
            Ok(arrays::shaped(py, &shape, image.pixels.into_flattened()))
        })
    }

    fn __str__(&self) -> PyResult<String> {
        guarded(|| Ok(arena::frame_text(&self.inner.frame())))
    }

    fn __repr__(&self) -> PyResult<String> {
        self.__str__()
    }

    fn __eq__(&self, other: &Self) -> PyResult<bool> {
        guarded(|| Ok(self.inner.is_same(&other.inner)))
    }

    fn __hash__(&self) -> PyResult<u64> {
        guarded(|| {
            let mut hasher = DefaultHasher::new();
            self.inner.identity().hash(&mut hasher);
            Ok(hasher.finish())
        })
    }

    fn __copy__(&mut self, py: Python<'_>) -> PyResult<Self> {
        self.copy(py)
    }

    fn __deepcopy__(&mut self, memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.copy(memo.py())
    }

    fn __reduce__(&mut self, py: Python<'_>) -> PyResult<(Py<PyAny>, (String,))> {
        guarded(|| Ok((self.game.getattr(py, "_load")?, (self.seeded(py)?.save(),))))
    }

    /// Raises `RulesError` for this cause, with the deal and the moves that led here.
    fn _report_broken_rules(&self, cause: &str) -> PyResult<()> {
        guarded(|| {
            let (game, position) = self.expect_python("rules that can break")?;
            game.fail_at(position, cause)
        })
    }

    /// Makes it a question to an agent that plays over the protocol.
    fn _ask(&mut self, game_id: u64, illegal: Option<String>) {
        self.game_id = Some(game_id);
        self.illegal = illegal;
    }
}

/// JSON has no infinity, so a term gives it as text.
fn term_value<'py>(py: Python<'py>, value: &Json) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Json::String(text) => text.parse::<f64>()?.into_bound_py_any(py),
        Json::Array(items) => {
            let values = items.iter().map(|item| term_value(py, item));
            values.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        _ => from_json(py, value),
    }
}

/// The observations and the action masks of some states of one game, each as one array.
#[pyfunction]
pub fn observe<'py>(
    states: Vec<PyRef<'py, State>>,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    let first = states.first().ok_or_else(|| PyValueError::new_err("there are no states"))?;
    let py = first.py();
    let rules = first.rules(py)?;
    let spaces = rules.get().0.spaces().map_err(exception)?;
    if !states.iter().all(|state| state.game.is(&first.game)) {
        return Err(PyValueError::new_err("the states must all be of one `Game`"));
    }

    guarded(|| {
        observations_and_masks(
            py,
            spaces,
            &states,
            |state, bytes| {
                state.inner.observe(state.seat_or_mover(None)?, bytes).map_err(exception)
            },
            |state, mask| state.inner.mask(mask),
        )
    })
}

/// Two arrays with a row for each game, which `observe` and `mask` write into zeros.
pub fn observations_and_masks<'py, T>(
    py: Python<'py>,
    spaces: &Spaces,
    games: &[T],
    observe: impl Fn(&T, &mut [u8]) -> PyResult<()>,
    mask: impl Fn(&T, &mut [u8]),
) -> PyResult<(Array<'py>, Array<'py>)> {
    let count = games.len();
    let size = spaces.observation_size();
    let mut observations = vec![0; count * size];
    let mut masks = vec![0; count * spaces.actions];
    for (game, row) in games.iter().zip(observations.chunks_mut(size)) {
        observe(game, row)?;
    }
    for (game, row) in games.iter().zip(masks.chunks_mut(spaces.actions)) {
        mask(game, row);
    }

    Ok((
        arrays::observations(py, spaces, &[count], observations),
        arrays::masks(py, spaces, &[count], masks),
    ))
}
