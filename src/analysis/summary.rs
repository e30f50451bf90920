//! A run's rows: what each cell is, and its figures.

use std::cmp::Ordering;

use super::sheet::{Datum, Field, distinct, rounded};
use super::{RowOptions, Sheet};
use crate::model::text::names;
use crate::model::{Ending, Error, Value};
use crate::runner::{CellProgress, Status};
use crate::spec::{Cell, Plan};
use crate::stats::{self, Decision, Estimate, FAULT_KINDS, Figure, FigureKind, Tally};
use crate::store::Results;

/// One cell, or several pooled.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// The cell's number, or the pooled row's.
    pub cell: usize,
    /// The values of the summary's label columns.
    pub labels: Vec<Datum>,
    pub runs: u64,
    pub figures: Vec<Figure>,
    pub exact: bool,
    pub repeatable: bool,
    pub status: Status,
    pub decision: Option<Decision>,
}

impl Row {
    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }

    pub(crate) fn stop_reason(&self) -> &'static str {
        match self.decision {
            Some(Decision::NarrowEnough) => "width",
            Some(Decision::H0) => "H0",
            Some(Decision::H1) => "H1",
            None if self.status == Status::Done => "cap",
            None => "",
        }
    }
}

/// A row's flat columns, in the groups that stay together when several runs share a table.
pub(crate) struct RowFields {
    /// What the row is.
    pub labels: Vec<Field>,
    pub figures: Vec<Field>,
    /// What to know about the figures, such as `exact` and `status`.
    pub marks: Vec<Field>,
}

impl RowFields {
    pub fn all(&self) -> Vec<Field> {
        [&self.labels[..], &self.figures, &self.marks].concat()
    }
}

/// The rows of one run.
pub(crate) struct Summary<'a> {
    pub results: &'a Results,
    /// The columns that say what a row is.
    pub label_columns: Vec<String>,
    /// For each of them, whether rows differ in it.
    pub varying: Vec<bool>,
    pub rows: Vec<Row>,
    pub pooled: bool,
    has_unrepeatable: bool,
}

impl<'a> Summary<'a> {
    /// One row a cell, in the order of the spec.
    pub fn new(results: &'a Results) -> Self {
        let plan = &*results.plan;
        let extras = Extras::of(results);
        let row = |(index, (cell, progress)): (usize, (&Cell, &CellProgress))| {
            let tally = &progress.tally;
            let exact = tally.is_exact();
            let mut figures = stats::figures(&plan.scoring, exact, |measure| tally.ratio(measure));
            figures.extend(extras.figures(plan, cell, tally));
            Row {
                cell: index,
                labels: plan.labels(cell),
                runs: tally.games,
                figures,
                exact,
                repeatable: cell.is_repeatable(),
                status: progress.status(),
                decision: progress.decision,
            }
        };

        Self {
            results,
            label_columns: plan.label_columns(),
            varying: plan.varying(),
            rows: plan.cells.iter().zip(&results.cells).enumerate().map(row).collect(),
            pooled: false,
            has_unrepeatable: !plan.cells.iter().all(Cell::is_repeatable),
        }
    }

    pub(crate) fn sort(&mut self, options: &RowOptions) {
        let rows = std::mem::take(&mut self.rows);
        self.rows = sorted(rows, options, |row| (self.fields(row).all(), row));
    }

    pub(crate) fn fields(&self, row: &Row) -> RowFields {
        let plan = &self.results.plan;
        let field = |name: &str, value: Value| (name.to_owned(), Some(value));
        let mut labels = vec![
            field("cell", Value::Int(row.cell as i64)),
            field("game", Value::from(&*plan.game)),
        ];
        labels.extend(self.label_columns.iter().cloned().zip(row.labels.iter().cloned()));

        let mut figures = vec![field("runs", Value::Int(row.runs as i64))];
        for Figure { name, kind, estimate } in &row.figures {
            let datum = |value: Option<f64>| match kind {
                FigureKind::Count => value.map(|count| Value::Int(count as i64)),
                _ => value.map(|value| Value::Float(rounded(value))),
            };
            figures.push((name.clone(), datum(estimate.value)));
            if kind.has_interval() {
                figures.push((format!("{name}_lo"), datum(estimate.lo)));
                figures.push((format!("{name}_hi"), datum(estimate.hi)));
            }
        }

        let mut marks =
            vec![field("exact", row.exact.into()), field("status", row.status.name().into())];
        marks.extend(self.has_unrepeatable.then(|| field("repeatable", row.repeatable.into())));
        marks.extend(
            (plan.stop.is_some() && !self.pooled)
                .then(|| field("stopped_by", row.stop_reason().into())),
        );
        RowFields { labels, figures, marks }
    }
}

/// The columns without intervals that a run has.
struct Extras {
    /// The names of the agents' counters, and of the opponents'.
    counters: [Vec<String>; 2],
    faults: bool,
}

