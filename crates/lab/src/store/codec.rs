//! Records as bytes: a byte of flags, then variable-length numbers.

use arena_core::model::move_codes::{MoveCodes, put_number as put, take_number as take};
use arena_core::model::{Ending, Forfeit, Outcome, Record, Team};

use crate::runner::Batch;
use crate::stats::FAULT_KINDS;

const COUNTERS: [(Team, usize); 4] =
    [(Team::Agent, 0), (Team::Agent, 1), (Team::Opponent, 0), (Team::Opponent, 1)];
const ENDING: u8 = 0b111;
const SECOND_ROLE: u8 = 1 << 3;
const RANDOM: u8 = 1 << 4;
const HAS_FORFEIT: u8 = 1 << 5;
const HAS_COUNTERS: u8 = 1 << 6;
const HAS_MOVES: u8 = 1 << 7;

pub(super) fn encode(batch: &Batch, bytes: &mut Vec<u8>) {
    for (index, Record { outcome, forfeit, random, measures }) in batch.records.iter().enumerate() {
        let moves = batch.moves.get(index);
        let counters = (!measures.is_empty())
            .then(|| COUNTERS.map(|(team, index)| measures.get(team, index) as u64));
        let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
        bytes.push(
            outcome.ending.0 as u8 & ENDING
                | flag(SECOND_ROLE, outcome.role == 1)
                | flag(RANDOM, *random)
                | flag(HAS_FORFEIT, forfeit.is_some())
                | flag(HAS_COUNTERS, counters.is_some())
                | flag(HAS_MOVES, moves.is_some()),
        );

        // Zigzag order keeps small negative scores short.
        put(bytes, (outcome.score << 1 ^ outcome.score >> 63) as u64);
        put(bytes, outcome.steps.into());
        if let Some(forfeit) = forfeit {
            put(bytes, 2 * forfeit.kind.index() as u64 + forfeit.team.index() as u64);
        }

        counters.into_iter().flatten().for_each(|count| put(bytes, count));
        if let Some(moves) = moves {
            put(bytes, moves.len() as u64);
            bytes.extend_from_slice(moves.bytes());
        }
    }
}

/// Takes one record off the front of `bytes`, and puts its moves into `moves`.
pub(super) fn decode(bytes: &mut &[u8], moves: &mut MoveCodes) -> Option<Record> {
    let flags = *bytes.split_off_first()?;
    let zigzag = u32::try_from(take(bytes)?).ok()?;
    let score = (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
    let steps = u32::try_from(take(bytes)?).ok()?;
    let mut outcome = Outcome::solo(Ending((flags & ENDING).into()), score, steps);
    outcome.role = u8::from(flags & SECOND_ROLE != 0);

    let mut record = Record { outcome, random: flags & RANDOM != 0, ..Record::default() };
    if flags & HAS_FORFEIT != 0 {
        let code = usize::try_from(take(bytes)?).ok()?;
        record.forfeit =
            Some(Forfeit { kind: FAULT_KINDS.get(code / 2)?.0, team: Team::BOTH[code % 2] });
    }
    if flags & HAS_COUNTERS != 0 {
        for (team, index) in COUNTERS {
            record.measures.add(team, index, take(bytes)? as i64);
        }
    }

    moves.clear();
    if flags & HAS_MOVES != 0 {
        for _ in 0..take(bytes)? {
            moves.push(take(bytes)?);
        }
    }
    Some(record)
}

#[cfg(test)]
mod tests {
    use arena_core::model::{FaultKind, Rng};

    use super::*;

    #[test]
    fn extreme_records_survive_the_round_trip() {
        let in_second_role = |mut outcome: Outcome| {
            outcome.role = 1;
            outcome
        };
        let records = [i32::MIN, -500, 0, i32::MAX].map(|score| Record {
            outcome: in_second_role(Outcome::solo(Ending(7), score, u32::MAX)),
            forfeit: Some(Forfeit {
                kind: FaultKind::IllegalMove,
                team: Team::BOTH[usize::from(score < 0)],
            }),
            random: score == 0,
            measures: {
                let mut measures = arena_core::model::Measures::default();
                measures.add(Team::Agent, 0, i64::MAX);
                measures.add(Team::Opponent, 1, 128);
                measures
            },
        });

        let batch = Batch {
            start: 0,
            records: records.to_vec(),
            moves: vec![[0, 127, u64::MAX].into_iter().collect(); 4],
            ..Batch::default()
        };
        let mut bytes = Vec::new();
        let mut moves = MoveCodes::default();
        encode(&batch, &mut bytes);

        let mut rest = &bytes[..];
        for record in records {
            assert_eq!(decode(&mut rest, &mut moves), Some(record));
            assert_eq!(moves, batch.moves[0]);
        }
        assert!(rest.is_empty());
    }

    #[test]
    fn noise_never_yields_more_moves_than_it_has_bytes() {
        let mut rng = Rng::from_seed(3);
        let mut moves = MoveCodes::default();
        for _ in 0..20_000 {
            let noise: Vec<_> = (0..rng.below(40)).map(|_| rng.next_u32() as u8).collect();
            moves.clear();
            decode(&mut &noise[..], &mut moves);
            assert!(moves.len() <= noise.len());
        }
    }
}
