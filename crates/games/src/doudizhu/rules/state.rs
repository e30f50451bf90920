//! One game from the deal to the score.

use std::fmt;

use arena_core::model::{Outcome, Rng, Seat, Side};
use arrayvec::ArrayVec;

use super::{Auction, CardPlay, Deal, Hand, Hands, MAX_PLAYERS, Play, Variant, View, classify};

/// After this many deals that nobody bids on, the first to speak is the landlord at a stake of 1,
/// so that every game ends.
const MAX_DEALS: u8 = 10;

/// Every card played alone, with everyone else passing.
const MAX_TURNS: usize = 108 * MAX_PLAYERS;

/// One turn's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A bid from 1 to 3, or 0 for a pass.
    Bid(u8),
    /// Cards or a pass, once the auction is over.
    Play(Play),
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bid(0) => Play::PASS.fmt(out),
            Self::Bid(bid) => write!(out, "bid {bid}"),
            Self::Play(play) => play.fmt(out),
        }
    }
}

/// One game in play, with every hand. Agents never get it: each gets its [`View`].
#[derive(Clone, Debug)]
pub struct State {
    /// During the auction only its hands have meaning.
    pub(crate) table: CardPlay,
    /// The landlord's extra cards.
    pub(crate) kitty: Hand,
    /// `None` in a game without bidding.
    pub(crate) auction: Option<Auction>,
    /// The seat to bid, while the auction lasts.
    pub(crate) bidder: Option<Seat>,
    /// The seat of the first turn in `history`.
    pub(crate) opener: Seat,
    /// The cards of each turn since the auction.
    history: ArrayVec<Hand, MAX_TURNS>,
    /// Bombs and rockets played.
    bombs: u8,
    /// Bids and passes in all auctions, which count as steps.
    bids: u8,
    deals: u8,
}

impl State {
    /// A game without bidding, in which seat 0 is the landlord.
    #[inline]
    pub(crate) fn new(players: usize, mut hands: Hands, kitty: Hand, opener: Seat) -> Self {
        hands[0] += kitty;
        Self {
            table: CardPlay::new(players, hands, 0, opener),
            kitty,
            auction: None,
            bidder: None,
            opener,
            history: ArrayVec::new(),
            bombs: 0,
            bids: 0,
            deals: 1,
        }
    }

    /// A shuffled deal with its auction about to start.
    pub(crate) fn with_auction(players: usize, world: &mut Rng) -> Self {
        let (hands, kitty) = Deal::Full.hands(players, world);
        let auction = Auction::new(players, world.below(players as u32) as Seat);
        Self::before_auction(players, hands, kitty, auction)
    }

    /// These cards, with an auction that is about to start.
    pub(crate) fn before_auction(
        players: usize,
        hands: Hands,
        kitty: Hand,
        auction: Auction,
    ) -> Self {
        let dealt = Self::new(players, hands, Hand::EMPTY, 0);
        Self { kitty, bidder: auction.turn(), auction: Some(auction), ..dealt }
    }

    /// How often the cards have been dealt.
    pub(crate) fn deals(&self) -> u8 {
        self.deals
    }

    /// Makes a fresh deal the one that follows `deals - 1` on which everyone passed.
    pub(crate) fn set_deals(&mut self, deals: u64) {
        self.deals = deals.clamp(1, MAX_DEALS.into()) as u8;
        self.bids = (self.deals - 1) * self.table.players() as u8;
    }

    /// Deals again the cards that `seat` cannot see. Given hands come without a kitty.
    pub(crate) fn redraw(&mut self, seat: Seat, has_kitty: bool, rng: &mut Rng) {
        let view = View::new(self, seat);
        let hands = view.guess_hands(rng);
        let played = view.played();
        let variant = view.variant();

        if has_kitty && view.kitty().is_empty() {
            let source = match view.landlord() {
                Some(landlord) => hands[landlord] + played[landlord],
                None => variant.deck() - hands.into_iter().sum(),
            };
            let mut cards: Vec<_> = source.cards().collect();
            rng.shuffle(&mut cards);
            self.kitty = cards.into_iter().take(variant.kitty_size().into()).collect();
        }
        self.table.hands = hands;
    }

