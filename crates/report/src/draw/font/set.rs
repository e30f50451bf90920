//! The fonts that a picture may use, and the order in which they are tried.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::{fs, io};

use arena_core::model::Error;
use itertools::Itertools;
use resvg::usvg::fontdb::{Database, FaceInfo, ID, Source, Stretch, Style, Weight};
use rustybuzz::UnicodeBuffer;
use rustybuzz::ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

const BUNDLED_FILE: &[u8] = include_bytes!("arena-sans.ttf");
const MAX_FILE_BYTES: u64 = 256 << 20;
/// What the names of fonts without serifs hold, in any script.
const SANS_SERIF_WORDS: [&str; 5] = ["Sans", "Arial", "Gothic", "Hei", "PingFang"];
/// Simplified and traditional letters.
const CHINESE_SAMPLE: &str = "这们這們";

static DEFAULT: LazyLock<Fonts> = LazyLock::new(|| Fonts::new(Database::new(), None));

thread_local! {
    static CURRENT: RefCell<Fonts> = RefCell::default();
}

/// The user's font if there is one, then the bundled font, then the machine's.
#[derive(Clone)]
pub struct Fonts(Arc<FontSet>);

struct FontSet {
    chosen: Option<ID>,
    bundled: ID,
    /// Of these two alone.
    database: Arc<Database>,
    /// They are loaded when a text first needs a letter that the others lack.
    machine: OnceLock<MachineFonts>,
    /// The result of each search so far.
    glyphs: Mutex<HashMap<char, Option<Glyph>>>,
}

struct MachineFonts {
    /// It also holds the chosen font and the bundled one, under the same ids.
    database: Arc<Database>,
    search_order: Vec<ID>,
}

/// A letter in the first font that has it.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub font: ID,
    /// In ems.
    pub width: f64,
}

/// Why a file gives no font.
#[derive(Debug, thiserror::Error)]
enum FileError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is over the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("is not a whole TrueType or OpenType font")]
    NoFont,
}

impl Default for Fonts {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

impl PartialEq for Fonts {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Fonts {
    /// With the font in a file before all others, if one is named. Of a collection it is the first.
    pub fn with_file(path: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = path else { return Ok(Self::default()) };
        Self::read(path).map_err(|cause| {
            let path = path.display();
            Error::Usage(format!("--font: {path} {cause}; name a .ttf, .otf or .ttc file"))
        })
    }

    fn read(path: &Path) -> Result<Self, FileError> {
        let metadata = fs::metadata(path)?;
        if metadata.len() > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        if !metadata.is_file() {
            return Err(FileError::NoFont);
        }
        let bytes = fs::read(path)?;
        if !Face::parse(&bytes, 0).is_ok_and(|face| is_whole(&face, bytes.len())) {
            return Err(FileError::NoFont);
        }

        let mut database = Database::new();
        let ids = database.load_font_source(Source::Binary(Arc::new(bytes)));
        Ok(Self::new(database, Some(*ids.first().ok_or(FileError::NoFont)?)))
    }

    fn new(mut database: Database, chosen: Option<ID>) -> Self {
        let bundled = database.load_font_source(Source::Binary(Arc::new(BUNDLED_FILE)))[0];
        Self(Arc::new(FontSet {
            chosen,
            bundled,
            database: Arc::new(database),
            machine: OnceLock::new(),
            glyphs: Mutex::default(),
        }))
    }

