//! Tables for people, and how they are made to fit a page.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::analysis::Sheet;
use crate::analysis::sheet::one_line;
use crate::model::{Error, Value};

/// The widest that a table for reading gets.
const PAGE_WIDTH: usize = 100;

/// A column for people: its heading, then its texts.
pub(crate) type Column = (String, Vec<String>);

/// A table for people, with the words around it.
pub(crate) struct Section<'a> {
    /// Empty if there is none, or if the table goes on from the one before.
    pub title: String,
    pub sheet: Sheet<'a>,
    pub notes: Vec<String>,
    /// Columns that stay together. Those before the first group say what a row is.
    groups: Vec<Range<usize>>,
}

impl<'a> Section<'a> {
    /// A table that is never split.
    pub fn new(title: &str, sheet: Sheet<'a>) -> Self {
        Self { title: title.to_owned(), sheet, notes: Vec::new(), groups: Vec::new() }
    }

    /// The columns of `key`, then those of each group.
    pub(crate) fn of_columns(title: &str, key: &[Column], groups: Vec<Vec<Column>>) -> Self {
        let (mut columns, mut ranges) = (key.to_vec(), Vec::new());
        for group in groups {
            ranges.push(columns.len()..columns.len() + group.len());
            columns.extend(group);
        }

        let row =
            |row: usize| columns.iter().map(|column| Some(Value::from(&*column.1[row]))).collect();
        let rows = (0..columns[0].1.len()).map(row).collect();
        let sheet = Sheet::new(columns.into_iter().map(|column| column.0).collect(), rows);
        Self { groups: ranges, ..Self::new(title, sheet) }
    }

    /// Splits the table into ones that fit the page, each with the key columns. `frame` is the
    /// room between two columns, and the room that a line takes besides.
    pub(crate) fn pages(
        &self,
        escape: fn(&str) -> String,
        frame: [usize; 2],
    ) -> Result<Vec<Self>, Error> {
        let key: Vec<_> =
            (0..self.groups.first().map_or(self.sheet.columns.len(), |group| group.start))
                .collect();
        let mut pages = vec![key.clone()];
        let widths =
            if self.groups.is_empty() { Vec::new() } else { self.sheet.layout(escape)?.widths };

        for group in self.groups.iter().cloned() {
            let fits = |page: &[usize]| {
                let width: usize = page
                    .iter()
                    .copied()
                    .chain(group.clone())
                    .map(|column| widths[column] + frame[0])
                    .sum();
                page.len() == key.len() || width - frame[0] + frame[1] <= PAGE_WIDTH
            };
            match pages.last_mut() {
                Some(page) if fits(page) => page.extend(group),
                _ => pages.push(key.iter().copied().chain(group).collect()),
            }
        }

        let mut pages: Vec<_> =
            pages.into_iter().map(|columns| Self::new("", self.sheet.select(columns))).collect();
        let last = pages.len() - 1;
        (pages[0].title, pages[last].notes) = (self.title.clone(), self.notes.clone());
        Ok(pages)
    }
}

/// Cuts the middle out of a text that is wider than `limit`, as labels often differ at the end.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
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
pub(crate) fn wrap(text: &str) -> String {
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
