//! The `review` task: the turning point of each game that a cell's agent did not win.
//!
//! A judge takes each game over at earlier and earlier moves, and plays it out with fresh chance.
//! The turning point is the last move from which it mostly wins, or survives.

mod features;
mod judge;
mod patterns;
mod search;
mod sentence;
mod table;
mod trials;
mod verdict;

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;

use arena_core::model::{Ending, Error, Record};
use judge::{Judge, Judged};
use patterns::Patterns;
use rayon::ThreadPool;
pub use verdict::{ReviewedGame, Verdict};

use super::TaskContext;
use crate::playback::{SavedCell, SavedGame};
use crate::runner;
use crate::spec::{CellChoice, Override};
use crate::store::Results;

/// Which games to review, and who judges them.
#[derive(Clone, Debug)]
pub struct ReviewOptions {
    /// Whose games to review.
    pub cell: CellChoice,
    /// The games to review, or none for all that were not won.
    pub runs: Vec<u64>,
    /// The most games to review.
    pub limit: Option<u64>,
    /// The type of the agent that takes over.
    pub judge: String,
    /// Changes to the judge's parameters, as `agent.KEY=VALUE`.
    pub judge_overrides: Vec<Override>,
    /// The type that plays the other side, if not the cell's opponent.
    pub opponent: Option<String>,
    /// The most trials for one game.
    pub budget: u32,
    /// Counts a trial as won once it has gone on this many moves longer than the game did.
    pub survive: Option<usize>,
}

impl ReviewOptions {
    /// The default of `judge`.
    pub const JUDGE: &str = "expert";
    /// The default of `budget`.
    pub const BUDGET: u32 = 2000;

    /// Whether the games are judged as `replay` judges them.
    fn judges_by_default(&self) -> bool {
        self.judge == Self::JUDGE
            && self.judge_overrides.is_empty()
            && self.opponent.is_none()
            && self.budget == Self::BUDGET
            && self.survive.is_none()
    }
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self {
            cell: CellChoice::Number(0),
            runs: Vec::new(),
            limit: None,
            judge: Self::JUDGE.to_owned(),
            judge_overrides: Vec::new(),
            opponent: None,
            budget: Self::BUDGET,
            survive: None,
        }
    }
}

/// The reviewed games of one cell.
pub struct Review<'a> {
    /// The run that they belong to.
    pub results: Cow<'a, Results>,
    /// The cell's number.
    pub cell: usize,
    /// The judge's type.
    pub judge: String,
    /// The games, in order.
    pub games: Vec<ReviewedGame>,
    /// What their mistakes have in common, in sentences.
    pub patterns: Vec<String>,
    /// Whether a cancellation ended the review, so that games may be missing.
    pub was_cancelled: bool,
    /// Whether `replay` finds the same turning points.
    is_judged_by_default: bool,
}

impl Review<'_> {
    /// With a copy of its run, so that it can be kept.
    pub fn into_owned(self) -> Review<'static> {
        Review {
            results: Cow::Owned(self.results.into_owned()),
            cell: self.cell,
            judge: self.judge,
            games: self.games,
            patterns: self.patterns,
            was_cancelled: self.was_cancelled,
            is_judged_by_default: self.is_judged_by_default,
        }
    }
}

/// Finds where each game turned. After a cancellation it returns the games that were finished.
pub fn review<'a>(
    results: &'a Results,
    options: &ReviewOptions,
    context: &mut TaskContext,
) -> Result<Review<'a>, Error> {
    let number = results.plan.find_cell(&options.cell)?;
    let cell = SavedCell::open(context.catalogue, results, number, context.cancel)?;
    let judge = Judge::prepare(results, &cell.replayer, options, context)?;
    let chosen = chosen_runs(results, number, options)?;
    let pool = runner::thread_pool(context.threads)?;

    let total = chosen.len() as u64;
    let listener = &mut *context.listener;
    listener.progress(0, total, "");
    let mut games = Vec::new();
    let mut patterns = Patterns::default();
    let is_chosen = |run, _: &Record| chosen.binary_search(&run).is_ok();
    let ended = cell.for_each_group(16 * pool.current_num_threads(), &is_chosen, &mut |group| {
        review_group(&judge, group, &pool, &mut |(game, evidence)| {
            games.push(game);
            if let Some(evidence) = evidence {
                patterns.add(evidence);
            }
            listener.progress(games.len() as u64, total, "");
        })
    });
    listener.progress_ended();

    match ended {
        Ok(()) | Err(Error::Interrupted) => games.sort_by_key(|game| game.run),
        Err(error) => return Err(error),
    }
    let was_cancelled = context.is_cancelled();
    if games.is_empty() && !was_cancelled {
        context.listener.note(&format!("cell {number} has no game that was not won"));
    }
    Ok(Review {
        results: Cow::Borrowed(results),
        cell: number,
        judge: judge.kind,
        games,
        patterns: patterns.sentences(cell.replayer.rules.phrases()),
        was_cancelled,
        is_judged_by_default: options.judges_by_default(),
    })
}

/// Reviews games side by side, and visits each on this thread as it is finished.
fn review_group(
    judge: &Judge,
    games: &[SavedGame],
    pool: &ThreadPool,
    visit: &mut dyn FnMut(Judged),
) -> Result<(), Error> {
    pool.in_place_scope_fifo(|scope| {
        let (sender, receiver) = mpsc::channel();
        for game in games {
            let sender = sender.clone();
            scope.spawn_fifo(move |_| drop(sender.send(judge.review(game))));
        }
        drop(sender);

        for reviewed in receiver {
            // One failure ends the review, so the other games need not finish.
            if reviewed.is_err() {
                judge.cancel.store(true, Relaxed);
            }
            visit(reviewed?);
        }
        Ok(())
    })
}

/// The numbers of the games to review, in order.
fn chosen_runs(results: &Results, cell: usize, options: &ReviewOptions) -> Result<Vec<u64>, Error> {
    for &run in &options.runs {
        if SavedGame::find(results, cell, run)?.record.outcome.ending == Ending::WIN {
            return Err(Error::Usage(format!(
                "run {run} of cell {cell} was won, so it has no turning point; without --run, \
                 every game that was not won is reviewed"
            )));
        }
    }

    let mut chosen = Vec::new();
    results.for_each_game(cell, &mut |run, record, _| {
        let is_wanted = options.runs.is_empty() || options.runs.contains(&run);
        let has_room = options.limit.is_none_or(|limit| (chosen.len() as u64) < limit);
        if is_wanted && has_room && record.outcome.ending != Ending::WIN {
            chosen.push(run);
        }
        Ok(())
    })?;
    Ok(chosen)
}
