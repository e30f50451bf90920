//! Dealing and playing a game through its methods, and checking what they give.

use std::sync::Arc;

use arena::model::{Game, Json, Outcome, Rng, Scoring, Seat};
use arena_core::text::words::{excerpt, grouped};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PySet};

use super::arrays::Arrays;
use super::history::{History, Step};
use super::moves::{Move, MoveTable};
use super::position::{Phase, Position};
use super::survey::Findings;
use super::{chance, copying, failure};

/// An error shows at most so many of the last moves.
const MAX_SHOWN_MOVES: usize = 200;

/// A game in Python under one set-up.
pub struct PythonGame {
    /// A `Rules` of `_games/rules.py`.
    pub(super) helper: Py<PyAny>,
    pub(super) traits: Traits,
    pub(super) scoring: Scoring,
    pub(super) moves: MoveTable,
    pub(super) quick_findings: PyOnceLock<Findings>,
    pub(super) whole_findings: PyOnceLock<Findings>,
    pub(super) arrays: PyOnceLock<Arrays>,
}

/// What the helper has found out about the game's objects.
#[derive(FromPyObject)]
pub(super) struct Traits {
    pub name: String,
    pub seats: usize,
    pub max_steps: u32,
    /// Whether an agent must not be given the real game.
    pub is_hidden: bool,
    /// Whether a seat sees less than a spectator.
    pub has_secrets: bool,
    /// Whether there is a score before the end.
    pub has_running_score: bool,
    /// Whether that tells nothing of what is hidden.
    pub has_open_score: bool,
    pub can_copy: bool,
    /// Whether an object is all in its `__dict__`.
    pub is_plain: bool,
    pub can_redraw: bool,
    pub has_outcome: bool,
    pub has_view: bool,
    pub terms: Vec<String>,
}

/// How the rules are broken.
pub(super) enum Cause {
    Exception(PyErr),
    /// A method has given what it must not, or left the game so.
    Value {
        method: &'static str,
        problem: String,
    },
}

impl From<PyErr> for Cause {
    fn from(error: PyErr) -> Self {
        Self::Exception(error)
    }
}

#[cold]
pub(super) fn bad_value<T>(method: &'static str, problem: String) -> Result<T, Cause> {
    Err(Cause::Value { method, problem })
}

pub(super) fn shown(value: &Bound<'_, PyAny>) -> String {
    excerpt(&format!("{value:?}"))
}

/// The one generator that every game is handed.
fn generator(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    static CHANCE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    CHANCE.import(py, "arena._games.chance", "CHANCE")
}

impl PythonGame {
    pub(super) fn new(helper: &Bound<'_, PyAny>, scoring: Scoring) -> PyResult<Self> {
        Ok(Self {
            helper: helper.clone().unbind(),
            traits: helper.extract()?,
            scoring,
            moves: MoveTable::default(),
            quick_findings: PyOnceLock::new(),
            whole_findings: PyOnceLock::new(),
            arrays: PyOnceLock::new(),
        })
    }

    /// Ends the game, and says where and when its rules broke.
    #[cold]
    pub(super) fn fail(&self, history: &History, cause: Cause) -> ! {
        let cause = Python::attach(|py| match cause {
            Cause::Exception(error) => failure::explain(py, error),
            Cause::Value { method, problem } => {
                let place = self.helper.bind(py).call_method1("place_of", (method,));
                format!("{}{problem}", place.map(|place| place.to_string()).unwrap_or_default())
            }
        });
        self.fail_with(history, &cause)
    }

    /// The same for a cause that the survey has found in the game that led to `position`.
    pub fn fail_at(&self, position: &Position, cause: &str) -> ! {
        self.fail_with(&position.history, cause)
    }

    fn fail_with(&self, history: &History, cause: &str) -> ! {
        failure::broken(format!("{cause}\n  {}", self.describe(history)))
    }

    #[inline]
    pub(super) fn checked<T>(&self, history: &History, result: Result<T, impl Into<Cause>>) -> T {
        result.unwrap_or_else(|cause| self.fail(history, cause.into()))
    }

