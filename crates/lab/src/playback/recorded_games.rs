//! Saving the pictures of some games in Python, so that a run shows on a machine without the game.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, rules_failure};
use arena_core::text::words;
use itertools::Itertools;

use super::recording::Recording;
use super::{ReplayedGame, SavedCell, SavedGame};
use crate::store::{JournalWriter, Pick, Results};

/// The frames of a run's picked games, such as each cell's best.
const PICKED_FRAMES: usize = 50_000;
/// Those of its first games, and the time for them, which its cells share evenly.
const FIRST_FRAMES: usize = 10_000;
const FIRST_GAMES_TIME: Duration = Duration::from_secs(10);

/// Adds recordings to the journal that holds the games of `results`.
pub(crate) fn record_games(
    catalogue: &Catalogue,
    results: &Results,
    journal: &JournalWriter,
    cancel: &AtomicBool,
) -> Result<(), Error> {
    let results = &Results { journal: Some(journal.reader()?), ..results.clone() };
    let cells = results.cells.len();
    let mut picked_frames = PICKED_FRAMES;
    for index in 0..cells {
        let cell = SavedCell::open(catalogue, results, index, cancel)?;
        let key = results.plan.cells[index].journal_key();
        let mut done =
            results.journal.as_ref().map_or(Ok(Vec::new()), |it| it.recorded_runs(key))?;

        let mut record = |run, frames_left: &mut usize| -> Result<(), Error> {
            let steps = SavedGame::find(results, index, run)?.record.outcome.steps as usize;
            let mut size = steps + 1;
            if size <= *frames_left && !done.contains(&run) {
                let recording =
                    rules_failure::catch(|| Recording::of(&*cell.game(run, cancel)?.playback))??;
                journal.save_recording(key, run, &recording.to_bytes()?)?;
                size = recording.size();
                done.push(run);
            }
            *frames_left = frames_left.saturating_sub(size);
            Ok(())
        };

        for run in results.pick(index, Pick::ALL)?.into_iter().flatten().unique() {
            record(run, &mut picked_frames)?;
        }
        let mut first_frames = FIRST_FRAMES / cells;
        let deadline = Instant::now() + FIRST_GAMES_TIME / cells as u32;
        let games = results.saved_ranges(index)?.into_iter().flatten();
        for run in games.take(first_frames).collect_vec() {
            if first_frames > 0 && Instant::now() < deadline {
                record(run, &mut first_frames)?;
            }
        }
    }
    Ok(())
}

/// A game that has a recording.
pub(super) fn recorded_game(
    results: &Results,
    cell: usize,
    saved: SavedGame,
) -> Result<Option<ReplayedGame>, Error> {
    let Some(journal) = &results.journal else { return Ok(None) };
    let bytes = journal.recording(results.plan.cells[cell].journal_key(), saved.run)?;
    let Some(recording) = bytes.and_then(|bytes| Recording::from_bytes(&bytes)) else {
        return Ok(None);
    };

    let playback = recording.into_playback(&saved.record, &results.plan.scoring);
    Ok(Some(ReplayedGame::new(results, cell, saved, playback)))
}

/// The error for a game without a recording, whose rules cannot be had for this `cause`.
pub(super) fn unrecorded(results: &Results, cell: usize, run: u64, cause: &Error) -> Error {
    let key = results.plan.cells[cell].journal_key();
    let recorded = results.journal.as_ref().and_then(|journal| journal.recorded_runs(key).ok());
    let recorded = words::numbered("run", &recorded.unwrap_or_default());
    Error::Usage(format!(
        "cell {cell} has pictures of {recorded}, and run {run} needs the game: {cause}"
    ))
}
