//! Two measures of a hand: its weighted greedy split into plays, and its resource consumption R.

use arrayvec::ArrayVec;

use super::play::{Kind, Play, Rules, Shape};
use super::{BIG_JOKER, Hand, TWO};
use crate::doudizhu::choices::{Choices, classify};

/// What a card weighs in each category that has no kickers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bases(pub [i32; 8]);

impl Bases {
    pub const NAMES: [&str; 8] =
        ["solo", "pair", "trio", "solo_chain", "pair_chain", "plane", "bomb", "rocket"];
    pub const STANDARD: Self = Self([1, 2, 3, 3, 4, 5, 25, 50]);

    /// The base of the play's category times its cards. Kickers weigh what they would alone.
    pub fn weight(&self, play: Play) -> i32 {
        let [solo, pair, trio, solo_chain, pair_chain, plane, bomb, rocket] = self.0;
        let base = match play.kind() {
            Kind::Pass | Kind::Solo | Kind::FourSolos | Kind::FourPairs => solo,
            Kind::Pair => pair,
            Kind::Trio | Kind::TrioSolo | Kind::TrioPair => trio,
            Kind::SoloChain => solo_chain,
            Kind::PairChain => pair_chain,
            Kind::Plane | Kind::PlaneSolos | Kind::PlanePairs => plane,
            Kind::Bomb => bomb,
            Kind::Rocket => rocket,
        };

        let (count, width) = play.shape.kickers();
        let kickers = i32::from(count * width);
        base * (i32::from(play.cards.len()) - kickers)
            + kickers * if width == 2 { pair } else { solo }
    }
}

/// A hand as a list of plays, heaviest first.
#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub pieces: ArrayVec<Play, 33>,
    /// The sum of their weights.
    pub value: i32,
}

impl Split {
    /// Takes out the heaviest play until the hand is empty, then gives the trios their kickers.
    /// At most `bombs` of the pieces are bombs.
    pub fn new(rules: Rules, mut hand: Hand, bases: &Bases, mut bombs: u8) -> Self {
        let mut split = Self { pieces: ArrayVec::new(), value: 0 };
        while !hand.is_empty() {
            let piece =
                heaviest(Choices { may_bomb: bombs > 0, ..Choices::lead(rules, hand) }, bases);
            hand -= piece.cards;
            bombs -= u8::from(piece.is_bomb());
            split.value += bases.weight(piece);
            split.pieces.push(piece);
        }

        split.attach_kickers(rules);
        split
    }

    fn attach_kickers(&mut self, rules: Rules) {
        let is_body = |piece: &Play| matches!(piece.kind(), Kind::Trio | Kind::Plane);
        let mut bodies: ArrayVec<Play, 11> = self.pieces.iter().copied().filter(is_body).collect();
        bodies.sort_by_key(|body| body.rank);

        for body in bodies {
            let options = [Kind::Solo, Kind::Pair].map(|kind| self.with_kickers(rules, body, kind));
            let lowest = |play: &Play| (play.cards - body.cards).cards().next();
            let Some(play) = options.into_iter().flatten().min_by_key(lowest) else { continue };

            let mut kickers = play.cards - body.cards;
            let kind = if play.shape.kickers().1 == 1 { Kind::Solo } else { Kind::Pair };
            self.pieces.retain(|piece| {
                let taken = piece.kind() == kind && kickers.contains(piece.cards);
                if taken {
                    kickers -= piece.cards;
                }
                !taken
            });

            if let Some(piece) = self.pieces.iter_mut().find(|piece| **piece == body) {
                *piece = play;
            }
        }
    }

    /// The body with the lowest pieces of a kind as its kickers, if that is a play.
    fn with_kickers(&self, rules: Rules, body: Play, kind: Kind) -> Option<Play> {
        // Pieces of one kind weigh the same, so they were taken out from the lowest up.
        let spare = self.pieces.iter().filter(|piece| piece.kind() == kind && piece.rank < TWO);
        let cards = spare.take(body.shape.length.into()).fold(body.cards, |all, p| all + p.cards);
        let kickers = (body.shape.length, Shape::single(kind).width());
        classify(rules, cards)
            .filter(|play| play.rank == body.rank && play.shape.kickers() == kickers)
    }

