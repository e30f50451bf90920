//! Earlier names, for callers that have yet to move.
#![allow(missing_docs)]

use arena_core::model::Error;

pub use super::number::{plain, rounded};
pub use super::text::{PAGE_WIDTH, one_line, plain as text};
use super::{Column, Datum, Layout, Report, RowVisitor, Section, Table, TextColumn};

pub type Sheet<'a> = Table<'a>;
pub type Field = (String, Datum);

pub fn lookup(fields: &[Field], name: &str) -> Datum {
    fields.iter().find(|field| field.0 == name).and_then(|field| field.1.clone())
}

impl<'a> Table<'a> {
    pub fn new(columns: Vec<String>, rows: Vec<Vec<Datum>>) -> Self {
        Self::from_rows(columns.into_iter().map(Column::text).collect(), rows)
    }

    pub fn of_fields<const GROUPS: usize>(rows: &[[Vec<Field>; GROUPS]]) -> Self {
        let group =
            |group: usize| rows.iter().flat_map(move |row| &row[group]).map(|field| &field.0);
        let columns =
            in_order(distinct((0..GROUPS).flat_map(group)).into_iter().cloned().collect());
        let line = |row: Vec<Field>| columns.iter().map(|name| lookup(&row, name)).collect();
        let rows = rows.iter().map(|row| line(row.concat())).collect();
        Self::new(columns, rows)
    }

    pub fn streamed(
        columns: Vec<String>,
        rows: impl Fn(&mut RowVisitor) -> Result<(), Error> + Send + Sync + 'a,
    ) -> Self {
        Self::from_stream(columns.into_iter().map(Column::text).collect(), rows)
    }

    pub fn layout(&self, escape: fn(&str) -> String) -> Result<Layout, Error> {
        Layout::measure(self, escape)
    }
}

impl<'a> Report<'a> {
    pub fn of_sheet(title: &str, table: Table<'a>) -> Self {
        Self::from_table(title, table)
    }
}

impl<'a> Section<'a> {
    pub fn of_columns(
        title: &str,
        key: &[(String, Vec<String>)],
        groups: Vec<Vec<(String, Vec<String>)>>,
    ) -> Self {
        let typed = |columns: Vec<(String, Vec<String>)>| {
            columns.into_iter().map(|it| TextColumn::new(Column::text(it.0), it.1)).collect()
        };
        Self::from_columns(title, typed(key.to_vec()), groups.into_iter().map(typed).collect())
    }
}

pub fn in_order(columns: Vec<String>) -> Vec<String> {
    let columns: Vec<_> = columns.into_iter().map(Column::text).collect();
    super::merge_columns(&columns).into_iter().map(|column| column.name).collect()
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}