    #[inline]
    pub(crate) fn turn(&self) -> Option<Seat> {
        match self.bidder {
            Some(bidder) => Some(bidder),
            None if self.table.winner().is_some() => None,
            None => Some(self.table.turn()),
        }
    }

    /// Makes a legal play.
    #[inline]
    pub(crate) fn play(&mut self, play: Play) {
        self.history.push(play.cards);
        self.bombs += u8::from(play.is_bomb());
        self.table.play(play);
    }

    /// Makes a legal bid. The last one seats the landlord, or has the cards dealt again.
    pub(crate) fn bid(&mut self, bid: u8, world: &mut Rng) {
        let Some(auction) = &mut self.auction else { return };
        auction.bid(bid);
        self.bids += 1;
        self.bidder = auction.turn();
        if self.bidder.is_some() {
            return;
        }

        let players = self.table.players();
        let landlord = match auction.highest() {
            Some((seat, _)) => seat,
            None if self.deals == MAX_DEALS => auction.first(),
            None => {
                let bids = self.bids;
                let deals = self.deals + 1;
                *self = Self { bids, deals, ..Self::with_auction(players, world) };
                return;
            }
        };

        self.table = CardPlay::new(players, self.table.hands, landlord, landlord);
        self.table.hands[landlord] += self.kitty;
        self.table.bombs_left = auction.bomb_limits(landlord);
        self.opener = landlord;
    }

    /// The seat and the cards of each turn since the auction. A pass has no cards.
    pub(crate) fn turns(&self) -> impl Iterator<Item = (Seat, Hand)> {
        let seats = (0..self.table.players()).cycle().skip(self.opener);
        seats.zip(self.history.iter().copied())
    }

    /// The cards of a seat's latest turn, if it has had one.
    #[inline]
    pub(crate) fn latest_turn(&self, seat: Seat) -> Option<Hand> {
        let players = self.table.players();
        let turns_since = (self.opener + self.history.len() + players - 1 - seat) % players;
        self.history.iter().rev().nth(turns_since).copied()
    }

    /// The seat and the play of each turn since the auction.
    pub(crate) fn plays(&self) -> impl Iterator<Item = (Seat, Play)> {
        let variant = self.table.variant();
        self.turns()
            .map(move |(seat, cards)| (seat, classify(variant, cards).unwrap_or(Play::PASS)))
    }

    /// What each peasant stands to win or lose.
    #[inline]
    pub(crate) fn stake(&self) -> i32 {
        let bid = self.auction.as_ref().map_or(1, |auction| auction.to_beat().max(1));
        if self.table.variant() == Variant::TwoDecks {
            return bid.into();
        }
        let doubles_for_spring = self.auction.is_some() && self.is_spring();
        i32::from(bid) << (self.bombs + u8::from(doubles_for_spring))
    }

    /// Whether the game ended with no play by the peasants, or none but the lead by the landlord.
    fn is_spring(&self) -> bool {
        let landlord = self.table.landlord();
        let plays = |by_landlord: bool| {
            let made = self.turns().filter(|(_, cards)| !cards.is_empty());
            made.filter(|&(seat, _)| (seat == landlord) == by_landlord).count()
        };

        match self.table.winner() {
            None => false,
            Some(winner) if winner == landlord => plays(false) == 0,
            Some(_) => plays(true) == 1,
        }
    }

    /// A seat's own result. The landlord settles with every peasant.
    #[inline]
    pub(crate) fn outcome(&self, seat: Seat) -> Outcome {
        let table = &self.table;
        let won = table.allied(seat, table.holder());
        let is_landlord = table.landlord() == seat;
        let role = if is_landlord { 0 } else { 1 };
        let payers = if is_landlord { table.players() - 1 } else { 1 };
        let winner = if won { Side::First } else { Side::Second };
        let steps = u32::from(self.bids) + self.history.len() as u32;
        Outcome::for_stake(winner, self.stake() * payers as i32, role, steps)
    }
}
