//! A game under one set-up, and its built-in agents.

use std::sync::{Mutex, PoisonError};

use arena::stepwise::{self, Autoreset, EnvironmentOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{exception, from_json, to_position, to_settings, whole};
use crate::environments::Environments;
use crate::games::guarded;
use crate::interrupt::{AdaptiveCaller, interruptible};
use crate::state::State;
use crate::{UserCode, catalogue_with};

/// What `arena.Game` wraps. A state keeps that wrapper as its `game`.
#[pyclass(frozen, module = "arena._arena")]
pub struct Rules(pub stepwise::Rules);

#[pymethods]
impl Rules {
    #[new]
    fn new(name: &str, setup: &Bound<'_, PyDict>, agents: Vec<UserCode>) -> PyResult<Self> {
        let setup = to_settings(setup)?;
        stepwise::Rules::open(&catalogue_with(agents), name, &borrowed(&setup))
            .map(Self)
            .map_err(exception)
    }

    /// All that does not change, by the names of `Game`'s attributes.
    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let rules = &self.0;
        let facts = serde_json::json!({
            "name": rules.facts().name,
            "code": rules.facts().python_code,
            "setup": rules.setup(),
            "notes": rules.notes(),
            "seats": rules.seats(),
        });
        from_json(py, &facts)
    }

    /// The same for its arrays, which a game in Python may lack.
    fn spaces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let spaces = self.0.spaces().map_err(exception)?;
        let layers = spaces.layers.iter().map(|layer| (&layer.name, layer.highest));
        let facts = serde_json::json!({
            "num_actions": spaces.actions,
            "observation_shape": spaces.shape,
            "layers": layers.collect::<Vec<_>>(),
        });
        from_json(py, &facts)
    }

    fn deal(&self, game: Py<PyAny>, seed: i128, run: i128) -> PyResult<State> {
        guarded(|| Ok(State::new(self.0.deal(whole("seed", seed)?, whole("run", run)?), game)))
    }

    fn imagine(
        &self,
        game: Py<PyAny>,
        view: &Bound<'_, PyDict>,
        seed: i128,
        before: Option<PyRef<'_, State>>,
    ) -> PyResult<State> {
        let before = before.as_ref().map(|before| &before.inner);
        let state =
            guarded(|| Ok(self.0.imagine(&to_position(view)?, whole("seed", seed)?, before)))?;
        Ok(State::new(state.map_err(exception)?, game))
    }

    fn load(&self, game: Py<PyAny>, saved: &str) -> PyResult<State> {
        guarded(|| Ok(State::new(self.0.load(saved).map_err(exception)?, game)))
    }

    fn player(&self, agent: &str, params: &Bound<'_, PyDict>) -> PyResult<Player> {
        let py = params.py();
        let params = to_settings(params)?;
        let player = interruptible(py, |cancel| self.0.player(agent, &borrowed(&params), cancel))?;
        Ok(Player {
            inner: Mutex::new(player.map_err(exception)?),
            caller: AdaptiveCaller::default(),
        })
    }

    fn environments(
        &self,
        py: Python<'_>,
        count: i128,
        threads: i128,
        autoreset: &str,
        seed: u64,
        opponent: Option<(String, Bound<'_, PyDict>)>,
    ) -> PyResult<Environments> {
        let autoreset = match autoreset {
            "Disabled" => Autoreset::Never,
            "NextStep" => Autoreset::NextStep,
            "SameStep" => Autoreset::SameStep,
            other => {
                return Err(PyValueError::new_err(format!("there is no autoreset mode `{other}`")));
            }
        };
        let params = match &opponent {
            Some((_, params)) => to_settings(params)?,
            None => Vec::new(),
        };
        let params = borrowed(&params);
        let opponent = opponent.as_ref().map(|(agent, _)| (agent.as_str(), params.as_slice()));

        let count = whole("num_envs", count)?;
        let threads = whole("threads", threads)?;
        let options = EnvironmentOptions { count, threads, autoreset, seed, opponent };
        let made = interruptible(py, |cancel| self.0.environments(&options, cancel))?;
        Ok(Environments::new(made.map_err(exception)?, self.0.facts().scoring.clone()))
    }
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

/// What `arena.Agent` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Player {
    inner: Mutex<stepwise::Player>,
    caller: AdaptiveCaller,
}

#[pymethods]
impl Player {
    fn choose<'py>(&self, state: &Bound<'py, State>) -> PyResult<Bound<'py, PyAny>> {
        // Other threads may use the state while the agent thinks.
        let mut own = state.try_borrow_mut()?.seeded(state.py())?.copy();
        let chosen = self.caller.call(state.py(), |cancel| {
            self.inner.lock().unwrap_or_else(PoisonError::into_inner).choose(&mut own, cancel)
        })?;
        from_json(state.py(), &chosen.map_err(exception)?)
    }
}
