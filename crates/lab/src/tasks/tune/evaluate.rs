//! Plays the search's candidates as cells, on deals that nothing else meets.

use std::sync::Arc;

use arena_core::model::{Error, Rng, Value};
use arena_core::text::words;

use super::objective::Objective;
use super::search::{Figures, Group};
use crate::runner::{CellProgress, Status};
use crate::spec::{Cell, Dealer, Draw, Plan, Tuning};
use crate::store::{JournalWriter, Shard};
use crate::tasks::run::play::{PlayOptions, Storage, play};
use crate::tasks::{Listener, TaskContext};

/// After these, the warnings of a search are only counted.
const MAX_WARNINGS: u64 = 3;

/// Measures candidates.
pub(super) struct Evaluator<'a> {
    tuning: &'a Tuning,
    journal: Option<Arc<JournalWriter>>,
    /// Seeds the search and its games.
    pub seed: u64,
    pub objective: Objective<'a>,
    dealer: Dealer<'a>,
    games_played: u64,
    warnings: u64,
    /// How many candidates had values that the agent refuses.
    refusals: u64,
    first_refusal: Option<Error>,
}

impl<'a> Evaluator<'a> {
    pub fn new(tuning: &'a Tuning, journal: Option<JournalWriter>) -> Self {
        let seed = Rng::from_seed(tuning.start.seed).next_u64();
        Self {
            tuning,
            journal: journal.map(Arc::new),
            seed,
            objective: Objective::new(&tuning.start, &tuning.figure),
            dealer: tuning.dealer(!seed),
            games_played: 0,
            warnings: 0,
            refusals: 0,
            first_refusal: None,
        }
    }

    /// Each candidate's objective. Each group gets the next `deals`.
    pub fn evaluate(
        &mut self,
        groups: &[Group],
        deals: u64,
        context: &mut TaskContext,
    ) -> Result<Vec<Figures>, Error> {
        let mut cells_by_candidate = Vec::new();
        for group in groups {
            let draws = self.dealer.draw(deals);
            for candidate in group {
                cells_by_candidate.push(self.cells(candidate, &draws));
            }
        }

        // All the groups are one plan, which keeps many cores busy.
        let played = self.play(cells_by_candidate.concat(), context)?;
        self.objective.calibrate(played.iter().map(|progress| &progress.tally));
        let mut remaining = &played[..];
        let mut figures = Vec::new();
        for cells in &cells_by_candidate {
            let (own, rest) = remaining.split_at(cells.len());
            figures.push(self.figure(cells, own, deals));
            remaining = rest;
        }

        if self.games_played == 0 && figures.iter().all(Option::is_none) {
            return Err(self.first_refusal.take().unwrap_or_else(|| {
                let figure = &self.tuning.figure;
                Error::Failed(format!("no candidate got as far as a value of `{figure}`"))
            }));
        }

        self.games_played += deals * self.tuning.games_per_deal() * figures.len() as u64;
        let mut figures = figures.into_iter();
        Ok(groups.iter().map(|group| figures.by_ref().take(group.len()).collect()).collect())
    }

    /// Passes on what was held back during the search.
    pub fn finish(self, listener: &mut dyn Listener) {
        if let Some(refusal) = self.first_refusal {
            let count = words::counted(self.refusals, "candidate");
            listener.warn(&format!("the agent refused the values of {count}, as here: {refusal}"));
        }
        if self.warnings > MAX_WARNINGS {
            let more = words::counted(self.warnings - MAX_WARNINGS, "more warning");
            listener.warn(&format!("the search gave {more}"));
        }
    }

    /// A candidate's cells. There are none if the agent refuses its values.
    fn cells(&mut self, candidate: &[Value], draws: &[Draw]) -> Vec<Cell> {
        self.tuning.search_cells(candidate, draws).unwrap_or_else(|refusal| {
            self.refusals += 1;
            self.first_refusal.get_or_insert(refusal);
            Vec::new()
        })
    }

    fn play(
        &mut self,
        cells: Vec<Cell>,
        context: &mut TaskContext,
    ) -> Result<Vec<CellProgress>, Error> {
        // Only the test's costs are reported.
        let plan = Arc::new(Plan { cost: false, ..self.tuning.plan_of(cells, self.seed) });
        let options = PlayOptions {
            storage: self.journal.clone().map_or(Storage::None, Storage::Journal),
            shard: Shard::WHOLE,
            resume: false,
            keep_games: false,
        };
        let mut listener = SearchListener {
            listener: context.listener,
            games_before: self.games_played,
            budget: self.tuning.games,
            warnings: &mut self.warnings,
        };

        let played = play(plan, options, &mut TaskContext { listener: &mut listener, ..*context })?;
        match played.failure {
            Some(failure) => Err(failure),
            None => Ok(played.results.cells),
        }
    }

    /// The mean over a candidate's cells, each by its share of the `deals`.
    fn figure(&self, cells: &[Cell], played: &[CellProgress], deals: u64) -> Option<f64> {
        if played.iter().any(|progress| progress.status() != Status::Done) {
            return None;
        }

        let share = |cell: &Cell| (cell.runs / cell.games_per_deal()) as f64 / deals as f64;
        let cells = cells.iter().zip(played);
        self.objective.of(cells.map(|(cell, progress)| (cell, &progress.tally, share(cell))))
    }
}

/// Shows the plans of a search as one long run, with few warnings and no notes.
struct SearchListener<'a> {
    listener: &'a mut dyn Listener,
    games_before: u64,
    budget: u64,
    warnings: &'a mut u64,
}

impl Listener for SearchListener<'_> {
    fn warn(&mut self, warning: &str) {
        *self.warnings += 1;
        if *self.warnings <= MAX_WARNINGS {
            self.listener.warn(warning);
        }
    }

    fn progress(&mut self, done: u64, _: u64, _: &str) {
        self.listener.progress(self.games_before + done, self.budget, "searching");
    }
}
