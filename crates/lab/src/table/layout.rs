//! The widths and alignments of a table in a fixed-width font.

use arena_core::model::Error;
use unicode_width::UnicodeWidthStr;

use super::{Table, text};

/// How wide a table's values are, and to which side they align.
pub struct Layout {
    /// For each column, the width of its widest value, and at least 1.
    pub widths: Vec<usize>,
    /// For each column, whether all of its values read as numbers.
    pub numeric: Vec<bool>,
}

impl Layout {
    /// Measures the values as `escape` would write them. It walks the table once.
    pub fn measure(table: &Table, escape: fn(&str) -> String) -> Result<Self, Error> {
        let mut widths = vec![1; table.columns().len()];
        let mut numeric = vec![true; widths.len()];
        table.for_each_row(&mut |row| {
            for (column, datum) in row.iter().enumerate() {
                let text = text::plain(datum);
                widths[column] = widths[column].max(escape(&text).width());
                numeric[column] &= reads_as_number(&text);
            }
            Ok(())
        })?;
        Ok(Self { widths, numeric })
    }

    /// A text with the spaces that make it fill its column.
    pub fn pad(&self, column: usize, text: &str) -> String {
        let space = " ".repeat(self.widths[column].saturating_sub(text.width()));
        if self.numeric[column] { space + text } else { format!("{text}{space}") }
    }
}

fn reads_as_number(text: &str) -> bool {
    text.chars().next().is_none_or(|first| first.is_ascii_digit() || "+-±".contains(first))
}
