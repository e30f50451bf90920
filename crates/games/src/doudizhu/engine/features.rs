//! The network's inputs: sparse binary features of what the seat to move knows.
//!
//! Features of the table are the same for all its plays. Features of a play describe what it
//! leaves: the trick, and the pieces of the hand with how many unseen ranks beat each.

use arena_core::model::Seat;
use arrayvec::ArrayVec;

use super::determinisation::{CLASSES, Determinisation, KICKER, play_class};
use crate::doudizhu::evaluation::for_each_piece;
use crate::doudizhu::rules::{Hand, Kind, MAX_PLAYERS, Play, RANKS, Ranks, Variant, turns_between};

/// The inputs that are present.
pub(crate) type Features = ArrayVec<u16, 200>;

/// A range of inputs, indexed like a matrix. An index past its end means the last row or column.
#[derive(Clone, Copy)]
struct Block {
    start: usize,
    rows: usize,
    columns: usize,
}

impl Block {
    const fn end(self) -> usize {
        self.start + self.rows * self.columns
    }

    const fn then(self, rows: usize, columns: usize) -> Self {
        Self { start: self.end(), rows, columns }
    }

    #[inline(always)]
    fn at(self, row: usize, column: usize) -> u16 {
        (self.start + row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)) as u16
    }
}

const OTHERS: usize = MAX_PLAYERS - 1;
const PLAY_SUMMARIES: usize = 2 * RANKS + CLASSES - 2;
/// The buckets into which a share is rounded up. The first is for none at all.
const SHARE_BUCKETS: usize = 9;

// Each block is described by its rows and then by its columns. Other seats count from the mover.

/// The place after the landlord.
const ROLE: Block = Block { start: 0, rows: 1, columns: MAX_PLAYERS };
/// A count less one, and a rank.
const UNSEEN: Block = ROLE.then(6, RANKS);
/// Whether the rocket is unseen, and how many ranks could make a bomb.
const UNSEEN_BOMBS: Block = UNSEEN.then(2, 5);
/// A role with another seat, and its cards.
const CARDS_HELD: Block = UNSEEN_BOMBS.then(MAX_PLAYERS * OTHERS, 16);
/// Another seat, and a rank that it has played.
const PLAYED: Block = CARDS_HELD.then(OTHERS, RANKS);
/// Another seat with solo or pair, and the lowest rank of those that it has passed on.
const PASSED_ON: Block = PLAYED.then(OTHERS * 2, RANKS);
/// Another seat, and whether it last led a solo, a pair or more.
const LED: Block = PASSED_ON.then(OTHERS, 3);
/// A rank among the landlord's extra cards that it must still hold.
const SHOWN: Block = LED.then(1, RANKS);
/// A count less one, and a rank.
const HAND: Block = SHOWN.then(6, RANKS);
/// A role with the holder of the trick, and the class of play to beat.
const HOLDER: Block = HAND.then(MAX_PLAYERS * MAX_PLAYERS, CLASSES);
/// Whether the trick is ours with its class, and its threat.
const TRICK: Block = HOLDER.then(2 * CLASSES, 12);
/// The rank of a solo or pair just played.
const PLAYED_RANK: Block = TRICK.then(2, RANKS);
/// Whether the hand can answer the trick's shape again: not at all, perhaps, or surely.
const CAN_RETAKE: Block = PLAYED_RANK.then(CLASSES, 3);
/// A class and a threat. These are the only inputs that can be present more than once.
const PIECE: Block = CAN_RETAKE.then(CLASSES, 12);
/// How many pieces cannot be beaten but by a bomb, and how many can.
const BALANCE: Block = PIECE.then(5, 12);
/// The size of the hand that is left.
const SIZE: Block = BALANCE.then(1, 16);

/// Another seat, and its latest turn or lead by [`play_summary`].
const LATEST: Block = SIZE.then(OTHERS, PLAY_SUMMARIES);
const LATEST_LEAD: Block = LATEST.then(OTHERS, PLAY_SUMMARIES);
/// Another seat, and a class of an opponent's play that it has passed on.
const DECLINED: Block = LATEST_LEAD.then(OTHERS, CLASSES);
/// How many unseen ranks could make a pair, and a trio.
const UNSEEN_SETS: Block = DECLINED.then(10, 5);
/// The lowest three solos and two pairs, and the share of the unseen cards that is higher.
const WEAKEST: Block = UNSEEN_SETS.then(5, SHARE_BUCKETS);
/// How many solos there are, and how many pairs.
const SOLOS_AND_PAIRS: Block = WEAKEST.then(7, 5);
/// How many bombs there are, and how many turns the other pieces take.
const TURNS: Block = SOLOS_AND_PAIRS.then(3, 10);
/// Another seat with the trick's class, and how it stands to the trick by
/// [`FeatureExtractor::answer_bucket`].
const ANSWERS: Block = TURNS.then(OTHERS * 4, 2 * SHARE_BUCKETS + 2);

