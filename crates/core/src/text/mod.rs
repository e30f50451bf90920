//! Text as people write and read it.

pub mod input;
pub mod names;
pub mod paths;
pub mod words;
