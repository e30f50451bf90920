//! The engine behind `expert`: threat tables, a fitted evaluation and policy, and the searches.

mod field;
mod forcing;
mod moves;
mod network;
mod root;
mod search;
mod set;
mod shape;
#[cfg(test)]
mod tests;
mod threat;
mod training;
mod transpositions;
mod weights;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{Board, MAX_POINTS, Point, Rule};
use crate::model::maths::logistic;
use field::Field;
use moves::Moves;
use network::BIT;
pub(crate) use network::Network;
pub use training::Training;
pub(crate) use transpositions::Transpositions;
pub(crate) use weights::Weights;

/// The value of a win, less the number of stones at its end. So a position has one value
/// whichever root it is reached from.
const WIN: i32 = 30_000;
/// Values from here up are proved wins.
const PROVEN: i32 = WIN - 1000;
/// What the policy's rating gains for the move that last refuted a position with as many stones.
const KILLER_BONUS: i32 = BIT * 5 / 4;

/// When a search must end.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub cancel: &'a AtomicBool,
}

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finding {
    pub best: Point,
    pub value: i32,
    /// How many moves the search made.
    pub nodes: u64,
}

impl Finding {
    /// If the mover has a proved win on `board`, the most plies that it can take.
    pub fn win_in(&self, board: &Board) -> Option<usize> {
        (self.value >= PROVEN).then(|| (WIN - self.value) as usize - board.moves().len())
    }

    /// The mover's expected score, from 0 to 1.
    pub fn chance(&self) -> f32 {
        logistic(self.value as f32 / network::ODDS_UNIT as f32)
    }
}

/// What lasts from one move of a game to the next.
pub(super) struct Engine {
    field: Field,
    table: Transpositions,
}

impl Engine {
    /// An engine for searches of about `nodes` nodes. It must always be given the same network.
    pub fn new(size: usize, rule: Rule, nodes: u64) -> Self {
        Self { field: Field::new(size, rule), table: Transpositions::new(nodes) }
    }

    /// Forgets the previous game.
    pub fn reset(&mut self) {
        self.table.clear();
    }

    /// Searches an unfinished position.
    pub fn think(&mut self, board: &Board, network: &Network, limits: Limits) -> Finding {
        self.field.follow(board);
        let mut search = Search {
            field: &mut self.field,
            table: &mut self.table,
            network,
            limits,
            root: board.moves().len(),
            nodes: 0,
            stopped: false,
            killers: [Point::default(); MAX_POINTS],
        };
        let (value, best) = search.decide();
        Finding { best, value, nodes: search.nodes }
    }
}

/// One search in progress.
struct Search<'a> {
    field: &'a mut Field,
    table: &'a mut Transpositions,
    network: &'a Network,
    limits: Limits<'a>,
    /// The number of stones at the root.
    root: usize,
    nodes: u64,
    /// Whether a limit was reached. Values found after that mean nothing.
    stopped: bool,
    /// For each number of stones, the move that last refuted a position.
    killers: [Point; MAX_POINTS],
}

impl Search<'_> {
    /// The value of making five on the given ply from now.
    #[inline]
    fn win_in(&self, plies: i32) -> i32 {
        WIN - self.field.played() as i32 - plies
    }

    #[inline]
    fn evaluate(&mut self) -> i32 {
        let sums = self.field.sums(self.network);
        self.network.evaluate(&sums, self.field.to_move())
    }

    fn rate_moves(&mut self, moves: &mut Moves) {
        let situation = network::situation(moves::faces_three(self.field), self.evaluate());
        let killer = self.killers[self.field.played()];
        let bonus = |point| if point == killer { KILLER_BONUS } else { 0 };
        moves.rate(
            self.field,
            &moves::candidates(self.field),
            self.network.policy(situation),
            bonus,
        );
    }

    /// Makes a move, looks at the position, and takes the move back.
    #[inline]
    fn after<T>(&mut self, point: Point, look: impl FnOnce(&mut Self) -> T) -> T {
        self.nodes += 1;
        if self.nodes >= self.limits.nodes || self.nodes.is_multiple_of(256) && self.limits.is_up()
        {
            self.stopped = true;
        }

        self.field.play(point);
        let seen = look(self);
        self.field.undo();
        seen
    }
}

impl Limits<'_> {
    fn is_up(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Limits that allow one of so many `parts` of these, after `spent` nodes.
    fn part(self, parts: u32, spent: u64) -> Self {
        let earlier = |end: Instant| {
            let now = Instant::now();
            now + end.saturating_duration_since(now) / parts
        };
        let nodes = self.nodes.min(spent + self.nodes / u64::from(parts));
        Self { nodes, deadline: self.deadline.map(earlier), ..self }
    }
}
