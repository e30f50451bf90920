//! What the opponents' cards tell without a search: sure wins, and the order in which to try plays.

use arrayvec::ArrayVec;

use crate::doudizhu::evaluation::for_each_piece;
use crate::doudizhu::rules::{CardPlay, Hand, Kind, MAX_PLAYERS, MOST_BOMBS, Play, Variant};

/// The hands that the seat to move plays against.
pub(super) struct Opponents {
    variant: Variant,
    hands: ArrayVec<Hand, { MAX_PLAYERS - 1 }>,
}

/// The pieces of a hand, by how they stand against the opponents' cards.
#[derive(Default)]
struct PieceCounts {
    /// Those that can be beaten.
    weak_solos: u8,
    weak_pairs: u8,
    weak_others: u8,
    /// Those whose rank is above all of the opponents' cards.
    top_solos: u8,
    top_pairs: u8,
    /// Other pairs that are above all of the opponents' pairs.
    unbeatable_pairs: u8,
    bombs: u8,
    /// The most cards that an opponent could shed in answer.
    answerable_cards: u8,
}

impl Opponents {
    pub fn of(table: &CardPlay) -> Self {
        let hands = table.opponents(table.turn()).map(|seat| table.hands[seat]).collect();
        Self { variant: table.variant(), hands }
    }

    /// At how many ranks they can beat a play without a bomb.
    #[inline]
    fn threat(&self, play: Play) -> i32 {
        self.hands.iter().map(|&hand| play.higher_in(hand).len() as i32).sum()
    }

    /// Whether the seat to move leads and is sure to go out first.
    pub fn leader_is_unstoppable(table: &CardPlay) -> bool {
        let choices = table.choices();
        let bombs_freely = table.bombs_left[table.turn()] >= MOST_BOMBS;
        choices.is_lead() && bombs_freely && Self::of(table).cannot_stop(choices.hand)
    }

    /// Whether a leader can win back the lead after every piece but one, before an opponent runs
    /// out of cards.
    fn cannot_stop(&self, hand: Hand) -> bool {
        let rocket = self.variant.rocket().cards;
        if self.hands.iter().any(|hand| !hand.at_least(4).is_empty() || hand.contains(rocket)) {
            return false;
        }

        let pieces = self.count_pieces(hand);
        if self.hands.iter().any(|hand| hand.len() <= pieces.answerable_cards) {
            return pieces.weak_solos + pieces.weak_pairs + pieces.weak_others <= 1;
        }

        // Each top card takes back the lead after a solo, and each two of them after a pair.
        let weak_pairs = pieces.weak_pairs.saturating_sub(pieces.unbeatable_pairs);
        let spare_top_pairs = pieces.top_pairs.saturating_sub(weak_pairs);
        let leads_lost = pieces.weak_others
            + weak_pairs.saturating_sub(pieces.top_pairs)
            + pieces.weak_solos.saturating_sub(pieces.top_solos + 2 * spare_top_pairs);
        leads_lost <= pieces.bombs + 1
    }

    #[inline]
    fn count_pieces(&self, hand: Hand) -> PieceCounts {
        let top = self.hands.iter().filter_map(|hand| hand.ranks().iter().last()).max();
        let top_pair = self.hands.iter().filter_map(|hand| hand.at_least(2).iter().last()).max();
        let mut counts = PieceCounts::default();
        for_each_piece(self.variant, hand, |piece, is_kicker| {
            let is_beatable = self.threat(piece) > 0;
            if is_kicker || is_beatable {
                counts.answerable_cards += piece.cards.len();
            }
            if is_kicker {
                return;
            }

            let is_top = Some(piece.rank) > top;
            match piece.kind() {
                Kind::Bomb | Kind::Rocket => counts.bombs += 1,
                Kind::Solo if is_top => counts.top_solos += 1,
                Kind::Pair if is_top => counts.top_pairs += 1,
                Kind::Pair if Some(piece.rank) > top_pair => counts.unbeatable_pairs += 1,
                _ if !is_beatable => {}
                Kind::Solo => counts.weak_solos += 1,
                Kind::Pair => counts.weak_pairs += 1,
                _ => counts.weak_others += 1,
            }
        });
        counts
    }

    /// Where a play comes in the search. Those that keep the lead, and leave few pieces to be
    /// beaten, are first.
    pub fn order(&self, hand: Hand, play: Play) -> i32 {
        let threat = self.threat(play);
        let mut cost = if play.is_pass() {
            25
        } else if threat > 0 && !play.is_bomb() {
            threat
        } else {
            -25
        };
        for_each_piece(self.variant, hand - play.cards, |piece, is_kicker| {
            if !is_kicker {
                cost += self.cost_of_keeping(piece);
            }
        });
        cost - i32::from(play.cards.len())
    }

    #[inline]
    fn cost_of_keeping(&self, piece: Play) -> i32 {
        if piece.is_bomb() {
            return -22;
        }
        match self.threat(piece) {
            0 => -12 * i32::from(piece.shape.length == 1),
            threat => 20 + 2 * threat,
        }
    }
}
