//! What arena's games and agents are built from, and the loops that play them.
//!
//! Each module uses only those after it: [`stepwise`], [`catalogue`], [`play`], [`model`], [`text`].

pub mod catalogue;
pub mod model;
pub mod play;
pub mod stepwise;
pub mod text;
