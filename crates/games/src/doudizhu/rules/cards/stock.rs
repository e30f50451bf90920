//! The cards that are still to be dealt.

use arena_core::model::Rng;
use arrayvec::ArrayVec;

use super::{Hand, Rank};

/// A card: the suit (1 to 4, or 5 for a joker) in the high four bits, and the face (A, 2, 3 ... K,
/// small joker, big joker) in the low four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Card(u8);

impl Card {
    const DECK: [Self; 54] = {
        let mut deck = [Self(0x5D); 54];
        deck[53] = Self(0x5E);
        let mut index = 0;
        while index < 52 {
            deck[index as usize] = Self(((index / 13 + 1) << 4) | (index % 13));
            index += 1;
        }
        deck
    };

    #[inline]
    fn rank(self) -> Rank {
        const OF_FACE: [Rank; 16] = [11, 12, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 14, 0];
        OF_FACE[usize::from(self.0 & 0xF)]
    }
}

/// The cards that are still to be dealt.
pub(crate) struct Stock(ArrayVec<Card, 108>);

impl Stock {
    /// One or two whole decks.
    #[inline]
    pub fn new(decks: u8) -> Self {
        let mut cards = ArrayVec::new();
        for _ in 0..decks {
            cards.try_extend_from_slice(&Card::DECK).expect("there are at most two decks");
        }
        Self(cards)
    }

    /// Takes `count` cards at random, as a Fisher-Yates shuffle does.
    #[inline]
    pub fn draw(&mut self, count: u8, rng: &mut Rng) -> Hand {
        let mut hand = Hand::EMPTY;
        let mut left = self.0.len();
        let cards = self.0.as_mut_slice();
        let mut take = |index: u32, left: &mut usize| {
            *left -= 1;
            hand += Hand::of(cards[index as usize].rank(), 1);
            cards[index as usize] = cards[*left];
        };

        for _ in 0..count / 8 {
            for index in rng.below_falling::<8>(left as u32) {
                take(index, &mut left);
            }
        }
        for _ in 0..count % 8 {
            take(rng.below(left as u32), &mut left);
        }

        self.0.truncate(left);
        hand
    }
}

#[cfg(test)]
mod tests {
    use super::super::letter;
    use super::*;

    #[test]
    fn bytes_decode_to_playing_order() {
        let letters = [0x10, 0x21, 0x32, 0x4C, 0x5D, 0x5E].map(|byte| letter(Card(byte).rank()));
        assert_eq!(letters, ['A', '2', '3', 'K', 'B', 'R']);
        assert_eq!((Card::DECK[0], Card::DECK[51]), (Card(0x10), Card(0x4C)));
        assert_eq!(Stock::new(2).draw(108, &mut Rng::from_seed(1)), Hand::decks(2));
    }
}
