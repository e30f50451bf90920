//! How a review points at a move, in a picture and in words.

use std::fmt::Display;

use super::position::unquoted;
use super::{Json, Seat};

/// The corner of a grid from which its columns and rows are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Rows count downwards.
    TopLeft,
    /// Rows count upwards.
    BottomLeft,
}

impl Origin {
    /// The number of a row that has `above` of a grid's `rows` above it.
    pub fn row_number(self, above: usize, rows: usize) -> usize {
        match self {
            Self::TopLeft => above,
            Self::BottomLeft => rows - 1 - above,
        }
    }
}

/// Where a move shows in the picture of the position before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The index of a grid's tile.
    Tile(usize),
    /// Some of the cards of a pile.
    Cards {
        /// The pile's index.
        pile: usize,
        /// A letter a card.
        cards: String,
    },
    /// A word beside a pile, for a move without cards.
    Word {
        /// The pile's index.
        pile: usize,
        /// Such as `pass`.
        word: String,
    },
}

/// A move in the game's own words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveWords {
    /// Who did what, without a full stop: `The landlord led a single 5`.
    pub sentence: String,
    /// The move as a noun: `a single 5`.
    pub name: String,
}

impl MoveWords {
    /// For a move that has no other name than its notation.
    pub fn plain(player: &str, notation: impl Display) -> Self {
        Self {
            sentence: format!("{player} played {notation}"),
            name: format!("the move {notation}"),
        }
    }

    /// The same for a seat's move in JSON.
    pub(crate) fn of_json(seat: Seat, seats: usize, json: &Json) -> Self {
        let player = if seats == 1 { "The agent".to_owned() } else { format!("Seat {seat}") };
        Self::plain(&player, unquoted(json))
    }
}

/// A legal move, with all that it takes to show it.
#[derive(Clone, Debug, PartialEq)]
pub struct ShownMove {
    /// See [`Game::move_json`](super::Game::move_json).
    pub json: Json,
    /// What it is called.
    pub words: MoveWords,
    /// Where to mark it, if anywhere.
    pub place: Option<Place>,
}

/// Whose move a mark stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkKind {
    /// The move that was made.
    Played,
    /// The judge's.
    Advised,
}

/// A mark on a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveMark {
    /// What it stands for.
    pub kind: MarkKind,
    /// Where it is.
    pub place: Place,
}

impl MoveMark {
    /// The mark on a grid's tile, if one of `marks` is there.
    pub fn on_tile(marks: &[Self], index: usize) -> Option<MarkKind> {
        marks.iter().find(|mark| mark.place == Place::Tile(index)).map(|mark| mark.kind)
    }
}
