//! A log-linear model of the cards that a seat still holds, given its plays and passes.
//!
//! Each *clue*, such as a pass on a pair of nines, adds to the log-odds of each *holding*, such as
//! a pair of queens: one weight for the holding's rank, and one for how far that is from the
//! clue's.

use super::determinisation::{CLASSES, Determinisation, KICKER, play_class};
use super::features::size_bucket;
use crate::doudizhu::evaluation::for_each_piece;
use crate::doudizhu::rules::{CardPlay, Hand, MAX_PLAYERS, Play, RANKS, Rank, Variant};

/// The kinds of holding: a piece of each class, one to four cards of a rank, and a count of pieces.
const HOLDINGS: usize = CLASSES + 5;
/// The weights of one kind of clue for one kind of holding: by rank, then by distance.
const WEIGHTS_PER_HOLDING: usize = 3 * RANKS - 1;
pub(crate) const WEIGHTS: usize = HOLDINGS * WEIGHTS_PER_HOLDING;

/// A pass is urgent if the opponent who holds the trick has at most this many cards.
const FEW_CARDS: u8 = 4;

/// What a seat did with a play. Each comes with the class of that play.
#[derive(Clone, Copy)]
enum Action {
    Led,
    LedLast,
    Answered,
    /// The play that it answered.
    AnsweredTo,
    BeatPartner,
    Passed,
    PassedUrgently,
    PassedOnPartner,
    /// A kicker, with its cards less one for a class.
    UsedKicker,
    /// All that it has played of a rank, likewise.
    PlayedRank,
}

const ACTIONS: usize = Action::PlayedRank as usize + 1;
/// Classes from this one up are rare, and share their weights.
const RARE_CLASS: usize = 4;
const SIZES: usize = 16;
/// The kinds of clue of a landlord, and then of a peasant: the actions, and the size of its hand.
const KINDS_OF_ROLE: usize = ACTIONS * (RARE_CLASS + 1) + SIZES;
pub(crate) const KINDS: usize = 2 * KINDS_OF_ROLE;

#[derive(Clone, Copy)]
pub(crate) struct Clue {
    kind: usize,
    rank: Rank,
}

/// The clues that each seat has given.
pub(crate) struct Clues(pub [Vec<Clue>; MAX_PLAYERS]);

/// The log-odds of each holding of one seat.
pub(crate) struct HandLogOdds([[f32; RANKS]; HOLDINGS]);

/// The weights of each kind of clue.
#[derive(Clone)]
pub(crate) struct HandModel(pub Vec<[f32; WEIGHTS]>);

impl Clues {
    /// Reads the public side of `plays`, which are made from `start`.
    pub fn of_game(start: &Determinisation, plays: &[Play]) -> Self {
        let mut clues = Self(Default::default());
        let mut game = *start;
        for &play in plays {
            clues.record_turn(&game.table, play);
            game.play(play);
        }

        for seat in 0..game.table.players() {
            let history = &game.history[seat];
            let own = &mut clues.0[seat];
            if let Some(lead) = history.led {
                own.push(Clue::of_play(Action::LedLast, lead));
            }
            own.extend(Clue::of_cards(Action::PlayedRank, history.played));
            let size = size_bucket(game.table.hands[seat]).min(SIZES - 1);
            own.push(Clue { kind: KINDS_OF_ROLE - SIZES + size, rank: 0 });
            if seat != game.table.landlord() {
                for clue in own {
                    clue.kind += KINDS_OF_ROLE;
                }
            }
        }
        clues
    }

