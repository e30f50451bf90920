//! Hash maps for keys made of packed hands, where the standard hasher would cost more than the
//! work that is saved. They are only looked up in, so their order never matters.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use arena_core::model::maths::scramble;

pub(crate) type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<FoldedHasher>>;

/// Mixes each word with one wide multiplication.
#[derive(Default)]
pub(crate) struct FoldedHasher(u64);

impl Hasher for FoldedHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = scramble(self.0 ^ word);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
