//! Bringing one saved game back.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use arena_core::catalogue::{Catalogue, Playback};
use arena_core::model::{Error, Record};

use super::saved_cell::{SavedCell, SavedGame};
use crate::store::Results;

/// One game of a run, checked against its saved result.
pub fn replay(
    catalogue: &Catalogue,
    results: &Results,
    index: usize,
    run: u64,
) -> Result<(Box<dyn Playback>, Record), Error> {
    replay_until(catalogue, results, index, run, &AtomicBool::new(false))
}

/// Like [`replay`], but ends as interrupted if the agents need longer than `limit`.
pub fn replay_within(
    catalogue: &Catalogue,
    results: &Results,
    index: usize,
    run: u64,
    limit: Duration,
) -> Result<(Box<dyn Playback>, Record), Error> {
    let cancel = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        // Dropping the sender ends the wait early.
        let (_sender, receiver) = mpsc::channel::<()>();
        scope.spawn(move || {
            let _ = receiver.recv_timeout(limit);
            cancel.store(true, Ordering::Relaxed);
        });
        replay_until(catalogue, results, index, run, cancel)
    })
}

fn replay_until(
    catalogue: &Catalogue,
    results: &Results,
    index: usize,
    run: u64,
    cancel: &AtomicBool,
) -> Result<(Box<dyn Playback>, Record), Error> {
    let game = SavedGame::find(results, index, run)?;
    let cell = SavedCell::open(catalogue, results, index, cancel)?;
    Ok((cell.source.playback(&mut None, &game, cancel)?, game.record))
}
