//! The definition of a game that `arena/_games` has loaded.

use std::path::PathBuf;
use std::sync::Arc;

use arena::model::{Definition, InputError, Param, Params, Problem, Scoring, Value};
use arena_agents::with_common_agents;
use arena_core::catalogue::{AnyGame, GameLoader, GameSource};
use arena_core::play::Seating;
use pyo3::prelude::*;

use super::{PythonGame, agents, failure};
use crate::convert::{from_json, to_json};

/// Loads games in this process.
pub struct Loader;

/// A `Loaded` of `_games/loaded.py`.
#[derive(FromPyObject)]
struct Loaded<'py> {
    name: String,
    summary: String,
    revision: u32,
    code: String,
    keys: Vec<Key<'py>>,
    is_match: bool,
    has_goal: bool,
    units_per_point: u32,
    terms: Vec<String>,
}

/// A `Key` of `_games/family.py`.
#[derive(FromPyObject)]
struct Key<'py> {
    name: String,
    /// None if a spec could not write it.
    default: Bound<'py, PyAny>,
    is_required: bool,
    is_list: bool,
}

/// Where the games that this user has played are kept. A hidden folder does not count among the
/// files that an agent's process reads.
#[pyfunction]
pub fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("arena").join(".games"))
}

impl GameLoader for Loader {
    fn load(&self, name: &str, source: GameSource) -> Result<Arc<dyn AnyGame>, InputError> {
        Python::attach(|py| {
            let load = || {
                let games = py.import("arena._games")?;
                definition(&match source {
                    GameSource::Folder(folder) => games.call_method1("load", (name, folder))?,
                    GameSource::Played(revision) => {
                        games.call_method1("recall", (name, revision))?
                    }
                })
            };
            load().map(Definition::into_any).map_err(|error| failure::explain(py, error).into())
        })
    }
}

fn definition(object: &Bound<'_, PyAny>) -> PyResult<Definition<PythonGame>> {
    let loaded: Loaded = object.extract()?;
    let scoring = if loaded.is_match {
        Scoring::for_own_scores()
    } else if loaded.has_goal {
        Scoring::solo(&["won", "lost", "drawn"])
    } else {
        Scoring::without_goal()
    };
    let scoring = scoring.in_fractions(loaded.units_per_point);

    let object = object.clone().unbind();
    let for_rules = scoring.clone();
    let build =
        move |setup: &Params| Python::attach(|py| build(object.bind(py), setup, &for_rules));
    let keys: Vec<_> = loaded.keys.iter().map(param).collect::<PyResult<_>>()?;
    let definition =
        with_common_agents(Definition::new(loaded.name, loaded.summary, scoring, build))
            .in_python(loaded.code, PythonGame::survey)
            .revision(loaded.revision)
            .setup(keys)
            .agents(agents::all(loaded.is_match))
            .with_terms()
            .listed_terms(agents::terms(&loaded.terms))
            .with_drawing()
            .with_encoding()
            .deal_cycle(PythonGame::deal_cycle)
            .seat_outcome(PythonGame::seat_outcome)
            .seat_forfeit(PythonGame::forfeit)
            .redraw(|game, position, seat, rng| position.redraw(game, seat, rng))
            .hidden_if(|game| game.traits.is_hidden);
    Ok(definition)
}

fn build(
    loaded: &Bound<'_, PyAny>,
    setup: &Params,
    scoring: &Scoring,
) -> Result<PythonGame, Problem> {
    let py = loaded.py();
    let values = setup.values.iter().filter(|(key, _)| *key != Seating::KEY);
    let values = values.map(|(key, value)| (key.clone(), serde_json::json!(value))).collect();
    let build = || {
        PythonGame::new(&loaded.call_method1("rules", (from_json(py, &values)?,))?, scoring.clone())
    };
    build().map_err(|error| Problem::new("", failure::explain(py, error)))
}

fn param(key: &Key) -> PyResult<Param> {
    let help = "Goes to the game's constructor";
    let default: Option<Value> = serde_json::from_value(to_json(&key.default)?).ok();
    let param = match default {
        Some(Value::Bool(_)) => Param::flag(&key.name, help),
        _ if key.is_list => Param::list(&key.name, help),
        _ => Param::any(&key.name, help),
    };
    Ok(Param { default, required: key.is_required, ..param })
}
