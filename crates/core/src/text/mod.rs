//! Text as people write and read it.

mod error;
pub mod input;
pub mod names;
pub mod paths;
pub mod words;

pub use error::InputError;
