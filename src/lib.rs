//! Fast, repeatable game-AI experiments.

mod external;
pub mod games;
pub mod model;
mod search;
