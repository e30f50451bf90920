//! The sums of one comparison, deal by deal.

use std::collections::{BTreeMap, HashMap};
use std::slice::from_ref;

use arena_core::model::Error;

use super::Comparison;
use crate::analysis::pool::{self, Member, Quantity, Repeated, Split};
use crate::stats::{Differences, Meeting, Sample};
use crate::table::distinct;

/// The differences of two rows in one quantity, with the luck of their sampled columns.
pub(super) fn differences(sides: &Comparison, quantity: &Quantity) -> Result<Differences, Error> {
    let mut sums = by_deal(sides, sides.each_ref().map(|side| &side.group.members[..]), quantity)?;

    let splits = || sides.iter().flat_map(|side| &side.group.splits);
    for column in distinct(splits().map(|split| &split.column)) {
        let own =
            sides.each_ref().map(|side| side.group.splits.iter().find(|it| it.column == *column));
        if let [Some(a), Some(b)] = own
            && let Some(parts) = matched(a, b)
        {
            let mut sample = Sample::default();
            for members in parts {
                sample.add(by_deal(sides, members, quantity)?.gaps());
            }
            sums.add_samples(&[sample]);
            continue;
        }

        let sampled =
            sides.iter().zip(own).filter_map(|(side, split)| Some((side.results, split?)));
        let samples =
            sampled.map(|(results, split)| pool::samples(results, split, from_ref(quantity)));
        sums.add_samples(&samples.collect::<Result<Vec<_>, _>>()?.concat());
    }

    Ok(sums)
}

/// Both sides' members for each value, if they have the same values.
fn matched<'a>(a: &'a Split, b: &'a Split) -> Option<Vec<[&'a [Member]; 2]>> {
    let others: HashMap<_, _> =
        b.parts.iter().map(|part| (format!("{:?}", part.0), &part.1[..])).collect();
    let pairs =
        a.parts.iter().map(|part| Some([&part.1[..], others.get(&format!("{:?}", part.0))?]));
    pairs.collect::<Option<_>>().filter(|_| a.parts.len() == b.parts.len())
}

/// A deal counts if both sides have it and the quantity applies to both.
fn by_deal(
    sides: &Comparison,
    members: [&[Member]; 2],
    quantity: &Quantity,
) -> Result<Differences, Error> {
    let [a, b] = [0, 1].map(|side| {
        let played = members[side].iter().filter(|member| member.games(sides[side].results) > 0);
        played.copied().collect::<Vec<_>>()
    });

    // Where it can, a game is set against one of its own set-up alone.
    let setup =
        |side: usize, member: &Member| &sides[side].results.plan.cells[member.cell].setup.values;
    let is_parallel =
        a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| setup(0, a) == setup(1, b));
    let blocks: Vec<[&[Member]; 2]> = if is_parallel {
        a.iter().zip(&b).map(|(a, b)| [from_ref(a), from_ref(b)]).collect()
    } else {
        vec![[&a, &b]]
    };

    // Where a side repeats its games, all the deals from one start are one observation.
    let cycle = |block: &[&[Member]; 2]| {
        let members = sides
            .iter()
            .zip(block)
            .flat_map(|(side, own)| own.iter().map(|it| it.cycle(side.results)));
        members.flatten().min_by_key(|cycle| cycle.starts)
    };
    let cycles: Vec<_> = blocks.iter().map(cycle).collect();
    let mut by_start: BTreeMap<u64, Meeting> = BTreeMap::new();

    let is_plain = a.len() <= 1 && b.len() <= 1 && cycles.iter().all(Option::is_none);
    let mut sums = if is_plain { Differences::default() } else { Differences::pooled() };
    for deals in pool::chunks(sides[0].results, &a)? {
        let mut meetings = vec![Meeting::default(); (deals.end - deals.start) as usize];
        for (block, cycle) in blocks.iter().zip(&cycles) {
            let mut got = [0, 1].map(|_| vec![(0, 0); meetings.len()]);
            for ((side, members), got) in sides.iter().zip(block).zip(&mut got) {
                pool::add_deals(
                    side.results,
                    members,
                    &deals,
                    from_ref(quantity),
                    Repeated::AsPlayed,
                    got,
                )?;
            }
            for (deal, meeting) in meetings.iter_mut().enumerate() {
                let start = cycle.map(|cycle| cycle.start_of(deals.start + deal as u64));
                let meeting = start.map_or(meeting, |start| by_start.entry(start).or_default());
                meeting.join(Meeting::new([got[0][deal], got[1][deal]]));
            }
        }
        meetings.into_iter().for_each(|meeting| sums.add(meeting));
    }
    by_start.into_values().for_each(|meeting| sums.add(meeting));

    Ok(sums)
}
