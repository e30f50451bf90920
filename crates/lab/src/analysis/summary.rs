//! A run's rows: what each cell is, and its figures.

use std::collections::BTreeSet;

use arena_core::model::{Ending, Error, Value};
use arena_core::text::names;

use super::arrange::sorted;
use super::pool::{Group, Pooling};
use super::ranking::{Record, Standing};
use super::titles::titles;
use super::{RowOptions, caveats, cost};
use crate::runner::{CellProgress, Status};
use crate::spec::{Cell, Plan, Stop};
use crate::stats::{self, Decision, Estimate, FAULT_KINDS, Figure, FigureKind, Tally};
use crate::store::Results;
use crate::table::{Datum, Field, Sheet, distinct, in_order, lookup, rounded};

/// Columns that are only there if a row has a value for them, or if they are asked for.
const OPTIONAL_MARKS: [&str; 4] = ["llr", "distinct", "samples", "caveats"];

/// One cell, or several pooled.
#[derive(Clone, Debug)]
pub struct Row {
    /// The cell's number, or the pooled row's.
    pub cell: usize,
    /// The values of the summary's label columns.
    pub labels: Vec<Datum>,
    pub runs: u64,
    /// How many of them differ, if some only repeat others.
    pub distinct: Option<u64>,
    pub figures: Vec<Figure>,
    pub exact: bool,
    pub repeatable: bool,
    pub status: Status,
    pub decision: Option<Decision>,
    pub group: Group,
    /// In a ranking, the agent's place.
    pub standing: Option<Standing>,
}

impl Row {
    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }

    /// How many values of a sampled column it rests on; of several columns, the fewest.
    pub fn samples(&self) -> Option<usize> {
        self.group.splits.iter().map(|split| split.parts.len()).min()
    }

    pub fn stop_reason(&self) -> &'static str {
        match self.decision {
            Some(Decision::NarrowEnough) => "width",
            Some(Decision::H0) => "H0",
            Some(Decision::H1) => "H1",
            Some(Decision::Repeats) => "repeats",
            None if self.status == Status::Done => "cap",
            None => "",
        }
    }
}

/// A row's flat columns, in the groups that stay together when several runs share a table.
pub struct RowFields {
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
pub struct Summary<'a> {
    pub results: &'a Results,
    /// The columns that say what a row is.
    pub label_columns: Vec<String>,
    /// For each of them, whether rows differ in it.
    pub varying: Vec<bool>,
    pub rows: Vec<Row>,
    /// The rows that `--where` and `--top` leave out.
    pub hidden: Vec<Row>,
    /// The columns of `--columns`, if it is given.
    pub chosen_columns: Vec<String>,
    pub pooled: bool,
    pub pooling: Option<Pooling>,
    /// What goes with the cells of a round robin.
    pub ranking: Option<Box<Summary<'a>>>,
    has_unrepeatable: bool,
    /// Which of the [`OPTIONAL_MARKS`] have a column.
    shown_marks: Vec<&'static str>,
}

impl<'a> Summary<'a> {
    /// One row a cell, in the order of the spec.
    pub fn new(results: &'a Results) -> Self {
        let plan = &*results.plan;
        let extras = Extras::of(results);
        let row = |(index, (cell, progress)): (usize, (&Cell, &CellProgress))| {
            let tally = &progress.tally;
            let exact = tally.is_exact();
            let mut figures = stats::figures(&plan.scoring, |measure| {
                measure.estimate(&tally.ratio(measure), &plan.scoring, exact)
            });
            figures.extend(extras.figures(plan, cell, tally));
            figures.extend(cost::figures(results, &[(index, false)]));
            Row {
                cell: index,
                labels: plan.labels(cell),
                runs: tally.games,
                distinct: tally.distinct(),
                figures,
                exact,
                repeatable: cell.is_repeatable() && !progress.unrepeatable,
                status: progress.status(),
                decision: progress.decision,
                group: Group::of_cell(index),
                standing: None,
            }
        };

        Self {
            results,
            label_columns: plan.label_columns(),
            varying: plan.varying(),
            rows: plan.cells.iter().zip(&results.cells).enumerate().map(row).collect(),
            hidden: Vec::new(),
            chosen_columns: Vec::new(),
            pooled: false,
            pooling: None,
            ranking: None,
            shown_marks: Vec::new(),
            has_unrepeatable: !plan.cells.iter().all(Cell::is_repeatable)
                || results.cells.iter().any(|progress| progress.unrepeatable),
        }
    }

