//! Tables of typed values, whose rows may be streamed from disk.

use std::rc::Rc;

use unicode_width::UnicodeWidthStr;

use super::number;
use crate::model::{Error, Value};

/// The widest that a table for reading gets.
pub(super) const PAGE_WIDTH: usize = 100;

/// One value of a table. An unknown one is `None`.
pub(crate) type Datum = Option<Value>;

/// A column's name and value.
pub(crate) type Field = (String, Datum);

pub(super) fn lookup(fields: &[Field], name: &str) -> Datum {
    fields.iter().find(|field| field.0 == name).and_then(|field| field.1.clone())
}

type RowVisitor<'a> = dyn FnMut(&[Datum]) -> Result<(), Error> + 'a;
type Rows<'a> = dyn Fn(&mut RowVisitor) -> Result<(), Error> + 'a;

/// A table that can be walked any number of times.
#[derive(Clone)]
pub(crate) struct Sheet<'a> {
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
        let columns: Vec<_> = distinct((0..GROUPS).flat_map(group)).into_iter().cloned().collect();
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

    /// Measures the columns as `escape` would write them.
    pub(super) fn layout(&self, escape: fn(&str) -> String) -> Result<Layout, Error> {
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
pub(super) fn text(datum: &Datum) -> String {
    match datum {
        None => String::new(),
        Some(Value::Float(value)) => number::plain(*value),
        Some(value) => one_line(&value.to_string()),
    }
}

pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The widths and alignments of a sheet's columns.
pub(super) struct Layout {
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

/// A table for people, with the words around it.
pub(crate) struct Section<'a> {
    /// Empty if the table goes on from the one before.
    pub title: String,
    pub sheet: Sheet<'a>,
    pub notes: Vec<String>,
}

impl<'a> Section<'a> {
    pub fn new(title: &str, sheet: Sheet<'a>) -> Self {
        Self { title: title.to_owned(), sheet, notes: Vec::new() }
    }
}

/// A column for people: its heading, then its texts.
pub(super) type Column = (String, Vec<String>);

/// Lays groups of columns side by side. What does not fit the page goes into further tables, each
/// of which repeats the columns of `key`.
pub(super) fn fit(title: &str, key: &[Column], groups: Vec<Vec<Column>>) -> Vec<Section<'static>> {
    // Markdown takes the most room: three characters a column, and one more.
    let width = |columns: &[Column]| -> usize {
        let widest = |(heading, texts): &Column| {
            texts.iter().chain([heading]).map(|text| text.width()).max()
        };
        columns.iter().map(|column| widest(column).unwrap_or(0) + 3).sum()
    };
    let mut tables = vec![key.to_vec()];
    for group in groups {
        match tables.last_mut() {
            Some(table)
                if table.len() == key.len() || width(table) + width(&group) < PAGE_WIDTH =>
            {
                table.extend(group)
            }
            _ => tables.push([key, &group].concat()),
        }
    }
    let section = |(index, columns): (usize, Vec<Column>)| {
        let height = columns.first().map_or(0, |column| column.1.len());
        let row =
            |row: usize| columns.iter().map(|column| Some(Value::from(&*column.1[row]))).collect();
        let headings = columns.iter().map(|column| column.0.clone()).collect();
        Section::new(
            if index == 0 { title } else { "" },
            Sheet::new(headings, (0..height).map(row).collect()),
        )
    };
    tables.into_iter().enumerate().map(section).collect()
}

/// Cuts the middle out of a text that is wider than `limit`, as labels often differ at the end.
pub(super) fn shorten(text: &str, limit: usize) -> String {
    if text.width() <= limit {
        return text.to_owned();
    }
    let half = (limit - 1) / 2;
    let cuts = || text.char_indices().map(|(at, _)| at);
    let head = cuts().take_while(|&at| text[..at].width() <= half).last().unwrap_or(0);
    let tail =
        cuts().rev().take_while(|&at| text[at..].width() <= half).last().unwrap_or(text.len());
    format!("{}…{}", &text[..head], &text[tail..])
}

/// Breaks prose into lines that fit the page.
pub(super) fn wrap(text: &str) -> String {
    wrap_indented("", text)
}

/// Like [`wrap`], with the first line after `lead` and the others below the first.
pub(crate) fn wrap_indented(lead: &str, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if lead.width() + line.width() + word.width() < PAGE_WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    format!("{lead}{}", lines.join(&format!("\n{}", " ".repeat(lead.width()))))
        .trim_end()
        .to_owned()
}

/// Each item once, in the order of first appearance.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}
