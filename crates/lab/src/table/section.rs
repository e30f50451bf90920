//! Tables for people, and how they are made to fit a page.

use std::collections::HashSet;
use std::ops::Range;

use arena_core::model::Value;
use unicode_width::UnicodeWidthStr;

use crate::table::{PAGE_WIDTH, Sheet, one_line};

/// A column for people: its heading, then its texts.
pub type Column = (String, Vec<String>);

/// A table for people, with the words around it.
pub struct Section<'a> {
    /// Empty if there is none.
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
    pub fn of_columns(title: &str, key: &[Column], groups: Vec<Vec<Column>>) -> Self {
        let mut columns = key.to_vec();
        let mut ranges = Vec::new();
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

    /// How many leading columns say what a row is.
    pub fn key_length(&self) -> usize {
        self.groups.first().map_or(self.sheet.columns.len(), |group| group.start)
    }

    /// The columns that stand alone, and so could be left out without harm to another.
    pub fn lone_columns(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.groups.iter().filter(|group| group.len() == 1).map(|group| group.start)
    }

    /// The columns of each block, if the table is split to fit `room`. Every block starts with
    /// all the key columns. `widths` include the gaps.
    pub fn blocks(&self, widths: &[usize], room: usize, omit: &[usize]) -> Vec<Vec<usize>> {
        let key = 0..self.key_length();
        let mut blocks = vec![key.clone().collect::<Vec<_>>()];
        for group in self.groups.iter().filter(|group| !omit.contains(&group.start)).cloned() {
            let fits = |block: &[usize]| {
                let columns = block.iter().copied().chain(group.clone());
                block.len() == key.len() || columns.map(|at| widths[at]).sum::<usize>() <= room
            };
            match blocks.last_mut() {
                Some(block) if fits(block) => block.extend(group),
                _ => blocks.push(key.clone().chain(group).collect()),
            }
        }

        blocks
    }
}

/// A heading on two lines, broken at the space that makes it narrowest. The upper may be empty.
pub fn stacked(heading: &str) -> [&str; 2] {
    let breaks = heading.match_indices(' ').map(|(at, _)| [&heading[..at], &heading[at + 1..]]);
    breaks.min_by_key(|[upper, lower]| upper.width().max(lower.width())).unwrap_or(["", heading])
}

/// Cuts texts to `limit`, but never so that two which differ look the same.
pub fn shorten_apart(texts: &[String], limit: usize) -> Vec<String> {
    let count = |texts: &[String]| texts.iter().collect::<HashSet<_>>().len();
    let cut: Vec<_> = texts.iter().map(|text| shorten(text, limit)).collect();
    if count(&cut) == count(texts) {
        return cut;
    }

    // They differ in the middle, so keep the part from just before the first difference.
    let window = |text: &String| {
        let others = texts.iter().filter(|other| *other != text);
        let shared =
            |other: &String| text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let skipped = others.map(shared).max().unwrap_or(0).saturating_sub(limit / 4);
        if text.width() > limit && skipped > 0 {
            shorten(&format!("…{}", text.chars().skip(skipped).collect::<String>()), limit)
        } else {
            shorten(text, limit)
        }
    };
    let cut: Vec<_> = texts.iter().map(window).collect();
    if count(&cut) == count(texts) { cut } else { texts.to_vec() }
}

/// Cuts the middle out of a text that is wider than `limit`, as labels often differ at the end.
pub fn shorten(text: &str, limit: usize) -> String {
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
pub fn wrap(text: &str) -> String {
    wrap_indented("", text)
}

/// Like [`wrap`], with the first line after `lead` and the others below the first.
pub fn wrap_indented(lead: &str, text: &str) -> String {
    wrap_within(lead, text, PAGE_WIDTH)
}

/// Like [`wrap_indented`], in any width.
pub fn wrap_within(lead: &str, text: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if lead.width() + line.width() + word.width() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }

    format!("{lead}{}", lines.join(&format!("\n{}", " ".repeat(lead.width()))))
        .trim_end()
        .to_owned()
}
