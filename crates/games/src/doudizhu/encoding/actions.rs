//! A number for every move that any hand could make.

use std::sync::LazyLock;

use crate::doudizhu::rules::{Choices, FastMap, Hand, Move, Play, TOP_BID, Variant};

/// The pass is 0, in the auction too. The bids from 1 up follow, and then the plays.
const FIRST_PLAY: usize = TOP_BID as usize + 1;

pub(super) struct Actions {
    /// In the order of the legal moves.
    plays: Vec<Play>,
    by_cards: FastMap<Hand, u32>,
}

impl Actions {
    #[inline]
    pub fn of(variant: Variant) -> &'static Self {
        static ONE_DECK: LazyLock<Actions> = LazyLock::new(|| Actions::new(Variant::OneDeck));
        static TWO_DECKS: LazyLock<Actions> = LazyLock::new(|| Actions::new(Variant::TwoDecks));
        if variant == Variant::OneDeck { &ONE_DECK } else { &TWO_DECKS }
    }

    fn new(variant: Variant) -> Self {
        let mut plays = Choices::lead(variant, variant.deck()).list();
        plays.retain(|play| play.cards.len() <= variant.largest_hand());

        let numbered = plays.iter().map(|play| play.cards).zip(FIRST_PLAY as u32..);
        let by_cards = numbered.chain([(Hand::EMPTY, 0)]).collect();
        Self { plays, by_cards }
    }

    pub fn count(&self) -> usize {
        FIRST_PLAY + self.plays.len()
    }

    #[inline]
    pub fn action_of(&self, mv: Move) -> usize {
        match mv {
            Move::Bid(bid) => bid.into(),
            Move::Play(play) => self.by_cards[&play.cards] as usize,
        }
    }

    #[inline]
    pub fn move_of(&self, action: usize, is_auction: bool) -> Move {
        match action {
            0 if !is_auction => Move::Play(Play::PASS),
            ..FIRST_PLAY => Move::Bid(action as u8),
            _ => Move::Play(self.plays[action - FIRST_PLAY]),
        }
    }
}
