//! The terms that formulas for Dou Dizhu are written in. Each is measured on the seat's [`View`],
//! so none depends on a hidden card.

use std::borrow::Cow;
use std::cell::RefCell;

use arena_agents::Foresight;
use arena_core::model::{Outcome, Phrase, Rng, Seat, Term, Terms};

use super::evaluation::{CategoryWeights, Split, has_control};
use super::rules::{Deal, Variant, classify};
use super::{BIG_JOKER, DouDizhu, Hand, Kind, Move, Play, State, TWO, View, bidding};
use crate::terms;

type Scene<'a> = arena_core::model::Scene<'a, DouDizhu>;

impl Terms for DouDizhu {
    const PHRASES: &[Phrase] = &[
        Phrase::lower("won", "missed playing out the hand"),
        Phrase::higher("passed", "were passes"),
        Phrase::higher("play_bomb", "were bombs"),
        Phrase::lower("control_cards", "spent a 2 or a joker"),
        Phrase::higher("play_solo", "were single cards"),
        Phrase::higher("play_pair", "were pairs"),
        Phrase::higher("play_trio", "were trios"),
        Phrase::higher("play_chain", "were chains or planes"),
        Phrase::lower("passed", "played where they could have passed"),
        Phrase::higher("plays_left", "left the hand in more pieces than they had to"),
    ];

    fn terms() -> Vec<Term<Self>> {
        let score = Term::new("score", "Its winnings, and 0 until the game is over", terms::score);
        let mut all = vec![score];
        all.extend(terms::of_match());
        all.extend([table_terms(), play_terms(), hand_terms(), piece_terms()].concat());
        all
    }

    /// Formulas rate plays. The bid is that of the heuristic agents.
    fn shortlist(&self, state: &State, moves: &mut Vec<Move>) {
        let view = View::new(state, state.turn().unwrap_or(0));
        if let Some(auction) = view.auction() {
            *moves = vec![bidding::up_to(bidding::by_points(view), auction)];
        }
    }

    #[inline]
    fn preview(&self, state: &State, mv: Move, after: &mut State) {
        after.clone_from(state);
        if let Move::Play(play) = mv {
            after.play(play);
        }
    }
}

impl Foresight for DouDizhu {
    fn imagine<'a>(&self, view: &'a Self::View<'_>, rng: &mut Rng) -> Cow<'a, State> {
        Cow::Owned(view.guess_state(self.deal == Deal::Full, rng))
    }

    fn outcome_for(&self, state: &State, seat: Seat) -> Outcome {
        self.seat_outcome(state, seat)
    }
}

/// The role, who led, and what the others hold.
fn table_terms() -> Vec<Term<DouDizhu>> {
    let one = Term::<DouDizhu>::new;
    vec![
        one("players", "How many play", |scene| view(scene).players() as f64),
        one("landlord", "1 if it is the landlord", |scene| {
            (view(scene).landlord() == Some(scene.seat)).into()
        }),
        one("position", "How many seats after the landlord it sits", |scene| {
            view(scene).role().unwrap_or(0) as f64
        }),
        one("leading", "1 if there is no play to beat", |scene| {
            View::new(scene.before, scene.seat).last().is_pass().into()
        }),
        one("partner_led", "1 if the play to beat is a partner's", |scene| {
            let before = View::new(scene.before, scene.seat);
            (before.partner_holds_trick() && !before.last().is_pass()).into()
        }),
        one("opponent_cards", "The fewest cards that an opponent holds", |scene| {
            view(scene).shortest_opponent().into()
        }),
        one("partner_cards", "The fewest cards that a partner holds; 0 without one", |scene| {
            let view = view(scene);
            let is_peasant = |seat| view.landlord().is_some_and(|landlord| landlord != seat);
            let is_partner =
                |&seat: &Seat| seat != scene.seat && is_peasant(seat) && is_peasant(scene.seat);
            let partners = (0..view.players()).filter(is_partner);
            partners.map(|seat| view.cards_held(seat)).min().unwrap_or(0).into()
        }),
        one("next_cards", "How many cards the next player holds", |scene| {
            view(scene).cards_held((scene.seat + 1) % view(scene).players()).into()
        }),
        one("unseen_cards", "How many cards the others may hold", |scene| {
            view(scene).unseen().len().into()
        }),
        one("unseen_control_cards", "How many of those are 2s and jokers", |scene| {
            control_cards(view(scene).unseen())
        }),
        one("unseen_bombs", "How many bombs and rockets those could make", |scene| {
            let unseen = view(scene).unseen();
            let has_rocket = unseen.contains(view(scene).variant().rocket().cards);
            (unseen.at_least(4).len() + u32::from(has_rocket)).into()
        }),
    ]
}

/// The play that is rated, which is the seat's latest.
fn play_terms() -> Vec<Term<DouDizhu>> {
    use Kind::*;
    let one = Term::<DouDizhu>::new;
    vec![
        one("passed", "1 if its play is a pass", |scene| {
            view(scene).own_latest().is_some_and(Hand::is_empty).into()
        }),
        one("play_cards", "How many cards its play has", |scene| {
            view(scene).own_latest().map_or(0, Hand::len).into()
        }),
        one(
            "play_rank",
            "Its rank: 3 to 10, J 11, A 14, 2 15, the jokers 16 and 17; a pass 0",
            |scene| rank(play(scene)),
        ),
        one("play_solo", "1 if it is a solo", |scene| is_one_of(play(scene), &[Solo])),
        one("play_pair", "1 if it is a pair", |scene| is_one_of(play(scene), &[Pair])),
        one("play_trio", "1 if it is a trio, with or without kickers", |scene| {
            is_one_of(play(scene), TRIOS)
        }),
        one("play_chain", "1 if it is a chain of solos or pairs, or a plane", |scene| {
            is_one_of(play(scene), CHAINS)
        }),
        one("play_four", "1 if it is four with kickers", |scene| {
            is_one_of(play(scene), &[FourSolos, FourPairs])
        }),
        one("play_bomb", "1 if it is a bomb or the rocket", |scene| play(scene).is_bomb().into()),
        one("play_control", "1 if no unseen play of its kind beats it", |scene| {
            let play = play(scene);
            (!play.is_pass() && has_control(play, view(scene).unseen())).into()
        }),
        one("unseen_higher", "At how many ranks an unseen play of its kind beats it", |scene| {
            let play = play(scene);
            if play.is_pass() { 0.0 } else { play.higher_in(view(scene).unseen()).len().into() }
        }),
    ]
}

