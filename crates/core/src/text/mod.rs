//! Text as people write and read it.

mod cleanup;
mod error;
pub mod glob;
pub mod input;
mod line_reader;
pub mod names;
pub mod paths;
pub mod shell;
pub mod words;

pub use error::InputError;
pub use line_reader::LineReader;
