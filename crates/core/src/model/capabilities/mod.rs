//! What a game may offer besides its rules.
//!
//! Each capability is a trait, which a [`Definition`](super::Definition) switches on. The definition
//! then holds a table of the trait's functions, so that code for any game can ask for it at run time.

pub(super) mod drawable;
pub(super) mod encoding;
pub(super) mod measures;
pub(super) mod notation;
pub(super) mod terms;
