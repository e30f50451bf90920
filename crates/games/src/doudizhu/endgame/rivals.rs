//! What can be told about a hand from its opponents' cards, without a search.

use arrayvec::ArrayVec;

use crate::doudizhu::cards::Hand;
use crate::doudizhu::cards::outline::for_each_piece;
use crate::doudizhu::cards::play::{Kind, Play, Rules};
use crate::doudizhu::rules::table::{CardPlay, MAX_PLAYERS, MOST_BOMBS};

/// The hands that the seat to move plays against.
pub(super) struct Rivals {
    rules: Rules,
    hands: ArrayVec<Hand, { MAX_PLAYERS - 1 }>,
}

impl Rivals {
    pub fn of(table: &CardPlay) -> Self {
        let hands = table.opponents(table.turn()).map(|seat| table.hands[seat]).collect();
        Self { rules: table.rules(), hands }
    }

    /// At how many ranks they can beat a play without a bomb.
    #[inline]
    fn threat(&self, play: Play) -> i32 {
        self.hands.iter().map(|&hand| play.higher_in(hand).len() as i32).sum()
    }

    /// Whether the seat to move leads and is sure to go out first.
    pub fn cannot_stop(table: &CardPlay) -> bool {
        let choices = table.choices();
        let bombs_freely = table.bombs_left[table.turn()] >= MOST_BOMBS;
        choices.is_lead() && bombs_freely && Self::of(table).are_outrun_by(choices.hand)
    }

    /// Whether a leader can win back the lead after every piece but one, before an opponent runs
    /// out of cards.
    fn are_outrun_by(&self, hand: Hand) -> bool {
        let rocket = self.rules.rocket().cards;
        if self.hands.iter().any(|hand| !hand.at_least(4).is_empty() || hand.contains(rocket)) {
            return false;
        }

        // Ranks above all of theirs: each card takes back a solo, and each two of them a pair.
        let top = self.hands.iter().filter_map(|hand| hand.ranks().iter().last()).max();
        let top_pair = self.hands.iter().filter_map(|hand| hand.at_least(2).iter().last()).max();
        let mut solos = 0_u8;
        let mut pairs = 0_u8;
        let mut others = 0;
        let mut answers = 0;
        let mut high_cards = 0;
        let mut high_pairs = 0;
        let mut sure_pairs = 0;
        let mut bombs = 0;
        for_each_piece(self.rules, hand, |piece, is_kicker| {
            let high = Some(piece.rank) > top;
            let beatable = self.threat(piece) > 0;
            match piece.kind() {
                _ if is_kicker => answers += piece.cards.len(),
                Kind::Bomb | Kind::Rocket => bombs += 1,
                Kind::Solo if high => high_cards += 1,
                Kind::Pair if high => high_pairs += 1,
                Kind::Pair if Some(piece.rank) > top_pair => sure_pairs += 1,
                _ if !beatable => {}
                Kind::Solo => solos += 1,
                Kind::Pair => pairs += 1,
                _ => others += 1,
            }
            answers += if beatable && !is_kicker { piece.cards.len() } else { 0 };
        });
        if self.hands.iter().any(|hand| hand.len() <= answers) {
            return solos + pairs + others <= 1;
        }

        let pairs = pairs.saturating_sub(sure_pairs);
        let spare_pairs = u8::saturating_sub(high_pairs, pairs);
        let lost = others
            + pairs.saturating_sub(high_pairs)
            + solos.saturating_sub(high_cards + 2 * spare_pairs);
        lost <= bombs + 1
    }

    /// Where a play comes in the search. Those that keep the lead, and leave few pieces to be
    /// beaten, are first.
    pub fn order(&self, hand: Hand, play: Play) -> i32 {
        let mut cost = match self.threat(play) {
            _ if play.is_pass() => 25,
            threat if threat > 0 && !play.is_bomb() => threat,
            _ => -25,
        };
        for_each_piece(self.rules, hand - play.cards, |piece, is_kicker| {
            cost += match self.threat(piece) {
                _ if is_kicker => 0,
                _ if piece.is_bomb() => -22,
                0 => -12 * i32::from(piece.shape.length == 1),
                threat => 20 + 2 * threat,
            };
        });
        cost - i32::from(play.cards.len())
    }
}
