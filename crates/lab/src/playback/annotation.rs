//! What a review has to say about a game that is shown.

use arena_core::model::MoveMark;

/// A comment on the position at which a replay starts.
#[derive(Clone, Debug)]
pub struct Annotation {
    /// What happened there.
    pub sentence: String,
    /// The move that was made and the judge's, as far as there are any.
    pub moves: Vec<NamedMove>,
}

/// A move in a picture's key.
#[derive(Clone, Debug)]
pub struct NamedMove {
    /// Such as `played: a pass`.
    pub text: String,
    /// Its mark, if the game has a place for one.
    pub mark: Option<MoveMark>,
}
