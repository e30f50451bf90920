//! A section as a table, which `tables.js` makes sortable.

use std::io::Write;

use super::note;
use crate::analysis::sheet;
use crate::model::Error;
use crate::report::Section;
use crate::report::markup::escape;

pub(super) fn write(section: &Section, class: &str, out: &mut dyn Write) -> Result<(), Error> {
    let Section { title, sheet, notes, .. } = section;
    let numeric = sheet.layout(str::to_owned)?.numeric;
    let style = |column: usize, text: &str| match &*sheet.columns[column] {
        "verdict" if text == "agrees" => r#" class="text good""#,
        "verdict" | "status" if text != "done" => r#" class="text bad""#,
        "95% CI" => r#" class="interval""#,
        _ if numeric[column] => "",
        _ => r#" class="text""#,
    };

    writeln!(out, "<h2>{}</h2>", escape(title))?;
    write!(out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"{class}\">\n<thead><tr>")?;
    for (column, name) in sheet.columns.iter().enumerate() {
        let (style, name) = (style(column, "done"), escape(name));
        write!(out, "<th scope=\"col\"{style}><button>{name}</button></th>")?;
    }

    writeln!(out, "</tr></thead>\n<tbody>")?;
    sheet.for_each_row(&mut |row| {
        write!(out, "<tr>")?;
        for (column, text) in row.iter().map(sheet::text).enumerate() {
            write!(out, "<td{}>{}</td>", style(column, &text), escape(&text))?;
        }
        Ok(writeln!(out, "</tr>")?)
    })?;
    writeln!(out, "</tbody></table></div>")?;
    notes.iter().try_for_each(|text| note(text, out))
}
