//! Positions and game records as people and other programs write them.

use std::sync::atomic::AtomicBool;

use crate::model::{Game, InputError, Position, Value};

/// What `arena analyze` finds in a position.
pub struct Analysis<S> {
    /// The keys to print.
    pub answer: Position,
    /// The position as a game, finished or not, or why an agent cannot be asked for a move in it.
    pub state: Result<S, InputError>,
}

/// A game whose positions `arena analyze` can read.
pub trait Notation: Game {
    /// The keys of a position, besides the set-up's, that `arena analyze` warns of if one is
    /// missing while a key like it is there.
    const POSITION_KEYS: &[&str] = &[];

    /// Reads a position. An error names the key at fault and the fix.
    fn analyze(&self, position: &Position) -> Result<Analysis<Self::State>, InputError>;

    /// Adds to the answer for a position what takes a long search, which polls `cancel`.
    fn solve(&self, _state: &Self::State, _answer: &mut Position, _cancel: &AtomicBool) {}

    /// Set-up values that a position implies, beyond its keys that name set-up parameters.
    fn implied_setup(_position: &Position) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// The positions in a file of another program's game records, or `None` if it is no such
    /// file. It must be able to tell from the first line alone. It gets bytes, as a record may name
    /// its own encoding.
    fn read_records(_file: &[u8]) -> Option<Result<Vec<Position>, InputError>> {
        None
    }

    /// The game so far in Smart Game Format, if it has one. `names` are the first side's and the
    /// second's.
    fn sgf(&self, _state: &Self::State, _names: [&str; 2]) -> Option<String> {
        None
    }
}

type Analyze<G> = fn(&G, &Position) -> Result<Analysis<<G as Game>::State>, InputError>;
type ReadRecords = fn(&[u8]) -> Option<Result<Vec<Position>, InputError>>;
type WriteSgf<G> = fn(&G, &<G as Game>::State, [&str; 2]) -> Option<String>;

/// The items of [`Notation`].
pub(crate) struct NotationTable<G: Game> {
    pub position_keys: &'static [&'static str],
    pub analyze: Analyze<G>,
    pub solve: fn(&G, &G::State, &mut Position, &AtomicBool),
    pub implied_setup: fn(&Position) -> Vec<(&'static str, Value)>,
    pub read_records: ReadRecords,
    pub sgf: WriteSgf<G>,
}

impl<G: Notation> NotationTable<G> {
    pub fn of_game() -> Self {
        Self {
            position_keys: G::POSITION_KEYS,
            analyze: G::analyze,
            solve: G::solve,
            implied_setup: G::implied_setup,
            read_records: G::read_records,
            sgf: G::sgf,
        }
    }
}

impl<G: Game> Clone for NotationTable<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for NotationTable<G> {}
