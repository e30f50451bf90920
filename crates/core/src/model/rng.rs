//! The seeded generator.
//!
//! Only raw words come from `rand_chacha`. Ranges and shuffles are written here and pinned by
//! tests, because libraries may change theirs in any release, and that would change every result.

use rand_chacha::ChaCha8Core;
use rand_chacha::rand_core::SeedableRng;
use rand_chacha::rand_core::block::Generator;
use serde::{Deserialize, Serialize};

/// Words in one block of the cipher, and in the four blocks that `rand_chacha` makes at a time.
const BLOCK: usize = 16;
const WORDS: usize = 64;

/// What a stream is for. The numbers are part of every stream's key, so they never change.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Free = 0,
    World = 1,
    Agents = 2,
}

/// A ChaCha8 stream that costs nothing until its first draw. It is saved as its [`RngMark`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "RngMark", into = "RngMark")]
pub struct Rng {
    key: [u64; 4],
    /// Started only once the first block is used up.
    core: Option<ChaCha8Core>,
    words: [u32; WORDS],
    next: usize,
    refills: u64,
    /// Whether the stream before the last restart outran its first block, as this one then will.
    expects_many: bool,
}

/// A place in a stream.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RngMark {
    pub(crate) key: [u64; 4],
    refills: u64,
    next: usize,
}

impl From<Rng> for RngMark {
    fn from(rng: Rng) -> Self {
        rng.mark()
    }
}

impl From<RngMark> for Rng {
    fn from(mark: RngMark) -> Self {
        Self::at_mark(mark)
    }
}

impl Rng {
    /// A stream that is independent of every game's, for training and tests.
    pub fn from_seed(seed: u64) -> Self {
        Self::for_game(seed, Purpose::Free, 0)
    }

    pub(crate) fn for_game(seed: u64, purpose: Purpose, index: u64) -> Self {
        let key = [seed, purpose as u64, index, 0];
        Self { key, core: None, words: [0; WORDS], next: WORDS, refills: 0, expects_many: false }
    }

    /// Becomes the stream that [`Rng::for_game`] would give, without clearing the buffer.
    #[inline]
    pub(crate) fn restart(&mut self, seed: u64, purpose: Purpose, index: u64) {
        self.expects_many = self.refills > 2 || self.refills == 2 && self.next > BLOCK;
        self.key = [seed, purpose as u64, index, 0];
        self.core = None;
        self.next = WORDS;
        self.refills = 0;
    }

    /// The seed that it was started from.
    pub fn seed(&self) -> u64 {
        self.key[0]
    }

    /// Whether anything has been drawn.
    pub fn was_used(&self) -> bool {
        self.refills > 0
    }

    /// Where the stream stands.
    pub fn mark(&self) -> RngMark {
        RngMark { key: self.key, refills: self.refills, next: self.next }
    }