    /// Whether its rows are the agents of a round robin, with just their ratings.
    pub fn is_ranking(&self) -> bool {
        self.model_row().is_some_and(|row| row.standing.is_some())
    }

    /// Any row, shown or not. All have the same figures.
    pub fn model_row(&self) -> Option<&Row> {
        self.rows.first().or(self.hidden.first())
    }

    /// Each row by its names and what tells it from its namesakes: `td vs random, episodes=100`.
    pub fn titles(&self) -> Vec<String> {
        let all: Vec<_> =
            self.rows.iter().chain(&self.hidden).map(|it| it.labels.clone()).collect();
        titles(&self.label_columns, &all).into_iter().take(self.rows.len()).collect()
    }

    /// How the rows were pooled, in words for a title.
    pub fn pooling_in_words(&self) -> Option<String> {
        let Pooling { sampled, fixed, .. } = self.pooling.as_ref()?;
        Some(match (&sampled[..], &fixed[..]) {
            _ if self.is_ranking() => "ranked".to_owned(),
            ([_, ..], []) => format!("pooled over {}", sampled.join(" and ")),
            _ => format!("pooled by {}", self.label_columns.join(" and ")),
        })
    }

    /// What a reader must know about the rows that are shown, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        self.caveats_of(&self.rows.iter().flat_map(|row| row.group.cells()).collect())
    }

    /// The same where only some of their cells matter.
    pub fn caveats_of(&self, cells: &BTreeSet<usize>) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.hidden.is_empty() {
            let all = self.rows.len() + self.hidden.len();
            sentences.push(format!("This shows {} of {all} rows.", self.rows.len()));
        }

        sentences.extend(self.pooling.iter().flat_map(|it| caveats::of_pooling(it, &self.rows)));
        sentences.extend(caveats::sentences(self.results, cells));
        sentences
    }

    pub(super) fn show_marks(&mut self, options: &RowOptions) {
        let is_shown = |name: &&str| {
            options.names(name) || self.rows.iter().any(|row| self.mark(row, name).is_some())
        };
        self.shown_marks = OPTIONAL_MARKS.into_iter().filter(is_shown).collect();
    }

    fn mark(&self, row: &Row, name: &str) -> Datum {
        match name {
            "llr" => self.log_likelihood_ratio(row).map(|ratio| Value::Float(rounded(ratio))),
            "distinct" => row.distinct.map(|count| Value::Int(count as i64)),
            "samples" => row.samples().map(|count| Value::Int(count as i64)),
            _ => Some(self.caveat_tags(&row.group).join(" "))
                .filter(|it| !it.is_empty())
                .map(Value::from),
        }
    }

    /// The evidence of a cell's sequential test.
    pub fn log_likelihood_ratio(&self, row: &Row) -> Option<f64> {
        let Results { plan, cells, .. } = self.results;
        let (Some(Stop::Sprt(test)), false) = (&plan.stop, self.pooled) else { return None };
        stats::log_likelihood_ratio(test, &cells[row.cell].tally, &plan.scoring)
    }

    /// The caveats of one row, a word each.
    pub fn caveat_tags(&self, group: &Group) -> Vec<String> {
        let mut tags = caveats::tags(self.results, &group.cells().collect::<BTreeSet<_>>());
        if group.status(self.results) != Status::Failed {
            tags.iter_mut()
                .filter(|tag| *tag == "failed")
                .for_each(|tag| tag.insert_str(0, "rival_"));
        }

        let fixed = self.pooling.iter().filter(|_| group.members.len() > 1);
        tags.extend(fixed.flat_map(|it| &it.fixed).map(|column| format!("fixed:{column}")));
        tags
    }

    pub fn fields(&self, row: &Row) -> RowFields {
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

        if let Some(standing) = &row.standing {
            let share = |record: Record| record.share().map(|share| Value::Float(rounded(share)));
            labels[0] = ("rank".to_owned(), standing.rank.map(|rank| Value::Int(rank as i64)));
            figures.push(("points".to_owned(), share(standing.total())));
            figures.extend(
                standing.records.iter().map(|(name, it)| (format!("vs_{name}"), share(*it))),
            );
        }

        let mut marks =
            vec![field("exact", row.exact.into()), field("status", row.status.name().into())];
        marks.extend(self.has_unrepeatable.then(|| field("repeatable", row.repeatable.into())));
        marks.extend(
            (plan.stop.is_some() && !self.pooled)
                .then(|| field("stopped_by", row.stop_reason().into())),
        );
        marks.extend(self.shown_marks.iter().map(|&name| (name.to_owned(), self.mark(row, name))));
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

fn flat_fields(summaries: &[Summary], summary: &Summary, row: &Row) -> RowFields {
    let mut fields = summary.fields(row);
    if summaries.len() > 1 {
        let name = Value::from(&*summary.results.plan.name);
        fields.labels.insert(0, ("spec".to_owned(), Some(name)));
    }
    fields
}

/// The flat rows of several summaries, led by `spec` if there are several.
pub fn flat_rows<'s>(summaries: &'s [Summary]) -> Vec<(RowFields, &'s Row)> {
    let rows = |summary: &'s Summary| {
        summary.rows.iter().map(move |row| (flat_fields(summaries, summary, row), row))
    };
    summaries.iter().flat_map(rows).collect()
}

