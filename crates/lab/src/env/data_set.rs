//! The rows of `--per-move` as arrays in the environments' encoding.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Ending, Error, Seat};
use arena_core::stepwise::{Spaces, State};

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
        let mut whole: Option<DataSet> = None;
        let last = self.results.plan.cells.len() - 1;
        for index in cell.map_or(0..=last, |cell| cell..=cell) {
            let saved = SavedCell::open(catalogue, &self.results, index, cancel)?;
            let rules = &saved.replayer.rules;
            let spaces = rules.spaces()?;
            let set = whole.get_or_insert_with(|| DataSet::new(spaces.clone()));
            if (&set.spaces.shape, set.spaces.actions) != (&spaces.shape, spaces.actions) {
                let message =
                    format!("cells 0 and {index} have arrays of different shapes; name a cell");
                return Err(Error::Usage(message));
            }

            saved.for_each_game(0, cancel, &mut |run, _, playback| {
                let (position, world) = rules.clone().deal(saved.replayer.conditions, run);
                let mut state = State::real(position, world);
                for step in 0..playback.move_count() {
                    let seat = state.seat().unwrap_or(0);
                    let mv = playback.move_json(step);
                    state.observe(seat, grow(&mut set.observations, spaces.observation_size())?)?;
                    if with_masks {
                        state.mask(grow(&mut set.masks, spaces.actions)?);
                    }

                    let result = playback.seat_outcome(seat);
                    let contest = state.scoring();
                    let is_draw = contest.is_match() && result.ending == Ending::DRAW;
                    let outcome =
                        if result.ending == Ending::WIN { 1 } else { i8::from(is_draw) - 1 };
                    let action = state.action(&mv)?;
                    let score = contest.score(result);
                    set.decisions.push(Decision {
                        cell: index,
                        run,
                        step,
                        seat,
                        action,
                        outcome,
                        score,
                    });
                    state.play(&mv)?;
                }
                Ok(())
            })?;
        }
        Ok(whole.expect("there is a cell"))
    }
}

impl DataSet {
    fn new(spaces: Spaces) -> Self {
        Self { spaces, decisions: Vec::new(), observations: Vec::new(), masks: Vec::new() }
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