    fn record_turn(&mut self, table: &CardPlay, play: Play) {
        let own = &mut self.0[table.turn()];
        let last = table.last;
        let is_friendly = table.allied(table.turn(), table.holder());
        if play.is_pass() {
            let action = if is_friendly {
                Action::PassedOnPartner
            } else if table.hands[table.holder()].len() <= FEW_CARDS {
                Action::PassedUrgently
            } else {
                Action::Passed
            };

            // The lowest pass of a kind says all that the higher ones do.
            let clue = Clue::of_play(action, last);
            match own.iter_mut().find(|known| known.kind == clue.kind) {
                Some(known) => known.rank = known.rank.min(clue.rank),
                None => own.push(clue),
            }
            return;
        }

        if last.is_pass() {
            own.push(Clue::of_play(Action::Led, play));
        } else {
            let action = if is_friendly { Action::BeatPartner } else { Action::Answered };
            own.push(Clue::of_play(action, play));
            own.push(Clue::of_play(Action::AnsweredTo, last));
        }
        if play.shape.has_kickers() {
            let body = play.shape.at(play.rank, Hand::EMPTY);
            own.extend(Clue::of_cards(Action::UsedKicker, play.cards - body.cards));
        }
    }
}

impl Clue {
    fn new(action: Action, class: usize, rank: Rank) -> Self {
        Self { kind: action as usize * (RARE_CLASS + 1) + class.min(RARE_CLASS), rank }
    }

    fn of_play(action: Action, play: Play) -> Self {
        Self::new(action, play_class(play.kind()), play.rank)
    }

    fn of_cards(action: Action, cards: Hand) -> impl Iterator<Item = Self> {
        cards
            .ranks()
            .iter()
            .map(move |rank| Self::new(action, usize::from(cards.count(rank) - 1), rank))
    }

    /// Where its two runs of weights for a kind of holding start.
    fn weight_offsets(self, holding: usize) -> [usize; 2] {
        [
            holding * WEIGHTS_PER_HOLDING,
            holding * WEIGHTS_PER_HOLDING + 2 * RANKS - 1 - usize::from(self.rank),
        ]
    }
}

impl HandModel {
    pub fn zero() -> Self {
        Self(vec![[0.0; WEIGHTS]; KINDS])
    }

    pub fn log_odds(&self, clues: &[Clue]) -> HandLogOdds {
        let mut log_odds = [[0.0; RANKS]; HOLDINGS];
        for clue in clues {
            for (holding, sums) in log_odds.iter_mut().enumerate() {
                for start in clue.weight_offsets(holding) {
                    let weights = &self.0[clue.kind][start..start + RANKS];
                    for (sum, weight) in sums.iter_mut().zip(weights) {
                        *sum += weight;
                    }
                }
            }
        }
        HandLogOdds(log_odds)
    }

    /// One gradient step, which makes the hand that was held likelier and the guessed one less so.
    pub fn learn(
        &mut self,
        clues: &[Clue],
        variant: Variant,
        held: Hand,
        guessed: Hand,
        rate: f32,
    ) {
        let mut steps = [[0.0; RANKS]; HOLDINGS];
        for_each_holding(variant, held, |holding, rank| steps[holding][rank] += rate);
        for_each_holding(variant, guessed, |holding, rank| steps[holding][rank] -= rate);

        for clue in clues {
            for (holding, steps) in steps.iter().enumerate() {
                for start in clue.weight_offsets(holding) {
                    let weights = &mut self.0[clue.kind][start..start + RANKS];
                    for (weight, step) in weights.iter_mut().zip(steps) {
                        *weight += step;
                    }
                }
            }
        }
    }
}

impl HandLogOdds {
    /// The logarithm of how much likelier than by chance the seat is to hold `hand`, up to a
    /// constant.
    pub fn of(&self, variant: Variant, hand: Hand) -> f32 {
        let mut sum = 0.0;
        for_each_holding(variant, hand, |holding, rank| sum += self.0[holding][rank]);
        sum
    }
}

#[inline(always)]
fn for_each_holding(variant: Variant, hand: Hand, mut visit: impl FnMut(usize, usize)) {
    let mut pieces = 0;
    for_each_piece(variant, hand, |piece, is_kicker| {
        visit(if is_kicker { KICKER } else { play_class(piece.kind()) }, piece.rank.into());
        pieces += usize::from(!is_kicker);
    });

    for rank in hand.ranks().iter() {
        visit(CLASSES + usize::from(hand.count(rank).min(4) - 1), rank.into());
    }
    visit(HOLDINGS - 1, pieces.min(RANKS - 1));
}
