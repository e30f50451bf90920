//! LaTeX tables that need no package, and stay within the margins of an `article`.
//!
//! Lengths are in hundredths of a point.

mod block;
mod letters;

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::Section;
use arena_lab::table::text::{self, one_line, stacked, wrap};
use block::{Block, FontSize, LINE_WIDTH, MeasuredColumn};
use itertools::Itertools;
use letters::{FOREIGN_LETTER, breakable, is_foreign, width};

use super::exporter::{Exporter, Writer};

/// LaTeX tables.
pub static LATEX: Exporter = Exporter {
    name: "latex",
    aliases: &["tex"],
    endings: &["tex"],
    help: "Tables for a paper",
    is_binary: false,
    writer: Writer::Markup(|report, _, out| report.write_sections(&write, out)),
};

/// How a table is split at one size of type.
struct Split {
    size: FontSize,
    /// The columns of each block.
    blocks: Vec<Vec<usize>>,
    /// By how much the widest block is too wide.
    excess: usize,
}

fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    for line in wrap(&section.title).lines() {
        writeln!(out, "% {line}")?;
    }
    if has_foreign_letters(section)? {
        writeln!(out, "{FOREIGN_LETTER}")?;
    }

    let columns = measure(section)?;
    let splits = FontSize::ALL.into_iter().map(|size| split(section, &columns, size));
    let Some(best) = splits.min_by_key(|split| (split.excess, split.blocks.len())) else {
        return Ok(());
    };
    for (index, places) in best.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out, r"\medskip")?;
        }
        Block::new(&columns, places, best.size).write(section.table(), out)?;
    }

    // A caveat must not get lost on the way into a paper, so the notes are set too.
    for note in &section.notes {
        let note = wrap(&breakable(&one_line(note), LINE_WIDTH));
        writeln!(out, "\\smallskip{{\\footnotesize\\raggedright\n{note}\\par}}")?;
    }
    Ok(writeln!(out, r"\medskip")?)
}

fn split(section: &Section, columns: &[MeasuredColumn], size: FontSize) -> Split {
    let widths = columns.iter().map(|column| column.padded_width(size)).collect_vec();
    let blocks = section.blocks(&widths, LINE_WIDTH, &[]);
    let block_width = |block: &Vec<usize>| block.iter().map(|&place| widths[place]).sum::<usize>();
    let widest = blocks.iter().map(block_width).max().unwrap_or(0);
    Split { size, blocks, excess: widest.saturating_sub(LINE_WIDTH) }
}

/// Whether any text has a letter that pdflatex lacks.
fn has_foreign_letters(section: &Section) -> Result<bool, Error> {
    let headings = section.table().columns().iter().map(|column| &column.heading);
    let mut found = headings.chain(&section.notes).any(|text| text.contains(is_foreign));
    section.table().for_each_row(&mut |row| {
        found |= row.iter().any(|datum| text::plain(datum).contains(is_foreign));
        Ok(())
    })?;
    Ok(found)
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
