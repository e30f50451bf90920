//! A run's rows: what each is, and its figures.

pub mod arrange;
mod columns;
mod estimates;
mod joined;
mod labels;
mod pooled;
mod row;

use std::collections::BTreeSet;
use std::sync::Arc;

use arena_core::model::{Error, Team};
pub(super) use columns::{ColumnGroup, SummaryColumn};
use itertools::Itertools;
pub use joined::table;
pub(super) use joined::{Joined, JoinedRow};
pub use labels::LabelColumn;
pub(super) use labels::LabelPlace;
pub use row::SummaryRow;

use super::AnalysisError;
use super::caveats::{self, Caveat, Sentences};
use super::games::per_game::may_have_faults;
use super::pool::{self, Group, Member, Pooling};
use crate::spec::{CellChoice, Figure, FigureSource};
use crate::store::Results;
use crate::table::{Column, Title, Wording, text, titles};

/// The rows of one run.
pub struct Summary<'a> {
    /// The run.
    pub results: &'a Results,
    /// The columns that say what a row is.
    pub labels: Vec<LabelColumn>,
    /// What each row has an estimate of.
    pub figures: Arc<[Figure]>,
    /// The rows that are shown.
    pub rows: Vec<SummaryRow>,
    /// The rows that `--where` and `--top` leave out.
    pub hidden: Vec<SummaryRow>,
    /// The columns of `--columns`, if it is given.
    pub chosen_columns: Vec<Column>,
    /// How the cells are pooled, if they are.
    pub pooling: Option<Pooling>,
    /// The ranking that goes with the cells of a round robin.
    pub ranking: Option<Box<Summary<'a>>>,
    /// The optional columns that programs get.
    optional_columns: Vec<Column>,
}

impl<'a> Summary<'a> {
    /// One row a cell, in the order of the spec.
    pub fn new(results: &'a Results) -> Self {
        let plan = &results.plan;
        let labels = plan.label_schema().into_iter().zip(plan.varying());
        let labels = labels.map(|(column, varies)| LabelColumn { column, varies }).collect();
        let figures = figures_of(results);
        let rows = (0..plan.cells.len()).map(|cell| SummaryRow::of_cell(results, &figures, cell));
        let rows = rows.collect();
        Self::from_rows(results, labels, figures, rows)
    }

    /// One row for each cell behind the rows that are shown.
    pub fn unpooled(&self) -> Self {
        let shown: BTreeSet<_> = self.rows.iter().flat_map(|row| row.group.cells()).collect();
        let mut summary = Self::new(self.results);
        summary.hidden = summary.rows.extract_if(.., |row| !shown.contains(&row.number)).collect();
        summary
    }

    fn from_rows(
        results: &'a Results,
        labels: Vec<LabelColumn>,
        figures: Vec<Figure>,
        rows: Vec<SummaryRow>,
    ) -> Self {
        Self {
            results,
            labels,
            figures: figures.into(),
            rows,
            hidden: Vec::new(),
            chosen_columns: Vec::new(),
            pooling: None,
            ranking: None,
            optional_columns: Vec::new(),
        }
    }

    /// Whether a row may stand for several cells.
    pub fn is_pooled(&self) -> bool {
        self.pooling.is_some()
    }

    /// Whether its rows are the agents of a round robin, with just their ratings.
    pub fn is_ranking(&self) -> bool {
        self.all_rows().next().is_some_and(|row| row.standing.is_some())
    }

    /// Whether its rows are the agents of a round robin, each with its games against the others.
    pub fn has_players(&self) -> bool {
        self.pooling.as_ref().is_some_and(|pooling| pool::has_players(&self.results.plan, pooling))
    }

