//! The body of a batch of games, in version 2.

use std::ops::Range;

use arena_core::model::move_codes::{MoveCodes, put_number, take_number};
use arena_core::model::{Ending, Fault, Forfeit, Measures, Outcome, Record, Report, Team};
use arena_core::play::Cost;

use crate::runner::{Batch, ForfeitCause};
use crate::spec::FORFEIT_KINDS;

const ENDING: u8 = 0b111;
/// In the place of an ending that does not fit into the flags.
const ENDING_FOLLOWS: u16 = 7;
const SECOND_ROLE: u8 = 1 << 3;
const RANDOM: u8 = 1 << 4;
const HAS_FORFEIT: u8 = 1 << 5;
const HAS_MEASURES: u8 = 1 << 6;
const HAS_MOVES: u8 = 1 << 7;
/// In the place of the number of measures.
const REPORTS_FOLLOW: usize = 0;

/// Where the sections lie in a body.
pub(super) struct Sections {
    pub costs: Range<usize>,
    pub causes: Range<usize>,
    pub records: Range<usize>,
}

impl Sections {
    pub fn of(body: &[u8]) -> Option<Self> {
        let mut rest = body;
        let costs_length = take_length(&mut rest)?;
        let causes_length = take_length(&mut rest)?;

        let costs_start = body.len() - rest.len();
        let causes_start = costs_start.checked_add(costs_length)?;
        let records_start = causes_start.checked_add(causes_length)?;
        (records_start <= body.len()).then_some(Self {
            costs: costs_start..causes_start,
            causes: causes_start..records_start,
            records: records_start..body.len(),
        })
    }
}

/// Appends a batch's body to `bytes`.
pub(super) fn encode(batch: &Batch, bytes: &mut Vec<u8>) {
    let mut costs = Vec::new();
    for cost in batch.costs.as_flattened() {
        put_cost(&mut costs, cost);
    }
    let mut causes = Vec::new();
    for cause in &batch.causes {
        put_cause(&mut causes, cause);
    }

    put_number(bytes, costs.len() as u64);
    put_number(bytes, causes.len() as u64);
    bytes.extend(costs);
    bytes.extend(causes);
    for (index, record) in batch.records.iter().enumerate() {
        put_record(bytes, record, batch.moves.get(index));
    }
}

/// The batch of `games` that a body holds.
pub(super) fn decode(body: &[u8], games: Range<u64>) -> Option<Batch> {
    let sections = Sections::of(body)?;
    let causes = decode_causes(&body[sections.causes])?;
    let mut batch = Batch { start: games.start, causes, ..Batch::default() };

    let mut costs = &body[sections.costs];
    while !costs.is_empty() {
        batch.costs.push(take_costs(&mut costs)?);
    }

    let mut records = &body[sections.records];
    for _ in games {
        let has_moves = records.first()? & HAS_MOVES != 0;
        let mut record = Record::default();
        let mut moves = MoveCodes::default();
        take_record(&mut records, &mut record, &mut moves)?;
        batch.records.push(record);
        if has_moves {
            batch.moves.push(moves);
        }
    }
    Some(batch)
}

#[inline]
fn put_record(bytes: &mut Vec<u8>, record: &Record, moves: Option<&MoveCodes>) {
    let Record { outcome, forfeit, random, measures } = record;
    // Multiplying spares branches that could not be predicted.
    let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
    bytes.push(
        outcome.ending.0.min(ENDING_FOLLOWS) as u8
            | flag(SECOND_ROLE, outcome.role == 1)
            | flag(RANDOM, *random)
            | flag(HAS_FORFEIT, forfeit.is_some())
            | flag(HAS_MEASURES, !measures.is_empty())
            | flag(HAS_MOVES, moves.is_some()),
    );
    put_signed(bytes, outcome.score);
    put_number(bytes, outcome.steps.into());

    if outcome.ending.0 >= ENDING_FOLLOWS {
        put_number(bytes, outcome.ending.0.into());
    }
    if let Some(forfeit) = forfeit {
        put_forfeit(bytes, *forfeit);
    }
    if !measures.is_empty() {
        put_measures(bytes, measures);
    }
    if let Some(moves) = moves {
        put_number(bytes, moves.len() as u64);
        bytes.extend_from_slice(moves.bytes());
    }
}

/// Takes one record off the front of `bytes`. It reuses the memory of `record` and `moves`.
#[inline]
pub(super) fn take_record(
    bytes: &mut &[u8],
    record: &mut Record,
    moves: &mut MoveCodes,
) -> Option<()> {
    let flags = *bytes.split_off_first()?;
    let score = take_signed(bytes)?;
    let steps = u32::try_from(take_number(bytes)?).ok()?;
    let mut ending = u16::from(flags & ENDING);
    if ending == ENDING_FOLLOWS {
        ending = u16::try_from(take_number(bytes)?).ok()?;
    }

    let role = u8::from(flags & SECOND_ROLE != 0);
    record.outcome = Outcome { ending: Ending(ending), score, steps, role };
    record.random = flags & RANDOM != 0;
    record.forfeit = if flags & HAS_FORFEIT != 0 { Some(take_forfeit(bytes)?) } else { None };

    record.measures.clear();
    if flags & HAS_MEASURES != 0 {
        take_measures(bytes, &mut record.measures)?;
    }

    moves.clear();
    if flags & HAS_MOVES != 0 {
        take_moves(bytes, moves)?;
    }
    Some(())
}

