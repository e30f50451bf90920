//! Finds outside programs whose play depends on more than their seed, such as ones that learn.
//!
//! Once a cell is played, new processes play a few of its games again. They are the latest games
//! of the process that had played most, and so had most to remember.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use arena_core::catalogue::AnyPlayers;
use arena_core::model::Value;
use arena_core::model::move_codes::MoveCodes;

use super::worker::Signals;
use crate::spec::{Cell, Entrant};

/// One in so many of that process's games is played again, and at most so many.
const ONE_IN: u64 = 8;
const MAX_GAMES: usize = 16;

/// The latest games of one worker's players.
#[derive(Clone, Debug, Default)]
pub(super) struct Witness {
    /// How many games they have played since they were made, or since a fault.
    pub age: u64,
    /// Each game's number, and a digest of its moves.
    games: VecDeque<(u64, u64)>,
}

/// Whether a cell is taken for repeatable on no more than its programs' word.
pub(super) fn applies_to(cell: &Cell) -> bool {
    let is_exempt = |Entrant { params, outside, .. }: &Entrant| {
        *outside && params.get("recheck") == Some(&Value::Bool(false))
    };
    let is_promised = cell.is_repeatable() && !cell.is_sequential();
    cell.is_outside() && is_promised && !cell.entrants().any(is_exempt)
}

impl Witness {
    pub fn add(&mut self, run: u64, moves: &MoveCodes) {
        self.age += 1;
        self.games.truncate(MAX_GAMES - 1);
        self.games.push_front((run, digest(moves)));
    }

    /// A game that new `players` play differently. A fault proves nothing, as it may be bad luck.
    pub fn first_difference(&self, players: &mut dyn AnyPlayers, signals: &Signals) -> Option<u64> {
        for &(run, moves) in self.games.iter().take(self.age.div_ceil(ONE_IN) as usize) {
            signals.beat();
            players.play(run, &signals.cancel).ok().filter(|record| record.forfeit.is_none())?;
            if digest(players.moves()) != moves {
                return Some(run);
            }
        }

        None
    }
}

fn digest(moves: &MoveCodes) -> u64 {
    let mut hasher = DefaultHasher::new();
    moves.hash(&mut hasher);
    hasher.finish()
}
