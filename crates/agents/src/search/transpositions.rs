//! What expectimax remembers of the subtrees that it has searched for one move.

use arena_core::model::maths::scramble;

/// Larger subtrees are searched again, which keeps a game's count of nodes far from overflowing.
const MAX_NODES: u64 = 1 << 24;

/// A table of subtrees by their [keys](super::Tree::key). A new one replaces an old one in its
/// slot, so the table's size affects only speed.
#[derive(Clone, Debug, Default)]
pub struct TranspositionTable {
    slots: Vec<Subtree>,
    /// Counts the searches, so that the table needs no clearing between them.
    search: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Subtree {
    key: u64,
    search: u32,
    pub nodes: u32,
    pub value: f64,
}

impl TranspositionTable {
    /// A table with room for 2 to the power `bits` subtrees. The default has none.
    pub fn new(bits: u32) -> Self {
        Self { slots: vec![Subtree::default(); 1 << bits], search: 0 }
    }

    pub(super) fn forget(&mut self) {
        self.search = self.search.wrapping_add(1);
        if self.search == 0 {
            self.slots.fill(Subtree::default());
            self.search = 1;
        }
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<&Subtree> {
        self.slots
            .get(self.slot(key))
            .filter(|known| known.key == key && known.search == self.search)
    }

    #[inline]
    pub(super) fn put(&mut self, key: u64, value: f64, nodes: u64) {
        let slot = self.slot(key);
        let search = self.search;
        if let Some(slot) = self.slots.get_mut(slot).filter(|_| nodes <= MAX_NODES) {
            *slot = Subtree { key, search, nodes: nodes as u32, value };
        }
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        scramble(key) as usize & self.slots.len().wrapping_sub(1)
    }
}
