//! Aligned plain text that fits a width.

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::section::{stacked, wrap_within};
use arena_lab::table::{self, PAGE_WIDTH, Section, one_line};
use unicode_width::UnicodeWidthStr;

const GAP: &str = "  ";
/// A column with more values than this is no use as a note.
const MAX_NOTED: usize = 5;

/// One way to lay a table out.
struct Arrangement {
    /// The upper and the lower line of each heading.
    headings: Vec<[String; 2]>,
    widths: Vec<usize>,
    blocks: Vec<Vec<usize>>,
    /// What stands in for the columns that are left out.
    notes: Vec<String>,
}

pub fn write(section: &Section, width: usize, out: &mut dyn Write) -> Result<(), Error> {
    let Section { title, sheet, notes, .. } = section;
    let wrap = |text: &str| wrap_within("", text, width.min(PAGE_WIDTH));
    if !title.is_empty() {
        writeln!(out, "{}\n", wrap(title))?;
    }

    let mut layout = sheet.layout(str::to_owned)?;
    let arrangement = arrange(section, width)?;
    layout.widths = arrangement.widths;
    let heading = |line: usize| {
        let texts = arrangement.headings.iter().map(|lines| Some(lines[line].as_str().into()));
        layout.row(&texts.collect::<Vec<_>>())
    };

    for (index, block) in arrangement.blocks.iter().enumerate() {
        let line = |texts: Vec<String>| {
            let texts: Vec<_> = block.iter().map(|&column| &*texts[column]).collect();
            texts.join(GAP).trim_end().to_owned()
        };
        let rule = layout.widths.iter().map(|&width| "-".repeat(width)).collect();
        let head = [line(heading(0)), line(heading(1)), line(rule)].join("\n");
        writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, head.trim_start_matches('\n'))?;
        sheet.for_each_row(&mut |row| Ok(writeln!(out, "{}", line(layout.row(row)))?))?;
    }

    let notes = [&arrangement.notes[..], notes].concat();
    if !notes.is_empty() {
        writeln!(out)?;
    }
    Ok(notes.iter().try_for_each(|note| writeln!(out, "{}", wrap(note)))?)
}

/// The plainest layout with the fewest blocks. To save a block, sparse columns become notes, and
/// headings take two lines.
fn arrange(section: &Section, width: usize) -> Result<Arrangement, Error> {
    let mut needed = vec![1; section.sheet.columns.len()];
    section.sheet.for_each_row(&mut |row| {
        let widths = row.iter().map(|datum| table::text(datum).width());
        needed.iter_mut().zip(widths).for_each(|(needed, own)| *needed = own.max(*needed));
        Ok(())
    })?;
    let sparse = sparse_columns(section)?;

    let attempt = |is_stacked: bool, noted: usize| {
        let heading = |(name, &needed): (&String, &usize)| {
            let name = one_line(name);
            let lines =
                if is_stacked && name.width() > needed + 1 { stacked(&name) } else { ["", &name] };
            lines.map(str::to_owned)
        };
        let headings: Vec<_> = section.sheet.columns.iter().zip(&needed).map(heading).collect();
        let widths: Vec<_> = (headings.iter().zip(&needed))
            .map(|([upper, lower], needed)| upper.width().max(lower.width()).max(*needed))
            .collect();

        let (omit, notes): (Vec<_>, _) = sparse[..noted].iter().rev().cloned().unzip();
        let spaced: Vec<_> = widths.iter().map(|width| width + GAP.len()).collect();
        let blocks = section.blocks(&spaced, width + GAP.len(), &omit);
        Arrangement { headings, widths, blocks, notes }
    };

    let mut best = attempt(false, 0);
    for is_stacked in [false, true] {
        for other in (0..=sparse.len()).map(|noted| attempt(is_stacked, noted)) {
            if other.blocks.len() < best.blocks.len() {
                best = other;
            }
        }
    }

    Ok(best)
}

/// The columns in which only a few rows have anything, from the right, each with its note.
fn sparse_columns(section: &Section) -> Result<Vec<(usize, String)>, Error> {
    let columns = &section.sheet.columns;
    let mut sparse = Vec::new();
    for column in section.lone_columns().rev() {
        let mut values = Vec::new();
        let mut rows = 0;
        section.sheet.select(vec![0, 1, column]).for_each_row(&mut |row| {
            let value = table::text(&row[2]);
            let name = match section.key_length() {
                2 => table::text(&row[1]),
                _ => format!("{} {}", columns[0], table::text(&row[0])),
            };
            values.extend((!["", "0"].contains(&&*value)).then(|| format!("{value} ({name})")));
            rows += 1;
            Ok(())
        })?;

        if (1..rows.min(MAX_NOTED + 1)).contains(&values.len()) {
            sparse.push((column, format!("{}: {}.", columns[column], values.join(", "))));
        }
    }

    Ok(sparse)
}
