//! Tables of typed columns, whose rows may be streamed from disk, and the formats that a run's
//! folder holds.

mod column;
pub mod csv;
mod dialect;
mod grouping;
pub mod json;
mod layout;
pub mod markdown;
pub mod number;
mod report;
mod section;
pub mod text;
mod titles;
mod wording;

use std::sync::Arc;

use arena_core::model::{Error, Team, Value};
pub use column::{Better, Column, ColumnKind, FigureKind, prefixed, team_noun};
pub use dialect::Dialect;
pub(crate) use grouping::group_in_order;
use itertools::Itertools;
pub use layout::Layout;
pub use report::Report;
pub use section::{Section, TextColumn};
pub(crate) use titles::{Title, titles, varying};
pub use wording::Wording;

/// One value of a table. An unknown one is `None`.
pub type Datum = Option<Value>;

type RowVisitor<'a> = dyn FnMut(&[Datum]) -> Result<(), Error> + 'a;
type RowSource<'a> = dyn Fn(&mut RowVisitor) -> Result<(), Error> + Send + Sync + 'a;

/// Typed columns, and rows that can be walked any number of times.
#[derive(Clone)]
pub struct Table<'a> {
    columns: Vec<Column>,
    rows: Arc<RowSource<'a>>,
}

impl<'a> Table<'a> {
    /// A table that holds its rows.
    pub fn from_rows(columns: Vec<Column>, rows: Vec<Vec<Datum>>) -> Self {
        Self::from_stream(columns, move |visit| rows.iter().try_for_each(|row| visit(row)))
    }

    /// A table whose rows are made anew, one at a time, whenever it is walked.
    pub fn from_stream(
        columns: Vec<Column>,
        rows: impl Fn(&mut RowVisitor) -> Result<(), Error> + Send + Sync + 'a,
    ) -> Self {
        Self { columns, rows: Arc::new(rows) }
    }

    /// The rows of all tables, under every column that any of them has.
    pub fn concat(tables: &[Self]) -> Self {
        let columns = merge_columns(tables.iter().flat_map(Self::columns));
        let parts: Vec<_> = tables.iter().map(|table| table.reindex(columns.clone())).collect();
        Self::from_stream(columns, move |visit| {
            parts.iter().try_for_each(|part| part.for_each_row(visit))
        })
    }

    /// Its columns, in the order of a row's values.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Gives its columns the user's headings.
    pub fn head_columns(&mut self, wording: &Wording) {
        for column in &mut self.columns {
            wording.head(column);
        }
    }

    /// The place of the column with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns().iter().position(|column| column.name == name)
    }

    /// Visits the rows in order, until `visit` fails.
    pub fn for_each_row(&self, visit: &mut RowVisitor) -> Result<(), Error> {
        (self.rows)(visit)
    }

    /// The same rows, with only the columns at these places.
    pub fn select(&self, places: Vec<usize>) -> Self {
        let columns = places.iter().map(|&place| self.columns()[place].clone()).collect();
        self.rearrange(columns, places.into_iter().map(Some).collect())
    }

    /// The same rows under other columns, matched by name. One that it lacks stays empty.
    fn reindex(&self, columns: Vec<Column>) -> Self {
        let places = columns.iter().map(|column| self.position(&column.name)).collect();
        self.rearrange(columns, places)
    }

    fn rearrange(&self, columns: Vec<Column>, places: Vec<Option<usize>>) -> Self {
        let source = self.clone();
        Self::from_stream(columns, move |visit| {
            let mut values = Vec::new();
            source.for_each_row(&mut |row| {
                values.clear();
                values.extend(places.iter().map(|&place| row[place?].clone()));
                visit(&values)
            })
        })
    }

    /// Only the rows that pass a test.
    pub fn filter(self, passes: impl Fn(&[Datum]) -> bool + Send + Sync + 'a) -> Self {
        Self::from_stream(self.columns().to_vec(), move |visit| {
            self.for_each_row(&mut |row| if passes(row) { visit(row) } else { Ok(()) })
        })
    }

    /// Only the first rows, of which there is at least one. Later ones are never made.
    pub fn head(self, limit: u64) -> Self {
        Self::from_stream(self.columns().to_vec(), move |visit| {
            let mut count = 0;
            let walked = self.for_each_row(&mut |row| {
                visit(row)?;
                count += 1;
                // Only an error ends a walk early.
                if count == limit { Err(Error::Interrupted) } else { Ok(()) }
            });
            if count == limit { Ok(()) } else { walked }
        })
    }

    /// For each column, whether all of its values read as numbers, and so align to the right.
    pub fn numeric_columns(&self) -> Result<Vec<bool>, Error> {
        Ok(Layout::measure(self, str::to_owned)?.numeric)
    }
}

/// Each column once, by name. The opponent's name moves up beside the agent's, where it stands in
/// a match's own table.
pub(crate) fn merge_columns<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Vec<Column> {
    let mut merged = columns.into_iter().unique_by(|column| &column.name).cloned().collect_vec();
    let position = |team: Team| merged.iter().position(|column| column.name == team_noun(team));
    if let (Some(agent), Some(opponent)) = (position(Team::Agent), position(Team::Opponent))
        && agent < opponent
    {
        merged[agent + 1..=opponent].rotate_right(1);
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(names: &[&str], rows: &[&[i64]]) -> Table<'static> {
        let row = |row: &&[i64]| row.iter().map(|&number| Some(number.into())).collect();
        let columns = names.iter().copied().map(Column::label).collect();
        Table::from_rows(columns, rows.iter().map(row).collect())
    }

    fn as_csv(table: &Table) -> String {
        let mut bytes = Vec::new();
        csv::write(table, Dialect::default(), &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn joined_tables_match_their_columns_by_name() {
        let solo = table(&["agent", "size"], &[&[1, 2]]);
        let duel = table(&["agent", "opponent", "size"], &[&[3, 4, 5]]);
        assert_eq!(as_csv(&Table::concat(&[solo, duel])), "agent,opponent,size\n1,,2\n3,4,5\n");
    }

    #[test]
    fn the_head_of_an_endless_table_ends() {
        let endless = Table::from_stream(vec![Column::number("n")], |visit| {
            (0_i64..).try_for_each(|number| visit(&[Some(number.into())]))
        });
        let without_one = endless.filter(|row| row[0] != Some(Value::Int(1)));
        assert_eq!(as_csv(&without_one.head(2)), "n\n0\n2\n");
    }
}
