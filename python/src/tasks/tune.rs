//! `arena.tune`.

use arena::Error;
use arena::model::Json;
use arena::tasks::{self, TuneOptions};
use arena_core::text::names;
use arena_report::pages::tuning_page;
use pyo3::prelude::*;

use super::options::positive;
use super::run::Run;
use super::run_task;
use super::spec::{PlayOptions, Spec};
use super::table::Table;
use crate::convert::from_json;
use crate::{UserCode, catalogue_with};

/// What `arena.Tuned` is made of. Python gets it as a dict.
#[derive(IntoPyObject)]
pub struct Tuned<'py> {
    verdict: &'static str,
    /// The value of each tuned key.
    best: Bound<'py, PyAny>,
    /// The agent's table in the spec, with those values.
    agent: Bound<'py, PyAny>,
    table: Table,
    test: Run,
}

/// `games` replaces the budget of the search.
#[pyfunction]
pub fn tune<'py>(
    spec: Spec<'_>,
    agents: Vec<UserCode>,
    options: PlayOptions<'_>,
    games: Option<i128>,
    console: &Bound<'py, PyAny>,
) -> PyResult<Tuned<'py>> {
    let source = spec.source()?;
    let changes = options.spec_options()?;
    let games = positive("games", games)?;
    let tune_options = TuneOptions { save_to: options.save_to(), resume: options.resume };

    let catalogue = catalogue_with(agents);
    let task = run_task(&catalogue, options.threads()?, console, |context, _| {
        let tuning =
            tasks::plan_tuning(context.catalogue, &source, &changes, games, context.listener)?;
        let mut tuned = tasks::tune(&tuning, &tune_options, context)?;
        if !tuned.test.is_complete() {
            tuned.test.check()?;
        }

        let gain = tuned.gain()?;
        let values = tuned.values.iter().map(|value| serde_json::json!(value));
        let best: Json = tuning.keys.iter().map(|tuned| tuned.key.clone()).zip(values).collect();
        let agent = first_agent(&tuning.spec_with(&tuned.values)?)?;
        let failure = tuned.test.failure.take();
        let test = arena::Run { results: tuned.test.results.clone(), failure };
        let table = Table::new(tuned.report(&gain)?);
        let table = table.with_page(move |wording| tuning_page(&tuned, wording));
        Ok((gain.verdict(), best, agent, table, test))
    });

    let (verdict, best, agent, table, test) = task?;
    Ok(Tuned {
        verdict,
        best: from_json(console.py(), &best)?,
        agent: from_json(console.py(), &agent)?,
        table,
        test: Run::new(test, catalogue),
    })
}

fn first_agent(spec: &str) -> Result<Json, Error> {
    let keys: serde_json::Map<String, Json> =
        toml::from_str(spec).map_err(|error| Error::Failed(error.to_string()))?;
    let key = names::find("agents", keys.keys().map(String::as_str)).expect("a spec has agents");
    Ok(keys[key].get(0).unwrap_or(&keys[key]).clone())
}
