//! The tables of a spec that say what to do with its figures.

pub(super) mod figure;
pub(super) mod marks;
pub(super) mod measures;
pub(super) mod published;
mod selector;
pub(super) mod stop;
pub(super) mod wording;