impl Extras {
    fn of(results: &Results) -> Self {
        let cells = &results.plan.cells;
        let names = |team| {
            distinct(
                cells
                    .iter()
                    .filter_map(|cell| cell.entrants().nth(team))
                    .flat_map(|entrant| entrant.counters.clone()),
            )
        };

        let faulted = results.cells.iter().any(|progress| progress.tally.fault_count() > 0);
        Self {
            counters: [names(0), names(1)],
            faults: faulted || cells.iter().any(Cell::is_outside),
        }
    }

    fn figures(&self, plan: &Plan, cell: &Cell, tally: &Tally) -> Vec<Figure> {
        let mut figures = Vec::new();
        let mut add = |name, kind, value: Option<f64>| {
            figures.push(Figure {
                name,
                kind,
                estimate: Estimate::point(value.filter(|_| tally.games > 0)),
            });
        };
        if !plan.scoring.is_match() {
            for (name, ending) in plan.scoring.endings.iter().zip((0..).map(Ending)) {
                // A forfeit is counted in its own column, so that the counts add up to `runs`.
                let forfeits = if ending == Ending::LOSS { tally.fault_count() } else { 0 };
                add(
                    name.clone(),
                    FigureKind::Count,
                    Some(tally.count(ending).saturating_sub(forfeits) as f64),
                );
            }
        }

        for (team, (entrant, prefix)) in cell.entrants().zip(["", "opponent_"]).enumerate() {
            for name in &self.counters[team] {
                let sum = entrant
                    .counters
                    .iter()
                    .position(|own| own == name)
                    .map(|index| tally.counters[team][index]);
                add(
                    format!("{prefix}avg_{name}"),
                    FigureKind::Work,
                    sum.map(|sum| sum as f64 / tally.games as f64),
                );
            }
            for ((_, _, name), &count) in
                FAULT_KINDS.iter().zip(&tally.faults[team]).filter(|_| self.faults)
            {
                add(format!("{prefix}{name}"), FigureKind::Count, Some(count as f64));
            }
        }

        figures
    }
}

/// The flat rows of several summaries, led by `spec` if there are several.
pub(crate) fn flat_rows<'s>(summaries: &'s [Summary]) -> Vec<(RowFields, &'s Row)> {
    let mut rows = Vec::new();
    for (summary, row) in
        summaries.iter().flat_map(|summary| summary.rows.iter().map(move |row| (summary, row)))
    {
        let mut fields = summary.fields(row);
        if summaries.len() > 1 {
            fields
                .labels
                .insert(0, ("spec".to_owned(), Some(Value::from(&*summary.results.plan.name))));
        }
        rows.push((fields, row));
    }

    rows
}

/// Every row of every summary, with all columns.
pub(crate) fn sheet(summaries: &[Summary], options: &RowOptions) -> Sheet<'static> {
    let rows = sorted(flat_rows(summaries), options, |(fields, row)| (fields.all(), *row));
    Sheet::of_fields(
        &rows.into_iter().map(|(row, _)| [row.labels, row.figures, row.marks]).collect::<Vec<_>>(),
    )
}

/// The column that the value of `flag` means.
pub(crate) fn find_column(flag: &str, typed: &str, columns: &[String]) -> Result<usize, Error> {
    columns.iter().position(|column| names::fold(column) == names::fold(typed)).ok_or_else(|| {
        let valid: Vec<_> = columns.iter().map(String::as_str).collect();
        Error::Usage(format!(
            "{flag}: there is no column `{typed}`; {}",
            names::advice(typed, &valid)
        ))
    })
}

/// Puts the best first: high rates and scores, few steps, losses and nodes. Parameters and names
/// ascend, and unknown values come last.
fn sorted<T>(
    items: Vec<T>,
    options: &RowOptions,
    describe: impl Fn(&T) -> (Vec<Field>, &Row),
) -> Vec<T> {
    let Some(wanted) = options.sort.as_deref().map(names::fold) else { return items };
    let mut descending = options.reverse;
    let mut keyed = Vec::new();
    for item in items {
        let (fields, row) = describe(&item);
        let (name, key) =
            fields.into_iter().find(|field| names::fold(&field.0) == wanted).unwrap_or_default();
        if let Some(figure) = row.figure(name.trim_end_matches("_lo").trim_end_matches("_hi")) {
            let less_is_better = matches!(figure.kind, FigureKind::Steps | FigureKind::Work)
                || figure.name == "loss_rate";
            descending = less_is_better == options.reverse;
        }
        keyed.push((key, item));
    }

    keyed.sort_by(|a, b| match (&a.0, &b.0) {
        (Some(a), Some(b)) if descending => order(b, a),
        (Some(a), Some(b)) => order(a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn order(a: &Value, b: &Value) -> Ordering {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => a.to_string().cmp(&b.to_string()),
        (a, b) => a.is_none().cmp(&b.is_none()),
    }
}
