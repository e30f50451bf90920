//! Reads the batches of version 1, which releases 0.1.0 and 0.1.1 wrote.
//!
//! A header is as in version 2, but always starts with `FF 67 61 6D`. A body is only records, and
//! the key tells what they mean:
//!
//! | Key | Records |
//! |---|---|
//! | The cell's | Its games |
//! | That XOR the bytes `costs v1` | Empty ones, with a game's eight costs in the place of moves |
//! | Its complement | None: the cell is unrepeatable |
//!
//! A record differs from version 2 in two flags. Bits 0–2 are the whole ending. Bit 6 announces
//! four unsigned counters: two of the agent's, then two of the opponent's.

use arena_core::model::move_codes::{MoveCodes, take_number};
use arena_core::model::{Ending, Outcome, Record, Team};
use arena_core::play::Cost;

use super::codec;
use super::header::Header;

const TAG: [u8; 4] = *b"\xFFgam";
const COSTS_KEY: u64 = u64::from_le_bytes(*b"costs v1");
const COUNTERS_PER_TEAM: usize = 2;

const ENDING: u8 = 0b111;
const SECOND_ROLE: u8 = 1 << 3;
const RANDOM: u8 = 1 << 4;
const HAS_FORFEIT: u8 = 1 << 5;
const HAS_COUNTERS: u8 = 1 << 6;
const HAS_MOVES: u8 = 1 << 7;
/// How a record that holds costs starts: its flags, no score, no steps, and eight moves.
const COSTS_PREFIX: [u8; 4] = [HAS_MOVES, 0, 0, 8];

/// What a batch holds, with the key of its cell.
pub(super) enum Meaning {
    Games(u64),
    /// Only the plan's keys could tell which of the two it is. No cell has the other key.
    GamesOrCosts {
        games_key: u64,
        costs_key: u64,
    },
    Unrepeatable(u64),
}

/// What a batch holds, if it is of version 1.
pub(super) fn meaning(header: &Header, body: &[u8]) -> Option<Meaning> {
    if header.tag != TAG {
        None
    } else if header.games.is_empty() {
        Some(Meaning::Unrepeatable(!header.key))
    } else if body.starts_with(&COSTS_PREFIX) {
        Some(Meaning::GamesOrCosts { games_key: header.key, costs_key: header.key ^ COSTS_KEY })
    } else {
        Some(Meaning::Games(header.key))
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
    let score = codec::take_signed(bytes)?;
    let steps = u32::try_from(take_number(bytes)?).ok()?;
    let role = u8::from(flags & SECOND_ROLE != 0);
    record.outcome = Outcome { ending: Ending((flags & ENDING).into()), score, steps, role };
    record.random = flags & RANDOM != 0;
    record.forfeit =
        if flags & HAS_FORFEIT != 0 { Some(codec::take_forfeit(bytes)?) } else { None };

    record.measures.clear();
    if flags & HAS_COUNTERS != 0 {
        for team in Team::BOTH {
            for counter in 0..COUNTERS_PER_TEAM {
                let count = i64::try_from(take_number(bytes)?).unwrap_or(i64::MAX);
                record.measures.add(team, counter, count);
            }
        }
    }

    moves.clear();
    if flags & HAS_MOVES != 0 {
        codec::take_moves(bytes, moves)?;
    }
    Some(())
}

/// Takes one game's costs off the front of `bytes`.
pub(super) fn take_costs(bytes: &mut &[u8]) -> Option<[Cost; 2]> {
    *bytes = bytes.strip_prefix(&COSTS_PREFIX)?;
    codec::take_costs(bytes)
}
