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

use arena_core::model::maths::logistic;
use field::Field;
use moves::Moves;
pub(crate) use network::Network;
use network::{Kernel, Rating, Sums};
pub use training::Training;
pub(crate) use transpositions::Transpositions;
pub(crate) use weights::Weights;

use super::{Board, MAX_POINTS, Point, Rule};

/// The value of a win, less the number of stones at its end. So a position has one value
/// whichever root it is reached from.
const WIN: i32 = 30_000;
/// Values from here up are proved wins.
const PROVEN: i32 = WIN - 1000;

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
    /// How many moves the search tried.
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
    sums: Sums,
    table: Transpositions,
}

impl Engine {
    /// An engine for searches of about `nodes` nodes. It must always be given the same network.
    pub fn new(size: usize, rule: Rule, nodes: u64) -> Self {
        Self { field: Field::new(size, rule), sums: Sums::new(), table: Transpositions::new(nodes) }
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
            sums: &mut self.sums,
            table: &mut self.table,
            network,
            limits,
            root: board.moves().len(),
            nodes: 0,
            stopped: false,
            killers: [None; MAX_POINTS],
        };
        let (value, best) = search.decide();
        Finding { best, value, nodes: search.nodes }
    }
}

/// One search in progress.
struct Search<'a> {
    field: &'a mut Field,
    sums: &'a mut Sums,
    table: &'a mut Transpositions,
    network: &'a Network,
    limits: Limits<'a>,
    /// The number of stones at the root.
    root: usize,
    nodes: u64,
    /// Whether a limit was reached. Values found after that mean nothing.
    stopped: bool,
    /// For each number of stones, the move that last refuted a position.
    killers: [Option<Point>; MAX_POINTS],
}

impl Search<'_> {
    /// The value of making five on the given ply from now.
    #[inline]
    fn win_in(&self, plies: i32) -> i32 {
        WIN - self.field.played() as i32 - plies
    }

    #[inline]
    fn evaluate(&mut self) -> i32 {
        self.sums.evaluate(self.field, self.network)
    }

    fn rate_moves(&mut self, moves: &mut Moves) {
        self.evaluate();
        let field = &*self.field;
        let network = self.network;
        let sums = &*self.sums;
        Rating { field, network, sums, killer: self.killers[field.played()], moves }.run_fastest();
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.limits.nodes || self.nodes.is_multiple_of(256) && self.limits.is_up()
        {
            self.stopped = true;
        }
    }

    /// Makes a move, looks at the position, and takes the move back.
    #[inline]
    fn after<T>(&mut self, point: Point, look: impl FnOnce(&mut Self) -> T) -> T {
        self.count_node();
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
