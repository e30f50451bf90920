//! Whether the winner of a search beats the start, as a figure, a sentence and a table.

use arena_core::model::{Error, Value};

use super::Tuned;
use crate::analysis::compare::{self, Selection};
use crate::analysis::{RowOptions, arrange};
use crate::stats::{Estimate, FigureKind};
use crate::store::Results;
use crate::table::{Datum, Report, Sheet, number, rounded};

/// How much better the winner is than the start, on fresh games.
pub struct Gain {
    /// The column that was tuned for.
    pub figure: String,
    /// What kind of figure that is.
    pub kind: FigureKind,
    /// Above 0 is better, also for a figure of which less is better.
    pub estimate: Estimate,
}

impl Gain {
    /// Whether the whole interval lies above 0.
    pub fn is_significant(&self) -> bool {
        self.estimate.lo.is_some_and(|lo| lo > 0.0)
    }

    /// The verdict, in a sentence or two.
    pub fn sentence(&self) -> String {
        let figure = self.figure.replace('_', " ");
        if self.estimate.value == Some(0.0) {
            return format!("No gain: the {figure} on fresh games is the same. Keep the start.");
        }
        let Estimate { value: Some(gain), lo: Some(lo), hi: Some(hi) } = self.estimate else {
            return format!("No gain: too few fresh games tell of the {figure}; raise `runs`.");
        };

        let signed = |number| number::signed(self.kind, number);
        let interval = format!("95% CI {} to {}", signed(lo), signed(hi));
        let measured = format!("{} in {figure} on fresh games ({interval})", signed(gain));
        if self.is_significant() {
            format!("The tuned agent is better than the start: it gains {measured}.")
        } else if gain > 0.0 {
            format!("No gain is shown: {measured} may be luck. More `runs` would tell.")
        } else {
            format!("No gain: {measured}. Keep the start.")
        }
    }

    /// The columns `gain`, `gain_lo`, `gain_hi` and `verdict`.
    fn values(&self) -> Vec<Datum> {
        let number = |number: Option<f64>| number.map(|number| rounded(number).into());
        let Estimate { value, lo, hi } = self.estimate;
        let verdict = if self.is_significant() { "gain" } else { "no gain" };
        vec![number(value), number(lo), number(hi), Some(Value::from(verdict))]
    }
}

impl Tuned {
    /// Pairs the games of the start and of the winner by their deals.
    pub fn gain(&self) -> Result<Gain, Error> {
        let summaries = arrange::summaries(self.runs(), &self.row_options())?;
        let pairs = Selection { cells: Vec::new(), baseline: Some(1) }.pairs(&summaries)?;
        let figure = self.search.figure.clone();
        let finding = compare::findings(&pairs, std::slice::from_ref(&figure))?.remove(0);

        let direction = self.search.direction;
        // Adding zero turns -0 into 0.
        let mut estimate = finding.difference.estimate.map(|gap| Some(gap * direction + 0.0));
        if direction < 0.0 {
            std::mem::swap(&mut estimate.lo, &mut estimate.hi);
        }
        Ok(Gain { figure, kind: finding.kind, estimate })
    }

    /// A row for the start and one for the winner: for people with the tuned figure, and for
    /// programs with every figure, the gain and the verdict.
    pub fn report(&self, gain: &Gain) -> Result<Report<'_>, Error> {
        let options = self.row_options();
        let figures = Report::new(self.runs(), &options)?.data;
        let mut rows = Vec::new();
        figures.for_each_row(&mut |row| {
            let is_start = rows.is_empty();
            let added = if is_start { vec![None; 4] } else { gain.values() };
            rows.push([row, &added].concat());
            Ok(())
        })?;
        let mut columns = figures.columns.clone();
        columns.extend(["gain", "gain_lo", "gain_hi", "verdict"].map(str::to_owned));

        let mut shown = self.label_columns();
        shown.push(self.search.figure.clone());
        shown.push(crate::spec::figure_names(&self.test.results.plan.scoring).remove(0));
        let mut sections =
            Report::new(self.runs(), &RowOptions { columns: shown, ..options })?.sections;
        if let Some(last) = sections.last_mut() {
            last.notes.push(gain.sentence());
        }
        Ok(Report { data: Sheet::new(columns, rows), sections })
    }

    fn runs(&self) -> &[Results] {
        std::slice::from_ref(&self.test.results)
    }

    /// The columns that tell the start from the winner.
    fn label_columns(&self) -> Vec<String> {
        let setup_keys = &self.test.results.plan.shown.setup;
        let mut columns = vec!["agent".to_owned()];
        for key in self.search.importance.iter().map(|importance| &importance.key) {
            let clashes = setup_keys.contains(key);
            columns.push(if clashes { format!("agent_{key}") } else { key.clone() });
        }
        columns
    }

    /// Pools the cells of the start into one row, and those of the winner into another.
    fn row_options(&self) -> RowOptions {
        let has_several_cells = self.test.results.cells.len() > 2;
        let by = if has_several_cells { self.label_columns() } else { Vec::new() };
        RowOptions { by, ..RowOptions::default() }
    }
}
