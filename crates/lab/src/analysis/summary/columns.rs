//! Every column of a summary: its values for programs, and whether and how people see it.
//!
//! A new figure is declared beside the others in `spec`, and computed in `estimates`. Any other
//! column is one entry here.

use arena_core::model::Value;
use arena_core::text::words;

use super::row::is_repeatable;
use super::{LabelPlace, Summary, SummaryRow};
use crate::analysis::RowOptions;
use crate::runner::Status;
use crate::spec::{Figure, Measure, Prominence, Stop};
use crate::stats::{self, Estimate};
use crate::store::Results;
use crate::table::number::{self, rounded};
use crate::table::{Column, ColumnKind, Datum, FigureKind, TextColumn, text};

/// Columns that stay together when several runs share a table, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ColumnGroup {
    /// What the row is.
    Labels,
    Figures,
    /// What to know about the figures, such as `exact` and `status`.
    Remarks,
}

/// When programs get a column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Always,
    /// If a row has a value for it, or if the options name it.
    Optional,
    WithSeveralRuns,
    Never,
}

type RowFunction<'s, T> = Box<dyn Fn(&SummaryRow) -> T + 's>;

/// A column of a summary, and how it is read from a row.
pub(crate) struct SummaryColumn<'s> {
    pub column: Column,
    pub group: ColumnGroup,
    /// The place of its figure, if it holds the value of one.
    pub figure: Option<usize>,
    /// Its value for programs.
    pub value: RowFunction<'s, Datum>,
    /// Its text in the main table for people, if it is there.
    pub text: Option<RowFunction<'s, String>>,
    presence: Presence,
}

impl<'s> SummaryColumn<'s> {
    fn new(group: ColumnGroup, column: Column, value: impl Fn(&SummaryRow) -> Datum + 's) -> Self {
        let value = Box::new(value);
        Self { column, group, figure: None, value, text: None, presence: Presence::Always }
    }

    fn label(column: Column, value: impl Fn(&SummaryRow) -> Datum + 's) -> Self {
        Self::new(ColumnGroup::Labels, column, value)
    }

    fn figure(column: Column, value: impl Fn(&SummaryRow) -> Datum + 's) -> Self {
        Self::new(ColumnGroup::Figures, column, value)
    }

    fn remark(column: Column, value: impl Fn(&SummaryRow) -> Datum + 's) -> Self {
        Self::new(ColumnGroup::Remarks, column, value)
    }

    fn present(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }

    fn shown_if(mut self, is_shown: bool, text: impl Fn(&SummaryRow) -> String + 's) -> Self {
        if is_shown {
            self.text = Some(Box::new(text));
        }
        self
    }
}

