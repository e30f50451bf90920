//! Markdown tables. They are never split, as whatever shows them can scroll.

use std::io::Write;

use arena_core::model::Error;

use crate::table::Section;
use crate::table::section::wrap;

pub fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    let Section { title, sheet, notes, .. } = section;
    if !title.is_empty() {
        writeln!(out, "{}\n", wrap(&format!("**{}**", escape(title))))?;
    }

    let layout = sheet.layout(escape)?;
    let rule = |(&width, &numeric): (&usize, &bool)| {
        "-".repeat(width + 1) + if numeric { ":" } else { "-" }
    };
    let rules: Vec<_> = layout.widths.iter().zip(&layout.numeric).map(rule).collect();
    writeln!(out, "| {} |\n|{}|", layout.header(sheet).join(" | "), rules.join("|"))?;
    sheet.for_each_row(&mut |row| Ok(writeln!(out, "| {} |", layout.row(row).join(" | "))?))?;
    Ok(notes.iter().try_for_each(|note| writeln!(out, "\n{}", wrap(&escape(note))))?)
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
