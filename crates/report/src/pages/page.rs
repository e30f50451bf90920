//! A page in the making, to which any report can add its parts.

use std::io::Write;

use arena_core::model::Error;
use arena_lab::table::{Section, distinct};

use super::table;
use crate::chart::Chart;
use crate::draw::escape;
use crate::replay::clip::Drawings;

/// Three charts fit a wide window, and one is readable on a phone.
const CHART_WIDTH: f64 = 380.0;
const PLAYER_SCRIPTS: [&str; 2] =
    [include_str!("assets/clip.js"), include_str!("assets/player.js")];

/// One file that needs no other, and no network. Every text that it is given stays text.
pub struct Page {
    title: String,
    body: String,
    /// What the page's replays are drawn with.
    pub(super) drawings: Drawings,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { title: escape(title), body: String::new(), drawings: Drawings::default() }
    }

    /// Adds markup as it is.
    pub(super) fn markup(&mut self, markup: &str) {
        self.body.extend([markup, "\n"]);
    }

    /// The main heading, with a line on what follows.
    pub fn headline(&mut self, name: &str, setting: &str) {
        self.markup(&format!(
            "<h1>{}</h1>\n<p class=\"setting\">{}</p>",
            escape(name),
            escape(setting)
        ));
    }

    pub fn heading(&mut self, text: &str) {
        self.markup(&format!("<h2>{}</h2>", escape(text)));
    }

    pub fn note(&mut self, text: &str) {
        self.markup(&format!("<p class=\"note\">{}</p>", escape(text)));
    }

    /// A note on something that went wrong.
    pub fn warning(&mut self, text: &str) {
        self.markup(&format!("<p class=\"note bad\">{}</p>", escape(text)));
    }

    /// A sortable table, under its title and over its notes.
    pub fn table(&mut self, section: &Section) -> Result<(), Error> {
        table::add(section, "", self)
    }

    /// Charts side by side, with their notes below. Without charts it adds nothing.
    pub fn charts(&mut self, heading: &str, charts: &[Chart]) {
        if charts.is_empty() {
            return;
        }

        self.heading(heading);
        self.markup("<div class=\"charts\">");
        for chart in charts {
            let pictures = chart.pictures(CHART_WIDTH);
            let class = if pictures.len() > 1 { "panels" } else { "" };
            let figure = escape(&chart.figure);
            let pictures = pictures.concat();
            self.markup(&format!(
                "<figure class=\"{class}\"><figcaption>{figure}</figcaption>{pictures}</figure>"
            ));
        }

        self.markup("</div>");
        self.note(&distinct(charts.iter().flat_map(|chart| chart.notes.clone())).join(" "));
    }

    /// Text in a fixed width, such as a spec.
    pub fn code(&mut self, heading: &str, text: &str) {
        self.heading(heading);
        self.markup(&format!("<pre class=\"spec\">{}</pre>", escape(text.trim_end())));
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<(), Error> {
        let head = include_str!("assets/head.html");
        let style = include_str!("assets/page.css");
        write!(
            out,
            "{head}<title>{}</title>\n<style>\n{style}</style>\n{}",
            self.title, self.body
        )?;
        writeln!(out, "<footer>Made by arena {}</footer>", env!("CARGO_PKG_VERSION"))?;

        let mut scripts = vec![include_str!("assets/tables.js")];
        if !self.drawings.is_empty() {
            writeln!(
                out,
                "<div id=\"drawings\" data-packed=\"{}\"></div>",
                self.drawings.packed()?
            )?;
            scripts.extend(PLAYER_SCRIPTS);
        }
        Ok(writeln!(out, "<script type=\"module\">\n{}</script>\n</html>", scripts.join("\n"))?)
    }
}
