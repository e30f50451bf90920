//! The exact solver for open hands: depth-first search of an AND/OR tree, with a transposition
//! table and move ordering.

mod key;
mod opponents;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};

use self::key::Key;
use self::opponents::Opponents;
use super::rules::{CardPlay, FastMap, Hand, Play};

/// The most positions in the table, which then takes about 50 MB.
const MAX_POSITIONS: usize = 900_000;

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

/// Whether the side to move wins, and how many positions it took to find out.
#[derive(Clone, Copy)]
struct Entry {
    wins: bool,
    work: u32,
}

#[derive(Default)]
pub(crate) struct Solver {
    solved: FastMap<Key, Entry>,
    /// The play that last won with a hand against a play. It is tried first, as it mostly wins
    /// again whatever the others hold by then.
    killers: FastMap<(Hand, Hand), Play>,
    /// The plays to try at each level, with their order.
    stack: Vec<(i32, Play)>,
    /// Positions searched since [`Solver::reset`].
    pub nodes: u64,
}

impl Solver {
    pub fn reset(&mut self) {
        self.solved.clear();
        self.killers.clear();
        self.nodes = 0;
    }

    /// Whether `play` wins for its side against any defence. `None` means that the limit was hit.
    pub fn wins_with(&mut self, table: &CardPlay, play: Play, limit: Limit) -> Option<bool> {
        let next = table.after(play);
        if next.winner().is_some() {
            return Some(true);
        }
        Some(self.wins(&next, limit)? == table.allied(table.turn(), next.turn()))
    }

    /// A winning play if there is one, or else the most natural play; and whether it wins.
    pub fn best_play(&mut self, table: &CardPlay, limit: Limit) -> Option<(Play, bool)> {
        let choices = table.choices();
        if let Some(play) = choices.whole_hand() {
            return Some((play, true));
        }

        let situation = (choices.hand, choices.last.cards);
        let killer = self.killers.get(&situation).copied().filter(|&play| choices.allows(play));
        if let Some(play) = killer
            && self.wins_with(table, play, limit)?
        {
            return Some((play, true));
        }

        let opponents = Opponents::of(table);
        let first = self.stack.len();
        choices.for_each(|play| self.stack.push((opponents.order(choices.hand, play), play)));
        self.stack[first..].sort_by_key(|&(order, _)| order);

        let best = self.first_win(table, first, limit);
        self.stack.truncate(first);
        if let Some((play, true)) = best {
            self.killers.insert(situation, play);
        }
        best
    }

    /// Tries the plays on the stack from `first` up. If none wins, it gives the first of them.
    #[inline]
    fn first_win(&mut self, table: &CardPlay, first: usize, limit: Limit) -> Option<(Play, bool)> {
        for index in first..self.stack.len() {
            let (_, play) = self.stack[index];
            if self.wins_with(table, play, limit)? {
                return Some((play, true));
            }
        }
        let (_, most_natural) = self.stack[first];
        Some((most_natural, false))
    }

    /// Whether the side to move wins.
    fn wins(&mut self, table: &CardPlay, limit: Limit) -> Option<bool> {
        if table.choices().must_pass() {
            return self.wins_with(table, Play::PASS, limit);
        }
        let key = Key::of(table);
        if let Some(solved) = self.solved.get(&key) {
            return Some(solved.wins);
        }
        if self.nodes >= limit.nodes || limit.cancel.load(Ordering::Relaxed) {
            return None;
        }

        let before = self.nodes;
        self.nodes += 1;
        let wins = Opponents::leader_is_unstoppable(table) || self.best_play(table, limit)?.1;
        let work = (self.nodes - before).min(u32::MAX.into()) as u32;
        self.remember(key, Entry { wins, work });
        Some(wins)
    }

    /// A full table makes room by dropping what is quickest to find again.
    fn remember(&mut self, key: Key, solved: Entry) {
        if self.solved.len() == MAX_POSITIONS {
            let mut least_work = 4_u64;
            while self.solved.len() > MAX_POSITIONS / 2 {
                self.solved.retain(|_, solved| u64::from(solved.work) >= least_work);
                least_work *= 4;
            }
        }
        self.solved.insert(key, solved);
    }
}
