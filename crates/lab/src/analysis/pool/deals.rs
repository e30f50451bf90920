//! Summing the games of the cells behind a row, deal by deal.

use std::collections::BTreeMap;
use std::ops::Range;

use arena_core::model::{Error, Outcome, Team};

use super::{Member, Split};
use crate::spec::{Figure, FigureSource, Measure, MeasurePlace};
use crate::stats::{Ratio, Sample};
use crate::store::Results;

/// Deals that are held in memory at a time.
const CHUNK_DEALS: u64 = 32_768;

/// Something that each game has an amount of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Quantity {
    Outcome(Measure),
    /// A counter of a team's agent.
    Counter {
        team: Team,
        name: String,
    },
    UserMeasure {
        team: Team,
        name: String,
    },
}

impl Quantity {
    /// What a figure is the mean of, if it is one.
    pub fn of(figure: &Figure) -> Option<Self> {
        let team = figure.team();
        match figure.source.clone() {
            FigureSource::Outcome(measure) => Some(Self::Outcome(measure)),
            FigureSource::Counter(name) => Some(Self::Counter { team, name }),
            FigureSource::UserMeasure(name) => Some(Self::UserMeasure { team, name }),
            _ => None,
        }
    }
}

/// Where a deal counts that repeats an earlier one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeated {
    /// With the first of its kind, as one observation.
    AtFirst,
    AsPlayed,
}

/// One quantity over the games of one deal.
#[derive(Clone, Copy, Default)]
pub(crate) struct DealSum {
    pub amount: i128,
    pub games: i64,
}

/// Where a member's records hold a quantity.
#[derive(Clone, Copy)]
enum Place<'a> {
    Outcome(Measure),
    Measure(Team, MeasurePlace<'a>),
    Nowhere,
}

impl<'a> Place<'a> {
    fn of(quantity: &'a Quantity, member: Member, results: &Results) -> Self {
        let (team, place) = match quantity {
            Quantity::Outcome(measure) => return Self::Outcome(*measure),
            Quantity::Counter { team, name } => {
                (team, member.counter_index(results, *team, name).map(MeasurePlace::Position))
            }
            Quantity::UserMeasure { team, name } => {
                (team, results.measure_place(member.cell, member.map_team(*team), name))
            }
        };
        place.map_or(Self::Nowhere, |place| Self::Measure(member.map_team(*team), place))
    }
}

/// The deals that any of the members has, in ranges that fit in memory. An unfinished run or a
/// shard may have few of those that its plan asks for.
pub(crate) fn chunks(results: &Results, members: &[Member]) -> Result<Vec<Range<u64>>, Error> {
    let mut ends: BTreeMap<u64, u64> = BTreeMap::new();
    for member in members {
        let per_deal = member.cell(results).games_per_deal();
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

/// Adds the members' games to `sums`, which has an entry for each of `deals` and then each quantity.
pub(crate) fn add_deals(
    results: &Results,
    members: &[Member],
    deals: &Range<u64>,
    quantities: &[Quantity],
    repeated: Repeated,
    sums: &mut [DealSum],
) -> Result<(), Error> {
    let scoring = &results.plan.scoring;
    for &member in members {
        let cell = member.cell(results);
        let per_deal = cell.games_per_deal();
        let multiplier = cell.score_multiplier();
        let repeats = &member.tally(results).repeats;
        let places: Vec<_> =
            quantities.iter().map(|quantity| Place::of(quantity, member, results)).collect();
        let observe = |measure: Measure, run, outcome: Outcome| {
            let factor = multiplier.of(run, outcome.role);
            let outcome = if member.as_opponent { scoring.mirror(outcome) } else { outcome };
            measure.observe(&outcome, factor)
        };

        if repeated == Repeated::AtFirst && repeats.cycle().is_some() {
            for (index, &place) in places.iter().enumerate() {
                let totals = match place {
                    Place::Outcome(measure) => {
                        repeats.outcome_totals(|run, outcome| observe(measure, run, outcome))
                    }
                    Place::Measure(team, place) => repeats.measure_totals(team, place),
                    Place::Nowhere => None,
                };
                for total in totals.iter().flatten().filter(|total| deals.contains(&total.deal)) {
                    let sum = &mut sums[(total.deal - deals.start) as usize * places.len() + index];
                    sum.amount += total.amount;
                    sum.games += total.games;
                }
            }
            continue;
        }

        let games = deals.start * per_deal..deals.end * per_deal;
        results.for_games_in(member.cell, games, &mut |run, record, _| {
            let deal_sums = &mut sums[(run / per_deal - deals.start) as usize * places.len()..];
            for (sum, &place) in deal_sums.iter_mut().zip(&places) {
                let amount = match place {
                    Place::Outcome(measure) => observe(measure, run, record.outcome),
                    Place::Measure(team, place) => place.amount(record, team),
                    Place::Nowhere => None,
                };
                if let Some(amount) = amount {
                    sum.amount += i128::from(amount);
                    sum.games += 1;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The sums of each quantity, with all the members' games of one deal as one observation.
pub(crate) fn ratios(
    results: &Results,
    members: &[Member],
    quantities: &[Quantity],
) -> Result<Vec<Ratio>, Error> {
    let mut ratios = vec![Ratio::default(); quantities.len()];
    for deals in chunks(results, members)? {
        let mut sums = vec![DealSum::default(); (deals.end - deals.start) as usize * ratios.len()];
        add_deals(results, members, &deals, quantities, Repeated::AtFirst, &mut sums)?;
        for deal_sums in sums.chunks(quantities.len()) {
            for (ratio, sum) in ratios.iter_mut().zip(deal_sums) {
                ratio.add(sum.amount, sum.games);
            }
        }
    }
    Ok(ratios)
}

/// The sums of each quantity, with each value of a split as one observation.
pub(crate) fn samples(
    results: &Results,
    split: &Split,
    quantities: &[Quantity],
) -> Result<Vec<Sample>, Error> {
    let mut samples = vec![Sample::default(); quantities.len()];
    for part in &split.parts {
        let ratios = ratios(results, &part.members, quantities)?;
        for (sample, ratio) in samples.iter_mut().zip(&ratios) {
            sample.add(ratio);
        }
    }
    Ok(samples)
}
