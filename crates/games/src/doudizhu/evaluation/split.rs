//! Two measures of a hand: its weighted greedy split into plays, and its resource consumption R.

use arrayvec::ArrayVec;

use crate::doudizhu::rules::{
    BIG_JOKER, Choices, Hand, Kickers, Kind, Play, Shape, TWO, Variant, classify,
};

/// What a card weighs in each category that has no kickers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CategoryWeights(pub [i32; 8]);

impl CategoryWeights {
    pub const NAMES: [&str; 8] =
        ["solo", "pair", "trio", "solo_chain", "pair_chain", "plane", "bomb", "rocket"];
    pub const STANDARD: Self = Self([1, 2, 3, 3, 4, 5, 25, 50]);

    /// The weight of the play's category times its cards. Kickers weigh what they would alone.
    pub fn weight(&self, play: Play) -> i32 {
        let [solo, pair, trio, solo_chain, pair_chain, plane, bomb, rocket] = self.0;
        let per_card = match play.kind() {
            Kind::Pass | Kind::Solo | Kind::FourSolos | Kind::FourPairs => solo,
            Kind::Pair => pair,
            Kind::Trio | Kind::TrioSolo | Kind::TrioPair => trio,
            Kind::SoloChain => solo_chain,
            Kind::PairChain => pair_chain,
            Kind::Plane | Kind::PlaneSolos | Kind::PlanePairs => plane,
            Kind::Bomb => bomb,
            Kind::Rocket => rocket,
        };

        let Kickers { count, width } = play.shape.kickers();
        let kicker_cards = i32::from(count * width);
        let body_cards = i32::from(play.cards.len()) - kicker_cards;
        let per_kicker_card = if width == 2 { pair } else { solo };
        per_card * body_cards + per_kicker_card * kicker_cards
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
    pub fn new(variant: Variant, mut hand: Hand, weights: &CategoryWeights, mut bombs: u8) -> Self {
        let mut split = Self { pieces: ArrayVec::new(), value: 0 };
        while !hand.is_empty() {
            let leads = Choices { may_bomb: bombs > 0, ..Choices::lead(variant, hand) };
            let piece = heaviest(leads, weights);
            hand -= piece.cards;
            bombs -= u8::from(piece.is_bomb());
            split.value += weights.weight(piece);
            split.pieces.push(piece);
        }

        split.attach_kickers(variant);
        split
    }

    fn attach_kickers(&mut self, variant: Variant) {
        let is_body = |piece: &Play| matches!(piece.kind(), Kind::Trio | Kind::Plane);
        let mut bodies: ArrayVec<Play, 11> = self.pieces.iter().copied().filter(is_body).collect();
        bodies.sort_by_key(|body| body.rank);

        for body in bodies {
            let with_solos = self.with_kickers(variant, body, Kind::Solo);
            let with_pairs = self.with_kickers(variant, body, Kind::Pair);
            let lowest_kicker = |play: &Play| (play.cards - body.cards).cards().next();
            let Some(play) = with_solos.into_iter().chain(with_pairs).min_by_key(lowest_kicker)
            else {
                continue;
            };

            let mut kickers = play.cards - body.cards;
            let kind = if play.shape.kickers().width == 1 { Kind::Solo } else { Kind::Pair };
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
    fn with_kickers(&self, variant: Variant, body: Play, kind: Kind) -> Option<Play> {
        // Pieces of one kind weigh the same, so they were taken out from the lowest up.
        let spare = self.pieces.iter().filter(|piece| piece.kind() == kind && piece.rank < TWO);
        let cards = spare.take(body.shape.length.into()).fold(body.cards, |all, p| all + p.cards);
        let kickers = Kickers { count: body.shape.length, width: Shape::single(kind).width() };
        classify(variant, cards)
            .filter(|play| play.rank == body.rank && play.shape.kickers() == kickers)
    }

    /// The hand's R: for each piece, the cost of regaining the lead after it, plus 1 for control.
    pub fn resource(&self, unseen: Hand) -> f64 {
        self.pieces.iter().map(|&piece| resource(piece, unseen)).sum()
    }
}

/// The heaviest lead without kickers. Ties go to the lower rank.
fn heaviest(choices: Choices, weights: &CategoryWeights) -> Play {
    let mut best = Play::PASS;
    let mut best_key = (i32::MIN, 0);
    let mut consider = |play: Play| {
        let key = (weights.weight(play), BIG_JOKER - play.rank);
        if key > best_key {
            best = play;
            best_key = key;
        }
    };
    choices.for_each_family(|shape, starts| {
        if !shape.has_kickers()
            && let Some(rank) = starts.iter().next()
        {
            consider(shape.at(rank, Hand::EMPTY));
        }
    });
    if choices.allows(choices.variant.rocket()) {
        consider(choices.variant.rocket());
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
    use crate::doudizhu::rules::{Stock, hand};

    fn split(cards: &str) -> Split {
        Split::new(Variant::OneDeck, hand(cards), &CategoryWeights::STANDARD, 9)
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
        for variant in [Variant::OneDeck, Variant::TwoDecks].into_iter().cycle().take(4000) {
            let cards = Stock::new(variant.decks()).draw(variant.largest_hand(), &mut rng);
            let weights = CategoryWeights([(); 8].map(|()| rng.below(6) as i32));
            let pieces = Split::new(variant, cards, &weights, 1).pieces;
            assert!(pieces.iter().all(|&piece| classify(variant, piece.cards) == Some(piece)));
            assert!(pieces.iter().filter(|piece| piece.is_bomb()).count() <= 1);
            assert_eq!(pieces.iter().fold(Hand::EMPTY, |all, piece| all + piece.cards), cards);
        }
    }
}