pub(crate) const INPUTS: usize = ANSWERS.end();
/// Weights of the first version have the inputs up to here.
pub(crate) const V1_INPUTS: usize = SIZE.end();

/// Finds the features of one turn, from what the seat to move knows.
pub(crate) struct FeatureExtractor<'a> {
    game: &'a Determinisation,
    seat: Seat,
    hand: Hand,
    unseen: Hand,
    /// How many cards are unseen, but at least 1.
    unseen_cards: u32,
    /// How many of them are above each rank, and what share that is.
    above: [u8; RANKS],
    share_above: [u8; RANKS],
    /// The most cards that an opponent holds.
    longest_opponent: u8,
    /// The seat's place after the landlord.
    pub role: usize,
}

impl<'a> FeatureExtractor<'a> {
    #[inline(always)]
    pub fn new(game: &'a Determinisation) -> Self {
        let table = &game.table;
        let seat = game.table.turn();
        let longest_opponent =
            table.opponents(seat).map(|other| table.hands[other].len()).max().unwrap_or(0);
        let role = turns_between(table.landlord(), seat, table.players());

        let hand = table.hands[seat];
        let unseen = game.unseen();
        let unseen_cards = u32::from(unseen.len().max(1));
        let step = ((SHARE_BUCKETS as u32 - 1) << 16) / unseen_cards;
        let mut above = [0; RANKS];
        let mut share_above = [0; RANKS];
        for rank in (1..RANKS).rev() {
            above[rank - 1] = above[rank] + unseen.count(rank as u8);
            share_above[rank - 1] = (u32::from(above[rank - 1]) * step).div_ceil(1 << 16) as u8;
        }
        Self { game, seat, hand, unseen, unseen_cards, above, share_above, longest_opponent, role }
    }

    /// The features about the table, with the hand as it is before the play.
    #[inline(always)]
    pub fn of_table(&self, features: &mut Features) {
        let Determinisation { table, shown, history, .. } = self.game;
        features.push(ROLE.at(0, self.role));
        push_counts(UNSEEN, self.unseen, self.unseen.ranks(), features);
        push_counts(HAND, self.hand, self.hand.ranks(), features);

        let rocket = self.unseen.contains(table.variant().rocket().cards);
        features.push(UNSEEN_BOMBS.at(rocket.into(), self.unseen.at_least(4).len() as usize));
        let pairs = self.unseen.at_least(2).len() as usize;
        let trios = self.unseen.at_least(3).len() as usize;
        features.push(UNSEEN_SETS.at(pairs, trios));

        for seat in (0..table.players()).filter(|&seat| seat != self.seat) {
            let other = turns_between(self.seat, seat, table.players()) - 1;
            let history = &history[seat];
            features
                .push(CARDS_HELD.at(self.role * OTHERS + other, size_bucket(table.hands[seat])));
            for rank in history.played.ranks().iter() {
                features.push(PLAYED.at(other, rank.into()));
            }
            for (width, rank) in history.passed_on.iter().enumerate() {
                if let Some(rank) = *rank {
                    features.push(PASSED_ON.at(2 * other + width, rank.into()));
                }
            }
            if let Some(lead) = history.led {
                features.push(LED.at(other, play_class(lead.kind())));
                features.push(LATEST_LEAD.at(other, play_summary(lead)));
            }
            if !history.latest.is_pass() {
                features.push(LATEST.at(other, play_summary(history.latest)));
            }
            for class in (2..CLASSES).filter(|class| history.declined >> class & 1 == 1) {
                features.push(DECLINED.at(other, class));
            }
        }

        if self.role != 0 {
            for rank in shown.saturating_sub(history[table.landlord()].played).ranks().iter() {
                features.push(SHOWN.at(0, rank.into()));
            }
        }
    }

    /// The features of [`FeatureExtractor::of_table`] that `play` ends.
    #[inline(always)]
    pub fn ended_by(&self, play: Play, features: &mut Features) {
        push_counts(HAND, self.hand, play.cards.ranks(), features);
    }

    /// The features that hold after `play`.
    #[inline(always)]
    pub fn of_play(&self, play: Play, features: &mut Features) {
        let table = &self.game.table;
        let hand = self.hand - play.cards;
        push_counts(HAND, hand, play.cards.ranks() & hand.ranks(), features);
        features.push(SIZE.at(0, size_bucket(hand)));
        self.of_pieces(table.variant(), hand, features);

        let trick = if play.is_pass() { table.last } else { play };
        let holder = if play.is_pass() { table.holder() } else { self.seat };
        let class = play_class(trick.kind());
        let place = turns_between(self.seat, holder, table.players());
        features.push(HOLDER.at(self.role * MAX_PLAYERS + place, class));
        let side = usize::from(!table.allied(self.seat, holder));
        features.push(TRICK.at(side * CLASSES + class, self.threat(trick)));
        if matches!(play.kind(), Kind::Solo | Kind::Pair) {
            features.push(PLAYED_RANK.at(class, play.rank.into()));
        }
        let can_retake = match trick.higher_in(hand).iter().last() {
            None => 0,
            Some(rank) => 1 + usize::from(self.threat(Play { rank, ..trick }) == 0),
        };
        features.push(CAN_RETAKE.at(class, can_retake));

        let mut seat = self.seat;
        for other in 0..table.players() - 1 {
            seat = if seat + 1 == table.players() { 0 } else { seat + 1 };
            features.push(ANSWERS.at(4 * other + class.min(3), self.answer_bucket(seat, trick)));
        }
    }

