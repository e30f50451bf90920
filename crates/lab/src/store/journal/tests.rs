use std::fs;

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Ending, Fault, FaultKind, Forfeit, Outcome, Record, Rng, Team};
use arena_core::play::Cost;
use tempfile::NamedTempFile;

use super::header::Header;
use super::{JournalReader, JournalWriter, codec, v1};
use crate::runner::{Batch, ForfeitCause, Sink};

const KEY: u64 = 0x0123_4567_89ab_cdef;

/// Four games from number 10 on, with the largest and smallest values of every field.
fn extreme_batch() -> Batch {
    let mut batch = Batch { start: 10, ..Batch::default() };
    for (score, ending) in [(i64::MIN, 6), (-500, 7), (0, 8), (i64::MAX, u16::MAX)] {
        let team = if score < 0 { Team::Opponent } else { Team::Agent };
        let mut record = Record {
            outcome: Outcome { ending: Ending(ending), score, steps: u32::MAX, role: 1 },
            forfeit: Some(Forfeit { kind: FaultKind::IllegalMove, team }),
            random: score == 0,
            ..Record::default()
        };
        record.measures.add(Team::Agent, 0, score);
        record.measures.add(Team::Opponent, 40, -score.signum());
        if score > 0 {
            record.measures.add_reported(Team::Agent, &serde_json::json!({ "tokens": 2.5 }));
            record.measures.report_mut(Team::Opponent).is_lost = true;
        }

        let cost = Cost { moves: ending.into(), nanoseconds: u64::MAX, ..Cost::default() };
        batch.records.push(record);
        batch.moves.push([0, 127, u64::MAX].into_iter().collect());
        batch.costs.push([Cost { nodes: 3, ..Cost::default() }, cost]);
    }

    let fault = Fault::new(FaultKind::IllegalMove, "蛇").with_full_text("蛇\nand more".to_owned());
    batch.causes.push(ForfeitCause { run: 11, team: Team::Opponent, fault });
    batch
}

fn read_all(reader: &JournalReader) -> Batch {
    let mut batch = Batch { causes: reader.causes(KEY).unwrap(), ..Batch::default() };
    let visit = |_, record: &mut Record, moves: &MoveCodes| {
        batch.records.push(record.clone());
        batch.moves.push(moves.clone());
        Ok(())
    };
    reader.read_games(KEY, 0..100, visit).unwrap();
    reader.read_costs(KEY, 0..100, &mut |_, costs| batch.costs.push(costs)).unwrap();
    batch
}

#[track_caller]
fn assert_same(found: &Batch, expected: &Batch) {
    assert_eq!(found.records, expected.records);
    assert_eq!(found.moves, expected.moves);
    assert_eq!(found.costs, expected.costs);
    assert_eq!(format!("{:?}", found.causes), format!("{:?}", expected.causes));
}

#[test]
fn extreme_games_survive_the_round_trip() {
    let writer = JournalWriter::temporary().unwrap();
    writer.save(KEY, &extreme_batch()).unwrap();
    assert_same(&read_all(&writer.reader().unwrap()), &extreme_batch());
}

#[test]
fn each_type_of_batch_is_only_what_it_is() {
    let writer = JournalWriter::temporary().unwrap();
    writer.save_half_deal(KEY, &extreme_batch()).unwrap();
    writer.mark_unrepeatable(KEY).unwrap();

    let reader = writer.reader().unwrap();
    assert_same(&read_all(&reader), &Batch::default());
    assert_same(&reader.half_deals(KEY).unwrap()[0], &extreme_batch());
    assert!(reader.is_unrepeatable(KEY).unwrap());
    assert!(!reader.is_unrepeatable(!KEY).unwrap());
}

#[test]
fn a_plain_game_takes_three_bytes() {
    let record = Record { outcome: Outcome::duel(None, 9), random: true, ..Record::default() };
    let mut bytes = Vec::new();
    codec::encode(&Batch { records: vec![record; 2], ..Batch::default() }, &mut bytes);
    assert_eq!(bytes, [0, 0, 0x12, 2, 9, 0x12, 2, 9]);
}

#[test]
fn a_newer_version_is_refused_and_left_alone() {
    let header =
        Header { tag: *b"\xFFa\x03g", key: KEY, games: 0..0, body_length: 0, body_checksum: 0 };
    let resumed_by_newer = [b"arena journal 2\n", &header.to_bytes()[..]].concat();

    for bytes in [b"arena journal 3\n".to_vec(), resumed_by_newer] {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, &bytes).unwrap();
        let read = JournalReader::open(file.path()).and_then(|reader| reader.end_of(KEY));
        let resumed =
            JournalWriter::open(file.path()).and_then(|writer| writer.reader()?.end_of(KEY));

        for error in [read.unwrap_err(), resumed.unwrap_err()] {
            assert!(error.to_string().contains("format version 3"), "{error}");
        }
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}

#[test]
fn a_damaged_signature_costs_no_game() {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, "arena jo\0\0\0").unwrap();
    JournalWriter::open(file.path()).unwrap().save(KEY, &extreme_batch()).unwrap();
    assert_same(&read_all(&JournalReader::open(file.path()).unwrap()), &extreme_batch());
}

#[test]
fn noise_never_yields_more_than_it_has_bytes() {
    let mut rng = Rng::from_seed(3);
    for _ in 0..20_000 {
        let noise: Vec<_> = (0..rng.below(40)).map(|_| rng.next_u32() as u8).collect();
        for take_record in [v1::take_record, codec::take_record] {
            let mut record = Record::default();
            let mut moves = MoveCodes::default();
            take_record(&mut &noise[..], &mut record, &mut moves);
            assert!(moves.len() + record.measures.len() <= noise.len());
        }
        codec::decode(&noise, 0..3);
    }
}
