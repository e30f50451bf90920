//! The transposition table: the results of searches, and a cache of static evaluations.

use super::PROVEN_WIN;
use crate::gomoku::Point;

/// Whether a stored value is the true one, or a bound on it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Upper,
    Exact,
    Lower,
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

    /// Whether the value is a proven win or loss, which holds at any depth.
    #[inline]
    pub fn is_proof(&self) -> bool {
        let value = i32::from(self.value);
        match self.bound {
            Bound::Upper => value <= -PROVEN_WIN,
            Bound::Exact => value.abs() >= PROVEN_WIN,
            Bound::Lower => value >= PROVEN_WIN,
        }
    }
}

/// What is known of a position without a search. Neither side can make five in it.
#[derive(Clone, Copy)]
pub(super) struct StaticEval {
    pub evaluation: i16,
    pub faces_three: bool,
    /// Whether the mover was found to have no win by fours.
    pub has_no_vcf: bool,
}

pub(crate) struct TranspositionTable {
    entries: Vec<Entry>,
    /// Each with the high half of its hash. They are kept apart, as they far outnumber the entries.
    static_evals: Vec<(u32, StaticEval)>,
}

const NO_STATIC_EVAL: (u32, StaticEval) =
    (0, StaticEval { evaluation: 0, faces_three: false, has_no_vcf: false });

impl TranspositionTable {
    /// A table for searches of about this many nodes. It takes at most 64 MiB.
    pub fn new(nodes: u64) -> Self {
        let length = (nodes / 2).clamp(1 << 10, 1 << 21).next_power_of_two() as usize;
        Self {
            entries: vec![Entry::default(); length],
            static_evals: vec![NO_STATIC_EVAL; 2 * length],
        }
    }

    /// The most nodes whose table fits in this many bytes.
    pub fn nodes_within(bytes: u64) -> u64 {
        let for_each_entry = size_of::<Entry>() + 2 * size_of_val(&NO_STATIC_EVAL);
        2 << (bytes / for_each_entry as u64).max(1).ilog2()
    }

    pub fn clear(&mut self) {
        self.entries.fill(Entry::default());
        self.static_evals.fill(NO_STATIC_EVAL);
    }

    #[inline]
    pub(super) fn static_eval(&self, hash: u64) -> Option<StaticEval> {
        let (check, static_eval) = self.static_evals[hash as usize & (self.static_evals.len() - 1)];
        (check == (hash >> 32) as u32).then_some(static_eval)
    }

    #[inline]
    pub(super) fn put_static_eval(&mut self, hash: u64, static_eval: StaticEval) {
        let slot = hash as usize & (self.static_evals.len() - 1);
        self.static_evals[slot] = ((hash >> 32) as u32, static_eval);
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        Some(self.entries[self.slot(hash)]).filter(|entry| entry.hash == hash)
    }

    /// Always replaces what is in the slot, as the newest result is the likeliest to be needed.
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
