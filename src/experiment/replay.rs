//! Bringing a saved game back, from its kept moves or from its seed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use crate::catalogue::{Catalogue, Playback};
use crate::model::play::{Conditions, Halt};
use crate::model::{Error, Record};
use crate::store::Results;

/// One game of a run, checked against its saved result.
pub(crate) fn replay(
    catalogue: &Catalogue,
    results: &Results,
    index: usize,
    run: u64,
) -> Result<(Box<dyn Playback>, Record), Error> {
    replay_until(catalogue, results, index, run, &AtomicBool::new(false))
}

/// Like [`replay`], but ends as interrupted if the agents need longer than `limit`.
pub(crate) fn replay_within(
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
    let plan = results.playable_plan()?;
    let Some(cell) = plan.cells.get(index) else {
        return Err(Error::Usage(format!(
            "there is no cell {index}; the cells are 0 to {}",
            plan.cells.len() - 1
        )));
    };
    let Some((record, mut moves)) = results.game(index, run)? else {
        let window = &results.cells[index].window;
        return Err(Error::Usage(match window.contains(&run) || window.is_empty() {
            true => format!(
                "run {run} of cell {index} has not been played; --resume plays what is missing"
            ),
            false => format!(
                "cell {index} has no run {run}; its runs are {} to {}",
                window.start,
                window.end - 1
            ),
        }));
    };

    let failed = |cause: &dyn std::fmt::Display| {
        Error::Failed(format!(
            "cell {index}, run {run} does not replay: {cause}; run the spec again with this version of arena"
        ))
    };
    let game = catalogue.game(&plan.game).map_err(|cause| failed(&cause))?;
    let conditions = plan.conditions(cell);
    if !conditions.keep_moves {
        let halted = |halt| match halt {
            Halt::Cancelled => Error::Interrupted,
            Halt::Unusable { fault, .. } => failed(&fault),
        };
        let prepared = results.preparations.prepare(&*game, &plan, index, cancel, &|_, _, _| {});
        let prepared = prepared.map_err(halted)?;
        let mut players = prepared.players(Conditions { keep_moves: true, ..conditions });
        players.play(run, cancel).map_err(halted)?;
        moves = players.moves().to_vec();
    }

    let rules = game.rules(&cell.setup).map_err(|cause| failed(&cause))?;
    Ok((rules.playback(conditions, run, &moves, &record).map_err(|cause| failed(&cause))?, record))
}
