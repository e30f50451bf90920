//! Which font sets each letter, and how wide it is there.
//!
//! The bundled font comes first, so that most pictures are the same on every machine. Its letters
//! are as wide as Helvetica's and Arial's, which SVG asks for. OFL.txt has its credit and licence.

mod fallback;

use std::sync::{Arc, LazyLock};

use arena_core::model::Error;
use itertools::Itertools;
use resvg::usvg::fontdb::{Database, ID, Source};
use resvg::usvg::{FontResolver, Options};
use rustybuzz::ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

use super::svg::is_unprintable;

const BUNDLED_FILE: &[u8] = include_bytes!("arena-sans.ttf");
/// The guess, in ems for each column of a terminal, at the width of a letter that no font has.
const EMS_PER_COLUMN: f64 = 0.6;
/// An error lists at most this many letters.
const MAX_LISTED: usize = 12;

static BUNDLED_FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(BUNDLED_FILE, 0).expect("the bundled font is valid"));

/// A database of the bundled font alone.
static BUNDLED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_font_source(Source::Binary(Arc::new(BUNDLED_FILE)));
    Arc::new(database)
});

/// A letter in the first font that has it.
#[derive(Clone, Copy)]
struct Glyph {
    /// `None` for the bundled font.
    fallback: Option<ID>,
    /// In ems.
    width: f64,
}

fn find_glyph(letter: char) -> Option<Glyph> {
    match advance(&BUNDLED_FACE, printable(letter)) {
        Some(width) => Some(Glyph { fallback: None, width }),
        None => fallback::find_glyph(letter),
    }
}

/// A letter's width in ems, if the font has it.
fn advance(face: &Face, letter: char) -> Option<f64> {
    let units = face.glyph_hor_advance(face.glyph_index(letter)?)?;
    Some(f64::from(units) / f64::from(face.units_per_em()))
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
        "no font on this machine has {letters}; install one that does, such as a Noto font, \
         or write svg or html, which use the reader's fonts"
    )))
}

/// A stretch of text that one font sets.
pub(super) struct Span {
    pub text: String,
    fallback: Option<ID>,
}

impl Span {
    /// Splits a text wherever its font changes.
    pub fn split(text: &str) -> Vec<Self> {
        let mut spans: Vec<Self> = Vec::new();
        for letter in text.chars().map(printable) {
            let fallback = find_glyph(letter).and_then(|glyph| glyph.fallback);
            match spans.last_mut() {
                Some(span) if span.fallback == fallback || span.absorbs(letter) => {
                    span.text.push(letter);
                }
                _ => spans.push(Self { text: letter.to_string(), fallback }),
            }
        }
        spans
    }

    /// An accent stays with its letter. Spaces and punctuation stay with the words before them,
    /// so that a phrase which reads from the right keeps its order.
    fn absorbs(&self, letter: char) -> bool {
        let is_separator = letter == ' ' || letter.is_ascii_punctuation();
        let has_letter = |font| fallback::advance_in(font, letter).is_some();
        is_zero_width(letter) || is_separator && self.fallback.is_some_and(has_letter)
    }

    /// In ems, with the font's ligatures and kerning. The bundled font has neither.
    pub fn width(&self) -> f64 {
        let shaped = self.fallback.and_then(|font| fallback::shaped_width(font, &self.text));
        shaped.unwrap_or_else(|| width(&self.text))
    }
}

/// Makes usvg choose the same fonts as this module does.
pub(super) fn usvg_options() -> Options<'static> {
    let font_resolver = FontResolver {
        select_font: Box::new(|_, _| Some(BUNDLED.faces().next()?.id)),
        select_fallback: Box::new(|letter, already_tried, database| {
            let font = find_glyph(letter)?.fallback?;
            // The larger database holds the bundled font under the same id.
            *database = fallback::database();
            (!already_tried.contains(&font)).then_some(font)
        }),
    };
    Options { fontdb: Arc::clone(&BUNDLED), font_resolver, ..Options::default() }
}
