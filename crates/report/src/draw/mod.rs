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
mod svg;
mod text_style;
mod tree;

pub(crate) use colour::Colour;
pub(crate) use drawing::{Drawing, Element};
pub use file::PictureFormat;
pub use font::{Fonts, check_fonts};
pub(crate) use gif::GifEncoder;
pub use image::Image;
pub(crate) use path::{Path, Point};
pub(crate) use svg::is_unprintable;
pub(crate) use text_style::{Align, TextStyle};
