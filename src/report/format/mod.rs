//! A writer for each format that people read. Those for programs are in `sheet`.

pub(super) mod latex;
pub(super) mod markdown;
pub(super) mod picture;
pub(super) mod text;
pub(super) mod xlsx;
