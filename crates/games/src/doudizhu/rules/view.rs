//! What one seat may see. The game behind a view is private to this module, and no method's
//! answer depends on a hidden card, so an agent cannot peek.

use arena_core::model::{Rng, Seat};
use arrayvec::ArrayVec;

use super::{
    Auction, CardPlay, Choices, Hand, Hands, Move, Play, Rank, State, Variant, turns_between,
};

/// What one seat may see. No answer depends on a hidden card.
#[derive(Clone, Copy)]
pub struct View<'a> {
    state: &'a State,
    seat: Seat,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn new(state: &'a State, seat: Seat) -> Self {
        Self { state, seat }
    }

    /// The seat that is looking.
    pub fn seat(self) -> Seat {
        self.seat
    }

    /// How many seats play.
    pub fn players(self) -> usize {
        self.state.table.players()
    }

    pub(crate) fn variant(self) -> Variant {
        self.state.table.variant()
    }

    /// Its own cards.
    pub fn hand(self) -> Hand {
        self.state.table.hands[self.seat]
    }

    /// The auction, while it lasts.
    #[inline]
    pub fn auction(self) -> Option<&'a Auction> {
        self.state.bidder.and(self.state.auction.as_ref())
    }

    /// The legal plays, once the auction is over.
    #[inline]
    pub fn choices(self) -> Choices {
        self.state.table.choices_of(self.seat)
    }

    /// Visits the legal bids or plays.
    #[inline]
    pub(crate) fn for_each_move(self, mut visit: impl FnMut(Move)) {
        match self.auction() {
            Some(auction) => auction.legal_bids().map(Move::Bid).for_each(visit),
            None => self.choices().for_each(|play| visit(Move::Play(play))),
        }
    }

    /// The plays that any hand could lead under these rules, for weighing what a play leaves.
    #[inline]
    pub fn leads(self, hand: Hand) -> Choices {
        Choices::lead(self.variant(), hand)
    }

    /// The landlord's seat, once the auction is over.
    pub fn landlord(self) -> Option<Seat> {
        self.auction().is_none().then(|| self.state.table.landlord())
    }

    /// How many seats after the landlord it sits, once the auction is over.
    pub(crate) fn role(self) -> Option<usize> {
        Some(turns_between(self.landlord()?, self.seat, self.players()))
    }

    /// The play to beat, or a pass for a lead.
    pub fn last(self) -> Play {
        self.state.table.last
    }

    /// The seat and the bid of each turn of this deal's auction. A pass is 0.
    pub fn bids(self) -> impl Iterator<Item = (Seat, u8)> {
        self.state.auction.iter().flat_map(Auction::bids)
    }

    /// What each peasant stands to win or lose.
    pub fn stake(self) -> i32 {
        self.state.stake()
    }

    /// How many more bombs this seat may play.
    pub fn bombs_left(self) -> u8 {
        self.state.table.bombs_left[self.seat]
    }

    /// How many cards a seat holds.
    pub fn cards_held(self, seat: Seat) -> u8 {
        self.state.table.hands[seat].len()
    }

    /// The fewest cards that an opponent holds.
    pub fn shortest_opponent(self) -> u8 {
        self.state.table.opponents(self.seat).map(|seat| self.cards_held(seat)).min().unwrap_or(0)
    }

    /// Whether the play to beat is a partner's.
    pub fn partner_holds_trick(self) -> bool {
        let table = &self.state.table;
        table.holder() != self.seat && table.allied(self.seat, table.holder())
    }

    /// The seat and the play of each turn since the auction.
    pub fn plays(self) -> impl Iterator<Item = (Seat, Play)> {
        self.state.plays()
    }

    /// The cards that each seat has played.
    pub fn played(self) -> Hands {
        let mut played = Hands::default();
        for (seat, cards) in self.state.turns() {
            played[seat] += cards;
        }
        played
    }

    /// The cards of each seat's latest turn.
    pub(crate) fn latest(self) -> Hands {
        let mut latest = Hands::default();
        for (seat, cards) in self.state.turns() {
            latest[seat] = cards;
        }
        latest
    }

    /// The cards of its own latest turn, if it has had one.
    #[inline]
    pub(crate) fn own_latest(self) -> Option<Hand> {
        self.state.latest_turn(self.seat)
    }

    /// The landlord's extra cards, if this seat has seen them. Only three players show them.
    pub fn kitty(self) -> Hand {
        let seen = self.players() < 4 || self.seat == self.state.table.landlord();
        if seen && self.auction().is_none() { self.state.kitty } else { Hand::EMPTY }
    }

    /// The whole table, in the two-player game, whose hands are open.
    pub fn open_table(self) -> Option<CardPlay> {
        (self.players() == 2).then_some(self.state.table)
    }

    /// The cards that the other players may hold.
    pub fn unseen(self) -> Hand {
        if let Some(table) = self.open_table() {
            return table.hands[1 - self.seat];
        }
        self.variant().deck() - self.hand() - self.played().into_iter().sum()
    }

    /// The cards that each seat is known to hold.
    pub fn known(self) -> Hands {
        if let Some(table) = self.open_table() {
            return table.hands;
        }
        let mut known = Hands::default();
        let landlord = self.state.table.landlord();
        known[landlord] = self.kitty().saturating_sub(self.played()[landlord]);
        known[self.seat] = self.hand();
        known
    }

    /// Deals the unseen cards at random to the places where they may be.
    pub fn guess_hands(self, rng: &mut Rng) -> Hands {
        let mut hands = self.known();
        let others = (0..self.players()).filter(|&seat| seat != self.seat);
        let loose = others.clone().fold(self.unseen(), |loose, seat| loose - hands[seat]);

        let mut loose: ArrayVec<Rank, 108> = loose.cards().collect();
        for seat in others {
            for _ in hands[seat].len()..self.cards_held(seat) {
                let card = loose.swap_remove(rng.below(loose.len() as u32) as usize);
                hands[seat] += Hand::of(card, 1);
            }
        }

        hands
    }

    /// The game as it is now, with the cards that this seat cannot see dealt afresh.
    pub(crate) fn guess_state(self, has_kitty: bool, rng: &mut Rng) -> State {
        let mut state = self.state.clone();
        state.redraw(self.seat, has_kitty, rng);
        state
    }

    /// The table as it is now, if the players hold `hands`.
    pub fn imagine(self, hands: Hands) -> CardPlay {
        let mut table = self.state.table;
        table.hands = hands;
        table
    }
}
