//! Who sits where.

use serde::{Deserialize, Serialize};

use crate::model::{Params, Problem, Seat, Side, Team, Value};
use crate::text::names;

/// Where a cell's agent sits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seating {
    /// Games 2k and 2k + 1 share a deal, with the sides swapped.
    Both,
    /// Always the first side.
    First,
    /// Always the second side.
    Second,
    /// So many games share a deal, and the agent holds one seat after another.
    Each(u32),
    /// Always this one seat.
    Only(u32),
}

impl Seating {
    /// The key of a set-up that says where the agent sits.
    pub const KEY: &str = "seat";

    /// What a set-up asks for in a game of two sides.
    pub fn of(setup: &Params) -> Self {
        match setup.get(Self::KEY) {
            Some(Value::Text(seat)) if seat == "both" => Self::Both,
            Some(Value::Text(seat)) if seat == "second" => Self::Second,
            _ => Self::First,
        }
    }

    /// What it asks for in a match of so many `seats`, each of which plays for itself.
    pub(crate) fn among(seats: usize, setup: &Params) -> Result<Self, Problem> {
        let written = setup.get(Self::KEY).map(Value::to_string).unwrap_or_default();
        let seat = match &*names::fold(&written) {
            "each" | "all" | "both" => return Ok(Self::Each(seats as u32)),
            "first" => Some(0),
            "second" => Some(1),
            _ => written.parse().ok(),
        };
        seat.filter(|&seat| (seat as usize) < seats).map(Self::Only).ok_or_else(|| {
            let last = seats - 1;
            let message = format!("`seat` must be \"each\" or from 0 to {last}, not {written}");
            Problem::new(Self::KEY, message)
        })
    }

    /// Who sits where in a game.
    #[inline]
    pub fn lineup(self, run: u64) -> Lineup {
        let (lone_seat, lone_team) = match self {
            Self::Both if run % 2 == 1 => (0, Team::Opponent),
            Self::Both | Self::First => (0, Team::Agent),
            Self::Second => (0, Team::Opponent),
            Self::Each(seats) => ((run % u64::from(seats)) as Seat, Team::Agent),
            Self::Only(seat) => (seat as Seat, Team::Agent),
        };
        Lineup { lone_seat, lone_team }
    }

    /// How many games share a deal and count as one observation.
    #[inline]
    pub fn games_per_deal(self) -> u64 {
        match self {
            Self::Both => 2,
            Self::Each(seats) => seats.into(),
            Self::First | Self::Second | Self::Only(_) => 1,
        }
    }

    #[inline]
    pub(super) fn deal(self, run: u64) -> u64 {
        // A division by a constant is much faster.
        match self {
            Self::Both => run / 2,
            Self::Each(seats) => run / u64::from(seats),
            Self::First | Self::Second | Self::Only(_) => run,
        }
    }
}

/// The seats of one game. One team holds a single seat, and the other team all the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lineup {
    /// The single seat.
    pub lone_seat: Seat,
    /// The team that holds it.
    pub lone_team: Team,
}

impl Lineup {
    /// The team that holds a seat.
    #[inline]
    pub fn team(self, seat: Seat) -> Team {
        if seat == self.lone_seat { self.lone_team } else { self.lone_team.other() }
    }

    /// Which of its team's copies of an agent plays a seat, from 0.
    #[inline]
    pub fn copy(self, seat: Seat) -> usize {
        if seat == self.lone_seat { 0 } else { seat - usize::from(seat > self.lone_seat) }
    }

    /// The first seat that a team holds.
    pub fn first_seat(self, team: Team) -> Seat {
        if team == self.lone_team { self.lone_seat } else { Seat::from(self.lone_seat == 0) }
    }

    /// The agent's side.
    #[inline]
    pub fn side(self) -> Side {
        if self.team(0) == Team::Agent { Side::First } else { Side::Second }
    }
}