    fn describe(&self, history: &History) -> String {
        let mut start = "in a position that was given".to_owned();
        let mut moves = Vec::new();
        for step in history.steps() {
            match *step {
                Step::Deal { seed, deal, .. } => start = format!("in deal {deal} of seed {seed}"),
                Step::Play { mv, .. } => moves.push(self.moves.json(mv).to_string()),
                Step::Given(_) | Step::Redraw { .. } => {}
            }
        }

        let skipped = moves.len().saturating_sub(MAX_SHOWN_MOVES);
        let listed = moves[skipped..].join(", ");
        match skipped {
            _ if moves.is_empty() => format!("{start}, before any move"),
            0 => format!("{start}, with the moves [{listed}]"),
            _ => format!("{start}, with {} moves and then [{listed}]", grouped(skipped as u64)),
        }
    }

    pub(super) fn lacks_redraw(&self) -> String {
        format!(
            "{} hides something from its seats, so nothing can look ahead in it or see more than its \
             own view; in a class of yours, write `redraw(seat, rng)`, or `hidden = False` if `view` \
             shows all",
            self.traits.name
        )
    }

    fn deal_object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.helper.bind(py).call_method1(intern!(py, "new"), (generator(py)?,))
    }

    /// The game gets the very item that it has listed.
    #[inline]
    pub(super) fn play_object(
        &self,
        object: &Bound<'_, PyAny>,
        legal: &Bound<'_, PyList>,
        mv: Move,
    ) -> PyResult<()> {
        let py = object.py();
        let own = legal.get_item(legal.index(self.moves.object(py, mv))?)?;
        object.call_method1(intern!(py, "play"), (own, generator(py)?)).map(drop)
    }

    pub(super) fn redraw_object(
        &self,
        object: &Bound<'_, PyAny>,
        seat: Seat,
        seed: u64,
    ) -> PyResult<()> {
        let py = object.py();
        let helper = self.helper.bind(py);
        let redraw = || helper.call_method1(intern!(py, "redraw"), (object, seat, generator(py)?));
        chance::drawing(&mut Rng::from_seed(seed), redraw).0.map(drop)
    }

    pub(super) fn copy<'py>(
        &self,
        object: &Bound<'py, PyAny>,
        history: &History,
    ) -> Bound<'py, PyAny> {
        let copy =
            if self.traits.is_plain { copying::copy_plain_object } else { copying::deep_copy };
        self.checked(history, copy(object))
    }

    /// A new object with this history.
    pub(super) fn replay<'py>(&self, py: Python<'py>, history: &History) -> Bound<'py, PyAny> {
        let mut object = py.None().into_bound(py);
        let mut apply = |step: &Step| -> Result<(), Cause> {
            match step {
                Step::Deal { drawn, .. } => {
                    object = chance::repeating(drawn, || self.deal_object(py))?
                }
                Step::Given(given) => object = copying::deep_copy(given.bind(py))?,
                Step::Play { mv, drawn } => {
                    let legal = legal_of(&object)?;
                    chance::repeating(drawn, || self.play_object(&object, &legal, *mv))?;
                }
                Step::Redraw { seat, seed } => self.redraw_object(&object, *seat, *seed)?,
            }
            Ok(())
        };
        self.checked(history, history.steps().into_iter().try_for_each(&mut apply));
        object
    }

    /// Who is to move and how, or else how the game has ended.
    #[inline]
    pub(super) fn phase_of(&self, object: &Bound<'_, PyAny>, steps: u32) -> Result<Phase, Cause> {
        let method = if steps == 0 { "__init__" } else { "play" };
        let Ok(seat) = object.getattr(intern!(object.py(), "seat")) else {
            return bad_value(
                method,
                "it leaves the game without a `seat`; set that to the seat to move".to_owned(),
            );
        };
        if seat.is_none() {
            return self.outcomes_of(object, steps).map(Phase::Over);
        }

        let seats = self.traits.seats;
        let Some(seat) = seat.extract().ok().filter(|&seat| seat < seats) else {
            let seat = shown(&seat);
            return bad_value(
                method,
                format!(
                    "it sets `seat` to {seat}, but with `seats = {seats}` that must be from 0 to {}, or None at the end",
                    seats - 1
                ),
            );
        };
        if steps >= self.traits.max_steps {
            let steps = grouped(steps.into());
            return bad_value(
                method,
                format!(
                    "the game has not ended after {steps} moves; give it a limit on its length, such as `max_episode_steps` in Gymnasium, or raise the class's `max_steps`"
                ),
            );
        }

        let legal = legal_of(object)?;
        if legal.is_empty() {
            return bad_value(
                "legal",
                format!(
                    "seat {seat} is to move, and has no legal move; set `seat` to None once the game is over"
                ),
            );
        }
        Ok(Phase::Playing { seat, legal: Arc::new(legal.unbind()) })
    }

    fn add_move(&self, position: &Position, object: &Bound<'_, PyAny>) -> Move {
        let added = self.moves.add(object).or_else(|_| {
            bad_value(
                "legal",
                format!("it lists {}; a move is a number, a text or a list of them, so list its name or its number", shown(object)),
            )
        });
        self.checked(&position.history, added)
    }
}

