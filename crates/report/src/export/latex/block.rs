//! Some of a table's columns as `tabular` environments.

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::{Datum, Table, text};
use itertools::Itertools;

use super::letters::{breakable, escape, width};

/// The text width of a 10-point `article`.
pub(super) const LINE_WIDTH: usize = 34_500;
/// `\tabcolsep`, the space on each side of a column.
const PADDING: usize = 300;
/// No column is squeezed further.
const NARROWEST: usize = 3_000;
/// A `tabular` cannot break, so a longer table goes on in another.
const MAX_LINES: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct FontSize {
    command: &'static str,
    /// The width of its letters, as a percentage of those of the 10-point font.
    percent: usize,
}

impl FontSize {
    /// The largest first.
    pub const ALL: [Self; 4] = [
        Self { command: "", percent: 100 },
        Self { command: r"\small", percent: 93 },
        Self { command: r"\footnotesize", percent: 86 },
        Self { command: r"\scriptsize", percent: 81 },
    ];

    fn scale(self, width: usize) -> usize {
        (width * self.percent).div_ceil(100)
    }
}

pub(super) struct MeasuredColumn {
    /// The upper line may be empty.
    pub heading_lines: [String; 2],
    pub is_numeric: bool,
    /// At 10 points.
    pub width: usize,
}

impl MeasuredColumn {
    pub fn padded_width(&self, size: FontSize) -> usize {
        size.scale(self.width) + 2 * PADDING
    }
}

/// Columns that stand side by side.
pub(super) struct Block<'a> {
    size: FontSize,
    columns: Vec<BlockColumn<'a>>,
}

struct BlockColumn<'a> {
    /// Its place in a row.
    place: usize,
    measured: &'a MeasuredColumn,
    /// The width in which its texts wrap, if it must be squeezed.
    limit: Option<usize>,
}

impl<'a> Block<'a> {
    /// Squeezes the widest columns for as long as the block is too wide.
    pub fn new(all: &'a [MeasuredColumn], places: &[usize], size: FontSize) -> Self {
        let width = |place: usize| size.scale(all[place].width);
        let fits = |&limit: &usize| {
            let widths = places.iter().map(|&place| width(place).min(limit) + 2 * PADDING);
            widths.sum::<usize>() <= LINE_WIDTH
        };
        let limit = (NARROWEST..=LINE_WIDTH).rev().step_by(100).find(fits).unwrap_or(NARROWEST);

        let column = |&place: &usize| BlockColumn {
            place,
            measured: &all[place],
            limit: (width(place) > limit).then_some(limit),
        };
        Self { size, columns: places.iter().map(column).collect() }
    }

    pub fn write(&self, table: &Table, out: &mut dyn Write) -> Result<(), Error> {
        const CLOSING: &str = "\\hline\n\\end{tabular}\\par}";
        let opening = self.opening();
        writeln!(out, "{opening}")?;

        let mut filled = 0;
        table.for_each_row(&mut |row| {
            let lines = self.line_count(row);
            if filled > 0 && filled + lines > MAX_LINES {
                writeln!(out, "{CLOSING}\n\\medskip\n{opening}")?;
                filled = 0;
            }
            filled += lines;

            let field = |column: &BlockColumn| self.field(&text::plain(&row[column.place]), column);
            Ok(writeln!(out, r"{} \\", self.columns.iter().map(field).format(" & "))?)
        })?;
        Ok(writeln!(out, "{CLOSING}")?)
    }

    /// All that comes before the first row.
    fn opening(&self) -> String {
        let alignment = |column: &BlockColumn| if column.measured.is_numeric { 'r' } else { 'l' };
        let alignments: String = self.columns.iter().map(alignment).collect();
        let mut opening = format!(
            "{{{}\\setlength{{\\tabcolsep}}{{{}pt}}\\noindent\n\\begin{{tabular}}{{{alignments}}}\n\\hline\n",
            self.size.command,
            PADDING / 100
        );

        for line in 0..2 {
            let field =
                |column: &BlockColumn| self.field(&column.measured.heading_lines[line], column);
            let fields = self.columns.iter().map(field).collect_vec();
            if fields.iter().any(|field| !field.is_empty()) {
                opening += &format!("{} \\\\\n", fields.join(" & "));
            }
        }
        opening + r"\hline"
    }

    fn field(&self, text: &str, column: &BlockColumn) -> String {
        match column.limit {
            Some(limit) if self.size.scale(width(text)) > limit => {
                let text = breakable(text, 100 * limit / self.size.percent);
                format!(r"\parbox[t]{{{}pt}}{{\raggedright {text}\strut}}", limit / 100)
            }
            _ => escape(text),
        }
    }

    /// How many lines a row takes, at most. Ragged lines may be half empty.
    fn line_count(&self, row: &[Datum]) -> usize {
        let lines = |column: &BlockColumn| {
            let limit = column.limit?;
            Some(1 + 2 * self.size.scale(width(&text::plain(&row[column.place]))) / limit)
        };
        self.columns.iter().filter_map(lines).max().unwrap_or(1)
    }
}
