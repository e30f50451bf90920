//! What a reader expects of text.

/// The widest that prose gets, and a plain table where no terminal sets the width.
pub const PAGE_WIDTH: usize = 100;

/// A spreadsheet expects its locale's CSV, and a terminal its width.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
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
