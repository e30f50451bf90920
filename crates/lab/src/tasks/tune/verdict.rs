//! Whether the winner of a search beats the start, as a figure, a sentence and a table.

use arena_core::model::{Error, Team, Value};

use super::Tuned;
use crate::analysis::compare::{self, Selection};
use crate::analysis::{RowOptions, arrange};
use crate::spec::Figure;
use crate::stats::Estimate;
use crate::store::Results;
use crate::table::number::{self, rounded};
use crate::table::text::in_words;
use crate::table::{Better, Column, Datum, FigureKind, Report, Table};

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
        let figure = in_words(&self.figure);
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

    fn columns() -> Vec<Column> {
        let numbers = ["gain", "gain_lo", "gain_hi"].into_iter().map(Column::number);
        numbers.chain([Column::text("verdict")]).collect()
    }

    /// Its values in those columns.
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

        let mut estimate = finding.difference.estimate;
        if self.search.better == Better::Lower {
            // Subtracting from zero gives 0, where negating would give -0.
            estimate = estimate.map(|difference| Some(0.0 - difference));
            std::mem::swap(&mut estimate.lo, &mut estimate.hi);
        }
        Ok(Gain { figure, kind: finding.figure.kind(), estimate })
    }

    /// A row for the start and one for the winner: for people with the tuned figure, and for
    /// programs with every figure, the gain and the verdict.
    pub fn report(&self, gain: &Gain) -> Result<Report<'static>, Error> {
        let options = self.row_options();
        let figures = Report::of_summaries(self.runs(), &options)?.data;
        let columns = [figures.columns(), &Gain::columns()].concat();
        let mut rows = Vec::new();
        figures.for_each_row(&mut |values| {
            let mut row = values.to_vec();
            let is_winner = !rows.is_empty();
            if is_winner {
                row.extend(gain.values());
            }
            row.resize(columns.len(), None);
            rows.push(row);
            Ok(())
        })?;

        let mut shown = self.label_columns();
        shown.push(self.search.figure.clone());
        shown.push(Figure::measured(&self.test.results.plan.scoring)[0].name().to_owned());
        let options = RowOptions { columns: shown, ..options };
        let mut report = Report::of_summaries(self.runs(), &options)?;
        report.data = Table::from_rows(columns, rows);
        report.add_notes([gain.sentence()]);
        Ok(report)
    }

    fn runs(&self) -> &[Results] {
        std::slice::from_ref(&self.test.results)
    }

    /// The columns that tell the start from the winner.
    fn label_columns(&self) -> Vec<String> {
        let plan = &self.test.results.plan;
        let mut columns = vec![Column::name_of(Team::Agent).name];
        for importance in &self.search.importance {
            columns.push(plan.agent_column(&importance.key).name);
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
