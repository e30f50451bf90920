//! What a seat may see: as Python's own values, as JSON, and as a message to another process.

use arena::model::{self, InputError, Json, Seat};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde_json::json;

use super::copying::{deep_copy, deep_copy_by};
use super::history::Step;
use super::rules::{Cause, View, bad_value};
use super::{Position, PythonGame, failure};
use crate::convert::{from_json, to_json_with};

/// The key of a message under which Python's own values travel.
const PICKLE: &str = "python";

impl PythonGame {
    /// The legal moves, for an agent to keep.
    pub fn legal_for_agent<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.copy_for_agent(position.legal(py).as_any())
    }

    /// What a seat may see, for an agent to keep.
    pub fn view_for_agent<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        seat: Seat,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.copy_for_agent(&self.raw_view(py, View { position, seat }))
    }

    /// The game's own object, with a guess in place of what is hidden, for an agent to keep.
    pub fn object_for_agent<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
    ) -> PyResult<Bound<'py, PyAny>> {
        if !self.traits.can_copy {
            return Ok(position.new_object(py, self));
        }
        self.copy_for_agent(&position.object(py, self))
    }

    fn copy_for_agent<'py>(&self, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let helper = self.helper.bind(value.py());
        deep_copy_by(value, &|value, memo| {
            helper.call_method1(intern!(value.py(), "copy_for_agent"), (value, memo))
        })
    }

    /// Calls a method of the helper on what a seat may see of the game.
    pub fn ask_helper<'py>(
        &self,
        py: Python<'py>,
        method: &str,
        position: &Position,
        seat: Seat,
    ) -> Bound<'py, PyAny> {
        let object = position.object_for(py, self, seat);
        self.checked(&position.history, self.helper.bind(py).call_method1(method, (object, seat)))
    }

    fn raw_view<'py>(&self, py: Python<'py>, View { position, seat }: View) -> Bound<'py, PyAny> {
        if !self.traits.has_view {
            return self.ask_helper(py, "view", position, seat);
        }
        let view = position.object_for(py, self, seat).call_method1(intern!(py, "view"), (seat,));
        self.checked(&position.history, view)
    }

    /// Just the seat's view, as JSON.
    pub(super) fn view_value(&self, py: Python<'_>, view: View) -> Json {
        let plain = to_json_with(&self.raw_view(py, view), |value| {
            static PLAIN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
            PLAIN.import(value.py(), "arena._games.messages", "plain")?.call1((value,))
        });
        let plain: Result<_, Cause> = plain.or_else(|error| {
            bad_value("view", format!("the view cannot be written out ({error}); write a `view(seat)` of numbers, texts, lists and dicts"))
        });
        self.checked(&view.position.history, plain)
    }

    /// What a program is told.
    pub(super) fn plain_view(&self, py: Python<'_>, view: View) -> Json {
        json!({ "seat": view.seat, "steps": view.position.steps, "view": self.view_value(py, view) })
    }

    /// What a Python agent in a process of its own is told: the whole game, with a guess in place
    /// of what is hidden, or else the seat's view.
    pub(super) fn worker_view(&self, View { position, seat }: View) -> Json {
        Python::attach(|py| {
            let mut pickle = None;
            if !self.traits.is_hidden || self.traits.can_redraw && position.seat().is_some() {
                // The worker guesses again, so this guess only has to hide the truth.
                let guess = self.guess(position, seat, &mut model::Rng::from_seed(0));
                pickle = self.pickle(py, &guess);
            }
            let pickle = pickle
                .unwrap_or_else(|| self.ask_helper(py, "pickle_view", position, seat).to_string());
            json!({ "seat": seat, "steps": position.steps, PICKLE: pickle })
        })
    }

    /// The position as `seat` may imagine it.
    pub(super) fn guess(&self, position: &Position, seat: Seat, rng: &mut model::Rng) -> Position {
        let mut guess = position.clone();
        guess.redraw(self, seat, rng);
        guess
    }

    fn pickle(&self, py: Python<'_>, position: &Position) -> Option<String> {
        let pickle = self.helper.bind(py).call_method1("pickle", (position.object(py, self),));
        pickle.and_then(|pickle| pickle.extract()).ok()
    }

    /// The keys that complete a view to the whole position.
    pub(super) fn whole_position(&self, position: &Position) -> model::Position {
        let pickle = Python::attach(|py| self.pickle(py, position));
        let name = &self.traits.name;
        let pickle = pickle
            .unwrap_or_else(|| failure::refuse(format!("a game of {name} cannot be pickled")));
        model::Position::from_iter([(PICKLE.to_owned(), pickle.into())])
    }

    /// The position of one of those messages.
    pub(super) fn read_message(&self, message: &model::Position) -> Result<Position, InputError> {
        let steps = message.get("steps").and_then(Json::as_u64).unwrap_or(0) as u32;
        Python::attach(|py| {
            let read = || {
                let message = from_json(py, &Json::Object(message.clone()))?;
                let given = self.helper.bind(py).call_method1("read_message", (message,))?;
                PyResult::Ok((deep_copy(&given)?, given))
            };
            let (object, given) = read().map_err(|error| error.to_string())?;
            let is_only_a_view = object.hasattr("is_only_a_view").unwrap_or(false);
            let position = Position::new(self, &object, Step::Given(given.unbind()), steps);
            Ok(if is_only_a_view { position.only_a_view() } else { position })
        })
    }
}
