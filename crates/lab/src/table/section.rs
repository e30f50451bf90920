//! Tables for people, and how they are split to fit a page.

use std::ops::Range;

use arena_core::model::Value;

use super::{Column, Table, Wording, text};

/// A column with the text that people read in each row.
#[derive(Clone)]
pub struct TextColumn {
    pub(crate) column: Column,
    pub(crate) texts: Vec<String>,
}

impl TextColumn {
    /// A column with one text for each row.
    pub fn new(column: Column, texts: impl IntoIterator<Item = String>) -> Self {
        Self { column, texts: texts.into_iter().collect() }
    }

    /// With its texts cut to a width, as far as they stay apart.
    pub(crate) fn shortened(self, limit: usize) -> Self {
        Self { texts: text::shorten_apart(&self.texts, limit), ..self }
    }
}

/// A table for people, with the words around it.
#[derive(Clone)]
pub struct Section<'a> {
    /// The sentences that come first, with the answer that the table bears out.
    pub lead: Vec<String>,
    /// Empty if there is none.
    pub title: String,
    /// Whether the user chose the title.
    pub has_own_title: bool,
    table: Table<'a>,
    /// The figure that each row is about, if it has the column [`Column::figure_names`].
    pub figures: Vec<Column>,
    /// The sentences below the table that say what its figures mean.
    pub notes: Vec<String>,
    /// The sentences for whoever runs arena. They follow the notes, except in a paper.
    pub advice: Vec<String>,
    /// Whether a column may become a note, to save room.
    allows_notes: bool,
    /// Columns that stay together. Those before the first group say what a row is.
    groups: Vec<Range<usize>>,
}

impl<'a> Section<'a> {
    /// A table that is never split.
    pub fn new(title: &str, table: Table<'a>) -> Self {
        Self {
            lead: Vec::new(),
            title: title.to_owned(),
            has_own_title: false,
            table,
            figures: Vec::new(),
            notes: Vec::new(),
            advice: Vec::new(),
            allows_notes: true,
            groups: Vec::new(),
        }
    }

    /// The columns of `key`, which say what a row is, then those of each group.
    pub fn from_columns(title: &str, key: Vec<TextColumn>, groups: Vec<Vec<TextColumn>>) -> Self {
        let mut all = key;
        let mut ranges = Vec::new();
        for group in groups {
            ranges.push(all.len()..all.len() + group.len());
            all.extend(group);
        }

        let mut rows = vec![Vec::new(); all.first().map_or(0, |first| first.texts.len())];
        let mut columns = Vec::new();
        for TextColumn { column, texts } in all {
            columns.push(column);
            for (row, text) in rows.iter_mut().zip(texts) {
                row.push(Some(Value::Text(text)));
            }
        }
        Self { groups: ranges, ..Self::new(title, Table::from_rows(columns, rows)) }
    }

    /// Its columns and rows.
    pub fn table(&self) -> &Table<'a> {
        &self.table
    }

    /// The notes, then the advice.
    pub fn sentences(&self) -> impl Iterator<Item = &String> {
        self.notes.iter().chain(&self.advice)
    }

    /// arena's title says what the rows have in common, and so becomes the first note.
    pub fn set_own_title(&mut self, title: &str) {
        let replaced = std::mem::replace(&mut self.title, title.to_owned());
        if !self.has_own_title && !replaced.is_empty() {
            self.notes.insert(0, format!("{replaced}."));
        }
        self.has_own_title = true;
    }

    pub(super) fn remove_notes(&mut self) {
        self.notes.clear();
        self.advice.clear();
        self.allows_notes = false;
    }

    /// Gives the user's headings to its columns, and to the figures that its rows name.
    pub(super) fn head_columns(&mut self, wording: &Wording) {
        self.table.head_columns(wording);
        let Some(place) = self.table.position(&Column::figure_names().name) else { return };

        let heading = |figure: &Column| wording.heading(&figure.name).map(Value::from);
        let headings: Vec<_> = self.figures.iter().map(heading).collect();
        let source = self.table.clone();
        self.table = Table::from_stream(source.columns().to_vec(), move |visit| {
            let mut headings = headings.iter();
            source.for_each_row(&mut |row| {
                let mut row = row.to_vec();
                if let Some(Some(heading)) = headings.next() {
                    row[place] = Some(heading.clone());
                }
                visit(&row)
            })
        });
    }

    /// How many leading columns say what a row is.
    pub fn key_length(&self) -> usize {
        self.groups.first().map_or(self.table.columns().len(), |group| group.start)
    }

    /// The columns that stand alone, and so could become notes without harm to another.
    pub fn lone_columns(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.groups
            .iter()
            .filter(|group| self.allows_notes && group.len() == 1)
            .map(|group| group.start)
    }

    /// The columns of each block, if the table is split to fit `room`. Every block starts with
    /// all the key columns. `widths` include the gaps.
    pub fn blocks(&self, widths: &[usize], room: usize, omitted: &[usize]) -> Vec<Vec<usize>> {
        let key: Vec<_> = (0..self.key_length()).collect();
        let mut blocks = Vec::new();
        let mut block = key.clone();
        for group in self.groups.iter().filter(|group| !omitted.contains(&group.start)) {
            let used: usize = block.iter().map(|&column| widths[column]).sum();
            let needed: usize = widths[group.clone()].iter().sum();
            if block.len() > key.len() && used + needed > room {
                blocks.push(block);
                block = key.clone();
            }
            block.extend(group.clone());
        }

        blocks.push(block);
        blocks
    }
}
