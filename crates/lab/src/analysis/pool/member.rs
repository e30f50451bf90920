//! Reading the games of the cells behind a row, deal by deal.

use std::collections::BTreeMap;
use std::ops::Range;

use arena_core::model::{Error, Record};

use super::Split;
use crate::spec::Cycle;
use crate::stats::{self, Measure, Ratio, Sample};
use crate::store::Results;

/// Deals that are held in memory at a time.
const CHUNK_DEALS: u64 = 32_768;

/// A cell's part in a row.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub cell: usize,
    /// In a round robin an agent is also the opponent of others, and those games count too.
    pub as_opponent: bool,
}

/// Something that each game has an amount of.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Measure(Measure),
    /// A counter of the agent (team 0) or of the opponent.
    Work {
        team: usize,
        counter: String,
    },
}

/// Where a deal counts that repeats an earlier one.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeated {
    /// With the first of its kind, as one observation.
    AtFirst,
    AsPlayed,
}

/// Where a member's records hold a quantity.
#[derive(Clone, Copy)]
enum Place {
    Outcome(Measure),
    Counter { team: usize, index: usize },
    Nowhere,
}

impl Member {
    pub fn games(self, results: &Results) -> u64 {
        results.cells[self.cell].tally.games
    }

    /// How its games come round again, if they do.
    pub fn cycle(self, results: &Results) -> Option<&Cycle> {
        results.cells[self.cell].tally.repeats.cycle()
    }

    fn place(self, results: &Results, quantity: &Quantity) -> Place {
        let (team, counter) = match quantity {
            Quantity::Measure(measure) => return Place::Outcome(*measure),
            Quantity::Work { team, counter } => (team ^ usize::from(self.as_opponent), counter),
        };

        let entrant = results.plan.cells[self.cell].entrants().nth(team);
        let index = entrant.and_then(|it| it.counters.iter().position(|own| own == counter));
        index.map_or(Place::Nowhere, |index| Place::Counter { team, index })
    }
}

/// The deals that any of the members has, a memory's worth at a time. An unfinished run or a shard
/// may have few of those that its plan asks for.
pub fn chunks(results: &Results, members: &[Member]) -> Result<Vec<Range<u64>>, Error> {
    let mut ends: BTreeMap<u64, u64> = BTreeMap::new();
    for member in members {
        let per_deal = results.plan.cells[member.cell].games_per_deal();
        for games in results.saved_ranges(member.cell)? {
            let first = games.start / per_deal;
            let end = games.end.div_ceil(per_deal);
            for start in (first - first % CHUNK_DEALS..end).step_by(CHUNK_DEALS as usize) {
                let known = ends.entry(start).or_default();
                *known = end.min(start + CHUNK_DEALS).max(*known);
            }
        }
    }

    Ok(ends.into_iter().map(|(start, end)| start..end).collect())
}

/// Adds the members' games to `sums`, which has for each of `deals` and then each quantity an
/// amount and the games that it comes from.
pub fn add_deals(
    results: &Results,
    members: &[Member],
    deals: &Range<u64>,
    quantities: &[Quantity],
    repeated: Repeated,
    sums: &mut [(i64, i64)],
) -> Result<(), Error> {
    let points = results.plan.scoring.points;
    for member in members {
        let cell = &results.plan.cells[member.cell];
        let tally = &results.cells[member.cell].tally;
        let per_deal = cell.games_per_deal();
        let shares = cell.role_shares();
        let weights = tally.repeats.weights().filter(|_| repeated == Repeated::AtFirst);
        let places: Vec<_> = quantities.iter().map(|it| member.place(results, it)).collect();
        let games = deals.start * per_deal..deals.end * per_deal;

        results.for_games_in(member.cell, games, &mut |run, record, _| {
            let Record { outcome, measures, .. } = record;
            let deal = run / per_deal;
            let shares = shares.of(run, outcome.role);
            let times = weights.as_ref().map_or(1, |all| all.get(&deal).map_or(0, |&it| it as i64));
            let outcome = if member.as_opponent { outcome.mirrored(points) } else { *outcome };
            let own = &mut sums[(deal - deals.start) as usize * places.len()..];
            for (sum, &place) in own.iter_mut().zip(&places) {
                let amount = match place {
                    Place::Outcome(measure) => stats::observe(measure, &outcome, shares),
                    Place::Counter { team, index } => {
                        Some(measures.get(arena_core::model::Team::BOTH[team], index))
                    }
                    Place::Nowhere => None,
                };
                *sum = amount.map_or(*sum, |amount| (sum.0 + amount * times, sum.1 + times));
            }
            Ok(())
        })?;
    }

    Ok(())
}

/// The sums of each quantity, with all the members' games of one deal as one observation.
pub fn ratios(
    results: &Results,
    members: &[Member],
    quantities: &[Quantity],
) -> Result<Vec<Ratio>, Error> {
    let mut ratios = vec![Ratio::default(); quantities.len()];
    for deals in chunks(results, members)? {
        let mut sums = vec![(0, 0); (deals.end - deals.start) as usize * quantities.len()];
        add_deals(results, members, &deals, quantities, Repeated::AtFirst, &mut sums)?;
        for (index, (amount, games)) in sums.into_iter().enumerate() {
            ratios[index % quantities.len()].add(amount, games);
        }
    }

    Ok(ratios)
}

/// The sums of each quantity, with each value of a split as one observation.
pub fn samples(
    results: &Results,
    split: &Split,
    quantities: &[Quantity],
) -> Result<Vec<Sample>, Error> {
    let mut samples = vec![Sample::default(); quantities.len()];
    for (_, members) in &split.parts {
        let ratios = ratios(results, members, quantities)?;
        samples.iter_mut().zip(&ratios).for_each(|(sample, ratio)| sample.add(ratio));
    }

    Ok(samples)
}
