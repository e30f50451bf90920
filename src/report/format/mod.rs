//! A writer for each format.

pub(super) mod csv;
pub(super) mod json;
pub(super) mod latex;
pub(super) mod markdown;
pub(super) mod svg;
pub(super) mod text;
pub(super) mod xlsx;