    /// Does work whose text is measured and set in these fonts. They hold for this thread alone, so
    /// that no layout has to pass them on.
    pub fn apply<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Fonts);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.clone());
            }
        }

        let _restore = Restore(CURRENT.replace(self.clone()));
        work()
    }

    /// Those that [`Fonts::apply`] has set.
    pub(in crate::draw) fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// The name of the user's font, if there is one.
    pub(in crate::draw) fn chosen_family(&self) -> Option<&str> {
        Some(&self.0.database.face(self.0.chosen?)?.families.first()?.0)
    }

    /// The font that is tried first.
    pub(super) fn first(&self) -> ID {
        self.0.chosen.unwrap_or(self.0.bundled)
    }

    pub(super) fn is_bundled(&self, font: ID) -> bool {
        font == self.0.bundled
    }

    /// Every font that has been needed so far.
    pub(super) fn database(&self) -> &Arc<Database> {
        self.0.machine.get().map_or(&self.0.database, |machine| &machine.database)
    }

    pub(super) fn find_glyph(&self, letter: char) -> Option<Glyph> {
        let in_font = |&font: &ID| self.glyph_in(font, letter);
        let search = || {
            let own = self.0.chosen.iter().chain([&self.0.bundled]).find_map(in_font);
            own.or_else(|| self.find_on_machine(letter))
        };
        let mut glyphs = self.0.glyphs.lock().unwrap_or_else(PoisonError::into_inner);
        *glyphs.entry(letter).or_insert_with(search)
    }

    /// Many fonts have only some of the Chinese letters, and would make a patchwork of a word.
    fn find_on_machine(&self, letter: char) -> Option<Glyph> {
        let order = self.machine().search_order.iter();
        let mut glyphs = order.filter_map(|&font| self.glyph_in(font, letter)).peekable();
        let first = *glyphs.peek()?;
        if letter.width() != Some(2) {
            return Some(first);
        }

        let has_all = |glyph: &Glyph| {
            CHINESE_SAMPLE.chars().all(|sample| self.glyph_in(glyph.font, sample).is_some())
        };
        glyphs.find(has_all).or(Some(first))
    }

    fn glyph_in(&self, font: ID, letter: char) -> Option<Glyph> {
        self.database().with_face_data(font, |data, index| {
            let face = Face::parse(data, index).ok()?;
            let units = face.glyph_hor_advance(face.glyph_index(letter)?)?;
            Some(Glyph { font, width: f64::from(units) / f64::from(face.units_per_em()) })
        })?
    }

    /// A text's width in ems, with the font's ligatures and kerning.
    pub(super) fn shaped_width(&self, font: ID, text: &str) -> Option<f64> {
        self.database().with_face_data(font, |data, index| {
            let face = rustybuzz::Face::from_slice(data, index)?;
            let mut buffer = UnicodeBuffer::new();
            buffer.push_str(text);
            let glyphs = rustybuzz::shape(&face, &[], buffer);
            let units: i32 = glyphs.glyph_positions().iter().map(|glyph| glyph.x_advance).sum();
            Some(f64::from(units) / f64::from(face.units_per_em()))
        })?
    }

    fn machine(&self) -> &MachineFonts {
        self.0.machine.get_or_init(|| {
            let mut database = Database::clone(&self.0.database);
            database.load_system_fonts();

            // macOS has a font that draws a box for every letter.
            let faces =
                database.faces().filter(|face| !face.post_script_name.contains("LastResort"));
            let search_order = faces.sorted_by_key(|face| rank(face)).map(|face| face.id).collect();
            MachineFonts { database: Arc::new(database), search_order }
        })
    }
}

/// A file that was cut short still parses, and would leave its letters blank.
fn is_whole(face: &Face, file_bytes: usize) -> bool {
    let mut tables = face.raw_face().table_records.into_iter();
    tables.all(|table| u64::from(table.offset) + u64::from(table.length) <= file_bytes as u64)
}

/// Puts first the fonts that look most like the bundled one. The name breaks ties, so that the
/// order of the files on the disk does not matter.
fn rank(face: &FaceInfo) -> impl Ord {
    (
        face.style != Style::Normal,
        face.stretch != Stretch::Normal,
        face.weight.0.abs_diff(Weight::NORMAL.0),
        face.monospaced,
        !SANS_SERIF_WORDS.iter().any(|word| face.post_script_name.contains(word)),
        &face.post_script_name,
    )
}
