//! Text as people write and read it.

pub(crate) mod input;
pub(crate) mod names;
pub(crate) mod paths;
pub(crate) mod position;
pub(crate) mod words;
