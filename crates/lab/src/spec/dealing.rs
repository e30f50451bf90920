//! What the statistics must know of how a cell's games are dealt.

use std::sync::Arc;

use arena_core::model::Value;
use arena_core::play::Seating;

use super::Cell;

/// How a cell's deals come round again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// After how many deals the list starts again.
    length: u64,
    first_alike: Option<Arc<[u64]>>,
    /// How many different starts there are.
    pub starts: u64,
    pub games_per_deal: u64,
    /// Whether the games keep their moves, by which they can be told apart.
    pub has_moves: bool,
    /// Whether every agent may vary in ways that the seed does not decide.
    pub unseeded: bool,
}

impl Cycle {
    /// The first deal that starts as this one does.
    #[inline]
    pub fn start_of(&self, deal: u64) -> u64 {
        let place = deal % self.length;
        self.first_alike.as_ref().and_then(|all| all.get(place as usize).copied()).unwrap_or(place)
    }
}

/// How many deals are the first of their kind.
pub(super) fn different_starts(first_alike: &[u64]) -> u64 {
    first_alike.iter().zip(0..).filter(|&(&first, deal)| first == deal).count() as u64
}

/// A game's score is that of seat 0, which may be one of several peasants. This says how many such
/// scores make up that of the whole role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoleShares {
    /// Whether the agent holds seat 0, in the even and in the odd games.
    has_first_seat: [bool; 2],
    /// The seats of the second role besides one.
    partners: i64,
}

impl RoleShares {
    /// For game number `run`, in which the agent had `role`.
    #[inline]
    pub fn of(self, run: u64, role: u8) -> i64 {
        let is_shared = self.has_first_seat[(run % 2) as usize] == (role == 1);
        1 + self.partners * i64::from(is_shared)
    }
}

impl Cell {
    /// There is none if no start comes twice, or if the streams show all that can vary.
    pub fn cycle(&self) -> Option<Cycle> {
        let games_per_deal = self.games_per_deal();
        let comes_again =
            |length| self.runs / games_per_deal > length || self.first_alike.is_some();
        let length = self.starts.filter(|&length| length > 0 && comes_again(length))?;
        let unseeded = || self.entrants().map(|it| it.outside || it.clocked || it.unseeded);
        (length > 1 || unseeded().any(|it| it)).then(|| Cycle {
            length,
            first_alike: self.first_alike.clone(),
            starts: self.first_alike.as_deref().map_or(length, different_starts),
            games_per_deal,
            has_moves: self.entrants().any(|entrant| entrant.keeps_moves),
            unseeded: unseeded().all(|it| it),
        })
    }

    pub fn role_shares(&self) -> RoleShares {
        let seating = self.seating();
        RoleShares {
            has_first_seat: [seating != Seating::Second, seating == Seating::First],
            partners: match self.setup.get("players") {
                Some(&Value::Int(players)) => (players - 2).max(0),
                _ => 0,
            },
        }
    }
}
