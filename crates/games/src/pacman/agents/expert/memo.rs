//! The values of the positions already searched for this move.

use arena_core::model::maths::scramble;

use crate::pacman::rules::State;

const MAX_ENTRIES: u64 = 1 << 20;

pub(super) struct Memo(Vec<Entry>);

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The high half of the key, made odd so that an empty entry matches none.
    check: u32,
    value: f32,
    /// How much of the search's attention the value had.
    effort: f32,
}

/// Stands for a position and the depth that is left.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    /// `eaten` tells apart the sets of food and capsules.
    #[inline]
    pub fn new(state: &State, eaten: u64, depth: u8) -> Self {
        let [x, y] = state.status.pacman.halves();
        let own =
            u64::from(u32::from_le_bytes([x, y, depth, 0])) | (state.status.score as u64) << 32;
        Self(state.ghosts.iter().fold(scramble(own) ^ eaten, |key, ghost| {
            let [x, y] = ghost.at.halves();
            scramble(key ^ u64::from(u32::from_le_bytes([x, y, ghost.heading as u8, ghost.timer])))
        }))
    }

    fn check(self) -> u32 {
        (self.0 >> 32) as u32 | 1
    }
}

impl Memo {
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
