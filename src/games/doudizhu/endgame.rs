//! The exact solver for open hands: a search for any winning play, with a transposition table.

use std::sync::atomic::{AtomicBool, Ordering};

use super::cards::Hand;
use super::hashing::FastMap;
use super::play::Play;
use super::table::Table;

/// The table starts afresh at this size, which takes about 80 MB.
const MAX_POSITIONS: usize = 1_800_000;

/// The hands, and all else that matters packed into a word.
#[derive(PartialEq, Eq, Hash)]
struct Key(Hand, Hand, Hand, Hand, u64);

impl Key {
    #[inline]
    fn of(table: &Table) -> Self {
        let ([a, b, c, d], last) = (table.hands, table.last);
        let trick = [last.kind() as u8, last.shape.length, last.rank];
        let seats = (table.turn() | table.holder() << 2 | table.landlord() << 4) as u8;
        let [w, x, y, z] = table.bombs_left.map(|left| left.min(9));
        Self(a, b, c, d, u64::from_le_bytes([trick[0], trick[1], trick[2], seats, w, x, y, z]))
    }
}

/// When a search must give up.
#[derive(Clone, Copy)]
pub(crate) struct Limit<'a> {
    pub cancel: &'a AtomicBool,
    /// The value of [`Solver::nodes`] at which to stop.
    pub nodes: u64,
}

impl<'a> Limit<'a> {
    pub fn until(cancel: &'a AtomicBool) -> Self {
        Self { cancel, nodes: u64::MAX }
    }
}

#[derive(Default)]
pub(crate) struct Solver {
    /// Whether the side to move wins.
    solved: FastMap<Key, bool>,
    /// The plays still to try at each level, with their order.
    stack: Vec<(i32, Play)>,
    /// Positions searched since [`Solver::forget`].
    pub nodes: u64,
}

impl Solver {
    pub fn forget(&mut self) {
        self.solved.clear();
        self.nodes = 0;
    }

    /// Whether `play` wins for its side against any defence. `None` means that the limit was hit.
    pub fn wins_with(&mut self, table: &Table, play: Play, limit: Limit) -> Option<bool> {
        let next = table.after(play);
        if next.winner().is_some() {
            return Some(true);
        }
        Some(self.wins(&next, limit)? == table.allied(table.turn(), next.turn()))
    }

    /// A winning play if there is one, or else the most natural play; and whether it wins.
    pub fn best_play(&mut self, table: &Table, limit: Limit) -> Option<(Play, bool)> {
        let choices = table.choices();
        if let Some(play) = choices.whole_hand() {
            return Some((play, true));
        }
        let first = self.stack.len();
        choices.for_each(|play| self.stack.push((order(choices.hand, play), play)));
        self.stack[first..].sort_by_key(|&(order, _)| order);
        let mut best = Some((self.stack[first].1, false));
        for index in first..self.stack.len() {
            let play = self.stack[index].1;
            let wins = self.wins_with(table, play, limit);
            if wins != Some(false) {
                best = wins.map(|wins| (play, wins));
                break;
            }
        }
        self.stack.truncate(first);
        best
    }

    fn wins(&mut self, table: &Table, limit: Limit) -> Option<bool> {
        if !table.last.is_pass() && table.choices().count() == 1 {
            return self.wins_with(table, Play::PASS, limit);
        }
        let key = Key::of(table);
        if let Some(&wins) = self.solved.get(&key) {
            return Some(wins);
        }
        if self.nodes >= limit.nodes || limit.cancel.load(Ordering::Relaxed) {
            return None;
        }
        self.nodes += 1;
        let (_, wins) = self.best_play(table, limit)?;
        if self.solved.len() == MAX_POSITIONS {
            self.solved.clear();
        }
        self.solved.insert(key, wins);
        Some(wins)
    }
}

/// Plays that leave few low ranks to get rid of are tried first.
#[inline]
fn order(hand: Hand, play: Play) -> i32 {
    let rest = hand - play.cards;
    let loose = rest.ranks().len() as i32 - rest.at_least(3).len() as i32;
    let chain = !rest.ranks().runs(5).is_empty();
    16 * (loose - 3 * i32::from(chain)) + i32::from(play.rank) + 32 * i32::from(play.is_bomb())
}
