//! HTML: the page of some runs, and any report as a fragment for another's page.

use arena_core::model::Error;
use arena_lab::table::{Report, Section, text};
use maud::{Markup, html};

use super::exporter::{Exporter, Writer};
use crate::pages;

/// A page that needs no other file.
pub static HTML: Exporter = Exporter {
    name: "html",
    aliases: &[],
    endings: &["html", "htm"],
    help: "One page with tables, charts and replays",
    is_binary: false,
    writer: Writer::Page(|request, out| {
        pages::runs_page(request.runs, request.options, request.replayer)?.write(out)
    }),
};

/// A report's titles, tables and notes as plain HTML, without a style sheet or a script, as a
/// notebook shows it.
pub fn html_fragment(report: &Report) -> Result<String, Error> {
    let mut fragment = String::new();
    for section in &report.sections {
        fragment += &section_markup(section)?.into_string();
        fragment += "\n";
    }
    Ok(fragment)
}

fn section_markup(section: &Section) -> Result<Markup, Error> {
    let mut rows = Vec::new();
    section.table().for_each_row(&mut |row| {
        rows.push(html! { tr { @for datum in row { td { (text::plain(datum)) } } } });
        Ok(())
    })?;

    Ok(html! {
        @for sentence in &section.lead {
            p { (sentence) }
        }
        @if !section.title.is_empty() {
            p { b { (section.title) } }
        }
        table {
            thead { tr { @for column in section.table().columns() { th { (column.heading) } } } }
            tbody { @for row in rows { (row) } }
        }
        @for note in section.sentences() {
            p { (note) }
        }
    })
}

#[cfg(test)]
mod tests {
    use arena_lab::table::{Column, Table};

    use super::*;

    #[test]
    fn a_fragment_has_headings_and_escapes_labels() {
        let columns = vec![Column::label("agent").headed("who")];
        let table = Table::from_rows(columns, vec![vec![Some("<b>|*".into())]]);
        let mut report = Report::from_table("A & B", table);
        report.add_notes(["1 < 2".to_owned()]);
        assert_eq!(
            html_fragment(&report).unwrap(),
            "<p><b>A &amp; B</b></p><table><thead><tr><th>who</th></tr></thead>\
             <tbody><tr><td>&lt;b&gt;|*</td></tr></tbody></table><p>1 &lt; 2</p>\n"
        );
    }
}
