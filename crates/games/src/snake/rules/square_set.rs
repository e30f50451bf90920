//! A set of squares, one bit each. On a small board it is also available as a *bitboard*: one
//! `u128`.

use super::Square;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SquareSet(Box<[u64]>);

impl SquareSet {
    /// It can hold the squares numbered below `slots`. Any square may be looked up.
    pub fn empty(slots: usize) -> Self {
        Self(vec![0; slots.div_ceil(64).max(2)].into())
    }

    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self.0.get(square.index() / 64).is_some_and(|word| word >> (square.0 % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, square: Square) {
        self.0[square.index() / 64] |= 1 << (square.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, square: Square) {
        self.0[square.index() / 64] &= !(1 << (square.0 % 64));
    }

    /// Removes any square, and says whether it was a member.
    #[inline]
    pub fn take(&mut self, square: Square) -> bool {
        let Some(word) = self.0.get_mut(square.index() / 64) else { return false };
        let bit = *word & 1 << (square.0 % 64);
        *word ^= bit;
        bit != 0
    }

    /// Becomes a copy of another set on the same board.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        match (&mut *self.0, &*other.0) {
            // On a small board, a call to copy memory would cost more than the copy.
            ([low, high], &[other_low, other_high]) => {
                *low = other_low;
                *high = other_high;
            }
            (words, others) => words.copy_from_slice(others),
        }
    }

    /// The set as a bitboard, if the board is small enough.
    #[inline]
    pub fn as_bitboard(&self) -> Option<u128> {
        let [low, high] = *self.0 else { return None };
        Some(u128::from(low) | u128::from(high) << 64)
    }

    /// The member that has `rank` smaller ones.
    pub fn nth(&self, mut rank: u32) -> Option<Square> {
        for (index, &word) in self.0.iter().enumerate() {
            if rank < word.count_ones() {
                let rest = (0..rank).fold(word, |rest, _| rest & (rest - 1));
                return Some(Square(index as u16 * 64 + rest.trailing_zeros() as u16));
            }
            rank -= word.count_ones();
        }
        None
    }
}

/// The bitboard of one square. A wall beyond its range gives the empty one.
#[inline]
pub(crate) fn bit(square: Square) -> u128 {
    static BITS: [u128; 256] = {
        let mut bits = [0; 256];
        let mut index = 0;
        while index < 128 {
            bits[index] = 1 << index;
            index += 1;
        }
        bits
    };
    BITS[square.index() % 256]
}

/// The neighbours of the squares of a bitboard.
#[inline]
pub(crate) fn beside(set: u128, stride: usize) -> u128 {
    // A board this small has a short stride; saying so makes the shifts cheaper.
    let stride = stride % 64;
    set << 1 | set >> 1 | set << stride | set >> stride
}