/// Every column that any of the summaries has. Columns stay within their groups.
pub fn columns(summaries: &[Summary]) -> Vec<String> {
    let model = |summary: &Summary| Some(flat_fields(summaries, summary, summary.model_row()?));
    let models: Vec<_> = summaries.iter().filter_map(model).collect();
    let labels = models.iter().flat_map(|row| &row.labels);
    let figures = models.iter().flat_map(|row| &row.figures);
    let marks = models.iter().flat_map(|row| &row.marks);
    in_order(distinct(labels.chain(figures).chain(marks).map(|field| field.0.clone())))
}

/// Every row of every summary, with the chosen columns or else with all.
pub fn sheet(summaries: &[Summary], options: &RowOptions) -> Sheet<'static> {
    let chosen = summaries.iter().map(|it| it.chosen_columns.clone()).find(|it| !it.is_empty());
    let columns = chosen.unwrap_or_else(|| columns(summaries));
    let line = |(fields, _): (RowFields, &Row)| {
        let fields = fields.all();
        columns.iter().map(|name| lookup(&fields, name)).collect()
    };

    let rows = sorted(flat_rows(summaries), options, |(fields, row)| (fields.all(), *row));
    let rows = rows.into_iter().map(line).collect();
    Sheet::new(columns, rows)
}

/// The column that `typed` means, if there is one.
pub(super) fn position(typed: &str, columns: &[String]) -> Option<usize> {
    let exact = columns.iter().position(|column| column == typed);
    exact.or_else(|| columns.iter().position(|column| names::fold(column) == names::fold(typed)))
}

/// The column that the value of `flag` means.
pub fn find_column(flag: &str, typed: &str, columns: &[String]) -> Result<usize, Error> {
    position(typed, columns).ok_or_else(|| {
        let valid: Vec<_> = columns.iter().map(String::as_str).collect();
        Error::Usage(format!(
            "{flag}: there is no column `{typed}`; {}",
            names::advice(typed, &valid)
        ))
    })
}
