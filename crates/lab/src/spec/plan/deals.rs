//! What the statistics must know of how a cell's games are dealt and seated.

use std::sync::Arc;

use arena_core::model::Value;
use arena_core::play::Seating;

use super::{AgentConfig, Cell};

/// How a cell's starting positions repeat, so that its games may not be independent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repetition {
    /// After how many deals the list starts again.
    pub length: u64,
    first_alike: Option<Arc<[u64]>>,
    /// How many different starts there are.
    pub starts: u64,
    /// See [`Cell::has_symmetries`].
    pub has_symmetries: bool,
    /// See [`Cell::games_per_deal`].
    pub games_per_deal: u64,
    /// Whether the games keep their moves, by which they can be told apart.
    pub has_moves: bool,
    /// Whether every agent may vary in ways that the seed does not decide.
    pub unseeded: bool,
}

impl Repetition {
    /// The first deal that starts as this one does.
    #[inline]
    pub fn start_of(&self, deal: u64) -> u64 {
        let index = deal % self.length;
        self.first_alike.as_ref().and_then(|all| all.get(index as usize).copied()).unwrap_or(index)
    }
}

/// How many deals start unlike all before them, given the first deal that is like each.
pub(crate) fn distinct_starts(first_alike: &[u64]) -> u64 {
    first_alike.iter().zip(0..).filter(|&(&first, deal)| first == deal).count() as u64
}

/// The factor from a game's score to that of the agent's whole role. A game's score is that of
/// seat 0, which may be one of several partners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScoreMultiplier {
    has_seat_0_in_even_runs: bool,
    has_seat_0_in_odd_runs: bool,
    /// The seats of the second role besides one.
    partners: i64,
}

impl ScoreMultiplier {
    /// For game number `run`, in which the agent had `role`.
    #[inline]
    pub fn of(self, run: u64, role: u8) -> i64 {
        let has_seat_0 = if run.is_multiple_of(2) {
            self.has_seat_0_in_even_runs
        } else {
            self.has_seat_0_in_odd_runs
        };
        let seat_0_has_partners = has_seat_0 == (role == 1);
        if seat_0_has_partners { 1 + self.partners } else { 1 }
    }
}

impl Cell {
    /// There is none if no start comes twice, or if the random streams show all that can vary.
    pub fn repetition(&self) -> Option<Repetition> {
        let length = self.starts.filter(|&length| length > 0)?;
        let games_per_deal = self.games_per_deal();
        if self.runs / games_per_deal <= length && self.first_alike.is_none() {
            return None;
        }

        let may_vary = |agent: &AgentConfig| agent.outside || agent.clocked || agent.unseeded;
        if length == 1 && !self.agents().any(may_vary) {
            return None;
        }
        Some(Repetition {
            length,
            first_alike: self.first_alike.clone(),
            starts: self.first_alike.as_deref().map_or(length, distinct_starts),
            has_symmetries: self.has_symmetries,
            games_per_deal,
            has_moves: self.agents().any(|agent| agent.keeps_moves),
            unseeded: self.agents().all(may_vary),
        })
    }

    /// The factor from its games' scores to those of a whole role.
    pub fn score_multiplier(&self) -> ScoreMultiplier {
        let seating = self.seating();
        ScoreMultiplier {
            has_seat_0_in_even_runs: seating != Seating::Second,
            has_seat_0_in_odd_runs: seating == Seating::First,
            partners: match self.setup.get("players") {
                Some(&Value::Int(players)) if self.own_seat.is_none() => (players - 2).max(0),
                _ => 0,
            },
        }
    }
}
