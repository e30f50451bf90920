//! Finds outside programs whose play depends on more than their seed, such as ones that learn.
//!
//! Once a cell is played, new processes play a few of its games again. They are the latest games
//! of the process that had played most, and so had most to remember.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use arena_agents::process::Counter;
use arena_core::catalogue::AnyPlayers;
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Record, Team, Value};

use super::round::WorkerStatus;
use crate::host::{Pace, block_of};
use crate::spec::{AgentConfig, Cell};

/// One in so many of that process's games is played again.
const ONE_IN: u64 = 8;
/// The most that are.
const MAX_GAMES: usize = 16;

/// The latest games of one worker's players.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentGames {
    /// How many games they have played since they were made, or since a fault.
    total: u64,
    /// The latest first.
    games: VecDeque<PlayedGame>,
    /// Whether an agent relies on a server, which may charge for games.
    is_remote: bool,
}

#[derive(Clone, Copy, Debug)]
struct PlayedGame {
    run: u64,
    moves_digest: u64,
}

/// Whether a cell has programs that are assumed to be repeatable, and have not opted out. An agent
/// that awaits its moves is taken to rely on a server.
pub(super) fn applies_to(cell: &Cell, pace: Pace) -> bool {
    let is_exempt = |AgentConfig { params, outside, .. }: &AgentConfig| {
        *outside && params.get("recheck") == Some(&Value::Bool(false))
    };
    let is_assumed_repeatable =
        cell.is_repeatable() && !cell.is_sequential() && !matches!(pace, Pace::Concurrent(_));
    cell.is_outside() && is_assumed_repeatable && !cell.agents().any(is_exempt)
}

/// Whether a game is cheap to play again. One of a batch takes its whole block.
pub(super) fn is_cheap(run: u64, pace: Pace) -> bool {
    let Pace::Batched(open) = pace else { return true };
    let block = block_of(run, open);
    block.end - block.start == open
}

impl RecentGames {
    pub fn add(&mut self, cell: &Cell, run: u64, record: &Record, moves: &MoveCodes) {
        self.is_remote |= cell.agents().zip(Team::BOTH).any(|(agent, team)| {
            agent.outside && record.measures.get(team, Counter::Remote as usize) > 0
        });
        if record.forfeit.is_some() {
            self.total = 0;
            self.games.clear();
            return;
        }
        self.total += 1;
        self.games.truncate(MAX_GAMES - 1);
        self.games.push_front(PlayedGame { run, moves_digest: digest(moves) });
    }

    /// Becomes whichever has more games.
    pub fn keep_longer(&mut self, other: Self) {
        let is_remote = self.is_remote || other.is_remote;
        if other.total > self.total {
            *self = other;
        }
        self.is_remote = is_remote;
    }

    pub fn are_worth_checking(&self) -> bool {
        self.total > 0 && !self.is_remote
    }

    /// A game that new `players` play differently. A fault proves nothing, as it may be bad luck.
    pub fn first_difference(
        &self,
        players: &mut dyn AnyPlayers,
        status: &WorkerStatus,
    ) -> Option<u64> {
        for &PlayedGame { run, moves_digest } in
            self.games.iter().take(self.total.div_ceil(ONE_IN) as usize)
        {
            status.heartbeat();
            let record = players.play(run, &status.cancel).ok()?;
            if record.forfeit.is_some() {
                return None;
            }
            if digest(players.moves()) != moves_digest {
                return Some(run);
            }
        }

        None
    }
}

fn digest(moves: &MoveCodes) -> u64 {
    let mut hasher = DefaultHasher::new();
    moves.hash(&mut hasher);
    hasher.finish()
}