    /// Whether `seat` has too few cards to answer `trick`, or just enough to go out on it, or else
    /// roughly how many answers it holds, and whether it has passed on such a play before.
    #[inline(always)]
    fn answer_bucket(&self, seat: Seat, trick: Play) -> usize {
        let held = self.game.table.hands[seat].len();
        let needed = trick.cards.len();
        if held <= needed {
            return usize::from(held == needed);
        }

        let history = &self.game.history[seat];
        let class = play_class(trick.kind());
        let (answers, passed) = match history.passed_on.get(class) {
            Some(lowest) => (self.higher(trick), lowest.is_some_and(|rank| rank <= trick.rank)),
            None => (trick.higher_in(self.unseen).len(), history.declined >> class & 1 == 1),
        };
        let halves = (2 * answers * u32::from(held)).div_ceil(self.unseen_cards) as usize;
        2 + SHARE_BUCKETS * usize::from(passed) + halves.min(4 + halves / 4).min(SHARE_BUCKETS - 1)
    }

    /// How many unseen cards beat a solo, or how many unseen pairs a pair.
    #[inline(always)]
    fn higher(&self, play: Play) -> u32 {
        if play.kind() == Kind::Solo {
            self.above[usize::from(play.rank)].into()
        } else {
            self.unseen.at_least(2).above(play.rank).len()
        }
    }

    #[inline(always)]
    fn of_pieces(&self, variant: Variant, hand: Hand, features: &mut Features) {
        let mut pieces = 0;
        let mut beatable = 0;
        let mut solos_and_pairs = [0; 2];
        let mut bombs = 0;
        for_each_piece(
            variant,
            hand,
            #[inline(always)]
            |piece, is_kicker| {
                let threat = self.threat(piece);
                let class = if is_kicker { KICKER } else { play_class(piece.kind()) };
                features.push(PIECE.at(class, threat));
                if let Some(count) = solos_and_pairs.get_mut(class) {
                    if *count < 3 - class {
                        let share = self.share_above[usize::from(piece.rank)];
                        features.push(WEAKEST.at(3 * class + *count, share.into()));
                    }
                    *count += 1;
                }
                bombs += usize::from(piece.is_bomb());
                pieces += usize::from(!is_kicker);
                beatable += usize::from(!is_kicker & (threat > 0) & !piece.is_bomb());
            },
        );
        features.push(BALANCE.at(pieces - beatable, beatable));
        features.push(SOLOS_AND_PAIRS.at(solos_and_pairs[0], solos_and_pairs[1]));

        let joined = (hand.at_least(3) - hand.at_least(4)).longer_runs().len() as usize;
        features.push(TURNS.at(bombs, (pieces - bombs).saturating_sub(joined)));
    }

    /// How easily the unseen cards beat a play without a bomb, from 0 for not at all.
    #[inline(always)]
    fn threat(&self, play: Play) -> usize {
        if play.cards.len() > self.longest_opponent {
            0
        } else if play.kind() == Kind::Solo {
            let higher = self.above[usize::from(play.rank)];
            const GRADES: [u8; 28] = [
                0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 9, 9, 9, 9, 9, 10, 10, 10, 10, 10,
                10, 11,
            ];
            GRADES[usize::from(higher.min(27))].into()
        } else {
            play.higher_in(self.unseen).len() as usize
        }
    }
}

#[inline(always)]
fn push_counts(block: Block, cards: Hand, ranks: Ranks, features: &mut Features) {
    for rank in ranks.iter() {
        features.push(block.at(usize::from(cards.count(rank) - 1), rank.into()));
    }
}

/// A solo or a pair by its rank, and any other play by its class.
#[inline(always)]
fn play_summary(play: Play) -> usize {
    let class = play_class(play.kind());
    if class < 2 { class * RANKS + usize::from(play.rank) } else { 2 * RANKS + class - 2 }
}

/// The size of a hand: exact for a short one, and in steps of 3 beyond 10 cards.
#[inline(always)]
pub(crate) fn size_bucket(hand: Hand) -> usize {
    let cards = usize::from(hand.len());
    if cards <= 10 { cards.saturating_sub(1) } else { 10 + (cards - 11) / 3 }
}
