//! The play of the cards with every hand known: a small value that searches copy freely.

use arena_core::model::Seat;

use super::{Choices, Hand, Play, Variant};

pub(crate) const MAX_PLAYERS: usize = 4;

/// No hand holds more bombs than this.
pub(crate) const MOST_BOMBS: u8 = 8;

/// An allowance of bombs that no hand can use up.
pub(crate) const NO_LIMIT: u8 = u8::MAX;

/// A hand for each seat; those beyond the players are empty.
pub type Hands = [Hand; MAX_PLAYERS];

/// How many turns after `from` the seat `to` plays.
#[inline(always)]
pub(crate) fn turns_between(from: Seat, to: Seat, players: usize) -> usize {
    if to >= from { to - from } else { to + players - from }
}

/// The play of the cards with every hand known. It is small, so a search copies it freely.
#[derive(Clone, Copy, Debug)]
pub struct CardPlay {
    pub(crate) hands: Hands,
    /// The play to beat, or a pass for a lead.
    pub(crate) last: Play,
    /// How many more bombs each seat may play.
    pub(crate) bombs_left: [u8; MAX_PLAYERS],
    players: u8,
    landlord: u8,
    turn: u8,
    holder: u8,
}

impl CardPlay {
    /// A table at which `leader` is about to lead.
    #[inline]
    pub(crate) fn new(players: usize, hands: Hands, landlord: Seat, leader: Seat) -> Self {
        Self {
            hands,
            last: Play::PASS,
            bombs_left: [NO_LIMIT; MAX_PLAYERS],
            players: players as u8,
            landlord: landlord as u8,
            turn: leader as u8,
            holder: leader as u8,
        }
    }

    /// How many seats play.
    #[inline]
    pub fn players(&self) -> usize {
        self.players.into()
    }

    #[inline]
    pub(crate) fn variant(&self) -> Variant {
        Variant::for_players(self.players())
    }

    /// The landlord's seat.
    #[inline]
    pub fn landlord(&self) -> Seat {
        self.landlord.into()
    }

    /// The seat to move.
    #[inline]
    pub fn turn(&self) -> Seat {
        usize::from(self.turn) % MAX_PLAYERS
    }

    /// The cards that a seat holds.
    #[inline]
    pub fn hand(&self, seat: Seat) -> Hand {
        self.hands[seat]
    }

    /// The play to beat, or a pass for a lead.
    #[inline]
    pub fn last(&self) -> Play {
        self.last
    }

    /// The seat that made the last play, or the leader.
    #[inline]
    pub fn holder(&self) -> Seat {
        usize::from(self.holder) % MAX_PLAYERS
    }

    /// Whether two seats win together.
    #[inline]
    pub fn allied(&self, one: Seat, other: Seat) -> bool {
        (one == self.landlord()) == (other == self.landlord())
    }

    /// The seats that play against `seat`.
    pub fn opponents(&self, seat: Seat) -> impl Iterator<Item = Seat> {
        (0..self.players()).filter(move |&other| !self.allied(seat, other))
    }

    /// The seat that has played its last card.
    #[inline]
    pub fn winner(&self) -> Option<Seat> {
        self.hands[self.holder()].is_empty().then(|| self.holder())
    }

    /// The plays of the seat to move.
    #[inline]
    pub fn choices(&self) -> Choices {
        self.choices_of(self.turn())
    }

    #[inline]
    pub(crate) fn choices_of(&self, seat: Seat) -> Choices {
        let may_bomb = self.bombs_left[seat] > 0;
        Choices { variant: self.variant(), hand: self.hands[seat], last: self.last, may_bomb }
    }

    /// Makes a legal play.
    #[inline]
    pub fn play(&mut self, play: Play) {
        if !play.is_pass() {
            let seat = self.turn();
            self.hands[seat] -= play.cards;
            self.bombs_left[seat] -= u8::from(play.is_bomb());
            self.last = play;
            self.holder = self.turn;
        }

        self.turn = if self.turn + 1 == self.players { 0 } else { self.turn + 1 };
        if self.turn == self.holder {
            self.last = Play::PASS;
        }
    }

    /// The table after a legal play.
    #[inline]
    pub fn after(mut self, play: Play) -> Self {
        self.play(play);
        self
    }
}
