//! The files that hold pictures.

mod gif;
mod pdf;
mod png;
pub mod svg;

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
pub use gif::Animation;
pub use svg::escape;

use super::{Colour, Drawing, Image};

/// A PNG has this many pixels to the unit, which is sharp on a slide and in print.
const PNG_SCALE: f64 = 3.0;
/// A larger drawing gets fewer.
const MAX_PIXELS: f64 = 3e7;

/// A kind of file for one still picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Svg,
    Png,
    Pdf,
}

impl FileKind {
    /// `name` says what the picture is, for those who cannot see it.
    pub fn write(self, drawing: &Drawing, name: &str, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Svg => writeln!(out, "{}", svg::text(drawing, name)),
            Self::Pdf => pdf::write(drawing, name, out),
            Self::Png => {
                let scale = PNG_SCALE.min((MAX_PIXELS / (drawing.width * drawing.height)).sqrt());
                png::write(&Image::of(drawing, scale, Colour::WHITE), scale, out)
            }
        }
    }
}

fn compressed(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes)?;
    packer.finish()
}
