//! One game in play, over a Python object that changes in place.
//!
//! A position is copied for every agent that is asked for a move, and most never play on it. So a
//! copy only points to the object. It gets its own once it is played on: by copying the object, or
//! by replaying its history if that has moved on or cannot be copied.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena::model::{Outcome, Rng, Seat};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::history::{History, Step};
use super::moves::Move;
use super::{PythonGame, chance, failure};

pub struct Position {
    pub(super) history: Arc<History>,
    pub(super) steps: u32,
    pub(super) phase: Phase,
    /// The last redraw, if nothing has been played since.
    guess: Option<Guess>,
    /// Whether the object holds no more than one seat's view, as it came in a message.
    pub(super) is_only_a_view: bool,
    link: Mutex<Link>,
}

#[derive(Clone)]
pub(super) enum Phase {
    Playing {
        seat: Seat,
        legal: Arc<Py<PyList>>,
    },
    /// With each seat's result.
    Over(Arc<[Outcome]>),
}

/// What a seat cannot see is to be drawn from `seed`.
#[derive(Clone, Copy)]
struct Guess {
    seat: Seat,
    seed: u64,
}

/// A Python object, and how often it has been changed.
struct Shared {
    object: Py<PyAny>,
    version: AtomicU32,
}

/// A position's hold on an object.
#[derive(Clone)]
struct Link {
    shared: Arc<Shared>,
    /// The version that is this position.
    version: u32,
    /// Whether it may change the object, and leave the other positions behind.
    is_owner: bool,
    /// Whether the object shows the guess, and no longer what is really hidden.
    has_guess: bool,
    /// The terms that were last asked for, and their seat. A formula reads them one by one.
    terms: Option<(Seat, Arc<Py<PyAny>>)>,
}

impl Link {
    /// A version that no object reaches.
    const STALE: u32 = u32::MAX;

    fn owning(object: &Bound<'_, PyAny>, has_guess: bool) -> Self {
        let shared = Arc::new(Shared { object: object.clone().unbind(), version: 0.into() });
        Self { shared, version: 0, is_owner: true, has_guess, terms: None }
    }

    #[inline]
    fn current<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        (self.shared.version.load(Relaxed) == self.version)
            .then(|| self.shared.object.bind(py).clone())
    }
}

impl Clone for Position {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            history: self.history.clone(),
            steps: self.steps,
            phase: self.phase.clone(),
            guess: self.guess,
            is_only_a_view: self.is_only_a_view,
            link: Mutex::new(Link { is_owner: false, ..self.link().clone() }),
        }
    }
}

impl Position {
    pub(super) fn new(
        game: &PythonGame,
        object: &Bound<'_, PyAny>,
        first: Step,
        steps: u32,
    ) -> Self {
        let history = History::new(first);
        let phase = game.phase_of(object, steps).unwrap_or_else(|cause| game.fail(&history, cause));
        Self {
            history,
            steps,
            phase,
            guess: None,
            is_only_a_view: false,
            link: Mutex::new(Link::owning(object, false)),
        }
    }

    pub(super) fn only_a_view(self) -> Self {
        Self { is_only_a_view: true, ..self }
    }

    #[inline]
    pub(super) fn seat(&self) -> Option<Seat> {
        match self.phase {
            Phase::Playing { seat, .. } => Some(seat),
            Phase::Over(_) => None,
        }
    }

