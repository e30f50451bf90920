//! The `tune` task: a search for an agent's best values, and then a test of the winner against the
//! start on games that the search never saw.

mod candidates;
mod evaluate;
mod importance;
mod objective;
mod search;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Listener, Value};
use evaluate::Evaluator;
use search::SearchOptions;
pub use verdict::Gain;

use super::run::play::{PlayOptions, Storage, play};
use super::{Run, SaveTo, SpecOptions, SpecSource, TaskContext, results_folder};
use crate::spec::{DeclaredMeasure, RangeEnd, Tuning};
use crate::store::{Folder, Shard};
use crate::table::Better;

/// How the games of a search and its test are kept.
#[derive(Clone, Debug, Default)]
pub struct TuneOptions {
    /// Where they are saved. The default folder's name ends in `-tune`.
    pub save_to: SaveTo,
    /// Keeps the folder's saved games, and plays only what is missing.
    pub resume: bool,
}

/// What came of tuning.
pub struct Tuned {
    /// The winner's value for each tuned key.
    pub values: Vec<Value>,
    /// The test: the start's cells and then the winner's. [`Run::check`] says what went wrong.
    pub test: Run,
    /// How the search went.
    pub search: SearchRecord,
    /// Where the games are saved.
    pub folder: Option<PathBuf>,
    /// See [`Tuning::over`].
    over: Vec<String>,
    /// See [`Tuning::held_out`].
    held_out: Vec<String>,
    at_ends: Vec<AtEnd>,
}

/// A key whose tuned value lies at an end of its range.
#[derive(Clone)]
struct AtEnd {
    key: String,
    end: RangeEnd,
}

/// How a search went. Its figures are biased by selection, and so are no result.
pub struct SearchRecord {
    /// The column that was tuned for.
    pub figure: String,
    /// Which way it is better.
    pub better: Better,
    /// How many games the search played.
    pub games: u64,
    /// Each group of candidates that met the same deals, in order.
    pub history: Vec<GroupResult>,
    /// One for each tuned key, in the spec's order.
    pub importance: Vec<KeyImportance>,
}

/// How one group of candidates did.
pub struct GroupResult {
    /// The games played by the end of its round.
    pub games: u64,
    /// Its candidates' mean figure.
    pub figure: f64,
}

/// How much a tuned key matters.
pub struct KeyImportance {
    /// Its name.
    pub key: String,
    /// How much worse the figure is estimated to be at the key's worst values.
    pub loss: f64,
}

/// Checks a spec that has `[tune.ranges]`. `games` replaces the budget of its search.
pub fn plan_tuning(
    catalogue: &Catalogue,
    source: &SpecSource,
    options: &SpecOptions,
    games: Option<u64>,
    listener: &mut dyn Listener,
) -> Result<Tuning, Error> {
    let tuning = Tuning::read(catalogue, source.read()?, options.clone(), games)?;
    for note in &tuning.start.notes {
        listener.note(note);
    }
    let is_tuned = |measure: &&DeclaredMeasure| tuning.figure == format!("avg_{}", measure.name);
    if let Some(DeclaredMeasure { name, better: None, .. }) =
        tuning.start.measures.iter().find(is_tuned)
    {
        listener.note(&format!(
            "the search makes `{name}` as high as it can; if less is better, give it \
             better = \"lower\" in [measures]"
        ));
    }
    Ok(tuning)
}

/// Searches for better values, and tests the winner.
pub fn tune(
    tuning: &Tuning,
    options: &TuneOptions,
    context: &mut TaskContext,
) -> Result<Tuned, Error> {
    let name = format!("{}-tune", tuning.start.name);
    let path = match &options.save_to {
        SaveTo::Nowhere => None,
        SaveTo::Results => Some(results_folder(&name)),
        SaveTo::Folder(folder) => Some(folder.clone()),
    };
    let folder = path.as_deref().map(Folder::lock).transpose()?;
    let (values, search) = search(tuning, folder.as_ref(), options.resume, context)?;

    let mut plan = tuning.test_plan(&values)?;
    plan.name = name;
    let play_options = PlayOptions {
        resume: options.resume && folder.as_ref().is_some_and(Folder::has_run),
        storage: folder.map_or(Storage::None, Storage::Folder),
        shard: Shard::WHOLE,
        keep_games: true,
    };
    let played = play(Arc::new(plan), play_options, context)?;
    context.listener.progress_ended();

    let test = Run { results: played.results, failure: played.failure };
    let at_ends = at_ends(tuning, &values);
    let over = tuning.over().to_vec();
    Ok(Tuned { values, test, search, folder: path, over, held_out: tuning.held_out(), at_ends })
}

fn at_ends(tuning: &Tuning, values: &[Value]) -> Vec<AtEnd> {
    let mut at_ends = Vec::new();
    for (tuned, value) in tuning.keys.iter().zip(values) {
        if let Some(end) = tuned.open_end_at(value) {
            at_ends.push(AtEnd { key: tuned.key.clone(), end });
        }
    }
    at_ends
}

/// Returns the winner's values, and how the search went.
fn search(
    tuning: &Tuning,
    folder: Option<&Folder>,
    resume: bool,
    context: &mut TaskContext,
) -> Result<(Vec<Value>, SearchRecord), Error> {
    let journal = folder.map(|folder| folder.search_journal(resume, context.listener));
    let mut evaluator = Evaluator::new(tuning, journal.transpose()?);

    let games_per_deal = tuning.games_per_deal();
    let better = evaluator.objective.better();
    let direction = evaluator.objective.direction();
    let options = SearchOptions {
        keys: &tuning.keys,
        start: tuning.start_values(),
        budget: tuning.games / games_per_deal,
        is_slow_to_start: tuning.is_slow_to_start(),
        seed: evaluator.seed,
    };
    let found =
        search::search(options, &mut |groups, deals| evaluator.evaluate(groups, deals, context))?;
    evaluator.finish(context.listener);

    let history = found.history.iter().map(|group| GroupResult {
        games: group.spent * games_per_deal,
        figure: group.figure * direction,
    });
    let losses = tuning.keys.iter().zip(found.losses);
    let importance = losses.map(|(tuned, loss)| KeyImportance { key: tuned.key.clone(), loss });
    let record = SearchRecord {
        figure: tuning.figure.clone(),
        better,
        games: found.spent * games_per_deal,
        history: history.collect(),
        importance: importance.collect(),
    };
    Ok((found.winner, record))
}
