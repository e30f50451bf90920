//! A set of cells, one bit each.

use super::Square;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SquareSet(Box<[u64]>);

impl SquareSet {
    /// It can hold the cells numbered below `slots`. Any cell may be looked up.
    pub fn empty(slots: usize) -> Self {
        Self(vec![0; slots.div_ceil(64).max(2)].into())
    }

    #[inline]
    pub fn contains(&self, cell: Square) -> bool {
        self.0.get(cell.index() / 64).is_some_and(|word| word >> (cell.0 % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, cell: Square) {
        self.0[cell.index() / 64] |= 1 << (cell.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, cell: Square) {
        self.0[cell.index() / 64] &= !(1 << (cell.0 % 64));
    }

    /// Removes any cell, and says whether it was a member.
    #[inline]
    pub fn take(&mut self, cell: Square) -> bool {
        let Some(word) = self.0.get_mut(cell.index() / 64) else { return false };
        let bit = *word & 1 << (cell.0 % 64);
        *word ^= bit;
        bit != 0
    }

    /// Becomes a copy of another set on the same board.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        match (&mut *self.0, &*other.0) {
            // On a small board, a call to copy memory would cost more than the copy.
            ([low, high], &[other_low, other_high]) => (*low, *high) = (other_low, other_high),
            (words, others) => words.copy_from_slice(others),
        }
    }

    /// The set as one integer, if the board is small enough.
    #[inline]
    pub fn as_integer(&self) -> Option<u128> {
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

/// The set of one cell, on a board that fits one integer. A wall beyond it gives the empty set.
#[inline]
pub(super) fn bit(cell: Square) -> u128 {
    static BITS: [u128; 256] = {
        let mut bits = [0; 256];
        let mut index = 0;
        while index < 128 {
            bits[index] = 1 << index;
            index += 1;
        }
        bits
    };
    BITS[cell.index() % 256]
}

/// The neighbours of a set of cells, on a board that fits one integer.
#[inline]
pub(super) fn beside(set: u128, stride: usize) -> u128 {
    // A board this small has a short stride; saying so makes the shifts cheaper.
    let stride = stride % 64;
    set << 1 | set >> 1 | set << stride | set >> stride
}
