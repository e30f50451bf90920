//! Hands and sets of ranks, each packed in one word with four bits for a rank.

mod hashing;
mod stock;

use std::fmt::{self, Write};
use std::iter::Sum;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Sub, SubAssign};

pub(crate) use hashing::FastMap;
pub(crate) use stock::Stock;

/// A rank in playing order: 0 is the 3, and 14 the big joker.
pub type Rank = u8;

/// How many ranks there are.
pub const RANKS: usize = 15;
/// The highest rank that a chain may hold.
pub const ACE: Rank = 11;
/// The highest rank below the jokers.
pub const TWO: Rank = 12;
/// The rank written B.
pub const SMALL_JOKER: Rank = 13;
/// The rank written R.
pub const BIG_JOKER: Rank = 14;
/// The letter of each rank.
pub(crate) const LETTERS: &str = "3456789TJQKA2BR";

/// The low bit of each rank's four.
const ONES: u64 = 0x0111_1111_1111_1111;

/// A set of ranks, laid out like a [`Hand`] with one card of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ranks(u64);

impl Ranks {
    pub const NONE: Self = Self(0);

    /// `length` ranks in a row, from `start` up.
    #[inline]
    pub const fn span(start: Rank, length: u8) -> Self {
        Self((ONES >> (60 - 4 * length)) << (4 * start))
    }

    /// Those that are higher than `rank`.
    #[inline]
    pub fn above(self, rank: Rank) -> Self {
        Self(self.0 & (!0xF << (4 * rank)))
    }

    /// The ranks at which `length` of these in a row start. A run of two or more lies within 3..A.
    #[inline]
    pub fn runs(self, length: u8) -> Self {
        (1..length).fold(self, |starts, _| starts.longer_runs())
    }

    /// From the starts of the runs of one length, those of the runs that are one longer.
    #[inline]
    pub fn longer_runs(self) -> Self {
        let starts = self.0 & Self::span(0, ACE + 1).0;
        Self(starts & (starts >> 4))
    }

    #[inline]
    pub fn has(self, rank: Rank) -> bool {
        (self.0 >> (4 * rank)) & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> u32 {
        (self.0.wrapping_mul(ONES << 4) >> 60) as u32
    }

    /// The rank that has `index` lower ones in the set.
    #[inline]
    pub fn select(self, index: u32) -> Rank {
        // The product holds running totals; the first that equals `index + 1` becomes zero.
        let marked = self.0.wrapping_mul(ONES) ^ (u64::from(index + 1) * ONES);
        let zeros = marked.wrapping_sub(ONES) & !marked & (ONES << 3);
        (zeros.trailing_zeros() / 4) as Rank
    }

    /// The ranks from low to high.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Rank> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let rank = (left != 0).then(|| (left.trailing_zeros() / 4) as Rank);
            left &= left.wrapping_sub(1);
            rank
        })
    }

    /// A hand with `count` cards of each rank.
    #[inline]
    pub const fn times(self, count: u8) -> Hand {
        Hand(self.0 * count as u64)
    }
}

impl BitAnd for Ranks {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Ranks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Ranks {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Some cards without their suits: a count from 0 to 8 for each rank, in four bits each.
///
/// It prints and parses as text such as `335TJ2BR`. `+` joins hands, and `-` takes away cards that
/// are held.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Hand(u64);

impl Hand {
    /// No cards.
    pub const EMPTY: Self = Self(0);
    /// One of each joker.
    pub const JOKERS: Self = Ranks::span(SMALL_JOKER, 2).times(1);

    /// All the cards of one or two decks.
    #[inline]
    pub(crate) const fn decks(decks: u8) -> Self {
        Self((Ranks::span(0, TWO + 1).times(4).0 + Self::JOKERS.0) * decks as u64)
    }

    /// `count` cards of one rank.
    #[inline]
    pub const fn of(rank: Rank, count: u8) -> Self {
        Self((count as u64) << (4 * rank))
    }

    /// The packed counts, below 2^60.
    #[inline]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// How many cards of a rank it holds.
    #[inline]
    pub fn count(self, rank: Rank) -> u8 {
        (self.0 >> (4 * rank)) as u8 & 0xF
    }

    /// How many cards it holds.
    #[inline]
    pub fn len(self) -> u8 {
        const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
        let bytes = (self.0 & LOW) + ((self.0 >> 4) & LOW);
        (bytes.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
    }

    /// Whether it holds no card.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether all of `cards` are in this hand.
    #[inline]
    pub fn contains(self, cards: Self) -> bool {
        let borrows = self.0 ^ cards.0 ^ self.0.wrapping_sub(cards.0);
        borrows & (ONES << 4) == 0
    }

    /// The ranks held at least `count` times, for a count from 1 to 8.
    #[inline]
    pub(crate) fn at_least(self, count: u8) -> Ranks {
        Ranks(((self.0 + u64::from(8 - count) * ONES) >> 3) & ONES)
    }

    /// The ranks held.
    #[inline]
    pub(crate) fn ranks(self) -> Ranks {
        self.at_least(1)
    }

    /// The hand with no card of these ranks.
    #[inline]
    pub(crate) fn without(self, ranks: Ranks) -> Self {
        Self(self.0 & !(ranks.0 * 0xF))
    }

    /// Takes away those of `cards` that the hand holds.
    pub fn saturating_sub(self, cards: Self) -> Self {
        let held = |rank| Self::of(rank, cards.count(rank).min(self.count(rank)));
        cards.ranks().iter().fold(self, |left, rank| left - held(rank))
    }

    /// The rank of each card, from low to high.
    pub fn cards(self) -> impl Iterator<Item = Rank> {
        self.ranks().iter().flat_map(move |rank| std::iter::repeat_n(rank, self.count(rank).into()))
    }
}

impl Add for Hand {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Hand {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        debug_assert!(self.contains(other), "{self} does not hold {other}");
        Self(self.0 - other.0)
    }
}

impl AddAssign for Hand {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Hand {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Hand {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(hands: I) -> Self {
        hands.fold(Self::EMPTY, Add::add)
    }
}

impl FromIterator<Rank> for Hand {
    fn from_iter<I: IntoIterator<Item = Rank>>(cards: I) -> Self {
        cards.into_iter().map(|rank| Self::of(rank, 1)).sum()
    }
}

pub(crate) fn letter(rank: Rank) -> char {
    LETTERS.as_bytes()[usize::from(rank)].into()
}

impl fmt::Display for Hand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.cards().try_for_each(|rank| out.write_char(letter(rank)))
    }
}

impl fmt::Debug for Hand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Cards in a test.
#[cfg(test)]
pub(crate) fn hand(text: &str) -> Hand {
    text.parse().unwrap()
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn packed_arithmetic_agrees_with_counting() {
        let mut rng = Rng::from_seed(2);
        for size in (0..=108).cycle().take(2000) {
            let hand = Stock::new(2).draw(size, &mut rng);
            let other = Stock::new(2).draw(size / 4, &mut rng);
            assert_eq!(hand.len(), size);
            let covers = (0..15).all(|rank| hand.count(rank) >= other.count(rank));
            assert_eq!(hand.contains(other), covers);
            for count in 1..=8 {
                let ranks = hand.at_least(count);
                let expected = (0..15).filter(|&rank| hand.count(rank) >= count);
                assert!(ranks.iter().eq(expected.clone()));
                assert!((0..ranks.len()).map(|index| ranks.select(index)).eq(expected));
            }
        }
    }
}
