//! What arena's games and agents are built from, and the loops that play them.

pub mod catalogue;
pub mod model;
pub mod text;
