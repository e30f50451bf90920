//! Plays the search's candidates as cells, on deals that nothing else meets.

use std::sync::Arc;

use arena_core::model::{Error, Rng, Value};
use arena_core::text::words;

use super::search::{Figures, Group};
use crate::runner::{CellProgress, Status};
use crate::spec::{Cell, Figure, Measure, Tuning};
use crate::store::{JournalWriter, Shard};
use crate::table::Better;
use crate::tasks::run::play::{PlayOptions, Storage, play};
use crate::tasks::{Listener, TaskContext};

/// After these, the warnings of a search are only counted.
const MAX_WARNINGS: u64 = 3;

/// Measures candidates.
pub(super) struct Evaluator<'a> {
    tuning: &'a Tuning<'a>,
    journal: Option<Arc<JournalWriter>>,
    /// Seeds the search and its games.
    pub seed: u64,
    measure: Measure,
    /// The number of the next group's first deal.
    next_deal: u64,
    games_played: u64,
    warnings: u64,
    /// How many candidates had values that the agent refuses.
    refusals: u64,
    first_refusal: Option<Error>,
}

impl<'a> Evaluator<'a> {
    pub fn new(tuning: &'a Tuning, journal: Option<JournalWriter>) -> Self {
        let figure = Figure::named(&tuning.start.scoring, &tuning.figure);
        Self {
            tuning,
            journal: journal.map(Arc::new),
            seed: Rng::from_seed(tuning.start.seed).next_u64(),
            measure: figure.and_then(|figure| figure.measure()).unwrap_or(Measure::Score),
            // Another seed alone would still begin a list of openings at its top.
            next_deal: tuning.start.cells[0].runs,
            games_played: 0,
            warnings: 0,
            refusals: 0,
            first_refusal: None,
        }
    }

    pub fn better(&self) -> Better {
        self.measure.better()
    }

    /// 1 if more of the figure is better, and -1 if less is.
    pub fn direction(&self) -> f64 {
        if self.better() == Better::Lower { -1.0 } else { 1.0 }
    }

    /// Each candidate's figure, times [`Self::direction`]. Each group gets the next `deals`.
    pub fn evaluate(
        &mut self,
        groups: &[Group],
        deals: u64,
        context: &mut TaskContext,
    ) -> Result<Vec<Figures>, Error> {
        let mut cells_by_candidate = Vec::new();
        for group in groups {
            for candidate in group {
                cells_by_candidate.push(self.cells(candidate, deals));
            }
            self.next_deal += deals;
        }

        // All the groups are one plan, which keeps many cores busy.
        let played = self.play(cells_by_candidate.concat(), context)?;
        let mut remaining = &played[..];
        let mut figures = Vec::new();
        for cells in &cells_by_candidate {
            let (own, rest) = remaining.split_at(cells.len());
            figures.push(self.figure(own));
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
    fn cells(&mut self, candidate: &[Value], deals: u64) -> Vec<Cell> {
        let mut cells = match self.tuning.cells_with(candidate, "a candidate") {
            Ok(cells) => cells,
            Err(refusal) => {
                self.refusals += 1;
                self.first_refusal.get_or_insert(refusal);
                return Vec::new();
            }
        };

        for cell in &mut cells {
            cell.first_deal = self.next_deal;
            cell.runs = deals * cell.games_per_deal();
        }
        cells
    }

    fn play(
        &mut self,
        cells: Vec<Cell>,
        context: &mut TaskContext,
    ) -> Result<Vec<CellProgress>, Error> {
        let plan = Arc::new(self.tuning.plan_of(cells, self.seed));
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

    /// The mean over a candidate's cells.
    fn figure(&self, cells: &[CellProgress]) -> Option<f64> {
        if cells.iter().any(|cell| cell.status() != Status::Done) {
            return None;
        }

        let values = cells.iter().filter_map(|cell| cell.tally.ratio(self.measure).value());
        let values: Vec<_> = values.collect();
        let unit = self.measure.unit(&self.tuning.start.scoring) * self.direction();
        (!values.is_empty()).then(|| unit * values.iter().sum::<f64>() / values.len() as f64)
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