    /// The game's own list of moves, which must not be handed out. It is empty at the end.
    #[inline]
    pub(super) fn legal<'py>(&self, py: Python<'py>) -> Bound<'py, PyList> {
        match &self.phase {
            Phase::Playing { legal, .. } => legal.bind(py).clone(),
            Phase::Over(_) => PyList::empty(py),
        }
    }

    /// The seat whose guess it is, if it is one.
    pub(super) fn guesser(&self) -> Option<Seat> {
        self.guess.map(|guess| guess.seat)
    }

    /// The object, to be read only.
    pub(super) fn object<'py>(&self, py: Python<'py>, game: &PythonGame) -> Bound<'py, PyAny> {
        let link = self.link().clone();
        match link.current(py) {
            Some(object) if link.has_guess == self.guess.is_some() => object,
            _ => self.make_own(py, game),
        }
    }

    /// An object of which only what `seat` may see is to be read, which spares making the guess.
    #[inline]
    pub(super) fn object_for<'py>(
        &self,
        py: Python<'py>,
        game: &PythonGame,
        seat: Seat,
    ) -> Bound<'py, PyAny> {
        if self.guesser().is_some_and(|guesser| guesser != seat) {
            return self.object(py, game);
        }
        let current = self.link().current(py);
        current.unwrap_or_else(|| {
            let object = game.replay(py, &self.history);
            self.relink(Link::owning(&object, false));
            object
        })
    }

    /// The game's dict of terms for a seat.
    pub(super) fn terms<'py>(
        &self,
        py: Python<'py>,
        game: &PythonGame,
        seat: Seat,
    ) -> Bound<'py, PyAny> {
        let known = self.link().terms.clone().filter(|(of_seat, _)| *of_seat == seat);
        if let Some((_, terms)) = known {
            return terms.bind(py).clone();
        }

        let terms = self.object(py, game).call_method1(intern!(py, "terms"), (seat,));
        let terms = game.checked(&self.history, terms);
        self.link().terms = Some((seat, Arc::new(terms.clone().unbind())));
        terms
    }

    /// A copy of the object that nothing else holds.
    pub(super) fn new_object<'py>(&self, py: Python<'py>, game: &PythonGame) -> Bound<'py, PyAny> {
        self.clone().make_own(py, game)
    }

    /// Takes an object of its own, with the guess made.
    fn make_own<'py>(&self, py: Python<'py>, game: &PythonGame) -> Bound<'py, PyAny> {
        if self.guess.is_some() && !game.traits.can_redraw {
            failure::refuse(game.lacks_redraw());
        }
        self.check_whole();

        let link = self.link().clone();
        let copy = link
            .current(py)
            .filter(|_| game.traits.can_copy)
            .map(|object| game.copy(&object, &self.history));
        let has_guess = copy.is_some() && link.has_guess;
        let object = copy.unwrap_or_else(|| game.replay(py, &self.history));
        if let Some(Guess { seat, seed }) = self.guess.filter(|_| !has_guess) {
            game.checked(&self.history, game.redraw_object(&object, seat, seed));
        }
        self.relink(Link::owning(&object, self.guess.is_some()));
        object
    }

    fn check_whole(&self) {
        if self.is_only_a_view {
            failure::refuse("this state holds only its seat's view, and cannot be played on");
        }
    }

    /// Hides from whoever holds this position all that `seat` cannot see.
    pub(super) fn redraw(&mut self, game: &PythonGame, seat: Seat, rng: &mut Rng) {
        if !game.traits.is_hidden {
            return;
        }
        if self.guesser().is_some_and(|guesser| guesser != seat) {
            Python::attach(|py| self.settle_guess(py, game));
        }
        self.guess = Some(Guess { seat, seed: rng.next_u64() });

        let mut link = self.link();
        link.terms = None;
        if link.has_guess {
            // The object shows an earlier guess, which the history does not hold.
            link.has_guess = false;
            link.version = Link::STALE;
        }
    }

    /// Makes the guess part of the history.
    fn settle_guess(&mut self, py: Python<'_>, game: &PythonGame) {
        if let Some(Guess { seat, seed }) = self.guess {
            self.object(py, game);
            self.history = self.history.then(Step::Redraw { seat, seed });
            self.guess = None;
            self.link().has_guess = false;
        }
    }

    #[inline]
    pub(super) fn play(&mut self, py: Python<'_>, game: &PythonGame, mv: Move, world: &mut Rng) {
        self.settle_guess(py, game);
        self.check_whole();
        let owned =
            Some(&*self.link()).filter(|link| link.is_owner).and_then(|link| link.current(py));
        let object = owned.unwrap_or_else(|| self.make_own(py, game));

        let link = self.link.get_mut().unwrap_or_else(PoisonError::into_inner);
        link.terms = None;
        link.version += 1;
        link.shared.version.store(link.version, Relaxed);

        let legal = self.legal(py);
        let (played, drawn) = chance::drawing(world, || game.play_object(&object, &legal, mv));
        self.history = self.history.then(Step::Play { mv, drawn });
        self.steps += 1;
        game.checked(&self.history, played);
        self.phase = game
            .phase_of(&object, self.steps)
            .unwrap_or_else(|cause| game.fail(&self.history, cause));
    }

    fn relink(&self, link: Link) {
        let old = std::mem::replace(&mut *self.link(), link);
        drop(old);
    }

    /// No Python code runs under the lock, as that could let another thread take the GIL.
    #[inline]
    fn link(&self) -> MutexGuard<'_, Link> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
