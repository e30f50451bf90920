//! Bringing saved games back, from their kept moves, their seeds or their recordings.

mod annotation;
mod per_move;
mod recorded_games;
mod recording;
mod saved_cell;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use annotation::{Annotation, NamedMove};
use arena_core::catalogue::{Catalogue, Playback};
use arena_core::model::{Error, Record, rules_failure};
pub use per_move::per_move;
pub(crate) use recorded_games::record_games;
pub(crate) use saved_cell::{CellReplayer, cell_progress};
pub use saved_cell::{SavedCell, SavedGame};

use crate::spec::Plan;
use crate::store::Results;

/// One game of a run, checked against its saved result.
pub struct ReplayedGame {
    /// The plan of its run.
    pub plan: Arc<Plan>,
    /// The cell's number.
    pub cell: usize,
    /// The game's number.
    pub run: u64,
    /// How it ended.
    pub record: Record,
    /// Its moves and positions.
    pub playback: Box<dyn Playback>,
    /// The number of moves after which to start showing it, if not at the deal.
    pub step: Option<usize>,
    /// What a review says about that position.
    pub annotation: Option<Annotation>,
}

impl ReplayedGame {
    fn new(results: &Results, cell: usize, saved: SavedGame, playback: Box<dyn Playback>) -> Self {
        let SavedGame { run, record, .. } = saved;
        Self {
            plan: results.plan.clone(),
            cell,
            run,
            record,
            playback,
            step: None,
            annotation: None,
        }
    }
}

/// How often a replay looks whether its run was cancelled.
const POLL_TIME: Duration = Duration::from_millis(50);

/// Brings one game back, or ends as interrupted if its agents need longer than `limit`, or once the
/// results are [cancelled](Results::cancellable).
pub fn replay_within(
    catalogue: &Catalogue,
    results: &Results,
    cell: usize,
    run: u64,
    limit: Duration,
) -> Result<ReplayedGame, Error> {
    let cancel = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        // Dropping the sender ends the wait early.
        let (_sender, receiver) = mpsc::channel::<()>();
        scope.spawn(move || {
            let start = Instant::now();
            while let Some(left) = limit.checked_sub(start.elapsed())
                && !results.is_cancelled()
                && receiver.recv_timeout(left.min(POLL_TIME)) == Err(RecvTimeoutError::Timeout)
            {
            }
            cancel.store(true, Ordering::Relaxed);
        });
        replay_game(catalogue, results, cell, run, cancel)
    })
}

/// Brings one game back.
pub(crate) fn replay_game(
    catalogue: &Catalogue,
    results: &Results,
    cell: usize,
    run: u64,
    cancel: &AtomicBool,
) -> Result<ReplayedGame, Error> {
    // Opening the cell may train its agents, so a missing game is reported first.
    let saved = SavedGame::find(results, cell, run)?;
    if let Some(game) = recorded_games::recorded_game(results, cell, saved)? {
        return Ok(game);
    }

    let opened = SavedCell::open(catalogue, results, cell, cancel).map_err(|cause| {
        if results.plan.in_python {
            recorded_games::unrecorded(results, cell, run, &cause)
        } else {
            cause
        }
    })?;
    rules_failure::catch(|| opened.game(run, cancel))?
}
