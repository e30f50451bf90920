//! Finished games on their way to a journal.

use arena_agents::process::sources::Environment;
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Fault, Record, Team};
use arena_core::play::Cost;

/// Consecutive games of one cell.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The number of the first.
    pub start: u64,
    /// One for each game.
    pub records: Vec<Record>,
    /// Each game's move codes, or nothing if the cell keeps none.
    pub moves: Vec<MoveCodes>,
    /// What each game took the agent and the opponent, or nothing if that is not measured.
    pub costs: Vec<[Cost; 2]>,
    /// The causes of those of its forfeits that are reported, in order.
    pub causes: Vec<ForfeitCause>,
}

/// The fault through which a team lost a game.
#[derive(Clone, Debug)]
pub struct ForfeitCause {
    /// The game's number.
    pub run: u64,
    /// Who lost it.
    pub team: Team,
    /// Why.
    pub fault: Fault,
}

impl Batch {
    /// The number after its last game.
    #[inline]
    pub fn end(&self) -> u64 {
        self.start + self.records.len() as u64
    }

    /// Empties it for the games from `start` on, and keeps its memory.
    pub(super) fn restart(&mut self, start: u64) {
        self.start = start;
        self.records.clear();
        self.moves.clear();
        self.costs.clear();
        self.causes.clear();
    }

    /// Adds the games that come next.
    pub(super) fn append(&mut self, mut later: Self) {
        self.records.append(&mut later.records);
        self.moves.append(&mut later.moves);
        self.costs.append(&mut later.costs);
        self.causes.append(&mut later.causes);
    }

    /// Takes out the games from number `run` on, if there are any.
    pub(super) fn split_off(&mut self, run: u64) -> Option<Self> {
        if run >= self.end() {
            return None;
        }

        let kept = (run - self.start) as usize;
        Some(Self {
            start: run,
            records: self.records.split_off(kept),
            moves: self.moves.split_off(kept.min(self.moves.len())),
            costs: self.costs.split_off(kept.min(self.costs.len())),
            causes: self.causes.extract_if(.., |cause| cause.run >= run).collect(),
        })
    }
}

/// Where finished games go, under their cell's key. An error ends the run.
pub trait Sink: Send + Sync {
    /// Saves whole deals.
    fn save(&self, key: u64, batch: &Batch) -> Result<(), Error>;

    /// Saves a game whose pair lacks its other game.
    fn save_half_deal(&self, key: u64, game: &Batch) -> Result<(), Error>;

    /// Notes that a new process played one of the cell's games differently.
    fn mark_unrepeatable(&self, key: u64) -> Result<(), Error>;

    /// What the cell's programs need in their environment, to report the files that they use.
    fn environment(&self, _key: u64) -> Environment {
        Environment::new()
    }
}
