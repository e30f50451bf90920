//! The settings of the text formats.

use super::text::PAGE_WIDTH;

/// What the reader of a text expects: a spreadsheet its locale's CSV, and a terminal its width.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// The byte between the fields of CSV.
    pub delimiter: u8,
    /// Whether CSV has `0,5` for `0.5`.
    pub decimal_comma: bool,
    /// Whether CSV starts with a byte order mark.
    pub bom: bool,
    /// The characters in a line of a plain table.
    pub width: usize,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { delimiter: b',', decimal_comma: false, bom: false, width: PAGE_WIDTH }
    }
}
