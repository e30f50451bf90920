//! Aligned plain text that fits a width.

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::text::{self, PAGE_WIDTH, one_line, stacked, wrap_within};
use arena_lab::table::{Layout, Section};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::exporter::{Exporter, Writer};

/// Plain tables, which are split to fit the dialect's width.
pub static TEXT: Exporter = Exporter {
    name: "table",
    aliases: &[],
    endings: &["txt"],
    help: "Aligned text, for a terminal",
    is_binary: false,
    writer: Writer::Plain(|report, dialect, out| {
        report.write_sections(&|section, out| write(section, dialect.width, out), out)
    }),
};

const GAP: &str = "  ";
/// A column with more values than this is no use as a note.
const MAX_NOTED: usize = 5;

/// A heading on two lines, of which the upper may be empty.
struct Heading {
    upper: String,
    lower: String,
}

/// A column in which only a few rows have anything, and the note that could stand in for it.
struct SparseColumn {
    place: usize,
    note: String,
}

/// One way to lay a table out.
struct Arrangement<'a> {
    headings: Vec<Heading>,
    widths: Vec<usize>,
    /// The columns of each block.
    blocks: Vec<Vec<usize>>,
    omitted: &'a [SparseColumn],
}

fn write(section: &Section, width: usize, out: &mut dyn Write) -> Result<(), Error> {
    let wrap = |text: &str| wrap_within("", text, width.min(PAGE_WIDTH));
    if !section.lead.is_empty() {
        writeln!(out, "{}\n", section.lead.iter().map(|sentence| wrap(sentence)).join("\n"))?;
    }
    if !section.title.is_empty() {
        writeln!(out, "{}\n", wrap(&section.title))?;
    }

    let mut layout = Layout::measure(section.table(), str::to_owned)?;
    let sparse = sparse_columns(section)?;
    let Arrangement { headings, widths, blocks, omitted } =
        Arrangement::best(section, &layout.widths, &sparse, width);
    layout.widths = widths;

    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        let upper = line(&layout, block, |column| headings[column].upper.clone());
        let lower = line(&layout, block, |column| headings[column].lower.clone());
        let rule = line(&layout, block, |column| "-".repeat(layout.widths[column]));
        for text in [upper, lower, rule].iter().skip_while(|text| text.is_empty()) {
            writeln!(out, "{text}")?;
        }
        section.table().for_each_row(&mut |row| {
            Ok(writeln!(out, "{}", line(&layout, block, |column| text::plain(&row[column])))?)
        })?;
    }

    let notes = omitted.iter().map(|column| &column.note).chain(section.sentences()).collect_vec();
    if !notes.is_empty() {
        writeln!(out)?;
    }
    for note in notes {
        writeln!(out, "{}", wrap(note))?;
    }
    Ok(())
}

fn line(layout: &Layout, block: &[usize], text: impl Fn(usize) -> String) -> String {
    let line = block.iter().map(|&column| layout.pad(column, &text(column))).join(GAP);
    line.trim_end().to_owned()
}

impl<'a> Arrangement<'a> {
    /// The plainest layout with the fewest blocks. To save a block, sparse columns become notes,
    /// from the right, and headings take two lines.
    fn best(
        section: &Section,
        value_widths: &[usize],
        sparse: &'a [SparseColumn],
        room: usize,
    ) -> Self {
        let mut best = Self::new(section, value_widths, false, &[], room);
        for stacks in [false, true] {
            for first_omitted in (0..=sparse.len()).rev() {
                let other =
                    Self::new(section, value_widths, stacks, &sparse[first_omitted..], room);
                if other.blocks.len() < best.blocks.len() {
                    best = other;
                }
            }
        }
        best
    }

    fn new(
        section: &Section,
        value_widths: &[usize],
        stacks: bool,
        omitted: &'a [SparseColumn],
        room: usize,
    ) -> Self {
        let mut headings = Vec::new();
        let mut widths = Vec::new();
        for (column, &value_width) in section.table().columns().iter().zip(value_widths) {
            let heading = one_line(&column.heading);
            let is_stacked = stacks && heading.width() > value_width + 1;
            let [upper, lower] = if is_stacked { stacked(&heading) } else { ["", &heading] };
            widths.push(upper.width().max(lower.width()).max(value_width));
            headings.push(Heading { upper: upper.to_owned(), lower: lower.to_owned() });
        }

        let with_gaps = widths.iter().map(|width| width + GAP.len()).collect_vec();
        let omitted_places = omitted.iter().map(|column| column.place).collect_vec();
        let blocks = section.blocks(&with_gaps, room + GAP.len(), &omitted_places);
        Self { headings, widths, blocks, omitted }
    }
}

fn sparse_columns(section: &Section) -> Result<Vec<SparseColumn>, Error> {
    let columns = section.table().columns();
    let mut sparse = Vec::new();
    for place in section.lone_columns() {
        let mut entries = Vec::new();
        let mut row_count = 0;
        section.table().for_each_row(&mut |row| {
            row_count += 1;
            let value = text::plain(&row[place]);
            if !value.is_empty() && value != "0" {
                // A row goes by its label if it has just one, and else by its number.
                let name = match section.key_length() {
                    2 => text::plain(&row[1]),
                    _ => format!("{} {}", columns[0].heading, text::plain(&row[0])),
                };
                entries.push(format!("{value} ({name})"));
            }
            Ok(())
        })?;

        if (1..=MAX_NOTED).contains(&entries.len()) && entries.len() < row_count {
            let note = format!("{}: {}.", columns[place].heading, entries.join(", "));
            sparse.push(SparseColumn { place, note });
        }
    }
    Ok(sparse)
}
