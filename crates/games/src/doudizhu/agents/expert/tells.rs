//! What a seat's plays and passes tell about the cards that it still holds.
//!
//! Each *clue*, such as a pass on a pair of nines, adds to the log-odds of each *holding*, such as
//! a pair of queens: one weight for the holding's rank, and one for how far that is from the clue's.

use super::features::{CLASSES, KICKER, class, size};
use super::world::World;
use crate::doudizhu::cards::outline::for_each_piece;
use crate::doudizhu::cards::play::{Play, Rules};
use crate::doudizhu::cards::{Hand, RANKS, Rank};
use crate::doudizhu::rules::table::{CardPlay, MAX_PLAYERS};

/// The kinds of holding: a piece of each class, from one to four cards of a rank, and so many pieces.
const HOLDINGS: usize = CLASSES + 5;
/// The weights of one kind of clue for one kind of holding: by rank, then by distance.
const SPAN: usize = 3 * RANKS - 1;
pub(super) const WEIGHTS: usize = HOLDINGS * SPAN;

/// A pass is urgent if the opponent who holds the trick has at most this many cards.
const FEW_CARDS: u8 = 4;

/// What a seat did with a play. Each comes with the class of that play.
#[derive(Clone, Copy)]
enum Act {
    Led,
    LedLast,
    Answered,
    /// The play that it answered.
    Beat,
    Overtook,
    Passed,
    PassedUrgently,
    Yielded,
    /// A kicker, with its cards less one for a class.
    Carried,
    /// All that it has played of a rank, likewise.
    Shed,
}

const ACTS: usize = Act::Shed as usize + 1;
/// Classes from this one up are rare, and share their weights.
const RARE: usize = 4;
const SIZES: usize = 16;
/// The kinds of clue of a landlord, and then of a peasant: the acts, and the size of its hand.
const KINDS_OF_ROLE: usize = ACTS * (RARE + 1) + SIZES;
pub(super) const KINDS: usize = 2 * KINDS_OF_ROLE;

#[derive(Clone, Copy)]
pub(super) struct Clue {
    kind: usize,
    rank: Rank,
}

/// The clues that each seat has given.
pub(super) struct Clues(pub [Vec<Clue>; MAX_PLAYERS]);

/// The log-odds of each holding of one seat.
pub(super) struct Leanings([[f32; RANKS]; HOLDINGS]);

/// The weights of each kind of clue.
#[derive(Clone)]
pub(super) struct Tells(pub Vec<[f32; WEIGHTS]>);

impl Clues {
    /// Reads the public side of `plays`, which are made from `start`.
    pub fn of_game(start: &World, plays: &[Play]) -> Self {
        let mut clues = Self(Default::default());
        let mut world = *start;
        for &play in plays {
            clues.watch(&world.table, play);
            world.play(play);
        }

        for seat in 0..world.table.players() {
            let conduct = &world.conduct[seat];
            let own = &mut clues.0[seat];
            own.extend(conduct.led.map(|lead| Clue::of_play(Act::LedLast, lead)));
            own.extend(Clue::of_cards(Act::Shed, conduct.played));
            let size = size(world.table.hands[seat]).min(SIZES - 1);
            own.push(Clue { kind: KINDS_OF_ROLE - SIZES + size, rank: 0 });
            if seat != world.table.landlord() {
                own.iter_mut().for_each(|clue| clue.kind += KINDS_OF_ROLE);
            }
        }
        clues
    }

    fn watch(&mut self, table: &CardPlay, play: Play) {
        let own = &mut self.0[table.turn()];
        let last = table.last;
        let is_friendly = table.allied(table.turn(), table.holder());
        if play.is_pass() {
            let act = match table.hands[table.holder()].len() {
                _ if is_friendly => Act::Yielded,
                ..=FEW_CARDS => Act::PassedUrgently,
                _ => Act::Passed,
            };

            // The lowest pass of a kind says all that the higher ones do.
            let clue = Clue::of_play(act, last);
            match own.iter_mut().find(|known| known.kind == clue.kind) {
                Some(known) => known.rank = known.rank.min(clue.rank),
                None => own.push(clue),
            }
            return;
        }

        if last.is_pass() {
            own.push(Clue::of_play(Act::Led, play));
        } else {
            own.push(Clue::of_play(if is_friendly { Act::Overtook } else { Act::Answered }, play));
            own.push(Clue::of_play(Act::Beat, last));
        }
        if play.shape.kickers().0 > 0 {
            let body = play.shape.at(play.rank, Hand::EMPTY);
            own.extend(Clue::of_cards(Act::Carried, play.cards - body.cards));
        }
    }
}

impl Clue {
    fn new(act: Act, class: usize, rank: Rank) -> Self {
        Self { kind: act as usize * (RARE + 1) + class.min(RARE), rank }
    }

    fn of_play(act: Act, play: Play) -> Self {
        Self::new(act, class(play.kind()), play.rank)
    }

    fn of_cards(act: Act, cards: Hand) -> impl Iterator<Item = Self> {
        cards
            .ranks()
            .iter()
            .map(move |rank| Self::new(act, usize::from(cards.count(rank) - 1), rank))
    }

    /// Where its two runs of weights for a kind of holding start.
    fn starts(self, holding: usize) -> [usize; 2] {
        [holding * SPAN, holding * SPAN + 2 * RANKS - 1 - usize::from(self.rank)]
    }
}

impl Tells {
    pub fn zero() -> Self {
        Self(vec![[0.0; WEIGHTS]; KINDS])
    }

    pub fn leanings(&self, clues: &[Clue]) -> Leanings {
        let mut leanings = [[0.0; RANKS]; HOLDINGS];
        for clue in clues {
            for (holding, sums) in leanings.iter_mut().enumerate() {
                for start in clue.starts(holding) {
                    let weights = &self.0[clue.kind][start..start + RANKS];
                    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
                }
            }
        }
        Leanings(leanings)
    }

    /// Makes the clues speak more for the hand that was held, and less for one that was guessed.
    pub fn learn(&mut self, clues: &[Clue], rules: Rules, held: Hand, guessed: Hand, rate: f32) {
        let mut steps = [[0.0; RANKS]; HOLDINGS];
        for (hand, step) in [(held, rate), (guessed, -rate)] {
            for_each_holding(rules, hand, |holding, rank| steps[holding][rank] += step);
        }

        for clue in clues {
            for (holding, steps) in steps.iter().enumerate() {
                for start in clue.starts(holding) {
                    let weights = &mut self.0[clue.kind][start..start + RANKS];
                    weights.iter_mut().zip(steps).for_each(|(weight, step)| *weight += step);
                }
            }
        }
    }
}

impl Leanings {
    /// The logarithm of how much likelier than by chance the seat is to hold `hand`, but for a
    /// constant.
    pub fn of(&self, rules: Rules, hand: Hand) -> f32 {
        let mut sum = 0.0;
        for_each_holding(rules, hand, |holding, rank| sum += self.0[holding][rank]);
        sum
    }
}

#[inline(always)]
fn for_each_holding(rules: Rules, hand: Hand, mut visit: impl FnMut(usize, usize)) {
    let mut pieces = 0;
    for_each_piece(rules, hand, |piece, is_kicker| {
        visit(if is_kicker { KICKER } else { class(piece.kind()) }, piece.rank.into());
        pieces += usize::from(!is_kicker);
    });

    for rank in hand.ranks().iter() {
        visit(CLASSES + usize::from(hand.count(rank).min(4) - 1), rank.into());
    }
    visit(HOLDINGS - 1, pieces.min(RANKS - 1));
}
