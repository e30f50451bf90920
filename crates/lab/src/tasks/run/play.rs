//! Playing one plan, which every task that plays games does.

use std::sync::Arc;

use arena_core::catalogue::GameInfo;
use arena_core::model::Error;
use arena_core::text::words;

use super::GameUse;
use super::incidents::IncidentReporter;
use super::unwatched::warn_of_unwatched;
use crate::analysis::{RowOptions, caveats};
use crate::runner::{self, RunRequest, Sink};
use crate::spec::{Cell, Plan};
use crate::store::{self, Folder, JournalReader, JournalWriter, Results, Shard, Summaries};
use crate::table::{self, Dialect, Report};
use crate::tasks::{Listener, TaskContext};

/// Where the games go.
pub(in crate::tasks) enum Storage {
    /// Nowhere, or to a temporary file if they are to be kept.
    None,
    /// A run's folder, which also gets the summaries.
    Folder(Folder),
    /// A journal that several plans share. Games that it has are not played again.
    Journal(Arc<JournalWriter>),
}

/// How a plan is played.
pub(in crate::tasks) struct PlayOptions {
    pub storage: Storage,
    pub shard: Shard,
    /// Keeps the games that a folder has.
    pub resume: bool,
    /// Whether the results give the single games, and not only their sums.
    pub keep_games: bool,
}

/// What came of a plan.
pub(in crate::tasks) struct Played {
    pub results: Results,
    /// What ended it early, or kept it from being saved.
    pub failure: Option<Error>,
    /// The summary, if one was saved.
    pub summary: Option<Report<'static>>,
}

/// Plays the games that the storage lacks. It fails only before the first of them.
pub(in crate::tasks) fn play(
    mut plan: Arc<Plan>,
    mut options: PlayOptions,
    context: &mut TaskContext,
) -> Result<Played, Error> {
    let game = context.catalogue.game(&plan.game)?;
    // Costs are summed from the journal.
    options.keep_games |= plan.cost;
    let reads_games = options.keep_games || has_ratings(&plan);
    let journal =
        open_journal(&mut plan, game.info(), &mut options, reads_games, context.listener)?;
    let read_journal = || journal.as_ref().map(|journal| journal.reader()).transpose();

    let games = read_journal()?;
    let saved = match &options.storage {
        Storage::Folder(folder) => {
            folder.recover(plan.clone(), options.shard, games, context.cancel)?
        }
        _ => Results::recover(plan.clone(), options.shard, games, context.cancel)?,
    };
    note_resumed_games(&saved, context.listener);

    let request = RunRequest {
        plan: plan.clone(),
        game,
        cells: saved.cells,
        preparations: saved.preparations.clone(),
        will_replay: options.keep_games,
        sink: journal.clone().map(|journal| journal as Arc<dyn Sink>),
        threads: context.threads,
        interrupt: context.cancel,
        time_limit: None,
    };
    let mut folder = match options.storage {
        Storage::Folder(folder) => Some(folder),
        Storage::None | Storage::Journal(_) => None,
    };
    let path = folder.as_ref().map(Folder::path);
    let mut reporter = IncidentReporter::new(&plan, path, context.listener);
    let report = runner::run(request, &mut reporter)?;
    reporter.finish(&report.cells);

    let mut results = Results { cells: report.cells, journal: None, ..saved };
    let is_too_slow = context.is_cancelled() && GameUse::Sum.is_slow(results.game_count());
    if reads_games && !is_too_slow {
        results.journal = read_journal()?;
    }
    if let Some(repeats) = caveats::of_repeats(&results) {
        context.listener.note(&repeats);
    }

    let mut failure = report.sink_error;
    let mut summary = None;
    if let (None, Some(folder), Some(journal)) = (&failure, &mut folder, &journal) {
        match save(&results, folder, journal, context.listener) {
            Ok(saved) => summary = Some(saved),
            Err(error) => failure = Some(error),
        }
    }
    if options.keep_games && is_too_slow {
        results.journal = read_journal()?;
    }

    let was_cut_short = context.is_cancelled() && !results.is_complete();
    let failure = failure
        .or_else(|| report.shortage.map(out_of))
        .or_else(|| was_cut_short.then_some(Error::Interrupted));
    Ok(Played { results, failure, summary })
}

/// Whether the plan rates different agents. The intervals of ratings take each game.
fn has_ratings(plan: &Plan) -> bool {
    let has_two_agents = |cell: &Cell| {
        let agent = &cell.agent;
        cell.agents().any(|other| other.label != agent.label || other.params != agent.params)
    };
    plan.round_robin && plan.cells.iter().any(has_two_agents)
}

/// The journal that takes the games, if any does. A folder may make the plan's cells those that
/// it has saved.
fn open_journal(
    plan: &mut Arc<Plan>,
    game: &GameInfo,
    options: &mut PlayOptions,
    reads_games: bool,
    listener: &mut dyn Listener,
) -> Result<Option<Arc<JournalWriter>>, Error> {
    let journal = match &mut options.storage {
        Storage::Journal(journal) => return Ok(Some(journal.clone())),
        Storage::None if !reads_games => return Ok(None),
        Storage::None => JournalWriter::temporary()?,
        Storage::Folder(folder) => {
            store::match_saved_cells(plan, folder.path(), game);
            if options.resume {
                folder.resume(plan, game, options.shard, listener)?
            } else {
                folder.begin(plan, options.shard, listener)?
            }
        }
    };
    Ok(Some(Arc::new(journal)))
}

fn note_resumed_games(saved: &Results, listener: &mut dyn Listener) {
    let later_windows = saved.cells.iter().flat_map(|progress| &progress.later_windows);
    let count = saved.game_count() + later_windows.map(|window| window.tally.games).sum::<u64>();
    if count > 0 {
        let games = words::counted(count, "game");
        listener.note(&format!("resuming with {games} already played"));
    }
    if let Some(since) = saved.journal.as_ref().and_then(JournalReader::modified) {
        warn_of_unwatched(saved, since, listener);
    }
}

fn out_of(resource: &str) -> Error {
    Error::Failed(format!(
        "the machine has run out of {resource}, even for one game at a time, so games are left \
         unplayed; raise that limit, or end other programs"
    ))
}

/// Writes the run's summaries and its manifest, and returns the summary.
pub(in crate::tasks) fn save(
    results: &Results,
    folder: &mut Folder,
    journal: &JournalWriter,
    listener: &mut dyn Listener,
) -> Result<Report<'static>, Error> {
    let summary = plain_summary(std::slice::from_ref(results))?;
    let mut csv = Vec::new();
    table::csv::write(&summary.data, Dialect::default(), &mut csv)?;
    let mut markdown = Vec::new();
    summary.write_sections(&table::markdown::write, &mut markdown)?;

    folder.finish(results, journal, Summaries { csv: &csv, markdown: &markdown }, listener)?;
    Ok(summary)
}

/// One row a cell.
pub(super) fn plain_summary(runs: &[Results]) -> Result<Report<'static>, Error> {
    Report::of_summaries(runs, &RowOptions::default())
}