    /// The hand's R: for each piece, the cost of regaining the lead after it, plus 1 for control.
    pub fn resource(&self, unseen: Hand) -> f64 {
        self.pieces.iter().map(|&piece| resource(piece, unseen)).sum()
    }
}

/// The heaviest lead without kickers. Ties go to the lower rank.
fn heaviest(choices: Choices, bases: &Bases) -> Play {
    let mut best = Play::PASS;
    let mut best_key = (i32::MIN, 0);
    let mut consider = |play: Play| {
        let key = (bases.weight(play), BIG_JOKER - play.rank);
        if key > best_key {
            best = play;
            best_key = key;
        }
    };
    choices.families(|shape, starts| {
        if let (0, Some(rank)) = (shape.kickers().0, starts.iter().next()) {
            consider(shape.at(rank, Hand::EMPTY));
        }
    });
    if choices.allow(choices.rules.rocket()) {
        consider(choices.rules.rocket());
    }

    best
}

/// Whether no play of the same category among the `unseen` cards beats this one.
pub(crate) fn has_control(play: Play, unseen: Hand) -> bool {
    let larger_bomb =
        || play.shape.length < 8 && !unseen.at_least(play.shape.length + 1).is_empty();
    play.higher_in(unseen).is_empty() && !(play.kind() == Kind::Bomb && larger_bomb())
}

/// R of one piece: from -1 for a 3 to 0 for the big joker, plus 1 for control.
pub(crate) fn resource(piece: Play, unseen: Hand) -> f64 {
    let rank = if piece.kind() == Kind::Rocket { BIG_JOKER } else { piece.rank };
    f64::from(has_control(piece, unseen)) - f64::from(BIG_JOKER - rank) / f64::from(BIG_JOKER)
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;
    use crate::doudizhu::cards::Stock;
    use crate::doudizhu::cards::notation::hand;

    fn split(cards: &str) -> Split {
        Split::new(Rules::OneDeck, hand(cards), &Bases::STANDARD, 9)
    }

    #[test]
    fn the_heaviest_plays_come_out_first_and_trios_take_low_kickers() {
        let pieces = |cards| format!("{:?}", split(cards).pieces);
        assert_eq!(pieces("3345567TJQKA2BR"), "[BR, 34567, TJQKA, 3, 5, 2]");
        assert_eq!(split("3345567TJQKA2BR").value, 100 + 15 + 15 + 3);
        assert_eq!(pieces("335888KKK2"), "[33888, 5KKK, 2]");
        assert_eq!(pieces("3557778889"), "[37778889, 55]");
    }

    #[test]
    fn resource_consumption_gives_the_published_figures() {
        let published =
            [("567", -2.36), ("568", -2.29), ("56", -1.64), ("58", -1.5), ("68", -1.43)];
        for (cards, r) in published {
            assert!((split(cards).resource(hand("R")) - r).abs() < 0.005, "{cards}");
        }
        assert!((split("568").resource(hand("567")) + 1.29).abs() < 0.005);
    }

    #[test]
    fn any_bases_give_legal_pieces_that_make_up_the_hand() {
        let mut rng = Rng::from_seed(4);
        for rules in [Rules::OneDeck, Rules::TwoDecks].into_iter().cycle().take(4000) {
            let cards = Stock::new(rules.decks()).draw(rules.largest_hand(), &mut rng);
            let bases = Bases([(); 8].map(|()| rng.below(6) as i32));
            let pieces = Split::new(rules, cards, &bases, 1).pieces;
            assert!(pieces.iter().all(|&piece| classify(rules, piece.cards) == Some(piece)));
            assert!(pieces.iter().filter(|piece| piece.is_bomb()).count() <= 1);
            assert_eq!(pieces.iter().fold(Hand::EMPTY, |all, piece| all + piece.cards), cards);
        }
    }
}
