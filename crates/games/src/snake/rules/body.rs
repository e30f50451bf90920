//! The snake's body.

use super::{Snake, Square};

/// The snake's squares in a ring buffer, with both ends at hand.
#[derive(Clone, Debug)]
pub(super) struct Body {
    /// Its size is a power of two.
    ring: Box<[Square]>,
    tail_slot: usize,
    pub length: usize,
    /// A [`Square`], widened: each step reads what the last wrote, which is slow for 16 bits.
    pub head: u32,
    pub tail: Square,
}

impl Body {
    pub fn new(game: &Snake, squares: &[Square]) -> Self {
        let mut ring: Vec<_> = squares.iter().rev().copied().collect();
        ring.resize(game.area().next_power_of_two(), Square::default());
        let head = squares[0].0.into();
        let tail = ring[0];
        Self { ring: ring.into(), tail_slot: 0, length: squares.len(), head, tail }
    }

    /// Becomes a copy of another body on the same board, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.ring.copy_from_slice(&other.ring);
        self.tail_slot = other.tail_slot;
        self.length = other.length;
        self.head = other.head;
        self.tail = other.tail;
    }

    /// From tail to head.
    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> + ExactSizeIterator {
        (0..self.length).map(|moves| self.tail_after(moves))
    }

    #[inline]
    fn slot(&self, from_tail: usize) -> usize {
        (self.tail_slot + from_tail) & (self.ring.len() - 1)
    }

    #[inline]
    pub fn tail_after(&self, moves: usize) -> Square {
        self.ring[self.slot(moves)]
    }

    #[inline]
    pub fn grow(&mut self, head: Square) {
        self.ring[self.slot(self.length)] = head;
        self.head = head.0.into();
        self.length += 1;
    }

    /// Returns the new tail.
    #[inline]
    pub fn slide(&mut self, head: Square) -> Square {
        let tail_slot = self.slot(1);
        let head_slot = self.slot(self.length);
        self.ring[head_slot] = head;
        self.head = head.0.into();
        self.tail = self.ring[tail_slot];
        self.tail_slot = tail_slot;
        self.tail
    }
}
