//! The sums of one comparison, deal by deal.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::slice::from_ref;

use arena_core::model::Error;
use itertools::Itertools;

use super::{Comparison, Contender, luck, rivals};
use crate::analysis::pool::{self, DealSum, Member, Quantity, Repeated, Split};
use crate::spec::Repetition;
use crate::stats::{Differences, PairedDeal, Sample};

/// Members of the two sides whose games are set against each other.
#[derive(Clone, Copy)]
struct Block<'a> {
    first: &'a [Member],
    second: &'a [Member],
}

/// The differences of two rows in one quantity, with the luck of their sampled columns.
pub(super) fn differences(sides: &Comparison, quantity: &Quantity) -> Result<Differences, Error> {
    let [first, second] = sides;
    let whole = Block { first: &first.group.members, second: &second.group.members };
    let mut sums = by_deal(sides, whole, quantity)?;

    let splits = first.group.splits.iter().chain(&second.group.splits);
    for column in splits.map(|split| &split.column).unique() {
        sums.add_samples(&samples(sides, column, quantity)?);
    }
    Ok(sums)
}

/// The luck of one sampled column: of the differences if both sides have the same values in it,
/// and else of each side by itself.
fn samples(sides: &Comparison, column: &str, quantity: &Quantity) -> Result<Vec<Sample>, Error> {
    if let Some(first) = sides[0].group.split(column)
        && let Some(second) = sides[1].group.split(column)
        && let Some(blocks) = match_values(first, second)
    {
        let mut sample = Sample::default();
        for block in blocks {
            sample.add(by_deal(sides, block, quantity)?.ratio());
        }
        return Ok(vec![sample]);
    }

    let mut samples = Vec::new();
    for side in sides {
        if let Some(split) = side.group.split(column) {
            samples.extend(pool::samples(side.results, split, from_ref(quantity))?);
        }
    }
    Ok(samples)
}

/// A block for each value, if both splits have the same values.
fn match_values<'a>(first: &'a Split, second: &'a Split) -> Option<Vec<Block<'a>>> {
    if first.parts.len() != second.parts.len() {
        return None;
    }

    let by_value: HashMap<_, _> =
        second.parts.iter().map(|part| (&part.value, &part.members)).collect();
    let blocks = first
        .parts
        .iter()
        .map(|part| Some(Block { first: &part.members, second: by_value.get(&&part.value)? }));
    blocks.collect()
}

/// A deal counts if both sides have it and the quantity applies to both.
fn by_deal(sides: &Comparison, whole: Block, quantity: &Quantity) -> Result<Differences, Error> {
    let mut members = [played(&sides[0], whole.first), played(&sides[1], whole.second)];
    if sides.iter().all(|side| side.is_player) {
        members = rivals::in_common(sides, members);
    }
    let [first, second] = members;
    let blocks = by_setup(sides, Block { first: &first, second: &second });
    let cycles = blocks.iter().map(|block| shortest_cycle(sides, *block)).collect_vec();

    let is_plain = first.len() <= 1 && second.len() <= 1 && cycles.iter().all(Option::is_none);
    let mut sums = if is_plain { Differences::default() } else { Differences::pooled() };
    // Where starts come round again, all the deals from one start are one observation.
    let mut by_start: BTreeMap<u64, PairedDeal> = BTreeMap::new();
    for deals in pool::chunks(sides[0].results, &first)? {
        let mut paired_deals = vec![PairedDeal::default(); (deals.end - deals.start) as usize];
        for (block, cycle) in blocks.iter().zip(&cycles) {
            let of_first = deal_sums(&sides[0], block.first, &deals, quantity)?;
            let of_second = deal_sums(&sides[1], block.second, &deals, quantity)?;
            for (index, (a, b)) in of_first.into_iter().zip(of_second).enumerate() {
                let paired_deal = match cycle {
                    Some(cycle) => {
                        by_start.entry(cycle.start_of(deals.start + index as u64)).or_default()
                    }
                    None => &mut paired_deals[index],
                };
                paired_deal.join(PairedDeal::new([(a.amount, a.games), (b.amount, b.games)]));
            }
        }
        for paired_deal in paired_deals {
            sums.add(paired_deal);
        }
    }

    for paired_deal in by_start.into_values() {
        sums.add(paired_deal);
    }
    Ok(sums)
}

fn played(side: &Contender, members: &[Member]) -> Vec<Member> {
    members.iter().copied().filter(|member| member.games(side.results) > 0).collect()
}

/// Where it can, a game is set against one of its own set-up alone.
fn by_setup<'a>(sides: &Comparison, whole: Block<'a>) -> Vec<Block<'a>> {
    let pairs = || whole.first.iter().zip(whole.second);
    let have_same_setup = |(a, b): (&Member, &Member)| {
        a.cell(sides[0].results).setup.values == b.cell(sides[1].results).setup.values
    };
    if whole.first.len() == whole.second.len() && pairs().all(have_same_setup) {
        pairs().map(|(a, b)| Block { first: from_ref(a), second: from_ref(b) }).collect()
    } else {
        vec![whole]
    }
}

fn shortest_cycle(sides: &Comparison, block: Block) -> Option<Repetition> {
    let of_first = block.first.iter().filter_map(|&member| luck::repetition(&sides[0], member));
    let of_second = block.second.iter().filter_map(|&member| luck::repetition(&sides[1], member));
    of_first.chain(of_second).min_by_key(|cycle| cycle.starts)
}

fn deal_sums(
    side: &Contender,
    members: &[Member],
    deals: &Range<u64>,
    quantity: &Quantity,
) -> Result<Vec<DealSum>, Error> {
    let mut sums = vec![DealSum::default(); (deals.end - deals.start) as usize];
    pool::add_deals(
        side.results,
        members,
        deals,
        from_ref(quantity),
        Repeated::AsPlayed,
        &mut sums,
    )?;
    Ok(sums)
}
