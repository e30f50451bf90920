//! What the frames of a game look like: as drawings, as pixels and as text.

mod board;
mod cards;
mod game;
mod marks;
mod pixels;
mod scene;
mod slide;
mod sprite;
mod surface;
pub mod text;

pub(crate) use board::{Board, Piece};
pub use game::GameFrames;
pub(crate) use game::{length_in_words, outcome_in_words, role};
pub(crate) use scene::Scene;
pub(crate) use slide::{SlideLayout, SlideRenderer};
pub(crate) use sprite::{ICON_SIZE, key_icon};
pub(crate) use surface::{Look, Surface};
