//! Which font sets each letter, and how wide it is there.
//!
//! The bundled font comes before the machine's, so that most pictures are the same everywhere. Its
//! letters are as wide as Helvetica's and Arial's, which SVG asks for. OFL.txt has its credit and
//! licence.

mod set;
mod span;

use std::sync::Arc;

use arena_core::model::Error;
use itertools::Itertools;
use resvg::usvg::{FontResolver, Options};
pub use set::Fonts;
use set::Glyph;
pub(super) use span::Span;
use unicode_width::UnicodeWidthChar;

use super::svg::is_unprintable;

/// The guess, in ems for each column of a terminal, at the width of a letter that no font has.
const EMS_PER_COLUMN: f64 = 0.6;
/// An error lists at most this many letters.
const MAX_LISTED: usize = 12;

fn find_glyph(letter: char) -> Option<Glyph> {
    Fonts::current().find_glyph(printable(letter))
}

/// Control characters show as spaces.
fn printable(letter: char) -> char {
    if letter.is_control() || is_unprintable(letter) { ' ' } else { letter }
}

/// Whether a character only changes its neighbours, as an accent or a joiner does.
fn is_zero_width(letter: char) -> bool {
    letter.width() == Some(0)
}

/// In ems. A letter that no font here has may still show in an SVG, so its width is guessed.
pub(super) fn letter_width(letter: char) -> f64 {
    if is_zero_width(letter) {
        return 0.0;
    }
    match find_glyph(letter) {
        Some(glyph) => glyph.width,
        None => EMS_PER_COLUMN * letter.width().unwrap_or(1) as f64,
    }
}

/// The sum of the letters' widths, in ems.
pub(super) fn width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

/// Fails if a PNG, PDF or GIF could not show a text, because no font has some of its letters.
pub fn check_fonts(text: &str) -> Result<(), Error> {
    let is_missing = |&letter: &char| !is_zero_width(letter) && find_glyph(letter).is_none();
    let missing: Vec<char> = text.chars().filter(is_missing).unique().collect();
    if missing.is_empty() {
        return Ok(());
    }

    let describe = |&letter: &char| format!("{letter} (U+{:04X})", u32::from(letter));
    let mut letters = missing.iter().take(MAX_LISTED).map(describe).join(", ");
    if missing.len() > MAX_LISTED {
        letters += &format!(" and {} more", missing.len() - MAX_LISTED);
    }
    Err(Error::Usage(format!(
        "no font on this machine has {letters}; give --font the file of one that does, install \
         one such as Noto, or write svg or html, which use the reader's fonts"
    )))
}

/// Makes usvg choose the same fonts as this module does.
pub(super) fn usvg_options() -> Options<'static> {
    let font_resolver = FontResolver {
        select_font: Box::new(|_, _| Some(Fonts::current().first())),
        select_fallback: Box::new(|letter, already_tried, database| {
            let font = find_glyph(letter)?.font;
            // The search may have loaded the machine's fonts.
            *database = Arc::clone(Fonts::current().database());
            (!already_tried.contains(&font)).then_some(font)
        }),
    };
    Options { fontdb: Arc::clone(Fonts::current().database()), font_resolver, ..Options::default() }
}
