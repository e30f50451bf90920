//! Plays the search's heats as runs, on deals that nothing else meets.

use std::sync::Arc;

use arena_core::model::{Ending, Error, Rng, Value};
use arena_core::text::words;

use super::Tuner;
use super::search::{Figures, Heat};
use crate::runner::{CellProgress, Status};
use crate::spec::{Cell, Tuning};
use crate::stats::{self, Measure};
use crate::store::Writer;
use crate::tasks::{Experiment, Listener};

/// After these, the warnings of a search are only counted.
const MAX_WARNINGS: u64 = 3;

pub(super) struct Heats<'a> {
    tuner: &'a Tuner<'a>,
    tuning: &'a Tuning<'a>,
    journal: Option<Arc<Writer>>,
    pub seed: u64,
    measure: Measure,
    /// The number of the next heat's first deal.
    next_deal: u64,
    progress: Progress<'a>,
    refusals: u64,
    first_refusal: Option<Error>,
}

/// Shows the heats as one long run.
struct Progress<'a> {
    listener: &'a mut dyn Listener,
    games_before: u64,
    budget: u64,
    warnings: u64,
}

impl Listener for Progress<'_> {
    fn warn(&mut self, warning: &str) {
        self.warnings += 1;
        if self.warnings <= MAX_WARNINGS {
            self.listener.warn(warning);
        }
    }

    fn progress(&mut self, done: u64, _: u64, _: &str) {
        self.listener.progress(self.games_before + done, self.budget, "searching");
    }
}

impl<'a> Heats<'a> {
    pub fn new(
        tuner: &'a Tuner,
        tuning: &'a Tuning,
        journal: Option<Writer>,
        listener: &'a mut dyn Listener,
    ) -> Self {
        let mut measures = stats::measures(&tuning.start.scoring).into_iter();
        let measure = measures.find(|(name, _)| *name == tuning.figure).map(|found| found.1);
        Self {
            tuner,
            tuning,
            journal: journal.map(Arc::new),
            seed: Rng::from_seed(tuning.start.seed).next_u64(),
            measure: measure.unwrap_or(Measure::Score),
            // Another seed alone would still begin a list of openings at its top.
            next_deal: tuning.start.cells[0].runs,
            progress: Progress { listener, games_before: 0, budget: tuning.games, warnings: 0 },
            refusals: 0,
            first_refusal: None,
        }
    }

    /// 1 if more of the figure is better, and -1 if less is.
    pub fn direction(&self) -> f64 {
        match self.measure {
            Measure::Steps | Measure::StepsIfWon | Measure::Rate(Ending::LOSS) => -1.0,
            _ => 1.0,
        }
    }

    /// Each candidate's figure, times [`Heats::direction`]. Each heat gets the next `deals`, and all
    /// are one run, which keeps many cores busy.
    pub fn play(&mut self, heats: &[Heat], deals: u64) -> Result<Vec<Figures>, Error> {
        let mut teams = Vec::new();
        for heat in heats {
            teams.extend(heat.iter().map(|values| self.cells(values, deals)));
            self.next_deal += deals;
        }

        let plan = self.tuning.plan_of(teams.concat(), self.seed);
        let run = Experiment::of_plan(self.tuner.catalogue, Arc::new(plan))
            .threads(self.tuner.threads)
            .append_to(self.journal.clone())
            .cancel_on(self.tuner.cancel)
            .listener(&mut self.progress)
            .run()?;
        run.failure.map_or(Ok(()), Err)?;

        let mut played = &run.results.cells[..];
        let figures = teams.iter().map(|team| self.figure(played.split_off(..team.len())?));
        let figures: Vec<_> = figures.collect();
        if self.progress.games_before == 0 && figures.iter().all(Option::is_none) {
            return Err(self.first_refusal.take().unwrap_or_else(|| {
                let figure = &self.tuning.figure;
                Error::Failed(format!("no candidate got as far as a value of `{figure}`"))
            }));
        }

        self.progress.games_before += deals * self.tuning.games_per_deal() * teams.len() as u64;
        let mut figures = figures.into_iter();
        Ok(heats.iter().map(|heat| figures.by_ref().take(heat.len()).collect()).collect())
    }

    /// None, if the agent refuses these values.
    fn cells(&mut self, values: &[Value], deals: u64) -> Vec<Cell> {
        let mut cells = self.tuning.cells_with(values, "a candidate").unwrap_or_else(|refusal| {
            self.refusals += 1;
            self.first_refusal.get_or_insert(refusal);
            Vec::new()
        });

        for cell in &mut cells {
            (cell.first_deal, cell.runs) = (self.next_deal, deals * cell.games_per_deal());
        }
        cells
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

    /// Tells what was held back during the search.
    pub fn conclude(self) {
        let Progress { listener, warnings, .. } = self.progress;
        if let Some(refusal) = self.first_refusal {
            let count = words::counted(self.refusals, "candidate");
            listener.warn(&format!("the agent refused the values of {count}, as here: {refusal}"));
        }
        if warnings > MAX_WARNINGS {
            let more = words::counted(warnings - MAX_WARNINGS, "more warning");
            listener.warn(&format!("the search gave {more}"));
        }
    }
}
