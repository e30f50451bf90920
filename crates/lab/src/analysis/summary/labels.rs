//! Where people are told what a row is: in a column, in the title, or in a note.

use std::collections::HashMap;

use arena_core::model::Team;
use arena_core::text::words;
use itertools::Itertools;

use super::{Summary, SummaryRow};
use crate::analysis::caveats::Sentences;
use crate::runner::Status;
use crate::store::Shard;
use crate::table::Column;
use crate::table::text::{self, shorten};

/// A longer parameter gets no column if the agent's name already tells it.
const SHORT_VALUE: usize = 10;
/// These parameters never get one then.
const PROGRAM_KEYS: [&str; 3] = ["code", "command", "files"];
/// A note spells out such a parameter for up to so many agents.
const FEW_VALUES: usize = 4;
/// The widest value in a title, and in a note.
const TITLE_VALUE_WIDTH: usize = 56;
const NOTE_VALUE_WIDTH: usize = 84;

/// A column that says what a row is.
#[derive(Clone, Debug)]
pub struct LabelColumn {
    /// The column.
    pub column: Column,
    /// Whether rows may differ in it.
    pub varies: bool,
}

/// Where a table for people has a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelPlace {
    Column,
    /// It has one value, which the title gives, or a note if only some agents have it.
    Constant,
    /// It is long and follows from an agent's name, as each student's `command` does.
    Note,
}

/// A parameter that has one value throughout.
struct Constant<'s> {
    column: &'s Column,
    value: String,
    /// The rows that have it.
    rows: Vec<&'s SummaryRow>,
}

impl Summary<'_> {
    /// The run's name and all that its rows have in common.
    pub fn title(&self) -> String {
        let plan = &self.results.plan;
        // The subtitle starts with the game.
        if plan.name == plan.game {
            return self.subtitle();
        }
        format!("{}: {}", plan.name, self.subtitle())
    }

    /// All that its rows have in common.
    pub fn subtitle(&self) -> String {
        let results = self.results;
        let mut parts = vec![results.plan.game.clone()];
        for Constant { column, value, rows } in self.constants() {
            if rows.len() == self.rows.len() {
                parts.push(format!("{} {value}", self.wording().name(column)));
            }
        }

        parts.extend(self.pooling_in_words());
        if let Some(runs) = self.common_runs() {
            parts.push(format!("{} a row", words::counted(runs, "game")));
        }
        parts.push(format!("seed {}", results.plan.seed));
        if results.shard != Shard::WHOLE {
            parts.push(format!("shard {} only", results.shard));
        }

        let is_partial = self.rows.iter().any(|row| row.status == Status::Partial);
        parts.join(", ") + if is_partial { " (partial)" } else { "" }
    }

    fn pooling_in_words(&self) -> Option<String> {
        let pooling = self.pooling.as_ref()?;
        let names =
            |columns: &[Column]| columns.iter().map(|it| self.wording().name(it)).join(" and ");
        Some(if self.is_ranking() {
            "ranked".to_owned()
        } else if !pooling.sampled.is_empty() && pooling.fixed.is_empty() {
            format!("pooled over {}", names(&pooling.sampled))
        } else {
            format!("pooled by {}", names(&pooling.kept))
        })
    }

    /// The number of games of every row, if all have the same.
    pub(super) fn common_runs(&self) -> Option<u64> {
        self.rows.iter().map(|row| row.runs).all_equal_value().ok()
    }

    pub(crate) fn label_place(&self, index: usize) -> LabelPlace {
        let LabelColumn { column, varies } = &self.labels[index];
        if column.is_name() {
            LabelPlace::Column
        } else if !varies {
            LabelPlace::Constant
        } else if !self.is_pooled() && self.is_told_by_name(index) {
            LabelPlace::Note
        } else {
            LabelPlace::Column
        }
    }

    fn is_told_by_name(&self, index: usize) -> bool {
        let column = &self.labels[index].column;
        let mut by_owner = HashMap::new();
        for row in &self.rows {
            let value = text::plain(&row.labels[index]);
            if *by_owner.entry(owner(row, column)).or_insert_with(|| value.clone()) != value {
                return false;
            }
        }

        let is_long = by_owner.values().any(|value| value.chars().count() > SHORT_VALUE);
        is_long || PROGRAM_KEYS.contains(&column.key())
    }

    fn labels_in(&self, place: LabelPlace) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(move |&index| self.label_place(index) == place)
    }

    fn rows_with_label(&self, index: usize) -> impl Iterator<Item = &SummaryRow> {
        self.rows.iter().filter(move |row| row.labels[index].is_some())
    }

    fn constants(&self) -> impl Iterator<Item = Constant<'_>> {
        self.labels_in(LabelPlace::Constant).filter_map(|index| {
            let rows = self.rows_with_label(index).collect_vec();
            let value = shorten(&text::plain(&rows.first()?.labels[index]), TITLE_VALUE_WIDTH);
            Some(Constant { column: &self.labels[index].column, value, rows })
        })
    }

    /// The sentences that give the labels which neither a column nor the title gives.
    pub(crate) fn label_sentences(&self) -> Sentences {
        let mut notes = Vec::from_iter(self.note_on_constants());
        let mut unlisted = Vec::new();
        for index in self.labels_in(LabelPlace::Note) {
            let column = &self.labels[index].column;
            let with_owner = |row: &SummaryRow| {
                let value = shorten(&text::plain(&row.labels[index]), NOTE_VALUE_WIDTH);
                format!("{value} ({})", owner(row, column))
            };
            let values = self.rows_with_label(index).map(with_owner).unique().collect_vec();
            if values.len() <= FEW_VALUES && !self.results.plan.round_robin {
                notes.push(format!("{}: {}.", self.key_in_note(column), values.join("; ")));
            } else {
                unlisted.push(column.key());
            }
        }

        let mut advice = Vec::new();
        if !unlisted.is_empty() {
            let keys = unlisted.iter().unique().join(" and ");
            advice.push(format!("The CSV has each agent's {keys}."));
        }
        Sentences { notes, advice }
    }

    /// A note names a parameter's owner, so the key needs no prefix.
    fn key_in_note<'s>(&'s self, column: &'s Column) -> &'s str {
        self.wording().heading(&column.name).unwrap_or(column.key())
    }

    /// The constants that only some agents have, such as `depth 4 (alphabeta)`.
    fn note_on_constants(&self) -> Option<String> {
        let partial = self.constants().filter(|constant| constant.rows.len() < self.rows.len());
        let describe = |Constant { column, value, rows }| {
            let owners = rows.iter().map(|row| owner(row, column)).unique().join(", ");
            format!("{} {value} ({owners})", self.key_in_note(column))
        };
        let listed = partial.map(describe).unique().join("; ");
        (!listed.is_empty()).then(|| format!("Fixed: {listed}."))
    }
}

/// The name of the agent whose parameter a column is. The names are a row's first labels.
fn owner(row: &SummaryRow, column: &Column) -> String {
    text::plain(&row.labels[column.team.unwrap_or(Team::Agent).index()])
}
