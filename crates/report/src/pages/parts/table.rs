//! A section as a table, which `tables.js` makes sortable.

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::table::{Column, ColumnKind, Section, Wording, text};
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{answer, note};

/// A longer table says how many rows it has.
const MAX_UNCOUNTED_ROWS: usize = 12;
/// On paper, longer texts wrap.
const MAX_UNWRAPPED_LETTERS: usize = 24;
/// A generous mean width of a letter, and the padding of a field on paper.
const LETTER_EMS: f64 = 0.68;
const PADDING_EMS: f64 = 1.0;

/// A table under its title and over its notes.
pub fn table(section: &Section) -> Result<Markup, Error> {
    table_with_class(section, None)
}

/// A section in the user's words. A page's title is in its headline.
pub fn worded(section: &Section<'static>, wording: &Wording) -> Section<'static> {
    let mut section = section.clone();
    wording.without_title().apply(std::slice::from_mut(&mut section));
    section
}

/// An answer, and then its tables, whose notes would otherwise repeat it.
pub fn answer_and_tables(
    sentences: &[String],
    sections: &[Section<'static>],
    wording: &Wording,
) -> Result<Markup, Error> {
    let without_answer = |section| {
        let mut section = worded(section, wording);
        section.notes.retain(|note| !sentences.contains(note));
        section
    };
    Ok(html! {
        (answer(sentences))
        @for section in sections { (table(&without_answer(section))?) }
    })
}

/// A table whose percentages are tinted by how far they lie from a half.
pub fn cross_table(section: &Section) -> Result<Markup, Error> {
    table_with_class(section, Some("shares"))
}

fn table_with_class(section: &Section, class: Option<&str>) -> Result<Markup, Error> {
    let columns = section.table().columns();
    let is_numeric = section.table().numeric_columns()?;
    let mut rows: Vec<Vec<String>> = Vec::new();
    section.table().for_each_row(&mut |row| {
        rows.push(row.iter().map(text::plain).collect());
        Ok(())
    })?;

    // The style sheet shrinks the type on paper until a table this wide fits.
    let style = format!("--ems:{:.0}", printed_width(columns, &rows));
    Ok(html! {
        h2 { (section.title) }
        p.extent {
            span {
                @if rows.len() > MAX_UNCOUNTED_ROWS { (words::counted(rows.len() as u64, "row")) }
            }
            span.cue {}
        }
        div.scroll tabindex="0" {
            table class=[class] data-names=(section.key_length()) style=(style) {
                thead { tr {
                    @for (column, &is_numeric) in columns.iter().zip(&is_numeric) {
                        th scope="col" class=[column_class(column, is_numeric)] data-prefix=[name_prefix(column)] {
                            button { (column.heading) }
                        }
                    }
                } }
                tbody {
                    @for row in &rows {
                        tr {
                            @for (index, text) in row.iter().enumerate() {
                                td class=[field_class(&columns[index], is_numeric[index], text)] { (text) }
                            }
                        }
                    }
                }
            }
        }
        @for text in section.sentences() { (note(text)) }
    })
}

/// What stands before a value of the column, where a row's names are joined into one.
fn name_prefix(column: &Column) -> Option<String> {
    match column.kind {
        ColumnKind::Label if !column.is_name() => Some(format!("{} ", column.heading)),
        _ if column.is_name() && column.is_of_opponent() => Some("vs ".to_owned()),
        _ => None,
    }
}

fn column_class(column: &Column, is_numeric: bool) -> Option<&'static str> {
    match column.kind {
        ColumnKind::Interval => Some("interval"),
        _ if is_numeric => None,
        _ => Some("text"),
    }
}

fn field_class(column: &Column, is_numeric: bool, text: &str) -> Option<&'static str> {
    match column.kind {
        ColumnKind::Verdict if text == "agrees" => Some("text good"),
        ColumnKind::Verdict | ColumnKind::Status if text != "done" => Some("text bad"),
        _ => column_class(column, is_numeric),
    }
}

/// In ems, with each heading broken at its spaces.
fn printed_width(columns: &[Column], rows: &[Vec<String>]) -> f64 {
    let mut ems = 0.0;
    for (index, column) in columns.iter().enumerate() {
        let words = column.heading.split(' ').map(str::width);
        let fields = rows.iter().map(|row| row[index].width().min(MAX_UNWRAPPED_LETTERS));
        let letters = words.chain(fields).max().unwrap_or(0);
        ems += letters as f64 * LETTER_EMS + PADDING_EMS;
    }
    ems
}
