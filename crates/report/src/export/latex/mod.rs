//! LaTeX tables that stay within the margins of an `article`. Only their letters may need a package.
//!
//! Lengths are in hundredths of a point.

mod block;
mod letters;
mod preamble;

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::text::{self, one_line, stacked, wrap};
use arena_lab::table::{Column, Datum, Report, Section, Table};
use block::{Block, FontSize, LINE_WIDTH, MeasuredColumn};
use itertools::Itertools;
use letters::{breakable, width};
use preamble::Preamble;

use super::exporter::{Exporter, Writer};

/// LaTeX tables.
pub static LATEX: Exporter = Exporter {
    name: "latex",
    aliases: &["tex"],
    endings: &["tex"],
    help: "Tables for a paper",
    is_binary: false,
    writer: Writer::Markup(|report, _, out| {
        for line in preamble(report)?.comment() {
            writeln!(out, "{line}")?;
        }
        report.write_sections(&write, out)
    }),
};

/// So many rows fit side by side as columns.
const MAX_TRANSPOSED_ROWS: usize = 3;
/// Bold letters are up to a fifth wider.
const BOLD_LINE_WIDTH: usize = LINE_WIDTH * 5 / 6;

/// How a table is split at one size of type.
struct Split {
    size: FontSize,
    /// The columns of each block.
    blocks: Vec<Vec<usize>>,
    /// By how much the widest block is too wide.
    excess: usize,
}

fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    if section.has_own_title && !section.title.is_empty() {
        let title = paragraph(&section.title, BOLD_LINE_WIDTH);
        writeln!(out, "{{\\bfseries\\raggedright\n{title}\\par}}\\nopagebreak\\smallskip")?;
    } else {
        for line in wrap(&section.title).lines() {
            writeln!(out, "% {line}")?;
        }
    }

    for sentence in &section.lead {
        let sentence = paragraph(sentence, LINE_WIDTH);
        writeln!(out, "{{\\raggedright\n{sentence}\\par}}\\smallskip")?;
    }
    write_table(section, out)?;

    // A caveat must not get lost on the way into a paper, so the notes are set too.
    for note in &section.notes {
        let note = paragraph(note, LINE_WIDTH);
        writeln!(out, "\\smallskip{{\\footnotesize\\raggedright\n{note}\\par}}")?;
    }
    Ok(writeln!(out, r"\medskip")?)
}

/// In the largest type that needs the fewest blocks. A few long rows become columns instead.
fn write_table(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    let columns = measure(section)?;
    let best = best_split(section, &columns);
    if best.blocks.len() > 1
        && let Some(turned) = transposed(section.table())?
    {
        let turned = Section::new("", turned);
        let mut columns = measure(&turned)?;
        for column in &mut columns[1..] {
            column.is_numeric = true;
        }
        return write_blocks(&turned, &columns, &best_split(&turned, &columns), out);
    }
    write_blocks(section, &columns, &best, out)
}

fn write_blocks(
    section: &Section,
    columns: &[MeasuredColumn],
    split: &Split,
    out: &mut dyn Write,
) -> Result<(), Error> {
    for (index, places) in split.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out, r"\medskip")?;
        }
        Block::new(columns, places, split.size).write(section.table(), out)?;
    }
    Ok(())
}

/// A table with its rows as columns, if they are few.
fn transposed(table: &Table) -> Result<Option<Table<'static>>, Error> {
    let heading = |column: &Column| vec![Some(column.heading.as_str().into())];
    let mut lines: Vec<Vec<Datum>> = table.columns().iter().map(heading).collect();
    table.clone().head(MAX_TRANSPOSED_ROWS as u64 + 1).for_each_row(&mut |row| {
        for (line, datum) in lines.iter_mut().zip(row) {
            line.push(datum.clone());
        }
        Ok(())
    })?;

    let columns =
        lines.remove(0).iter().map(|datum| Column::text(text::plain(datum))).collect_vec();
    let row_count = columns.len() - 1;
    Ok((row_count <= MAX_TRANSPOSED_ROWS).then(|| Table::from_rows(columns, lines)))
}

fn best_split(section: &Section, columns: &[MeasuredColumn]) -> Split {
    let splits = FontSize::ALL.into_iter().map(|size| split(section, columns, size));
    splits.min_by_key(|split| (split.excess, split.blocks.len())).expect("there are sizes")
}

fn split(section: &Section, columns: &[MeasuredColumn], size: FontSize) -> Split {
    let widths = columns.iter().map(|column| column.padded_width(size)).collect_vec();
    let blocks = section.blocks(&widths, LINE_WIDTH, &[]);
    let block_width = |block: &Vec<usize>| block.iter().map(|&place| widths[place]).sum::<usize>();
    let widest = blocks.iter().map(block_width).max().unwrap_or(0);
    Split { size, blocks, excess: widest.saturating_sub(LINE_WIDTH) }
}

fn paragraph(text: &str, line_width: usize) -> String {
    wrap(&breakable(&one_line(text), line_width))
}

/// For every text that is set.
fn preamble(report: &Report) -> Result<Preamble, Error> {
    let mut preamble = Preamble::default();
    for section in &report.sections {
        let title = section.has_own_title.then_some(&section.title);
        let headings = section.table().columns().iter().map(|column| &column.heading);
        for text in headings.chain(title).chain(&section.lead).chain(&section.notes) {
            preamble.add(&one_line(text));
        }
        section.table().for_each_row(&mut |row| {
            for datum in row {
                preamble.add(&text::plain(datum));
            }
            Ok(())
        })?;
    }
    Ok(preamble)
}

fn measure(section: &Section) -> Result<Vec<MeasuredColumn>, Error> {
    let table = section.table();
    let mut value_widths = vec![0; table.columns().len()];
    table.for_each_row(&mut |row| {
        for (widest, datum) in value_widths.iter_mut().zip(row) {
            *widest = width(&text::plain(datum)).max(*widest);
        }
        Ok(())
    })?;

    let mut measured = Vec::new();
    for (column, value_width, is_numeric) in
        itertools::izip!(table.columns(), value_widths, table.numeric_columns()?)
    {
        let heading = one_line(&column.heading);
        let [upper, lower] =
            if width(&heading) > value_width { stacked(&heading) } else { ["", &heading] };
        measured.push(MeasuredColumn {
            heading_lines: [upper.to_owned(), lower.to_owned()],
            is_numeric,
            width: value_width.max(width(upper)).max(width(lower)),
        });
    }
    Ok(measured)
}