    /// What its rows are called: `cell`, or `row` if they are pooled.
    pub fn row_noun(&self) -> &'static str {
        if self.is_pooled() { "row" } else { "cell" }
    }

    /// The rows that are shown, then the hidden ones.
    pub fn all_rows(&self) -> impl Iterator<Item = &SummaryRow> {
        self.rows.iter().chain(&self.hidden)
    }

    /// The place of a figure in [`Summary::figures`], and in each row's estimates.
    pub fn figure_position(&self, name: &str) -> Option<usize> {
        self.figures.iter().position(|figure| figure.name() == name)
    }

    /// The columns of its labels.
    pub fn label_columns(&self) -> Vec<Column> {
        self.labels.iter().map(|label| label.column.clone()).collect()
    }

    /// Each row by its names and what tells it from its namesakes: `td vs random, episodes=100`.
    pub fn titles(&self) -> Vec<String> {
        self.titles_in_parts().iter().map(Title::to_string).collect()
    }

    /// The same, part by part.
    pub(super) fn titles_in_parts(&self) -> Vec<Title> {
        let labels = self.all_rows().map(|row| row.labels.clone()).collect_vec();
        let mut titles = titles(&self.label_columns(), &labels);
        titles.truncate(self.rows.len());
        titles
    }

    /// The numbers of the rows that are shown whose agent's name, or whose title, is `typed`.
    pub(crate) fn rows_named(&self, typed: &str) -> Result<Vec<usize>, Error> {
        let name =
            self.labels.iter().position(|label| label.column == Column::name_of(Team::Agent));
        let agent = |row: &SummaryRow| name.map(|at| text::plain(&row.labels[at]));
        let titles = self.titles();
        let agents = self.rows.iter().zip(&titles);
        let agents = agents.map(|(row, title)| agent(row).unwrap_or(title.clone())).collect_vec();
        let agents = agents.iter().map(String::as_str).collect_vec();
        let name = CellChoice::find_name(typed, &agents, &titles)?;
        let places = (0..agents.len()).filter(|&at| agents[at] == name || titles[at] == name);
        Ok(places.map(|place| self.rows[place].number).collect())
    }

    /// The number of the pooled row that holds a cell.
    pub(crate) fn row_with_cell(&self, number: usize) -> Result<usize, AnalysisError> {
        let has_cell = |member: &Member| member.cell == number && !member.as_opponent;
        let row = self.all_rows().find(|row| row.group.members.iter().any(has_cell));
        let last = self.results.cells.len() - 1;
        row.map(|row| row.number).ok_or(AnalysisError::UnknownRow { noun: "cell", number, last })
    }

    /// What a reader must know about the rows that are shown.
    pub fn caveats(&self) -> Vec<Caveat> {
        self.caveats_of(&self.rows.iter().flat_map(|row| row.group.cells()).collect())
    }

    /// The same in words.
    pub fn sentences(&self) -> Sentences {
        Sentences::of(self.caveats())
    }

    /// The user's title and headings.
    pub fn wording(&self) -> &'a Wording {
        &self.results.plan.wording
    }

    /// Its caveats where only some cells matter.
    pub(super) fn caveats_of(&self, cells: &BTreeSet<usize>) -> Vec<Caveat> {
        let mut all = Vec::new();
        if !self.hidden.is_empty() {
            all.push(Caveat::HiddenRows { shown: self.rows.len(), total: self.all_rows().count() });
        }
        if let Some(pooling) = &self.pooling {
            let groups = self.rows.iter().map(|row| &row.group).collect_vec();
            all.extend(caveats::of_pooling(pooling, &groups));
        }

        all.extend(caveats::of_cells(self.results, cells));
        all
    }

    /// The caveats of one row, a word each.
    pub(super) fn caveat_tags(&self, group: &Group) -> Vec<String> {
        let caveats = caveats::of_group(self.results, group, self.pooling.as_ref());
        caveats.iter().flat_map(Caveat::tags).collect()
    }
}

/// A run's figures, without the counts of faults where there can be none.
fn figures_of(results: &Results) -> Vec<Figure> {
    let mut figures = results.figures();
    if !may_have_faults(results) {
        figures.retain(|figure| !matches!(figure.source, FigureSource::Faults(_)));
    }
    figures
}
