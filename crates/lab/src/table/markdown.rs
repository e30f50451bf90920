//! Markdown tables. They are never split, as whatever shows them can scroll.

use std::io::Write;

use arena_core::model::Error;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::text::{self, one_line, wrap};
use super::{Layout, Section};

/// Writes a section's title, table and notes.
pub fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    for sentence in &section.lead {
        writeln!(out, "{}\n", wrap(&escape(sentence)))?;
    }
    if !section.title.is_empty() {
        writeln!(out, "{}\n", wrap(&format!("**{}**", escape(&section.title))))?;
    }

    let table = section.table();
    let headings = table.columns().iter().map(|column| one_line(&column.heading)).collect_vec();
    let mut layout = Layout::measure(table, escape)?;
    for (width, heading) in layout.widths.iter_mut().zip(&headings) {
        *width = escape(heading).width().max(*width);
    }

    writeln!(out, "{}", line(&layout, headings.into_iter()))?;
    writeln!(out, "{}", rule(&layout))?;
    table.for_each_row(&mut |row| {
        Ok(writeln!(out, "{}", line(&layout, row.iter().map(text::plain)))?)
    })?;
    for note in section.sentences() {
        writeln!(out, "\n{}", wrap(&escape(note)))?;
    }
    Ok(())
}

fn line(layout: &Layout, texts: impl Iterator<Item = String>) -> String {
    let fields = texts.enumerate().map(|(column, text)| layout.pad(column, &escape(&text)));
    format!("| {} |", fields.format(" | "))
}

/// The line below the headings, which also aligns the columns.
fn rule(layout: &Layout) -> String {
    let mut rule = String::from("|");
    for (&width, &is_numeric) in layout.widths.iter().zip(&layout.numeric) {
        rule += &"-".repeat(width + 1);
        rule += if is_numeric { ":|" } else { "-|" };
    }
    rule
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        // An underscore inside a word starts no emphasis.
        if matches!(character, '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$')
            || character == '_' && !previous.is_alphanumeric()
        {
            escaped.push('\\');
        }
        escaped.push(character);
        previous = character;
    }
    escaped
}
