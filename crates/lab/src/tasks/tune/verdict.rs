//! Whether the winner of a search beats the start, as a figure, a sentence and a table.

use arena_core::model::{Error, Team, Value};
use arena_core::text::words;

use super::{AtEnd, Tuned};
use crate::analysis::compare::{self, Conclusion, Selection};
use crate::analysis::{RowOptions, arrange};
use crate::spec::{Figure, HeadedColumns, RangeEnd, Tuning};
use crate::stats::{Difference, Estimate};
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
    /// The winner less the start.
    difference: Difference,
    verdict: Verdict,
    held_out: Vec<String>,
    at_ends: Vec<AtEnd>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Gain,
    /// It is quicker, and completes fewer games.
    CompletesFewer,
    /// Chance plays no part, so the test has played the search's own games.
    NotFresh,
    NoGain,
}

impl Gain {
    /// Whether the verdict is a gain.
    pub fn is_significant(&self) -> bool {
        self.verdict == Verdict::Gain
    }

    /// The verdict in a word or two: `gain`, `no gain` or `completes fewer`.
    pub fn verdict(&self) -> &'static str {
        match self.verdict {
            Verdict::Gain => "gain",
            Verdict::CompletesFewer => "completes fewer",
            Verdict::NotFresh | Verdict::NoGain => "no gain",
        }
    }

    /// The verdict, what it rests on, and any range that may have been too narrow.
    pub fn sentence(&self) -> String {
        let mut sentences = vec![self.verdict_sentence()];
        if !self.held_out.is_empty() {
            let held_out = self.held_out.join(" and ");
            sentences.push(format!("The test had {held_out} that the search never saw."));
        }
        for AtEnd { key, end } in &self.at_ends {
            let (end, beyond) = match end {
                RangeEnd::Lower => ("lower", "below"),
                RangeEnd::Upper => ("upper", "above"),
            };
            sentences.push(format!(
                "The tuned {key} is at the {end} end of its range, so a better value may lie \
                 {beyond} it."
            ));
        }
        sentences.join(" ")
    }

    /// Its numbers are the winner's less the start's, as in the table.
    fn verdict_sentence(&self) -> String {
        let figure = in_words(&self.figure);
        if self.estimate.value == Some(0.0) {
            return format!("No gain: the {figure} on fresh games is the same. Keep the start.");
        }
        if self.verdict == Verdict::NotFresh {
            return "No gain is shown: chance plays no part, so the test only repeats the search's \
                    games. Give the set-up many openings, deals or mazes."
                .to_owned();
        }
        let Estimate { value: Some(change), lo: Some(lo), hi: Some(hi) } = self.difference.estimate
        else {
            return format!("No gain: too few fresh games tell of the {figure}; raise `runs`.");
        };

        let signed = |number| number::signed(self.kind, number);
        let interval = format!("95% CI {} to {}", signed(lo), signed(hi));
        let measured = format!("{} in {figure} on fresh games ({interval})", signed(change));
        let remedy = if self.held_out.is_empty() { "More `runs`" } else { "A larger test" };
        match self.verdict {
            Verdict::Gain => format!("The tuned agent is better than the start: {measured}."),
            Verdict::CompletesFewer => {
                format!("No gain: {measured}, but it completes fewer games. Keep the start.")
            }
            _ if self.estimate.value.is_some_and(|gain| gain > 0.0) => {
                format!("No gain is shown: {measured} may be luck. {remedy} would tell.")
            }
            _ => format!("No gain: {measured}. Keep the start."),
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
        vec![number(value), number(lo), number(hi), Some(Value::from(self.verdict()))]
    }
}

impl Tuned {
    /// The columns that its table may have.
    pub fn columns(tuning: &Tuning) -> HeadedColumns {
        tuning.start.headed_columns().with(&Gain::columns())
    }

    /// Compares the winner with the start, as `arena compare` does.
    pub fn gain(&self) -> Result<Gain, Error> {
        let summaries = arrange::summaries(self.runs(), &self.row_options())?;
        let pairs = Selection { baseline: vec![1], ..Selection::default() }.pairs(&summaries)?;
        let figure = self.search.figure.clone();
        let finding = compare::findings(&pairs, std::slice::from_ref(&figure))?.remove(0);

        let winner = &finding.sides[0].group;
        let is_fresh = !self.held_out.is_empty() || !winner.is_exact(&self.test.results);
        let verdict = match finding.conclusion {
            _ if !is_fresh => Verdict::NotFresh,
            Conclusion::Leads(0) => Verdict::Gain,
            Conclusion::QuickerButWinsLess(0) => Verdict::CompletesFewer,
            _ => Verdict::NoGain,
        };

        let mut estimate = finding.difference.estimate;
        if !is_fresh {
            estimate = Estimate::point(estimate.value);
        }
        if self.search.better == Better::Lower {
            // Subtracting from zero gives 0, where negating would give -0.
            estimate = estimate.map(|difference| Some(0.0 - difference));
            std::mem::swap(&mut estimate.lo, &mut estimate.hi);
        }
        Ok(Gain {
            figure,
            kind: finding.figure.kind(),
            estimate,
            difference: finding.difference,
            verdict,
            held_out: self.held_out.clone(),
            at_ends: self.at_ends.clone(),
        })
    }

    /// A row for the start and one for the winner: for people with the tuned figure, and for
    /// programs with every figure, the gain and the verdict.
    pub fn report(&self, gain: &Gain) -> Result<Report<'static>, Error> {
        let options = self.row_options();
        let figures = self.two_rows(gain, &options)?.data;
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
        let mut report = self.two_rows(gain, &RowOptions { columns: shown, ..options })?;
        report.data = Table::from_rows(columns, rows);
        report.add_notes([gain.sentence()]);
        Ok(report.worded(&self.test.results.plan.wording))
    }

    /// Where the tuned figure leaves games out, the rows give it for the games that count for
    /// both. Only those can be compared, and so the rows differ by just the gain.
    fn two_rows(&self, gain: &Gain, options: &RowOptions) -> Result<Report<'static>, Error> {
        let mut summaries = arrange::summaries(self.runs(), options)?;
        let place = summaries[0].figure_position(&gain.figure).expect("a run has the tuned figure");
        let rows = &mut summaries[0].rows;
        let [of_winner, of_start] = gain.difference.means;

        let mut notes = Vec::new();
        let mut pairs = rows.iter().zip([of_start, of_winner]);
        if pairs.any(|(row, mean)| row.estimates[place].value.map(rounded) != mean.map(rounded)) {
            for (row, mean) in rows.iter_mut().zip([of_start, of_winner]) {
                row.estimates[place] = Estimate::point(mean);
            }
            let games = words::counted(gain.difference.games, "game");
            let figure = in_words(&gain.figure);
            notes.push(format!("Each row's {figure} is that of the {games} that count for both."));
        }

        let mut report = Report::of_rows(&summaries, options);
        report.add_notes(notes);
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
        RowOptions { by, over: self.over.clone(), ..RowOptions::default() }
    }
}
