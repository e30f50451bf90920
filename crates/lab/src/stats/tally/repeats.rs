//! Noticing that a cell plays the same games over and over.
//!
//! Where the deals come round again, agents without randomness repeat their games, which adds no
//! evidence. Agents with randomness may repeat a game too, but that is a fair draw.
//!
//! Games from the symmetries of one start have other moves, and part where a tie is broken by
//! position, yet tend to end alike. So they are repeats too, unless the agents are seen to vary.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Outcome, Record, Team};
use itertools::Itertools;

use super::measures::MeasureSums;
use crate::spec::{MeasurePlace, Repetition};

/// With more variants than this, beyond a few for each start, the agents plainly vary.
const MAX_VARIANTS: u64 = 256;
const MAX_VARIANTS_PER_START: u64 = 4;
/// After so many repeats and nothing new, no more is expected.
const ENOUGH_REPEATS: u64 = 20;

/// One way in which a deal was played.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Variant {
    /// The first deal that went this way.
    first_deal: u64,
    /// How many did.
    count: u64,
    /// How many games had each place in their deal, and each outcome.
    outcomes: HashMap<(u64, Outcome), u64>,
    /// Of all their games, one by one. What an agent reports, such as seconds, may differ in each.
    measures: MeasureSums,
}

/// A quantity over a deal and all its repeats.
pub struct RepeatedTotal {
    /// The number of the first.
    pub deal: u64,
    /// The sum over the games that count.
    pub amount: i128,
    /// How many those are.
    pub games: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct VariantKey {
    start: u64,
    /// Tells apart the symmetries of the start.
    form: u64,
    /// The hash of the deal's moves, and of its results.
    moves: u64,
    results: u64,
}

impl VariantKey {
    /// What the variants that are one observation have in common.
    fn observation(self, cycle: &Repetition) -> Self {
        if cycle.has_symmetries { Self { form: 0, moves: 0, results: 0, ..self } } else { self }
    }
}

/// The games so far of the deal that is being added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct PendingDeal {
    moves: u64,
    results: u64,
    outcomes: Vec<Outcome>,
    measures: MeasureSums,
}

/// The different deals of one cell. What it holds does not depend on the order of the games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repeats {
    cycle: Option<Repetition>,
    variants: BTreeMap<VariantKey, Variant>,
    is_too_varied: bool,
    pending: PendingDeal,
}

impl Repeats {
    /// Adds game number `run`. The games of a deal come one after the other.
    pub fn add(&mut self, cycle: &Repetition, run: u64, record: &Record, moves: &MoveCodes) {
        self.cycle.get_or_insert_with(|| cycle.clone());
        if self.is_too_varied {
            return;
        }

        let deal = run / cycle.games_per_deal;
        let place = run % cycle.games_per_deal;
        if place == 0 {
            self.pending = PendingDeal::default();
        }

        let measures = (!cycle.has_moves).then_some(&record.measures);
        self.pending.moves = hash_of((self.pending.moves, moves));
        self.pending.results = hash_of((self.pending.results, record.outcome, measures));
        self.pending.outcomes.push(record.outcome);
        if MeasureSums::is_changed_by(record) {
            self.pending.measures.add(std::slice::from_ref(record));
        }
        if place + 1 == cycle.games_per_deal {
            let PendingDeal { moves, results, outcomes, measures } =
                std::mem::take(&mut self.pending);
            let start = cycle.start_of(deal);
            let form = if cycle.has_symmetries { deal % cycle.length } else { start };
            let key = VariantKey { start, form, moves, results };
            let outcomes = (0..).zip(outcomes).map(|game| (game, 1)).collect();
            self.insert(key, Variant { first_deal: deal, count: 1, outcomes, measures });
        }
    }

    /// How the games come round again, if they do.
    pub fn cycle(&self) -> Option<&Repetition> {
        self.cycle.as_ref().filter(|cycle| self.is_repeating(cycle))
    }

    /// The sum of `amount` for each different deal, if games are repeated. It takes a game's place
    /// in its deal and its outcome.
    pub fn outcome_totals(
        &self,
        amount: impl Fn(u64, Outcome) -> Option<i64>,
    ) -> Option<Vec<RepeatedTotal>> {
        let total = |variant: &Variant| {
            let mut total = RepeatedTotal { deal: variant.first_deal, amount: 0, games: 0 };
            for (&(place, outcome), &count) in &variant.outcomes {
                if let Some(amount) = amount(place, outcome) {
                    total.amount += i128::from(amount) * i128::from(count);
                    total.games += count as i64;
                }
            }
            total
        };
        self.totals(total)
    }