pub(super) fn take_moves(bytes: &mut &[u8], moves: &mut MoveCodes) -> Option<()> {
    for _ in 0..take_number(bytes)? {
        moves.push(take_number(bytes)?);
    }
    Some(())
}

fn put_measures(bytes: &mut Vec<u8>, measures: &Measures) {
    if let Some(reports) = measures.reports() {
        put_number(bytes, REPORTS_FOLLOW as u64);
        for report in reports {
            put_report(bytes, report);
        }
    }

    put_number(bytes, measures.len() as u64);
    for measure in 0..measures.len() {
        for team in Team::BOTH {
            put_signed(bytes, measures.get(team, measure));
        }
    }
}

fn take_measures(bytes: &mut &[u8], measures: &mut Measures) -> Option<()> {
    let mut count = take_length(bytes)?;
    if count == REPORTS_FOLLOW {
        for team in Team::BOTH {
            *measures.report_mut(team) = take_report(bytes)?;
        }
        count = take_length(bytes)?;
    }

    for measure in 0..count {
        for team in Team::BOTH {
            measures.add(team, measure, take_signed(bytes)?);
        }
    }
    Some(())
}

fn put_report(bytes: &mut Vec<u8>, report: &Report) {
    put_number(bytes, 2 * report.amounts.len() as u64 + u64::from(report.is_lost));
    for (name, &amount) in &report.amounts {
        put_text(bytes, name);
        put_signed(bytes, amount);
    }
}

fn take_report(bytes: &mut &[u8]) -> Option<Report> {
    let code = take_number(bytes)?;
    let mut report = Report { is_lost: code % 2 == 1, ..Report::default() };
    for _ in 0..code / 2 {
        report.amounts.insert(take_text(bytes)?.to_owned(), take_signed(bytes)?);
    }
    Some(report)
}

fn put_forfeit(bytes: &mut Vec<u8>, forfeit: Forfeit) {
    put_number(bytes, (2 * forfeit.kind.index() + forfeit.team.index()) as u64);
}

pub(super) fn take_forfeit(bytes: &mut &[u8]) -> Option<Forfeit> {
    let code = take_length(bytes)?;
    Some(Forfeit { kind: FORFEIT_KINDS.get(code / 2)?.kind, team: Team::BOTH[code % 2] })
}

fn put_cost(bytes: &mut Vec<u8>, cost: &Cost) {
    put_number(bytes, cost.moves);
    put_number(bytes, cost.nanoseconds);
    put_number(bytes, cost.most_nanoseconds);
    put_number(bytes, cost.nodes);
}

/// Takes one game's costs, the agent's and the opponent's, off the front of `bytes`.
pub(super) fn take_costs(bytes: &mut &[u8]) -> Option<[Cost; 2]> {
    Some([take_cost(bytes)?, take_cost(bytes)?])
}

fn take_cost(bytes: &mut &[u8]) -> Option<Cost> {
    Some(Cost {
        moves: take_number(bytes)?,
        nanoseconds: take_number(bytes)?,
        most_nanoseconds: take_number(bytes)?,
        nodes: take_number(bytes)?,
    })
}

fn put_cause(bytes: &mut Vec<u8>, cause: &ForfeitCause) {
    let message = cause.fault.to_string();
    let full_text = cause.fault.full_text();
    put_number(bytes, cause.run);
    put_forfeit(bytes, Forfeit { kind: cause.fault.kind(), team: cause.team });
    put_text(bytes, &message);
    put_text(bytes, if full_text == message { "" } else { full_text });
}

pub(super) fn decode_causes(mut bytes: &[u8]) -> Option<Vec<ForfeitCause>> {
    let mut causes = Vec::new();
    while !bytes.is_empty() {
        let run = take_number(&mut bytes)?;
        let Forfeit { kind, team } = take_forfeit(&mut bytes)?;
        let mut fault = Fault::new(kind, take_text(&mut bytes)?);
        let full_text = take_text(&mut bytes)?;
        if !full_text.is_empty() {
            fault = fault.with_full_text(full_text.to_owned());
        }
        causes.push(ForfeitCause { run, team, fault });
    }
    Some(causes)
}

fn put_text(bytes: &mut Vec<u8>, text: &str) {
    put_number(bytes, text.len() as u64);
    bytes.extend_from_slice(text.as_bytes());
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let length = take_length(bytes)?;
    str::from_utf8(bytes.split_off(..length)?).ok()
}

/// Zigzag order keeps small negative numbers short.
#[inline]
fn put_signed(bytes: &mut Vec<u8>, number: i64) {
    put_number(bytes, ((number << 1) ^ (number >> 63)).cast_unsigned());
}

#[inline]
pub(super) fn take_signed(bytes: &mut &[u8]) -> Option<i64> {
    let zigzag = take_number(bytes)?;
    Some((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
}

#[inline]
fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    usize::try_from(take_number(bytes)?).ok()
}
