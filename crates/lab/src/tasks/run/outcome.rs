//! What came of a run, and how much of it there is time to show after a cancellation.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::model::{Error, Listener};

use super::Run;
use super::play::{Played, plain_summary};
use crate::spec::Plan;
use crate::store::{Results, Shard};
use crate::table::Report;
use crate::tasks::TaskContext;

/// About how many games can be summed up anew in a third of a second.
const QUICKLY_SUMMED: u64 = 100_000;
/// About how many games can be listed in a third of a second.
const QUICKLY_LISTED: u64 = 20_000;
/// The most cells whose table can be shown in that time.
const QUICKLY_SHOWN: usize = 2_000;

/// What a report does with the single games of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameUse {
    /// Nothing: each cell's sums are enough, so the games of an unsaved run are not kept.
    #[default]
    None,
    /// It sums them up anew, as pooling and charts do.
    Sum,
    /// It has a row for each.
    List,
    /// It plays each again.
    Replay,
}

impl GameUse {
    /// Whether it would keep someone waiting who has just cancelled a run of so many games.
    pub(super) fn is_slow(self, games: u64) -> bool {
        match self {
            Self::None => false,
            Self::Sum => games > QUICKLY_SUMMED,
            Self::List => games > QUICKLY_LISTED,
            Self::Replay => games > 0,
        }
    }
}

/// How much of a run there is time to show. Only a cancellation cuts it down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The report that the caller wants.
    Full,
    /// Only [`RunOutcome::take_summary`].
    PlainSummary,
    /// Nothing, as even the summary is too long. It is saved in this file.
    SavedSummary(PathBuf),
}

/// The games of some specs. They may not all be there: see `failure` and
/// [`check_faults`](super::check_faults).
pub struct RunOutcome {
    /// One for each spec. Those after a failure have no games.
    pub runs: Vec<Results>,
    /// Each spec's folder, or none if nothing is saved.
    pub folders: Vec<PathBuf>,
    /// What ended the run early, or kept it from being saved.
    pub failure: Option<Error>,
    /// How much there is time to show.
    pub detail: Detail,
    /// The summary that was saved, if it covers all the specs.
    summary: Option<Report<'static>>,
}

impl RunOutcome {
    /// The plain summary of all the specs. The one that was saved is not built again. Where
    /// there is no time for more, the single games are let go.
    pub fn take_summary(&mut self) -> Result<Report<'static>, Error> {
        if let Some(summary) = self.summary.take() {
            return Ok(summary);
        }

        // The intervals of ratings would read every game.
        if self.detail != Detail::Full {
            for results in &mut self.runs {
                results.journal = None;
            }
        }
        plain_summary(&self.runs)
    }

    /// The first spec's games, with the failure.
    pub fn into_first(mut self) -> Run {
        Run { results: self.runs.swap_remove(0), failure: self.failure }
    }

    /// How many games count so far.
    pub fn game_count(&self) -> u64 {
        self.runs.iter().map(Results::game_count).sum()
    }

    /// Whether every cell has all of its games.
    pub fn is_complete(&self) -> bool {
        self.runs.iter().all(Results::is_complete)
    }

    /// The outcome of one plan that was saved in `folder`.
    pub(in crate::tasks) fn of_one(played: Played, folder: &Path) -> Self {
        let plans = [played.results.plan.clone()];
        let mut outcome = Self::unplayed(plans, Shard::WHOLE, vec![folder.to_owned()]);
        outcome.record(0, played);
        outcome
    }

    pub(super) fn unplayed(
        plans: impl IntoIterator<Item = Arc<Plan>>,
        shard: Shard,
        folders: Vec<PathBuf>,
    ) -> Self {
        let runs = plans.into_iter().map(|plan| Results::unplayed(plan, shard)).collect();
        Self { runs, folders, failure: None, detail: Detail::Full, summary: None }
    }

    /// Takes in the games of the spec at `index`.
    pub(super) fn record(&mut self, index: usize, played: Played) {
        self.runs[index] = played.results;
        self.failure = played.failure;
        if self.runs.len() == 1 {
            self.summary = played.summary;
        }
    }

    /// Says where the spec at `index` was saved, if it was.
    pub(in crate::tasks) fn note_folder(&self, index: usize, listener: &mut dyn Listener) {
        if let Some(folder) = self.folders.get(index) {
            listener.note(&format!("saved to {}", folder.display()));
        }
    }

    /// Notes a cancellation, and decides what there is time to show after it.
    pub(in crate::tasks) fn finish(mut self, game_use: GameUse, context: &TaskContext) -> Self {
        if !context.is_cancelled() {
            return self;
        }

        if self.failure.is_none() && !self.is_complete() {
            self.failure = Some(Error::Interrupted);
        }

        let cells: usize = self.runs.iter().map(|results| results.cells.len()).sum();
        self.detail = match &self.folders[..] {
            [folder] if cells > QUICKLY_SHOWN => Detail::SavedSummary(folder.join("summary.csv")),
            _ if game_use.is_slow(self.game_count()) => Detail::PlainSummary,
            _ => Detail::Full,
        };
        self
    }
}
