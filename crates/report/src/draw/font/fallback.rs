//! The machine's fonts. They are loaded when a text first needs a letter that the bundled font lacks.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use itertools::Itertools;
use resvg::usvg::fontdb::{Database, FaceInfo, ID, Stretch, Style, Weight};
use rustybuzz::UnicodeBuffer;
use rustybuzz::ttf_parser::Face;

use super::{BUNDLED, Glyph, advance};

static FONTS: LazyLock<FallbackFonts> = LazyLock::new(FallbackFonts::load);

struct FallbackFonts {
    database: Arc<Database>,
    /// The fonts in the order in which they are tried.
    search_order: Vec<ID>,
    /// The result of each search so far.
    glyphs: Mutex<HashMap<char, Option<Glyph>>>,
}

impl FallbackFonts {
    /// Every font but the bundled one enters here.
    fn load() -> Self {
        let mut database = Database::clone(&BUNDLED);
        database.load_system_fonts();

        // macOS has a font that draws a box for every letter.
        let faces = database.faces().filter(|face| !face.post_script_name.contains("LastResort"));
        let search_order = faces.sorted_by_key(|face| rank(face)).map(|face| face.id).collect();
        Self { database: Arc::new(database), search_order, glyphs: Mutex::default() }
    }
}

/// Puts first the fonts that look most like the bundled one. The name breaks ties, so that the
/// order of the files on the disk does not matter.
fn rank(face: &FaceInfo) -> impl Ord {
    (
        face.style != Style::Normal,
        face.stretch != Stretch::Normal,
        face.weight.0.abs_diff(Weight::NORMAL.0),
        face.monospaced,
        face.post_script_name.contains("Serif"),
        &face.post_script_name,
    )
}

/// The bundled font and the machine's.
pub fn database() -> Arc<Database> {
    Arc::clone(&FONTS.database)
}

/// A letter in the first of the machine's fonts that has it.
pub(super) fn find_glyph(letter: char) -> Option<Glyph> {
    let in_font =
        |&font: &ID| Some(Glyph { fallback: Some(font), width: advance_in(font, letter)? });
    let mut glyphs = FONTS.glyphs.lock().unwrap_or_else(PoisonError::into_inner);
    *glyphs.entry(letter).or_insert_with(|| FONTS.search_order.iter().find_map(in_font))
}

/// A letter's width in ems, if the font has it.
pub fn advance_in(font: ID, letter: char) -> Option<f64> {
    FONTS
        .database
        .with_face_data(font, |data, index| advance(&Face::parse(data, index).ok()?, letter))?
}

/// A text's width in ems, as the font sets it.
pub fn shaped_width(font: ID, text: &str) -> Option<f64> {
    FONTS.database.with_face_data(font, |data, index| {
        let face = rustybuzz::Face::from_slice(data, index)?;
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        let glyphs = rustybuzz::shape(&face, &[], buffer);
        let units: i32 = glyphs.glyph_positions().iter().map(|glyph| glyph.x_advance).sum();
        Some(f64::from(units) / f64::from(face.units_per_em()))
    })?
}
