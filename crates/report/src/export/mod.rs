//! One exporter for each format. A new format is a file that declares its [`Exporter`], and an
//! entry in [`EXPORTERS`].

mod data;
mod error;
mod exporter;
mod html;
mod latex;
mod markdown;
mod picture;
mod text;
mod xlsx;

pub use data::{CSV, JSON, JSONL};
pub use error::ExportError;
pub use exporter::{Exporter, endings};
pub use html::{HTML, html_fragment};
pub use latex::LATEX;
pub use markdown::MARKDOWN;
pub use picture::{PDF, PNG, SVG};
pub use text::TEXT;
pub use xlsx::XLSX;

/// Every format, in the order of the help.
pub static EXPORTERS: &[&Exporter] =
    &[&TEXT, &CSV, &JSON, &JSONL, &MARKDOWN, &LATEX, &XLSX, &HTML, &SVG, &PNG, &PDF];
