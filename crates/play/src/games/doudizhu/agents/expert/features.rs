//! The network's inputs: facts that the seat to move knows, each of which is present or not.
//!
//! Facts about the table are the same for all its plays. Facts about a play describe what it
//! leaves: the trick, and the pieces of the hand with how many unseen ranks beat each.

use arrayvec::ArrayVec;

use super::world::World;
use crate::games::doudizhu::cards::outline::for_each_piece;
use crate::games::doudizhu::cards::play::{Kind, Play, Rules};
use crate::games::doudizhu::cards::{Hand, RANKS, Ranks};
use crate::games::doudizhu::rules::table::MAX_PLAYERS;
use crate::model::Seat;

/// The inputs that are present.
pub(super) type Features = ArrayVec<u16, 160>;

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

/// The groups that [`class`] sorts plays into.
const CLASSES: usize = 8;
const KICKER: usize = CLASSES - 1;
const OTHERS: usize = MAX_PLAYERS - 1;

/// The place after the landlord.
const ROLE: Block = Block { start: 0, rows: 1, columns: MAX_PLAYERS };
/// A count less one, and a rank.
const UNSEEN: Block = ROLE.then(6, RANKS);
const UNSEEN_BOMBS: Block = UNSEEN.then(2, 5);
/// A role with another seat, and its cards.
const CARDS_HELD: Block = UNSEEN_BOMBS.then(MAX_PLAYERS * OTHERS, 16);
const PLAYED: Block = CARDS_HELD.then(OTHERS, RANKS);
const PASSED_ON: Block = PLAYED.then(OTHERS * 2, RANKS);
const LED: Block = PASSED_ON.then(OTHERS, 3);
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
const RETAKE: Block = PLAYED_RANK.then(CLASSES, 3);
/// A class and a threat. These are the only inputs that can be present more than once.
const PIECE: Block = RETAKE.then(CLASSES, 12);
/// How many pieces cannot be beaten but by a bomb, and how many can.
const BALANCE: Block = PIECE.then(5, 12);
const SIZE: Block = BALANCE.then(1, 16);

pub(super) const INPUTS: usize = SIZE.end();

/// What the seat to move knows.
pub(super) struct Sight<'a> {
    world: &'a World,
    seat: Seat,
    hand: Hand,
    unseen: Hand,
    /// The most cards that an opponent holds.
    longest: u8,
    /// The seat's place after the landlord.
    pub role: usize,
}

impl<'a> Sight<'a> {
    #[inline(always)]
    pub fn new(world: &'a World) -> Self {
        let (table, seat) = (&world.table, world.table.turn());
        let longest =
            table.opponents(seat).map(|other| table.hands[other].len()).max().unwrap_or(0);
        let role = places(table.landlord(), seat, table.players());
        Self { world, seat, hand: table.hands[seat], unseen: world.unseen(), longest, role }
    }

    /// The facts about the table, with the hand as it is before the play.
    #[inline(always)]
    pub fn of_table(&self, features: &mut Features) {
        let World { table, shown, conduct } = self.world;
        features.push(ROLE.at(0, self.role));
        counts(UNSEEN, self.unseen, self.unseen.ranks(), features);
        counts(HAND, self.hand, self.hand.ranks(), features);

        let rocket = self.unseen.contains(table.rules().rocket().cards);
        features.push(UNSEEN_BOMBS.at(rocket.into(), self.unseen.at_least(4).len() as usize));
        for seat in (0..table.players()).filter(|&seat| seat != self.seat) {
            let (other, conduct) = (places(self.seat, seat, table.players()) - 1, &conduct[seat]);
            features.push(CARDS_HELD.at(self.role * OTHERS + other, size(table.hands[seat])));
            for rank in conduct.played.ranks().iter() {
                features.push(PLAYED.at(other, rank.into()));
            }
            for (width, rank) in conduct.passed_on.iter().enumerate() {
                features.extend(rank.map(|rank| PASSED_ON.at(2 * other + width, rank.into())));
            }
            features.extend(conduct.led.map(|kind| LED.at(other, class(kind))));
        }

        if self.role != 0 {
            for rank in shown.saturating_sub(conduct[table.landlord()].played).ranks().iter() {
                features.push(SHOWN.at(0, rank.into()));
            }
        }
    }

