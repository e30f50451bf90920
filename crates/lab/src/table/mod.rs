//! Tables of typed values, whose rows may be streamed from disk.

pub mod csv;
mod dialect;
pub mod json;
pub mod markdown;
pub mod number;
mod report;
pub mod section;

use std::rc::Rc;

use arena_core::model::{Error, Value};
pub use dialect::{Dialect, PAGE_WIDTH};
pub use report::Report;
pub use section::Section;
use unicode_width::UnicodeWidthStr;

/// One value of a table. An unknown one is `None`.
pub type Datum = Option<Value>;

/// A column's name and value.
pub type Field = (String, Datum);

pub fn lookup(fields: &[Field], name: &str) -> Datum {
    fields.iter().find(|field| field.0 == name).and_then(|field| field.1.clone())
}

type RowVisitor<'a> = dyn FnMut(&[Datum]) -> Result<(), Error> + 'a;
type Rows<'a> = dyn Fn(&mut RowVisitor) -> Result<(), Error> + 'a;

/// A table that can be walked any number of times.
#[derive(Clone)]
pub struct Sheet<'a> {
    pub columns: Vec<String>,
    rows: Rc<Rows<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn new(columns: Vec<String>, rows: Vec<Vec<Datum>>) -> Self {
        Self::streamed(columns, move |visit| rows.iter().try_for_each(|row| visit(row)))
    }

    /// A sheet with every column that any row has. Columns stay within their groups.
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
        rows: impl Fn(&mut RowVisitor) -> Result<(), Error> + 'a,
    ) -> Self {
        Self { columns, rows: Rc::new(rows) }
    }

    pub fn for_each_row(&self, visit: &mut RowVisitor) -> Result<(), Error> {
        (self.rows)(visit)
    }

    /// The same rows, with only some columns.
    pub fn select(&self, columns: Vec<usize>) -> Self {
        let names = columns.iter().map(|&column| self.columns[column].clone()).collect();
        let all = self.clone();
        Self::streamed(names, move |visit| {
            all.for_each_row(&mut |row| {
                visit(&columns.iter().map(|&column| row[column].clone()).collect::<Vec<_>>())
            })
        })
    }

    /// Measures the columns as `escape` would write them.
    pub fn layout(&self, escape: fn(&str) -> String) -> Result<Layout, Error> {
        let mut widths: Vec<_> =
            self.columns.iter().map(|name| escape(name).width().max(1)).collect();
        let mut numeric = vec![true; widths.len()];
        self.for_each_row(&mut |row| {
            for (column, text) in row.iter().map(text).enumerate() {
                widths[column] = widths[column].max(escape(&text).width());
                numeric[column] &=
                    text.chars().next().is_none_or(|c| c.is_ascii_digit() || "+-±".contains(c));
            }
            Ok(())
        })?;
        Ok(Layout { widths, numeric, escape })
    }
}

/// A value on one line, without the control characters that would upset a terminal.
pub fn text(datum: &Datum) -> String {
    match datum {
        None => String::new(),
        Some(Value::Float(value)) => plain(*value),
        Some(value) => one_line(&value.to_string()),
    }
}

pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The widths and alignments of a sheet's columns.
pub struct Layout {
    pub widths: Vec<usize>,
    pub numeric: Vec<bool>,
    escape: fn(&str) -> String,
}

impl Layout {
    pub fn header(&self, sheet: &Sheet) -> Vec<String> {
        self.pad(sheet.columns.iter().map(|name| one_line(name)))
    }

    pub fn row(&self, row: &[Datum]) -> Vec<String> {
        self.pad(row.iter().map(text))
    }

    fn pad(&self, texts: impl Iterator<Item = String>) -> Vec<String> {
        let pad = |(column, text): (usize, String)| {
            let text = (self.escape)(&text);
            let space = " ".repeat(self.widths[column].saturating_sub(text.width()));
            if self.numeric[column] { space + &text } else { text + &space }
        };
        texts.enumerate().map(pad).collect()
    }
}

/// Moves `opponent` up beside `agent`, where it stands in a match's own table.
pub fn in_order(mut columns: Vec<String>) -> Vec<String> {
    let position = |name| columns.iter().position(|column| column == name);
    if let (Some(agent), Some(opponent)) = (position("agent"), position("opponent"))
        && agent < opponent
    {
        columns[agent + 1..=opponent].rotate_right(1);
    }
    columns
}

/// Each item once, in the order of first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}

/// A figure as programs get it: to six decimals, and a small one to six digits. Further digits
/// would say nothing, and might differ between versions of a maths library.
pub fn rounded(value: f64) -> f64 {
    let text = if value.abs() < 0.1 { format!("{value:.5e}") } else { format!("{value:.6}") };
    // Adding zero turns -0 into 0.
    text.parse().unwrap_or(value) + 0.0
}

/// A number in full, without needless zeros. Only one as tiny as a p-value has an exponent.
pub fn plain(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-15 { format!("{value:e}") } else { value.to_string() }
}
