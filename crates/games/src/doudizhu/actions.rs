//! A number for every move that any hand could make.

use std::sync::LazyLock;

use super::cards::Hand;
use super::cards::hashing::FastMap;
use super::cards::play::{Play, Rules};
use super::choices::Choices;
use super::rules::auction::TOP_BID;
use super::rules::state::Move;

/// The pass is 0, in the auction too. The bids from 1 up follow, and then the plays.
const FIRST_PLAY: usize = TOP_BID as usize + 1;

pub(super) struct Actions {
    /// In the order of the legal moves.
    plays: Vec<Play>,
    by_cards: FastMap<Hand, u32>,
}

impl Actions {
    #[inline]
    pub fn of(rules: Rules) -> &'static Self {
        static ONE_DECK: LazyLock<Actions> = LazyLock::new(|| Actions::new(Rules::OneDeck));
        static TWO_DECKS: LazyLock<Actions> = LazyLock::new(|| Actions::new(Rules::TwoDecks));
        if rules == Rules::OneDeck { &ONE_DECK } else { &TWO_DECKS }
    }

    fn new(rules: Rules) -> Self {
        let mut plays = Choices::lead(rules, rules.deck()).list();
        plays.retain(|play| play.cards.len() <= rules.largest_hand());

        let numbered = plays.iter().map(|play| play.cards).zip(FIRST_PLAY as u32..);
        let by_cards = numbered.chain([(Hand::EMPTY, 0)]).collect();
        Self { plays, by_cards }
    }

    pub fn count(&self) -> usize {
        FIRST_PLAY + self.plays.len()
    }

    #[inline]
    pub fn number(&self, mv: Move) -> usize {
        match mv {
            Move::Bid(bid) => bid.into(),
            Move::Play(play) => self.by_cards[&play.cards] as usize,
        }
    }

    #[inline]
    pub fn numbered(&self, action: usize, is_auction: bool) -> Move {
        match action {
            0 if !is_auction => Move::Play(Play::PASS),
            ..FIRST_PLAY => Move::Bid(action as u8),
            _ => Move::Play(self.plays[action - FIRST_PLAY]),
        }
    }
}