    /// A team's measure for each different deal, if games are repeated.
    pub fn measure_totals(&self, team: Team, place: MeasurePlace) -> Option<Vec<RepeatedTotal>> {
        let games_per_deal = self.cycle.as_ref()?.games_per_deal;
        let total = |variant: &Variant| {
            let sums = variant.measures.ratio(team, place, variant.count * games_per_deal, 1);
            RepeatedTotal { deal: variant.first_deal, amount: sums.x, games: sums.y as i64 }
        };
        self.totals(total)
    }

    /// Whether every start has only ever gone one way, so that more games would bring nothing.
    pub(in crate::stats) fn is_exhausted(&self) -> bool {
        let distinct = self.variants.len() as u64;
        self.cycle().is_some_and(|cycle| forms(cycle) == distinct)
            && self.deals() >= distinct + ENOUGH_REPEATS
    }

    pub(super) fn merge(&mut self, other: &Self) {
        if self.cycle.is_none() {
            self.cycle.clone_from(&other.cycle);
        }
        self.is_too_varied |= other.is_too_varied;
        for (&key, variant) in &other.variants {
            self.insert(key, variant.clone());
        }
    }

    /// The number of different deals, if games are repeated.
    pub(super) fn distinct_deals(&self) -> Option<u64> {
        self.cycle().map(|cycle| self.count_observations(cycle))
    }

    fn count_observations(&self, cycle: &Repetition) -> u64 {
        self.variants.keys().map(|key| key.observation(cycle)).dedup().count() as u64
    }

    /// Adds up the variants of each observation, if games are repeated.
    fn totals(&self, total: impl Fn(&Variant) -> RepeatedTotal) -> Option<Vec<RepeatedTotal>> {
        let cycle = self.cycle()?;
        let observations = self.variants.iter().chunk_by(|(key, _)| key.observation(cycle));
        let totals = observations.into_iter().filter_map(|(_, variants)| {
            variants.map(|(_, variant)| total(variant)).reduce(|a, b| RepeatedTotal {
                deal: a.deal.min(b.deal),
                amount: a.amount + b.amount,
                games: a.games + b.games,
            })
        });
        Some(totals.collect())
    }

    /// Whether the cell repeats its games by more than chance.
    fn is_repeating(&self, cycle: &Repetition) -> bool {
        let mut deals_by_form: BTreeMap<u64, u64> = BTreeMap::new();
        for (key, variant) in &self.variants {
            *deals_by_form.entry(key.form).or_default() += variant.count;
        }

        // Of the pairs of deals from one form of a start, those that went alike.
        let pairs = |count: u64| u128::from(count) * u128::from(count - 1);
        let alike: u128 = self.variants.values().map(|variant| pairs(variant.count)).sum();
        let all: u128 = deals_by_form.into_values().map(pairs).sum();

        let is_steady = if cycle.has_moves && self.shows_chance() {
            false
        } else if cycle.has_moves {
            // Where the seed is not known to explain any variety, a fifth of repeats is enough.
            let has_many_repeats = 5 * self.variants.len() as u64 <= 4 * self.deals();
            2 * alike >= all || cycle.unseeded && has_many_repeats
        } else {
            // Games that merely end alike prove little, unless all do.
            alike == all
        };
        is_steady && !self.is_too_varied && self.count_observations(cycle) < self.deals()
    }

    /// Whether the same moves have led to different results, as in a game whose chance is too deep
    /// for its trials to have found.
    fn shows_chance(&self) -> bool {
        !self.variants.keys().map(|key| (key.form, key.moves)).all_unique()
    }

    fn insert(&mut self, key: VariantKey, variant: Variant) {
        if let Some(known) = self.variants.get_mut(&key) {
            known.first_deal = known.first_deal.min(variant.first_deal);
            known.count += variant.count;
            for (game, count) in variant.outcomes {
                *known.outcomes.entry(game).or_default() += count;
            }
            known.measures.merge(&variant.measures);
        } else {
            self.variants.insert(key, variant);
        }

        let limit = |cycle: &Repetition| MAX_VARIANTS + MAX_VARIANTS_PER_START * forms(cycle);
        self.is_too_varied |= self.variants.len() as u64 > self.cycle.as_ref().map_or(0, limit);
        if self.is_too_varied {
            self.variants.clear();
        }
    }

    fn deals(&self) -> u64 {
        self.variants.values().map(|variant| variant.count).sum()
    }
}

/// The number of starts, with each symmetry apart.
fn forms(cycle: &Repetition) -> u64 {
    if cycle.has_symmetries { cycle.length } else { cycle.starts }
}

fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
