//! The rows of `--per-move` as arrays in the environments' encoding.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::{Catalogue, Playback};
use arena_core::model::{Ending, Error, Outcome, Scoring, Seat};
use arena_core::stepwise::Spaces;

use crate::playback::SavedCell;
use crate::tasks::Run;

/// Every decision of some cells, in the order of `--per-move`.
#[non_exhaustive]
pub struct DataSet {
    /// The sizes of one decision's arrays.
    pub spaces: Spaces,
    /// One for each decision.
    pub decisions: Vec<Decision>,
    /// What the seat saw, one after another.
    pub observations: Vec<u8>,
    /// Its legal actions, if they were asked for.
    pub masks: Vec<u8>,
}

/// One move of a data set.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The cell's number.
    pub cell: usize,
    /// The game's number.
    pub run: u64,
    /// How many moves came before.
    pub step: usize,
    /// The seat that moved.
    pub seat: Seat,
    /// Its move.
    pub action: usize,
    /// How the game ended for it: 1 for a win, 0 for a draw and -1 for a loss.
    pub outcome: i8,
    /// Its score in the end.
    pub score: f64,
}

impl Run {
    /// The decisions of one cell, or of all if their arrays have one shape.
    pub fn data_set(
        &self,
        catalogue: &Catalogue,
        cell: Option<usize>,
        with_masks: bool,
        cancel: &AtomicBool,
    ) -> Result<DataSet, Error> {
        let cells = match cell {
            Some(cell) => cell..=cell,
            None => 0..=self.results.plan.cells.len() - 1,
        };

        let mut whole = None;
        for cell in cells {
            let saved = SavedCell::open(catalogue, &self.results, cell, cancel)?;
            let spaces = saved.replayer.rules.spaces()?;
            let set = whole.get_or_insert_with(|| DataSet::new(spaces.clone()));
            if set.spaces.shape != spaces.shape || set.spaces.actions != spaces.actions {
                let message =
                    format!("cells 0 and {cell} have arrays of different shapes; name a cell");
                return Err(Error::Usage(message));
            }

            let scoring = &self.results.plan.scoring;
            saved.for_each_game(0, cancel, &mut |run, _, playback| {
                set.add_game(cell, run, playback, scoring, with_masks)
            })?;
        }
        Ok(whole.expect("there is a cell"))
    }
}

impl DataSet {
    fn new(spaces: Spaces) -> Self {
        Self { spaces, decisions: Vec::new(), observations: Vec::new(), masks: Vec::new() }
    }

    fn add_game(
        &mut self,
        cell: usize,
        run: u64,
        playback: &dyn Playback,
        scoring: &Scoring,
        with_masks: bool,
    ) -> Result<(), Error> {
        playback.for_each_moment(&mut |moment| {
            let Some(seat) = moment.seat() else { return Ok(()) };
            let state = moment.state();
            state.observe(seat, grow(&mut self.observations, self.spaces.observation_size())?);
            if with_masks {
                state.mask(grow(&mut self.masks, self.spaces.actions)?);
            }

            let step = moment.step();
            let Some(action) = state.action(&playback.move_json(step)) else {
                let message = format!("cell {cell}, run {run}: move {step} has no action");
                return Err(Error::Failed(message));
            };
            let result = playback.seat_outcome(seat);
            let outcome = outcome_sign(result, scoring);
            let score = scoring.score(result);
            self.decisions.push(Decision { cell, run, step, seat, action, outcome, score });
            Ok(())
        })
    }
}

fn outcome_sign(outcome: Outcome, scoring: &Scoring) -> i8 {
    match outcome.ending {
        Ending::WIN => 1,
        Ending::DRAW if scoring.is_match() => 0,
        _ => -1,
    }
}

/// Appends zeros, and returns them.
fn grow(bytes: &mut Vec<u8>, count: usize) -> Result<&mut [u8], Error> {
    let message = "the arrays do not fit in memory; name a cell, or leave the masks out";
    bytes.try_reserve(count).map_err(|_| Error::Failed(message.to_owned()))?;

    let start = bytes.len();
    bytes.resize(start + count, 0);
    Ok(&mut bytes[start..])
}
