//! Playing one plan, which every task that plays games does.

use std::sync::Arc;

use arena_agents::process::sandbox;
use arena_core::catalogue::GameInfo;
use arena_core::model::Error;
use arena_core::text::words;

use super::GameUse;
use super::incidents::IncidentReporter;
use super::restarts::Restarts;
use crate::analysis::{RowOptions, caveats};
use crate::playback;
use crate::runner::{self, RunReport, RunRequest, Sink};
use crate::spec::{Cell, Plan};
use crate::store::{self, Changes, Folder, JournalWriter, Results, Shard, Summaries, Tracker};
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

/// One pass over a plan's missing games.
struct Attempt {
    journal: Option<Arc<JournalWriter>>,
    /// What there was before it.
    saved: Results,
    report: RunReport,
    /// If an input has changed, the report counts games that were not saved.
    changes: Changes,
}

/// Plays the games that the storage lacks. It fails only before the first of them that counts.
pub(in crate::tasks) fn play(
    mut plan: Arc<Plan>,
    mut options: PlayOptions,
    context: &mut TaskContext,
) -> Result<Played, Error> {
    if plan.cells.iter().any(Cell::is_sandboxed) {
        sandbox::check_support()?;
    }

    // Costs are summed from the journal.
    options.keep_games |= plan.cost;
    // The intervals of ratings take each game.
    let reads_games = options.keep_games || plan.has_rivals();
    if matches!(options.storage, Storage::None) && (reads_games || plan.is_outside()) {
        options.storage = Storage::Journal(Arc::new(JournalWriter::temporary()?));
    }

    let mut restarts = Restarts::default();
    let Attempt { journal, saved, report, .. } = loop {
        let attempt = attempt(&mut plan, &mut options, &mut restarts, context)?;
        if attempt.changes.inputs.is_empty() {
            break attempt;
        }
        restarts.add(attempt.changes, context.listener);
        options.resume = true;
    };
    let read_journal = || journal.as_ref().map(|journal| journal.reader()).transpose();
    let mut folder = match options.storage {
        Storage::Folder(folder) => Some(folder),
        Storage::None | Storage::Journal(_) => None,
    };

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
        if plan.in_python
            && !context.is_cancelled()
            && let Err(error) =
                playback::record_games(context.catalogue, &results, journal, context.cancel)
        {
            context.listener.warn(&format!("the run lacks pictures of its games: {error}"));
        }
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

/// Plays until no games are missing, or one of a program's files changes.
fn attempt(
    plan: &mut Arc<Plan>,
    options: &mut PlayOptions,
    restarts: &mut Restarts,
    context: &mut TaskContext,
) -> Result<Attempt, Error> {
    let game = plan.find_game(context.catalogue)?;
    let journal = open_journal(plan, game.info(), options, context.listener)?;
    let games = journal.as_ref().map(|journal| journal.reader()).transpose()?;
    let (mut saved, path) = match &options.storage {
        Storage::Folder(folder) => {
            let saved = folder.recover(plan.clone(), options.shard, games, context.cancel)?;
            (saved, Some(folder.path()))
        }
        _ => (Results::recover(plan.clone(), options.shard, games, context.cancel)?, None),
    };
    note_resumed_games(&saved, context.listener);

    let mut sink = journal.clone().map(|journal| journal as Arc<dyn Sink>);
    let mut tracker = None;
    if let Some(journal) = journal.clone().filter(|_| plan.is_outside()) {
        let tracking = Arc::new(Tracker::new(plan, game.info(), journal, restarts.take_changes())?);
        sink = Some(tracking.clone());
        tracker = Some(tracking);
    }

    let mut reporter = IncidentReporter::new(plan, path, context.listener);
    restarts.fail_unsettled(&mut saved, &mut reporter);
    let request = RunRequest {
        plan: plan.clone(),
        game,
        cells: std::mem::take(&mut saved.cells),
        preparations: saved.preparations.clone(),
        will_replay: options.keep_games,
        sink,
        threads: context.threads,
        interrupt: context.cancel,
        time_limit: None,
    };
    let mut report = runner::run(request, &mut reporter)?;
    reporter.finish(&report.cells);

    let was_cut_short = context.is_cancelled() || report.sink_error.is_some();
    let mut changes = Changes::default();
    match tracker.map(|tracker| tracker.finish(was_cut_short)) {
        Some(Ok(found)) => changes = found,
        Some(Err(error)) => report.sink_error = Some(error),
        None => {}
    }
    Ok(Attempt { journal, saved, report, changes })
}

/// The journal that takes the games, if any does. The plan's cells get the keys of those of its
/// games that hold for them.
fn open_journal(
    plan: &mut Arc<Plan>,
    game: &GameInfo,
    options: &mut PlayOptions,
    listener: &mut dyn Listener,
) -> Result<Option<Arc<JournalWriter>>, Error> {
    let journal = match &mut options.storage {
        Storage::None => return Ok(None),
        Storage::Journal(journal) => {
            store::select_keys(plan, game, Some(&journal.reader()?))?;
            return Ok(Some(journal.clone()));
        }
        Storage::Folder(folder) if options.resume => {
            let turned = store::keep_saved_sides(plan, folder.path());
            if !turned.is_empty() {
                listener.note(&format!(
                    "the agents' order has changed; these pairs keep their saved sides and games, \
                     which are not those of a fresh run: {}",
                    words::numbered("cell", &turned)
                ));
            }
            store::match_saved_cells(plan, folder.path(), game);
            for (cause, cells) in store::select_keys(plan, game, folder.saved_games().as_ref())? {
                let cells = words::numbered("cell", &cells);
                listener.note(&format!("{cause}; playing anew: {cells}"));
            }
            folder.resume(plan, game, options.shard, listener)?
        }
        Storage::Folder(folder) => {
            store::match_saved_cells(plan, folder.path(), game);
            folder.begin(plan, options.shard, listener)?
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
