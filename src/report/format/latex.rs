//! LaTeX tables that need no package.

use std::io::Write;

use crate::model::Error;
use crate::report::Section;
use crate::report::tables::section::wrap;

pub(crate) fn write(section: &Section, out: &mut dyn Write) -> Result<(), Error> {
    let Section { title, sheet, notes, .. } = section;
    let comment = |out: &mut dyn Write, text: &str| {
        wrap(text).lines().try_for_each(|line| writeln!(out, "% {line}"))
    };
    comment(out, title)?;

    let layout = sheet.layout(escape)?;
    let alignments: String =
        layout.numeric.iter().map(|&numeric| if numeric { 'r' } else { 'l' }).collect();
    writeln!(out, "\\begin{{tabular}}{{{alignments}}}\n\\hline")?;
    writeln!(out, "{} \\\\\n\\hline", layout.header(sheet).join(" & "))?;
    sheet.for_each_row(&mut |row| Ok(writeln!(out, "{} \\\\", layout.row(row).join(" & "))?))?;
    writeln!(out, "\\hline\n\\end{{tabular}}")?;
    Ok(notes.iter().try_for_each(|note| comment(out, note))?)
}

fn escape(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // At the start of a row these would be read as arguments of the line break before it.
        '[' | '*' => format!("{{{character}}}"),
        '<' | '>' | '|' => format!("${character}$"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '±' => r"$\pm$".to_owned(),
        '∞' => r"$\infty$".to_owned(),
        '–' => "--".to_owned(),
        '…' => r"\ldots{}".to_owned(),
        _ => character.to_string(),
    });
    escaped.collect()
}