    /// The facts of [`Sight::of_table`] that `play` ends.
    #[inline(always)]
    pub fn ended_by(&self, play: Play, features: &mut Features) {
        counts(HAND, self.hand, play.cards.ranks(), features);
    }

    /// The facts that hold after `play`.
    #[inline(always)]
    pub fn of_play(&self, play: Play, features: &mut Features) {
        let (table, hand) = (&self.world.table, self.hand - play.cards);
        counts(HAND, hand, play.cards.ranks() & hand.ranks(), features);
        features.push(SIZE.at(0, size(hand)));
        self.of_pieces(table.rules(), hand, features);

        let (trick, holder) =
            if play.is_pass() { (table.last, table.holder()) } else { (play, self.seat) };
        let (class, place) = (class(trick.kind()), places(self.seat, holder, table.players()));
        features.push(HOLDER.at(self.role * MAX_PLAYERS + place, class));
        let side = usize::from(!table.allied(self.seat, holder));
        features.push(TRICK.at(side * CLASSES + class, self.threat(trick)));
        if matches!(play.kind(), Kind::Solo | Kind::Pair) {
            features.push(PLAYED_RANK.at(class, play.rank.into()));
        }
        let best = trick.higher_in(hand).iter().last();
        let sure = |rank| self.threat(Play { rank, ..trick }) == 0;
        features.push(RETAKE.at(class, best.map_or(0, |rank| 1 + usize::from(sure(rank)))));
    }

    #[inline(always)]
    fn of_pieces(&self, rules: Rules, hand: Hand, features: &mut Features) {
        let mut tally = [0; 2];
        for_each_piece(
            rules,
            hand,
            #[inline(always)]
            |piece, is_kicker| {
                let threat = self.threat(piece);
                features
                    .push(PIECE.at(if is_kicker { KICKER } else { class(piece.kind()) }, threat));
                tally[usize::from(threat > 0 && !piece.is_bomb())] += usize::from(!is_kicker);
            },
        );
        features.push(BALANCE.at(tally[0], tally[1]));
    }

    /// How easily the unseen cards beat a play without a bomb, from 0 for not at all.
    #[inline(always)]
    fn threat(&self, play: Play) -> usize {
        if play.cards.len() > self.longest {
            0
        } else if play.kind() == Kind::Solo {
            let higher = self.unseen.without(Ranks::span(0, play.rank + 1)).len();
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
fn counts(block: Block, cards: Hand, ranks: Ranks, features: &mut Features) {
    for rank in ranks.iter() {
        features.push(block.at(usize::from(cards.count(rank) - 1), rank.into()));
    }
}

#[inline(always)]
fn class(kind: Kind) -> usize {
    match kind {
        Kind::Pass | Kind::Solo => 0,
        Kind::Pair => 1,
        Kind::Trio | Kind::TrioSolo | Kind::TrioPair => 2,
        Kind::SoloChain => 3,
        Kind::PairChain => 4,
        Kind::Plane | Kind::PlaneSolos | Kind::PlanePairs | Kind::FourSolos | Kind::FourPairs => 5,
        Kind::Bomb | Kind::Rocket => 6,
    }
}

/// The size of a hand: exact for a short one, and in steps of 3 beyond 10 cards.
#[inline(always)]
fn size(hand: Hand) -> usize {
    let cards = usize::from(hand.len());
    if cards <= 10 { cards.saturating_sub(1) } else { 10 + (cards - 11) / 3 }
}

/// How many turns after `from` the seat `to` plays.
#[inline(always)]
fn places(from: Seat, to: Seat, players: usize) -> usize {
    if to >= from { to - from } else { to + players - from }
}
