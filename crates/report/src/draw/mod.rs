//! Vector drawings, and the files that are made from them.
//!
//! Charts and the frames of games are both [`Drawing`]s. A drawing is written as SVG by hand, and
//! that SVG becomes pixels through resvg and PDF through krilla.

mod colour;
mod drawing;
mod file;
mod font;
mod gif;
mod image;
mod path;
mod raster;
pub(crate) mod svg;
mod text_style;
mod tree;

pub(crate) use colour::Colour;
pub(crate) use drawing::{Drawing, Element};
pub use file::PictureFormat;
pub use font::check_fonts;
pub(crate) use gif::GifEncoder;
pub use image::Image;
pub(crate) use path::{Path, Point};
pub(crate) use svg::is_unprintable;
pub(crate) use text_style::{Align, TextStyle};

// The names that chart/ and export/ still use.
pub use PictureFormat as FileKind;
pub(crate) use {Element as Mark, Point as Spot, TextStyle as Lettering};

impl PictureFormat {
    pub(crate) fn write(
        self,
        drawing: &Drawing,
        name: &str,
        out: &mut dyn std::io::Write,
    ) -> std::io::Result<()> {
        drawing.write(self, name, out).map_err(|error| match error {
            arena_core::model::Error::Output(error) => error,
            other => std::io::Error::other(other),
        })
    }
}