#[inline]
fn legal_of<'py>(object: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>, Cause> {
    let py = object.py();
    let legal = object.call_method0(intern!(py, "legal"))?;
    // The game may go on to change a list that it keeps.
    if let Ok(list) = legal.cast::<PyList>() {
        return Ok(list.get_slice(0, list.len()));
    }

    // The rows of an array cannot be compared.
    if let Some(to_list) = legal.getattr_opt(intern!(py, "tolist"))? {
        return Ok(to_list.call0()?.cast_into().map_err(PyErr::from)?);
    }
    if legal.is_instance_of::<PySet>() || legal.try_iter().is_err() {
        return bad_value(
            "legal",
            format!("it gives {}, where a list of moves in a fixed order is needed", shown(&legal)),
        );
    }
    Ok(py.get_type::<PyList>().call1((legal,))?.cast_into().map_err(PyErr::from)?)
}

/// A position, and the seat that looks at it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) position: &'a Position,
    pub(super) seat: Seat,
}

impl Game for PythonGame {
    type State = Position;
    type View<'a> = View<'a>;
    type Move = Move;

    fn seats(&self) -> usize {
        self.traits.seats
    }

    fn start(&self, deal: u64, world: &mut Rng) -> Position {
        Python::attach(|py| {
            let (object, drawn) = chance::drawing(world, || self.deal_object(py));
            let first = Step::Deal { seed: world.seed(), deal, drawn };
            match object {
                Ok(object) => Position::new(self, &object, first, 0),
                Err(error) => self.fail(&History::new(first), error.into()),
            }
        })
    }

    #[inline]
    fn turn(&self, position: &Position) -> Option<Seat> {
        position.seat()
    }

    #[inline]
    fn view<'a>(&'a self, position: &'a Position, seat: Seat) -> View<'a> {
        View { position, seat }
    }

    fn legal_moves(&self, View { position, .. }: View<'_>, moves: &mut Vec<Move>) {
        Python::attach(|py| {
            moves.extend(position.legal(py).iter().map(|mv| self.add_move(position, &mv)))
        });
    }

    #[inline]
    fn is_legal(&self, View { position, .. }: View<'_>, mv: Move) -> bool {
        Python::attach(|py| {
            self.checked(&position.history, position.legal(py).contains(self.moves.object(py, mv)))
        })
    }

    #[inline]
    fn random_move(&self, View { position, .. }: View<'_>, rng: &mut Rng) -> Move {
        Python::attach(|py| {
            let legal = position.legal(py);
            let picked = legal.get_item(rng.below(legal.len() as u32) as usize);
            self.add_move(position, &self.checked(&position.history, picked))
        })
    }

    #[inline]
    fn play(&self, position: &mut Position, mv: Move, world: &mut Rng) {
        Python::attach(|py| position.play(py, self, mv, world));
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Outcome {
        self.seat_outcome(position, 0)
    }

    fn move_code(&self, mv: Move) -> u64 {
        mv.0
    }

    fn move_json(&self, mv: Move) -> Json {
        self.moves.json(mv)
    }

    #[inline]
    fn read_move(&self, view: View<'_>, json: &Json) -> Option<Move> {
        let mv = Move::of(json);
        if !self.moves.has(mv) {
            self.legal_moves(view, &mut Vec::new());
        }
        self.moves.has(mv).then_some(mv)
    }

    fn view_json(&self, view: View<'_>) -> Json {
        Python::attach(|py| self.plain_view(py, view))
    }
}
