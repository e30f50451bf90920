//! The seeded generator.
//!
//! Only raw words come from `rand_chacha`. Ranges and shuffles are written here and pinned by
//! tests, because libraries may change theirs in any release, and that would change every result.

use rand_chacha::ChaCha8Core;
use rand_chacha::rand_core::{SeedableRng, block::Generator};

const WORDS: usize = 64;

/// What a stream is for. The numbers are part of every stream's key, so they never change.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Free = 0,
    World = 1,
    Agents = 2,
}

/// A ChaCha8 stream that costs nothing until its first draw.
#[derive(Clone)]
pub struct Rng {
    core: ChaCha8Core,
    words: [u32; WORDS],
    next: usize,
    used: bool,
}

impl Rng {
    /// A stream that is independent of every game's, for training and tests.
    pub fn from_seed(seed: u64) -> Self {
        Self::for_game(seed, Purpose::Free, 0)
    }

    pub(crate) fn for_game(seed: u64, purpose: Purpose, index: u64) -> Self {
        Self { core: keyed(seed, purpose, index), words: [0; WORDS], next: WORDS, used: false }
    }

    /// Becomes the stream that [`Rng::for_game`] would give, without clearing the buffer.
    #[inline]
    pub(crate) fn restart(&mut self, seed: u64, purpose: Purpose, index: u64) {
        self.core = keyed(seed, purpose, index);
        self.next = WORDS;
        self.used = false;
    }

    /// Whether anything has been drawn.
    pub(crate) fn was_used(&self) -> bool {
        self.used
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        if self.next >= WORDS {
            self.refill();
        }
        let word = self.words[self.next % WORDS];
        self.next += 1;
        word
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// A uniform number in `0..bound`. A bound of 1 draws nothing, so a forced choice leaves a
    /// game exact.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        debug_assert!(bound > 0, "there is nothing to choose from");
        if bound <= 1 {
            return 0;
        }
        // Lemire's method: the rare rejection removes the bias of the multiplication.
        loop {
            let product = u64::from(self.next_u32()) * u64::from(bound);
            let low = product as u32;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A uniform element. Panics if there is none.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// Puts the items in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.core.generate(&mut self.words);
        self.next = 0;
        self.used = true;
    }
}

#[inline]
fn keyed(seed: u64, purpose: Purpose, index: u64) -> ChaCha8Core {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..16].copy_from_slice(&(purpose as u64).to_le_bytes());
    key[16..24].copy_from_slice(&index.to_le_bytes());
    ChaCha8Core::from_seed(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zero_key_gives_the_published_chacha8_vector() {
        let mut rng = Rng::from_seed(0);
        assert_eq!(rng.next_u64().to_le_bytes(), [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn ranges_are_uniform() {
        let mut rng = Rng::from_seed(5);
        let mut counts = [0_i32; 7];
        (0..70_000).for_each(|_| counts[rng.below(7) as usize] += 1);
        assert!(counts.iter().all(|count| (count - 10_000).abs() < 400), "{counts:?}");
    }

    #[test]
    fn a_forced_choice_draws_nothing() {
        let mut rng = Rng::from_seed(1);
        assert_eq!(rng.pick(&['a']), 'a');
        assert!(!rng.was_used());
    }
}
