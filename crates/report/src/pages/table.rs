//! A section as a table, which `tables.js` makes sortable.

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::table;
use arena_lab::table::Section;
use unicode_width::UnicodeWidthStr;

use super::Page;
use crate::draw::escape;

/// A longer table says how many rows it has.
const FEW_ROWS: u64 = 12;
/// On paper, longer texts wrap.
const UNBROKEN: usize = 24;
/// A generous mean width of a letter, and the padding of a field on paper, in ems.
const LETTER_EMS: f64 = 0.68;
const PADDING_EMS: f64 = 1.0;

pub(super) fn add(section: &Section, class: &str, page: &mut Page) -> Result<(), Error> {
    let Section { title, sheet, notes, .. } = section;
    let numeric = sheet.layout(str::to_owned)?.numeric;
    let style = |column: usize, text: &str| match &*sheet.columns[column] {
        "verdict" if text == "agrees" => r#" class="text good""#,
        "verdict" | "status" if text != "done" => r#" class="text bad""#,
        "95% CI" => r#" class="interval""#,
        _ if numeric[column] => "",
        _ => r#" class="text""#,
    };

    let heading = |(column, name): (usize, &String)| {
        format!("<th scope=\"col\"{}><button>{}</button></th>", style(column, "done"), escape(name))
    };
    let headings: String = sheet.columns.iter().enumerate().map(heading).collect();
    let longest_word = |name: &String| name.split(' ').map(str::width).max().unwrap_or(0);
    let mut widths: Vec<_> = sheet.columns.iter().map(longest_word).collect();

    let mut body = String::new();
    let mut rows = 0;
    sheet.for_each_row(&mut |row| {
        body += "<tr>";
        for (column, text) in row.iter().map(table::text).enumerate() {
            widths[column] = widths[column].max(text.width().min(UNBROKEN));
            body += &format!("<td{}>{}</td>", style(column, &text), escape(&text));
        }
        body += "</tr>\n";
        rows += 1;
        Ok(())
    })?;

    // The style sheet shrinks the type on paper until a table this wide fits.
    let ems: f64 = widths.iter().map(|&width| width as f64 * LETTER_EMS + PADDING_EMS).sum();
    let count = if rows > FEW_ROWS { words::counted(rows, "row") } else { String::new() };
    page.heading(title);
    page.markup(&format!(
        "<p class=\"extent\"><span>{count}</span> <span class=\"cue\"></span></p>\n\
         <div class=\"scroll\" tabindex=\"0\">\
         <table class=\"{class}\" data-names=\"{}\" style=\"--ems:{ems:.0}\">\n\
         <thead><tr>{headings}</tr></thead>\n<tbody>\n{body}</tbody></table></div>",
        section.key_length()
    ));
    notes.iter().for_each(|text| page.note(text));
    Ok(())
}
