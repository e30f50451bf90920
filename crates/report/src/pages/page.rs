//! The document around a page's content: its head, its style sheet and its scripts.

use std::io::Write;

use arena_core::model::Error;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::player::Resources;
use crate::draw::is_unprintable;

const STYLE_SHEET: &str = include_str!("assets/page.css");
const TABLE_SCRIPT: &str = include_str!("assets/tables.js");
const PLAYER_SCRIPT: &str = concat!(
    include_str!("assets/clip.js"),
    include_str!("assets/stage.js"),
    include_str!("assets/player.js")
);
/// The browser refuses to load anything.
const SECURITY_POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A finished HTML page.
pub struct Page {
    html: String,
}

impl Page {
    /// `resources` are those of the players in `content`.
    pub(super) fn new(title: &str, content: Markup, resources: &Resources) -> Self {
        let has_player = !resources.is_empty();
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(SECURITY_POLICY);
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (PreEscaped(STYLE_SHEET)) }
                }
                body {
                    (content)
                    footer { "Made by arena " (env!("CARGO_PKG_VERSION")) }
                    @if has_player {
                        div #resources data-packed=(resources.packed()) {}
                    }
                    script type="module" {
                        (PreEscaped(TABLE_SCRIPT))
                        @if has_player { (PreEscaped(PLAYER_SCRIPT)) }
                    }
                }
            }
        };
        // An agent's output may hold anything, and the page may be printed on a terminal.
        Self { html: document.into_string().replace(is_unprintable, " ") }
    }

    /// The whole document.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// Writes the whole file.
    pub fn write(&self, out: &mut dyn Write) -> Result<(), Error> {
        Ok(writeln!(out, "{}", self.html)?)
    }
}