impl Summary<'_> {
    /// All columns that programs or people may get, in order.
    pub(crate) fn columns(&self) -> Vec<SummaryColumn<'_>> {
        let mut columns = self.identity_columns();
        columns.push(
            SummaryColumn::figure(Column::number("runs"), |row| integer(row.runs))
                .shown_if(self.common_runs().is_none(), |row| words::grouped(row.runs)),
        );
        for (place, figure) in self.figures.iter().enumerate() {
            columns.extend(self.figure_columns(place, figure));
        }

        columns.extend(self.standing_columns());
        columns.extend(self.remark_columns());
        columns
    }

    /// The intervals of the figure at this place, as people get them.
    pub(crate) fn interval_column(&self, place: usize) -> TextColumn {
        let text = |row: &SummaryRow| {
            let estimate = row.estimates[place];
            if row.exact && estimate.value.is_some() {
                "exact".to_owned()
            } else {
                estimate.interval_text(self.figures[place].kind())
            }
        };
        TextColumn::new(Column::interval(), self.rows.iter().map(text))
    }

    /// The columns that programs get.
    pub(super) fn data_columns(&self, has_several_runs: bool) -> Vec<SummaryColumn<'_>> {
        let mut columns = self.columns();
        columns.retain(|own| match own.presence {
            Presence::Always => true,
            Presence::Optional => self.optional_columns.contains(&own.column),
            Presence::WithSeveralRuns => has_several_runs,
            Presence::Never => false,
        });
        columns
    }

    /// Settles the optional columns. It comes before rows are hidden, so that `--where` does not
    /// change a table's shape.
    pub(super) fn choose_optional_columns(&mut self, options: &RowOptions) {
        let is_wanted = |own: &SummaryColumn| {
            options.mentions(&own.column) || self.rows.iter().any(|row| (own.value)(row).is_some())
        };
        let optional = self.remark_columns().into_iter();
        let optional = optional.filter(|own| own.presence == Presence::Optional);
        self.optional_columns = optional.filter(is_wanted).map(|own| own.column).collect();
    }

    fn identity_columns(&self) -> Vec<SummaryColumn<'_>> {
        let plan = &self.results.plan;
        let if_ranking = |yes, no| if self.is_ranking() { yes } else { no };
        let mut columns = vec![
            SummaryColumn::label(Column::spec(), |_| Some(plan.name.as_str().into()))
                .present(Presence::WithSeveralRuns),
            SummaryColumn::label(Column::cell().headed(self.row_noun()), |row| {
                integer(row.number as u64)
            })
            .present(if_ranking(Presence::Never, Presence::Always))
            .shown_if(true, |row| row.number.to_string()),
        ];
        if self.is_ranking() {
            let rank = |row: &SummaryRow| integer(row.standing.as_ref()?.rank? as u64);
            columns.push(SummaryColumn::label(Column::label("rank"), rank));
        }
        columns.push(SummaryColumn::label(Column::game(), |_| Some(plan.game.as_str().into())));

        for (index, label) in self.labels.iter().enumerate() {
            let is_shown = index == 0 || self.label_place(index) == LabelPlace::Column;
            columns.push(
                SummaryColumn::label(label.column.clone(), move |row| row.labels[index].clone())
                    .shown_if(is_shown, move |row| text::plain(&row.labels[index])),
            );
        }
        columns
    }

    /// A figure's value, then any bounds.
    fn figure_columns(&self, place: usize, figure: &Figure) -> Vec<SummaryColumn<'_>> {
        let kind = figure.kind();
        let value = move |row: &SummaryRow| match row.estimates[place].value {
            Some(count) if kind == FigureKind::Count => integer(count as u64),
            value => decimal(value),
        };
        let main = SummaryColumn::figure(figure.column.clone(), value)
            .shown_if(self.shows(place), move |row| readable(kind, row.estimates[place]));

        let mut columns = vec![SummaryColumn { figure: Some(place), ..main }];
        if let Some([lo, hi]) = figure.column.bounds() {
            columns.push(SummaryColumn::figure(lo, move |row| decimal(row.estimates[place].lo)));
            columns.push(SummaryColumn::figure(hi, move |row| decimal(row.estimates[place].hi)));
        }
        columns
    }

    /// Whether the figure at this place tells people anything new.
    fn shows(&self, place: usize) -> bool {
        let is_zero =
            |row: &SummaryRow| row.estimates[place].value.is_none_or(|value| value == 0.0);
        match self.figures[place].prominence {
            Prominence::Headline | Prominence::Main => !self.rows.is_empty(),
            Prominence::MainUnlessZero | Prominence::Detail => !self.rows.iter().all(is_zero),
            Prominence::ByRole => self.rows.iter().any(|row| self.has_both_roles(row)),
            Prominence::Redundant => false,
        }
    }

    fn has_both_roles(&self, row: &SummaryRow) -> bool {
        let mut estimates = self.figures.iter().zip(&row.estimates);
        estimates.all(|(figure, estimate)| {
            !matches!(figure.measure(), Some(Measure::RoleWins(_))) || estimate.value.is_some()
        })
    }

    /// In a ranking, an agent's share of the points: in all, and against each rival.
    fn standing_columns(&self) -> Vec<SummaryColumn<'_>> {
        let Some(any) = self.all_rows().next().and_then(|row| row.standing.as_ref()) else {
            return Vec::new();
        };

        let total = |row: &SummaryRow| decimal(row.standing.as_ref()?.total().share());
        let mut columns = vec![SummaryColumn::figure(Column::number("points"), total)];
        for (place, record) in any.records.iter().enumerate() {
            let column = Column::number(format!("vs_{}", record.rival));
            columns.push(SummaryColumn::figure(column, move |row| {
                decimal(row.standing.as_ref()?.records[place].points.share())
            }));
        }
        columns
    }

    fn remark_columns(&self) -> Vec<SummaryColumn<'_>> {
        let results = self.results;
        let is_unfinished = self.rows.iter().any(|row| row.status != Status::Done);
        let status = Column::new("status", ColumnKind::Status);
        let mut columns = vec![
            SummaryColumn::remark(Column::flag("exact"), |row| Some(row.exact.into())),
            SummaryColumn::remark(status, |row| Some(row.status.name().into()))
                .shown_if(is_unfinished, |row| row.status.name().to_owned()),
        ];

        if !(0..results.cells.len()).all(|cell| is_repeatable(results, cell)) {
            let column = Column::flag("repeatable");
            columns.push(SummaryColumn::remark(column, |row| Some(row.repeatable.into())));
        }
        if results.plan.stop.is_some() && !self.is_pooled() {
            let column = Column::text("stopped_by").headed("stopped by");
            columns.push(
                SummaryColumn::remark(column, |row| Some(row.stop_reason().into()))
                    .shown_if(true, |row| row.stop_reason().to_owned()),
            );
        }

        let llr = |row: &SummaryRow| self.log_likelihood_ratio(row);
        let optional = [
            SummaryColumn::remark(Column::number("llr").headed("LLR"), move |row| {
                decimal(llr(row))
            })
            .shown_if(self.rows.iter().any(|row| llr(row).is_some()), move |row| {
                llr(row).map(|ratio| format!("{ratio:+.2}")).unwrap_or_default()
            }),
            SummaryColumn::remark(Column::number("distinct"), |row| integer(row.distinct?)),
            SummaryColumn::remark(Column::number("samples"), |row| integer(row.samples()? as u64)),
            SummaryColumn::remark(Column::text("caveats"), |row| {
                let tags = self.caveat_tags(&row.group);
                (!tags.is_empty()).then(|| tags.join(" ").into())
            }),
        ];
        columns.extend(optional.map(|column| column.present(Presence::Optional)));
        columns
    }

    /// The evidence of a cell's sequential test.
    fn log_likelihood_ratio(&self, row: &SummaryRow) -> Option<f64> {
        let Results { plan, cells, .. } = self.results;
        match &plan.stop {
            Some(Stop::Sprt(test)) if !self.is_pooled() => {
                stats::log_likelihood_ratio(test, &cells[row.number].tally, &plan.scoring)
            }
            _ => None,
        }
    }
}

fn integer(value: u64) -> Datum {
    Some(Value::Int(value as i64))
}

fn decimal(value: Option<f64>) -> Datum {
    value.map(|value| Value::Float(rounded(value)))
}

fn readable(kind: FigureKind, estimate: Estimate) -> String {
    match (estimate.value, estimate.unbounded()) {
        (Some(value), _) => number::readable(kind, value),
        (None, Some(end)) if end > 0.0 => "+∞".to_owned(),
        (None, Some(_)) => "-∞".to_owned(),
        (None, None) => String::new(),
    }
}