/// The hand that the play leaves.
fn hand_terms() -> Vec<Term<DouDizhu>> {
    let one = Term::<DouDizhu>::new;
    vec![
        one("cards_left", "How many cards it holds", |scene| view(scene).hand().len().into()),
        one("control_cards", "How many of those are 2s and jokers", |scene| {
            control_cards(view(scene).hand())
        }),
        one("plays_left", "How many pieces its hand splits into", |scene| pieces(scene, |_| 1.0)),
        one("solos", "How many of the pieces are solos", |scene| {
            pieces(scene, |piece| is_one_of(piece, &[Kind::Solo]))
        }),
        one("pairs", "How many are pairs", |scene| {
            pieces(scene, |piece| is_one_of(piece, &[Kind::Pair]))
        }),
        one("trios", "How many are trios", |scene| pieces(scene, |piece| is_one_of(piece, TRIOS))),
        one("chains", "How many are chains or planes", |scene| {
            pieces(scene, |piece| is_one_of(piece, CHAINS))
        }),
        one("bombs", "How many are bombs or the rocket", |scene| {
            pieces(scene, |piece| piece.is_bomb().into())
        }),
        one("controls", "How many no unseen play of their kind beats", |scene| {
            let unseen = view(scene).unseen();
            pieces(scene, |piece| has_control(piece, unseen).into())
        }),
        one("split_value", "The sum of the pieces' weights, as for `split`", |scene| {
            with_split(scene, |split| split.value.into())
        }),
        one("resource", "The hand's R, as for `control`", |scene| {
            // Adding 0 turns -0 into 0.
            with_split(scene, |split| split.resource(view(scene).unseen()) + 0.0)
        }),
    ]
}

fn piece_terms() -> Vec<Term<DouDizhu>> {
    let each = Term::<DouDizhu>::each;
    vec![
        each("piece.rank", "For each piece, its rank", |scene, list| {
            list_pieces(scene, list, rank)
        }),
        each("piece.cards", "For each piece, its cards", |scene, list| {
            list_pieces(scene, list, |piece| piece.cards.len().into());
        }),
        each("piece.bomb", "For each piece, 1 if it is a bomb or the rocket", |scene, list| {
            list_pieces(scene, list, |piece| piece.is_bomb().into());
        }),
        each("piece.control", "For each piece, 1 if it is one of the controls", |scene, list| {
            let unseen = view(scene).unseen();
            list_pieces(scene, list, |piece| has_control(piece, unseen).into());
        }),
    ]
}

const TRIOS: &[Kind] = &[Kind::Trio, Kind::TrioSolo, Kind::TrioPair];
const CHAINS: &[Kind] =
    &[Kind::SoloChain, Kind::PairChain, Kind::Plane, Kind::PlaneSolos, Kind::PlanePairs];

#[inline]
fn view<'a>(scene: &Scene<'a>) -> View<'a> {
    View::new(scene.state, scene.seat)
}

fn play(scene: &Scene) -> Play {
    let view = view(scene);
    view.own_latest().and_then(|cards| classify(view.variant(), cards)).unwrap_or(Play::PASS)
}

fn is_one_of(play: Play, kinds: &[Kind]) -> f64 {
    kinds.contains(&play.kind()).into()
}

/// The lowest rank of the body, counted so that a 3 is 3.
fn rank(play: Play) -> f64 {
    match play.kind() {
        Kind::Pass => 0.0,
        Kind::Rocket => f64::from(BIG_JOKER + 3),
        _ => f64::from(play.rank + 3),
    }
}

fn control_cards(hand: Hand) -> f64 {
    (TWO..=BIG_JOKER).map(|rank| f64::from(hand.count(rank))).sum()
}

fn pieces(scene: &Scene, value: impl Fn(Play) -> f64) -> f64 {
    with_split(scene, |split| split.pieces.iter().fold(0.0, |sum, &piece| sum + value(piece)))
}

fn list_pieces(scene: &Scene, list: &mut Vec<f64>, value: impl Fn(Play) -> f64) {
    with_split(scene, |split| list.extend(split.pieces.iter().map(|&piece| value(piece))));
}

/// All that a split depends on.
#[derive(Clone, Copy, PartialEq)]
struct SplitKey {
    variant: Variant,
    hand: Hand,
    bombs_left: u8,
}

/// Several terms of a formula ask for the same split in a row, so the last one is kept.
fn with_split<R>(scene: &Scene, read: impl FnOnce(&Split) -> R) -> R {
    thread_local!(static LAST: RefCell<Option<(SplitKey, Split)>> = const { RefCell::new(None) });

    let view = view(scene);
    let key =
        SplitKey { variant: view.variant(), hand: view.hand(), bombs_left: view.bombs_left() };
    LAST.with_borrow_mut(|last| {
        last.take_if(|(known, _)| *known != key);
        let split =
            || Split::new(key.variant, key.hand, &CategoryWeights::STANDARD, key.bombs_left);
        read(&last.get_or_insert_with(|| (key, split())).1)
    })
}
