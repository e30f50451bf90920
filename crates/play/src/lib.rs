//! The games, their agents and the play loop. Programs use them through the crate `arena`.
//!
//! They are a crate of their own so that they compile beside the rest, and fully optimised.
//! What is `pub` but hidden from the docs is for `arena` alone, and may change.

#[doc(hidden)]
pub mod catalogue;
#[doc(hidden)]
pub mod external;
pub mod formula;
pub mod games;
#[doc(hidden)]
pub mod learn;
pub mod model;
pub mod search;
