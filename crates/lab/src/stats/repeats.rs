//! Noticing that a cell plays the same games over and over.
//!
//! Where the deals come round again, agents without randomness repeat their games, which adds no
//! evidence. Agents with randomness may repeat a game too, but that is a fair draw.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Outcome, Record};

use crate::spec::Cycle;

/// With more ways to play than this, beyond a few for each start, the agents plainly vary.
const MAX_VARIANTS: u64 = 256;
/// After so many repeats and nothing new, no more is expected.
const ENOUGH_REPEATS: u64 = 20;

/// One way in which a deal was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    /// The first deal that went this way.
    pub first: u64,
    pub times: u64,
    pub outcomes: [Outcome; 2],
}

/// The different deals of one cell. What it holds does not depend on the order of the games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repeats {
    cycle: Option<Cycle>,
    /// By the start and a hash of the play.
    variants: BTreeMap<(u64, u64), Variant>,
    too_varied: bool,
    /// The hash and the outcomes of the deal that is being added.
    pending: (u64, [Outcome; 2]),
}

impl Repeats {
    /// Adds game number `run`. The games of a deal come one after the other.
    pub fn add(&mut self, cycle: &Cycle, run: u64, record: &Record, moves: &MoveCodes) {
        let deal = run / cycle.games_per_deal;
        let place = run % cycle.games_per_deal;
        let Outcome { ending, score, steps, role, .. } = record.outcome;
        let mut hasher = DefaultHasher::new();
        (self.pending.0 * place, ending.0, score, steps, role, moves).hash(&mut hasher);
        if moves.is_empty() {
            record.measures.hash(&mut hasher);
        }

        self.cycle.get_or_insert_with(|| cycle.clone());
        self.pending.0 = hasher.finish();
        self.pending.1[place as usize] = record.outcome;
        if place + 1 == cycle.games_per_deal {
            let (hash, outcomes) = std::mem::take(&mut self.pending);
            self.insert((cycle.start_of(deal), hash), Variant { first: deal, times: 1, outcomes });
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.cycle = self.cycle.take().or_else(|| other.cycle.clone());
        self.too_varied |= other.too_varied;
        other.variants.iter().for_each(|(&key, &variant)| self.insert(key, variant));
    }

    fn insert(&mut self, key: (u64, u64), variant: Variant) {
        let known = self.variants.entry(key).or_insert(Variant { times: 0, ..variant });
        known.first = known.first.min(variant.first);
        known.times = known.times + variant.times;

        let room = self.cycle.as_ref().map_or(0, |cycle| MAX_VARIANTS + 4 * cycle.starts);
        self.too_varied |= self.variants.len() as u64 > room;
        if self.too_varied {
            self.variants.clear();
        }
    }

    /// The different deals, if the cell repeats its games by more than chance.
    pub(super) fn variants(&self) -> Option<impl Iterator<Item = &Variant>> {
        let cycle = self.cycle.as_ref().filter(|_| !self.too_varied)?;
        let mut by_start: BTreeMap<u64, u64> = BTreeMap::new();
        self.variants.iter().for_each(|(key, it)| *by_start.entry(key.0).or_default() += it.times);

        // Of the pairs of deals from one start, those that went alike.
        let pairs = |count: u64| u128::from(count) * u128::from(count - 1);
        let alike: u128 = self.variants.values().map(|variant| pairs(variant.times)).sum();
        let all: u128 = by_start.values().copied().map(pairs).sum();
        let repeats = match cycle {
            // Games that merely end alike prove little, unless all do.
            Cycle { has_moves: false, .. } => alike == all,
            // The seed is not known to explain any variety, so a fifth of repeats is enough.
            Cycle { unseeded: true, .. } if 5 * self.variants.len() as u64 <= 4 * self.deals() => {
                true
            }
            _ => 2 * alike >= all,
        };
        (repeats && alike > 0).then(|| self.variants.values())
    }

    fn deals(&self) -> u64 {
        self.variants.values().map(|variant| variant.times).sum()
    }

    /// How the games come round again, if they do.
    pub fn cycle(&self) -> Option<&Cycle> {
        self.variants().and(self.cycle.as_ref())
    }

    /// How often each different deal was played, by its first number, if games are repeated.
    pub fn weights(&self) -> Option<BTreeMap<u64, u64>> {
        Some(self.variants()?.map(|variant| (variant.first, variant.times)).collect())
    }

    /// Whether every start has only ever gone one way, so that more games would bring nothing.
    pub(super) fn is_exhausted(&self) -> bool {
        let distinct = self.variants.len() as u64;
        self.cycle().is_some_and(|cycle| cycle.starts == distinct)
            && self.deals() >= distinct + ENOUGH_REPEATS
    }
}
