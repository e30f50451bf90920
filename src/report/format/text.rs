//! Aligned plain text.

use std::io::Write;

use crate::model::Error;
use crate::report::Section;
use crate::report::tables::section::wrap;

/// Two spaces between columns, and nothing around them.
pub(crate) const FRAME: [usize; 2] = [2, 0];

pub(crate) fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    let Section { title, sheet, notes, .. } = section;
    if !title.is_empty() {
        writeln!(out, "{}\n", wrap(title))?;
    }

    let layout = sheet.layout(str::to_owned)?;
    let mut line = |texts: Vec<String>| Ok(writeln!(out, "{}", texts.join("  ").trim_end())?);
    line(layout.header(sheet))?;
    line(layout.widths.iter().map(|&width| "-".repeat(width)).collect())?;
    sheet.for_each_row(&mut |row| line(layout.row(row)))?;
    if !notes.is_empty() {
        writeln!(out)?;
    }

    Ok(notes.iter().try_for_each(|note| writeln!(out, "{}", wrap(note)))?)
}
