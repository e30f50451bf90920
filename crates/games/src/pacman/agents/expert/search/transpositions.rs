//! A transposition table: the values of the positions already searched for this move.

use arena_core::model::maths::scramble;

use crate::pacman::rules::State;

const MAX_ENTRIES: u64 = 1 << 20;

/// A new entry always replaces the one in its slot.
pub(super) struct TranspositionTable(Vec<Entry>);

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The high half of the key, made odd so that an empty entry matches none.
    check: u32,
    value: f32,
    /// How widely the position was searched. Likelier lines get more.
    effort: f32,
}

/// A hash of a position and the depth that is left.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    /// `eaten` tells apart the sets of food and capsules.
    #[inline]
    pub fn new(state: &State, eaten: u64, depth: u8) -> Self {
        let [x, y] = state.status.pacman.halves();
        let pacman = u64::from(u32::from_le_bytes([x, y, depth, 0]));
        let mut hash = scramble(pacman | (state.status.score as u64) << 32) ^ eaten;
        for ghost in &state.ghosts {
            hash = scramble(hash ^ u64::from(ghost.code()));
        }
        Self(hash)
    }

    fn check(self) -> u32 {
        (self.0 >> 32) as u32 | 1
    }
}

impl TranspositionTable {
    pub fn new(budget: u64) -> Self {
        Self(vec![Entry::default(); (budget / 2).min(MAX_ENTRIES).next_power_of_two() as usize])
    }

    pub fn clear(&mut self) {
        self.0.fill(Entry::default());
    }

    /// The value, if it was found with at least half of `effort`.
    #[inline]
    pub fn get(&self, key: Key, effort: f32) -> Option<f32> {
        let entry = self.0[self.slot(key)];
        (entry.check == key.check() && 2.0 * entry.effort >= effort).then_some(entry.value)
    }

    #[inline]
    pub fn put(&mut self, key: Key, effort: f32, value: f32) {
        let slot = self.slot(key);
        self.0[slot] = Entry { check: key.check(), value, effort };
    }

    fn slot(&self, key: Key) -> usize {
        key.0 as usize & (self.0.len() - 1)
    }
}
