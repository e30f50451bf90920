//! A writer for each format.

pub(super) mod csv;
pub(super) mod json;
pub(super) mod latex;
pub(super) mod markdown;
pub(super) mod picture;
pub(super) mod text;
pub(super) mod xlsx;

use super::tables::section::PAGE_WIDTH;

/// What the reader expects of text: a spreadsheet its locale's CSV, and a terminal its width.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    pub decimal_comma: bool,
    pub bom: bool,
    /// The characters in a line of a plain table.
    pub width: usize,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { delimiter: b',', decimal_comma: false, bom: false, width: PAGE_WIDTH }
    }
}
