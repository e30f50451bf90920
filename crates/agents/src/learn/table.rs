//! A value for each move in each position that has been met.

use arena_core::model::maths::scramble;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::PerMove;

/// A position, as a string of bits.
#[derive(Clone, Debug, Default)]
pub struct StateKey {
    words: Vec<u64>,
    /// The bits that do not yet fill a word, and how many they are.
    last: u64,
    filled: u32,
}

impl StateKey {
    /// Appends a value that has at most `bits` bits, from 1 to 64.
    #[inline]
    pub fn push(&mut self, value: u64, bits: u32) {
        self.last |= value << self.filled;
        self.filled += bits;
        if self.filled >= u64::BITS {
            self.words.push(self.last);
            self.filled -= u64::BITS;
            self.last = value.checked_shr(bits - self.filled).unwrap_or(0);
        }
    }

    /// Becomes what `write` pushes.
    #[inline]
    pub(super) fn rewrite(&mut self, write: impl FnOnce(&mut Self)) {
        self.words.clear();
        self.last = 0;
        self.filled = 0;
        write(self);
        if self.filled > 0 {
            self.words.push(self.last);
        }
    }

    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }
}

/// Rows are numbered in the order of their first visit, so no hash order reaches a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "SavedTable")]
pub struct QTable {
    #[serde(skip)]
    numbers: HashTable<u32>,
    /// The rows' keys, one after another. They are all equally long.
    keys: Vec<u64>,
    pub(super) rows: Vec<PerMove>,
}

/// A table without its index.
#[derive(Deserialize)]
struct SavedTable {
    keys: Vec<u64>,
    rows: Vec<PerMove>,
}

impl From<SavedTable> for QTable {
    fn from(SavedTable { keys, rows }: SavedTable) -> Self {
        let mut table = Self::default();
        for key in keys.chunks(keys.len().checked_div(rows.len()).unwrap_or(1)) {
            table.add(key);
        }
        Self { rows, ..table }
    }
}

impl QTable {
    /// How many positions it holds.
    pub fn positions(&self) -> usize {
        self.rows.len()
    }

    /// The memory in use, with the index counted at its emptiest.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.keys[..])
            + self.rows.len() * (size_of::<PerMove>() + 3 * size_of::<u32>())
    }

    #[inline]
    pub(super) fn find(&self, key: &[u64]) -> Option<usize> {
        let is_match = |&row: &u32| {
            let known = self.keys.get(row as usize * key.len()..).unwrap_or_default();
            known.len() >= key.len() && key.iter().zip(known).all(|(a, b)| a == b)
        };
        self.numbers.find(hash(key), is_match).map(|&row| row as usize)
    }

    /// Adds a row of zeros for a new key, and returns its number.
    pub(super) fn add(&mut self, key: &[u64]) -> usize {
        let Self { numbers, keys, rows } = self;
        let rehash = |&row: &u32| hash(&keys[row as usize * key.len()..][..key.len()]);
        numbers.insert_unique(hash(key), rows.len() as u32, rehash);
        keys.extend_from_slice(key);
        rows.push(PerMove::default());
        rows.len() - 1
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&[u64], &PerMove)> {
        let key_length = self.keys.len().checked_div(self.rows.len()).unwrap_or(1);
        self.keys.chunks(key_length).zip(&self.rows)
    }
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    scramble(key.iter().fold(0, |hash, word| scramble(hash ^ word)))
}
