//! A set of cells, one bit each.

use super::Cell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CellSet(Box<[u64]>);

impl CellSet {
    pub fn empty(slots: usize) -> Self {
        Self(vec![0; slots.div_ceil(64).max(2)].into())
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0.get(cell.index() / 64).is_some_and(|word| word >> (cell.0 % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64] &= !(1 << (cell.0 % 64));
    }

    /// Becomes a copy of another set on the same board.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    /// The first 128 slots, which hold all the cells of a small board.
    #[inline]
    pub fn low_bits(&self) -> u128 {
        u128::from(self.0[0]) | u128::from(self.0[1]) << 64
    }

    /// The member that has `rank` smaller ones.
    pub fn nth(&self, mut rank: u32) -> Option<Cell> {
        for (index, &word) in self.0.iter().enumerate() {
            if rank < word.count_ones() {
                let rest = (0..rank).fold(word, |rest, _| rest & (rest - 1));
                return Some(Cell(index as u16 * 64 + rest.trailing_zeros() as u16));
            }
            rank -= word.count_ones();
        }
        None
    }
}
