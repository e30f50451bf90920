//! Pictures as a short list of marks, and the files that are made from such a list.
//!
//! Charts and the frames of games are both [`Drawing`]s. Nothing here needs a system library or
//! a system font.

mod file;
pub mod font;
mod image;
mod path;
pub mod scene;
pub mod text;

use std::fmt;

pub use file::{Animation, FileKind, escape, svg};
pub use image::Image;
pub use path::{Path, Spot};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);
    /// For text on white.
    pub const INK: Self = Self::hex(0x1f2430);
    /// For small print on white.
    pub const FAINT: Self = Self::hex(0x5d6572);

    pub const fn hex(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }

    /// The colour that lies a share of the way to another.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self([0, 1, 2].map(|part| {
            let (from, to) = (f64::from(self.0[part]), f64::from(other.0[part]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Which part of a text lies on its spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// How a text is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lettering {
    pub size: f64,
    pub colour: Colour,
    pub align: Align,
    pub bold: bool,
    /// Whether it reads from the bottom up.
    pub upward: bool,
}

impl Lettering {
    pub const PLAIN: Self = Self::new(12.0, Colour::INK);

    pub const fn new(size: f64, colour: Colour) -> Self {
        Self { size, colour, align: Align::Start, bold: false, upward: false }
    }

    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }
}

/// One thing that is painted.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// `tip` is what a pointer shows over it, if anything.
    Fill { path: Path, colour: Colour, opacity: f64, tip: String },
    /// A path of straight lines.
    Stroke { path: Path, colour: Colour, width: f64 },
    /// `spot` is on the baseline.
    Text { spot: Spot, text: String, lettering: Lettering },
}

/// Marks on white, of which the later cover the earlier. Its unit is a pixel of an ordinary screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub marks: Vec<Mark>,
}

impl Drawing {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, marks: Vec::new() }
    }

    pub fn fill(&mut self, path: Path, colour: Colour) {
        self.marks.push(Mark::Fill { path, colour, opacity: 1.0, tip: String::new() });
    }

    pub fn stroke(&mut self, path: Path, colour: Colour, width: f64) {
        self.marks.push(Mark::Stroke { path, colour, width });
    }

    pub fn text(&mut self, spot: Spot, lettering: Lettering, text: &str) {
        if !text.trim().is_empty() {
            self.marks.push(Mark::Text { spot, text: text.to_owned(), lettering });
        }
    }

    /// Adds another drawing, enlarged by `scale`, with its top left corner on a spot.
    pub fn place(&mut self, other: &Self, [left, top]: Spot, scale: f64) {
        let moved = |[x, y]: Spot| [left + scale * x, top + scale * y];
        for mut mark in other.marks.iter().cloned() {
            match &mut mark {
                Mark::Fill { path, .. } => *path = path.mapped(&moved),
                Mark::Stroke { path, width, .. } => {
                    (*path, *width) = (path.mapped(&moved), *width * scale)
                }
                Mark::Text { spot, lettering, .. } => {
                    (*spot, lettering.size) = (moved(*spot), lettering.size * scale)
                }
            }
            self.marks.push(mark);
        }
    }
}
