//! LaTeX tables that need no package, and stay within the margins of an `article`.

mod letters;

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::section::{stacked, wrap};
use arena_lab::table::{self, Datum, Section, one_line};
use letters::{FOREIGN_LETTER, breakable, escape, is_foreign, width};

/// The text width of a 10-point `article`. Lengths here are in hundredths of a point.
const LINE: usize = 34_500;
/// `\tabcolsep`, the space on each side of a column.
const PADDING: usize = 300;
/// No column is squeezed further.
const NARROWEST: usize = 3_000;
/// A `tabular` cannot break, so a longer table goes on in another.
const MAX_LINES: usize = 40;

/// A size of type, with the percentage of the 10-point font's widths that its letters take.
#[derive(Clone, Copy)]
struct Size {
    command: &'static str,
    percent: usize,
}

const SIZES: [Size; 4] = [
    Size { command: "", percent: 100 },
    Size { command: r"\small", percent: 93 },
    Size { command: r"\footnotesize", percent: 86 },
    Size { command: r"\scriptsize", percent: 81 },
];

struct Column {
    /// The upper line, which may be empty, and the lower.
    heading: [String; 2],
    is_numeric: bool,
    /// At 10 points.
    width: usize,
}

/// Some of a table's columns, side by side.
struct Block<'a> {
    size: Size,
    /// Each with its place in a row, and the width in which its texts wrap if it must be squeezed.
    columns: Vec<(usize, &'a Column, Option<usize>)>,
}

pub fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    comment(&section.title, out)?;
    let (columns, has_foreign) = measure(section)?;
    if has_foreign {
        writeln!(out, "{FOREIGN_LETTER}")?;
    }

    let split = |size: Size| {
        let widths = columns.iter().map(|column| size.scale(column.width) + 2 * PADDING);
        let widths: Vec<_> = widths.collect();
        let blocks = section.blocks(&widths, LINE, &[]);
        let total = |block: &Vec<usize>| block.iter().map(|&at| widths[at]).sum::<usize>();
        let excess = blocks.iter().map(total).max().unwrap_or(0).saturating_sub(LINE);
        (excess, blocks, size)
    };
    let best =
        SIZES.map(split).into_iter().min_by_key(|(excess, blocks, _)| (*excess, blocks.len()));
    let Some((_, blocks, size)) = best else { return Ok(()) };

    for (index, places) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out, r"\medskip")?;
        }
        Block::new(&columns, places, size).write(section, out)?;
    }
    // A caveat must not get lost on the way into a paper, so the notes are set too.
    for note in &section.notes {
        let note = wrap(&breakable(&one_line(note), LINE));
        writeln!(out, "\\smallskip{{\\footnotesize\\raggedright\n{note}\\par}}")?;
    }
    Ok(writeln!(out, r"\medskip")?)
}

fn comment(text: &str, out: &mut dyn Write) -> Result<(), Error> {
    Ok(wrap(text).lines().try_for_each(|line| writeln!(out, "% {line}"))?)
}

/// The columns, and whether any text has a letter that pdflatex lacks.
fn measure(section: &Section) -> Result<(Vec<Column>, bool), Error> {
    let sheet = &section.sheet;
    let mut widths = vec![0; sheet.columns.len()];
    let mut has_foreign =
        sheet.columns.iter().chain(&section.notes).any(|text| text.contains(is_foreign));
    sheet.for_each_row(&mut |row| {
        for (widest, text) in widths.iter_mut().zip(row.iter().map(table::text)) {
            *widest = width(&text).max(*widest);
            has_foreign |= text.contains(is_foreign);
        }
        Ok(())
    })?;

    let column = |((name, needed), is_numeric): ((&String, usize), bool)| {
        let name = one_line(name);
        let lines = if width(&name) > needed { stacked(&name) } else { ["", &name] };
        let width = lines.into_iter().map(width).fold(needed, usize::max);
        Column { heading: lines.map(str::to_owned), is_numeric, width }
    };
    let numeric = sheet.layout(str::to_owned)?.numeric;
    Ok((sheet.columns.iter().zip(widths).zip(numeric).map(column).collect(), has_foreign))
}

impl Size {
    fn scale(self, width: usize) -> usize {
        (width * self.percent).div_ceil(100)
    }
}

impl<'a> Block<'a> {
    /// Squeezes the widest columns for as long as the block is too wide.
    fn new(all: &'a [Column], places: &[usize], size: Size) -> Self {
        let widths = || places.iter().map(|&at| size.scale(all[at].width));
        let total =
            |limit: usize| widths().map(|width| width.min(limit) + 2 * PADDING).sum::<usize>();
        let limit = (NARROWEST..=LINE).rev().step_by(100).find(|&limit| total(limit) <= LINE);
        let limit = limit.unwrap_or(NARROWEST);

        let column =
            |(&at, width): (&usize, usize)| (at, &all[at], (width > limit).then_some(limit));
        Self { size, columns: places.iter().zip(widths()).map(column).collect() }
    }

    fn write(&self, section: &Section, out: &mut dyn Write) -> Result<(), Error> {
        const END: &str = "\\hline\n\\end{tabular}\\par}";
        let start = self.start();
        writeln!(out, "{start}")?;

        let mut filled = 0;
        section.sheet.for_each_row(&mut |row| {
            let lines = self.lines(row);
            if filled > 0 && filled + lines > MAX_LINES {
                writeln!(out, "{END}\n\\medskip\n{start}")?;
                filled = 0;
            }
            filled += lines;

            let field = |&(at, _, limit): &(usize, _, _)| self.field(&table::text(&row[at]), limit);
            let fields: Vec<_> = self.columns.iter().map(field).collect();
            Ok(writeln!(out, r"{} \\", fields.join(" & "))?)
        })?;
        Ok(writeln!(out, "{END}")?)
    }

    /// All that comes before the first row.
    fn start(&self) -> String {
        let alignment =
            |(_, column, _): &(_, &Column, _)| if column.is_numeric { 'r' } else { 'l' };
        let alignments: String = self.columns.iter().map(alignment).collect();
        let mut start = format!(
            "{{{}\\setlength{{\\tabcolsep}}{{{}pt}}\\noindent\n\\begin{{tabular}}{{{alignments}}}\n\\hline\n",
            self.size.command,
            PADDING / 100
        );

        for line in 0..2 {
            let field =
                |&(_, column, limit): &(_, &Column, _)| self.field(&column.heading[line], limit);
            let fields: Vec<_> = self.columns.iter().map(field).collect();
            if fields.iter().any(|field| !field.is_empty()) {
                start += &format!("{} \\\\\n", fields.join(" & "));
            }
        }
        start + r"\hline"
    }

    fn field(&self, text: &str, limit: Option<usize>) -> String {
        match limit.filter(|&limit| self.size.scale(width(text)) > limit) {
            Some(limit) => {
                let text = breakable(text, 100 * limit / self.size.percent);
                format!(r"\parbox[t]{{{}pt}}{{\raggedright {text}\strut}}", limit / 100)
            }
            None => escape(text),
        }
    }

    /// How many lines a row takes, at most. Ragged lines may be half empty.
    fn lines(&self, row: &[Datum]) -> usize {
        let lines = |&(at, _, limit): &(usize, _, Option<usize>)| {
            Some(1 + 2 * self.size.scale(width(&table::text(&row[at]))) / limit?)
        };
        self.columns.iter().filter_map(lines).max().unwrap_or(1)
    }
}
