//! What the search remembers of positions: the results of searches, and evaluations.

use crate::gomoku::Point;

/// How a stored value stands to the true one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    AtMost,
    Exact,
    AtLeast,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    hash: u64,
    // An `Option` would make the entry larger than 16 bytes.
    best: Point,
    has_best: bool,
    pub bound: Bound,
    pub value: i16,
    pub depth: i16,
}

impl Entry {
    #[inline]
    pub fn best(&self) -> Option<Point> {
        self.has_best.then_some(self.best)
    }
}

/// What is known of a position without a search. Neither side can make five in it.
#[derive(Clone, Copy)]
pub(super) struct Glance {
    pub evaluation: i16,
    pub faces_three: bool,
    /// Whether the mover was found to have no win by fours.
    pub is_calm: bool,
}

pub(crate) struct Transpositions {
    entries: Vec<Entry>,
    /// Each with the high half of its hash. They are far more, and would push out the entries.
    glances: Vec<(u32, Glance)>,
}

const NO_GLANCE: (u32, Glance) = (0, Glance { evaluation: 0, faces_three: false, is_calm: false });

impl Transpositions {
    /// A table for searches of about this many nodes. It takes at most 64 MiB.
    pub fn new(nodes: u64) -> Self {
        let length = (nodes / 2).clamp(1 << 10, 1 << 21).next_power_of_two() as usize;
        Self { entries: vec![Entry::default(); length], glances: vec![NO_GLANCE; 2 * length] }
    }

    /// The most nodes whose table fits in so many bytes.
    pub fn nodes_within(bytes: u64) -> u64 {
        let for_each_entry = size_of::<Entry>() + 2 * size_of_val(&NO_GLANCE);
        2 << (bytes / for_each_entry as u64).max(1).ilog2()
    }

    pub fn clear(&mut self) {
        self.entries.fill(Entry::default());
        self.glances.fill(NO_GLANCE);
    }

    #[inline]
    pub(super) fn glance(&self, hash: u64) -> Option<Glance> {
        let (check, glance) = self.glances[hash as usize & (self.glances.len() - 1)];
        (check == (hash >> 32) as u32).then_some(glance)
    }

    #[inline]
    pub(super) fn put_glance(&mut self, hash: u64, glance: Glance) {
        let slot = hash as usize & (self.glances.len() - 1);
        self.glances[slot] = ((hash >> 32) as u32, glance);
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        Some(self.entries[self.slot(hash)]).filter(|entry| entry.hash == hash)
    }

    /// The newest result wins a slot, as it is the most likely to be asked for again.
    #[inline]
    pub(super) fn put(
        &mut self,
        hash: u64,
        depth: i32,
        value: i32,
        bound: Bound,
        best: Option<Point>,
    ) {
        let slot = self.slot(hash);
        let best = best.or_else(|| self.get(hash)?.best());
        let has_best = best.is_some();
        let best = best.unwrap_or_default();
        self.entries[slot] =
            Entry { hash, best, has_best, bound, value: value as i16, depth: depth as i16 };
    }

    #[inline]
    fn slot(&self, hash: u64) -> usize {
        hash as usize & (self.entries.len() - 1)
    }
}