    /// The stream that goes on from a mark.
    pub fn at_mark(mark: RngMark) -> Self {
        let mut rng = Self { key: mark.key, ..Self::from_seed(0) };
        for _ in 0..mark.refills {
            rng.refill();
        }
        Self { next: mark.next, ..rng }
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

    /// The same as [`Rng::below`], without a branch on a bound that is often 1.
    #[inline(always)]
    pub fn below_unpredictable(&mut self, bound: u32) -> u32 {
        if let Some(&word) = self.words.get(self.next) {
            let product = u64::from(word) * u64::from(bound);
            if product as u32 >= bound {
                self.next += usize::from(bound > 1);
                return (product >> 32) as u32;
            }
        }

        self.below(bound)
    }

    /// The next `N` draws of a shuffle: [`Rng::below`] `bound`, `bound - 1` and so on down to 1,
    /// and then zeros. With all of them at hand, the shuffle need not wait for memory.
    #[inline(always)]
    pub fn below_falling<const N: usize>(&mut self, bound: u32) -> [u32; N] {
        if self.next == WORDS && bound > 1 {
            self.refill();
        }

        if bound > N as u32
            && let Some(words) = self.words[self.next..].first_chunk::<N>()
        {
            let products: [u64; N] =
                std::array::from_fn(|i| u64::from(words[i]) * u64::from(bound - i as u32));
            if products.iter().fold(true, |all, &product| all & (product as u32 >= bound)) {
                self.next += N;
                return products.map(|product| (product >> 32) as u32);
            }
        }

        self.below_falling_singly(bound)
    }

    #[cold]
    fn below_falling_singly<const N: usize>(&mut self, bound: u32) -> [u32; N] {
        std::array::from_fn(|i| self.below(bound.saturating_sub(i as u32).max(1)))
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
        if let Some(core) = &mut self.core {
            core.generate(&mut self.words);
            self.next = 0;
        } else if self.was_used() {
            self.core.insert(keyed(self.key)).generate(&mut self.words);
            self.next = BLOCK;
        } else if self.expects_many {
            self.core.insert(keyed(self.key)).generate(&mut self.words);
            // This does the work of two refills, and a mark counts both.
            self.next = 0;
            self.refills = 1;
        } else {
            self.next = WORDS - BLOCK;
            self.words[WORDS - BLOCK..].copy_from_slice(&first_block(self.key));
        }
        self.refills += 1;
    }
}

fn keyed(key: [u64; 4]) -> ChaCha8Core {
    ChaCha8Core::from_seed(std::array::from_fn(|byte| key[byte / 8].to_le_bytes()[byte % 8]))
}

/// The first block of `keyed(key)`. A very short game needs no more, and would spend most of its
/// time on four.
#[inline]
fn first_block(key: [u64; 4]) -> [u32; BLOCK] {
    const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];
    let input: [u32; BLOCK] = std::array::from_fn(|word| match word {
        0..4 => CONSTANTS[word],
        4..12 => (key[word / 2 - 2] >> (word % 2 * 32)) as u32,
        _ => 0,
    });

    let mut state = input;
    for _ in 0..4 {
        // A round on the columns, then one on the diagonals.
        for slant in 0..2 {
            for column in 0..4 {
                let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (column + slant * row) % 4);
                for (sum, term, mixed, turn) in
                    [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)]
                {
                    state[sum] = state[sum].wrapping_add(state[term]);
                    state[mixed] = (state[mixed] ^ state[sum]).rotate_left(turn);
                }
            }
        }
    }

    std::array::from_fn(|word| state[word].wrapping_add(input[word]))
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
    fn every_word_is_the_one_that_rand_chacha_gives() {
        let mut keys = Rng::from_seed(1);
        let mut rng = Rng::from_seed(2);
        for _ in 0..100 {
            let seed = keys.next_u64();
            let index = keys.next_u64();
            rng.restart(seed, Purpose::Agents, index);
            let mut core = keyed([seed, 2, index, 0]);
            let mut words = [0; WORDS];
            for _ in 0..3 {
                core.generate(&mut words);
                assert_eq!(words.map(|_| rng.next_u32()), words);
            }
        }
    }

    #[test]
    fn a_mark_goes_on_alike_however_long_the_stream_before_was() {
        let lengths = [0, 1, 16, 17, 64, 65, 200];
        for (before, drawn) in lengths.into_iter().flat_map(|a| lengths.map(|b| (a, b))) {
            let mut rng = Rng::from_seed(3);
            (0..before).for_each(|_| _ = rng.next_u32());
            rng.restart(4, Purpose::World, 5);
            (0..drawn).for_each(|_| _ = rng.next_u32());

            let mut resumed = Rng::at_mark(rng.mark());
            assert_eq!(rng.was_used(), drawn > 0);
            for bound in (1..4).chain([3 << 30]).cycle().take(200) {
                assert_eq!(rng.below(bound), resumed.below_unpredictable(bound));
            }
        }
    }

    #[test]
    fn falling_draws_are_those_made_one_by_one() {
        let mut together = Rng::from_seed(6);
        let mut singly = Rng::from_seed(6);
        for bound in (0..20).chain([3 << 30, 1 << 28]).cycle().take(500) {
            let expected = [0, 1, 2, 3].map(|i| singly.below(u32::saturating_sub(bound, i).max(1)));
            assert_eq!(together.below_falling(bound), expected);
        }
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
