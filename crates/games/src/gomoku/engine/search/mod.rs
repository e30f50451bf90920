//! The state of one search, which its three parts share: the root, principal variation search and
//! threat-space search.

mod pvs;
mod root;
mod threat_space;
mod transpositions;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use arena_core::model::maths::logistic;
pub(crate) use transpositions::TranspositionTable;

use super::board::SearchBoard;
use super::move_picker::MovePicker;
use super::network::{Accumulator, Kernel, Network, ODDS_UNIT, PolicyKernel};
use crate::gomoku::{Board, MAX_POINTS, Point};

/// The value of a win, less the number of stones at its end. So a position has one value
/// whichever root it is reached from.
const WIN: i32 = 30_000;
/// Values from here up are proven wins.
pub(crate) const PROVEN_WIN: i32 = WIN - 1000;
/// The clock and the cancel flag are read once in this many nodes.
const POLL_INTERVAL: u64 = 256;

/// When a search must end.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub cancel: &'a AtomicBool,
}

impl Limits<'_> {
    fn is_interrupted(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Limits that allow `1 / divisor` of these, after `spent` nodes.
    fn divided_by(self, divisor: u32, spent: u64) -> Self {
        let earlier = |end: Instant| {
            let now = Instant::now();
            now + end.saturating_duration_since(now) / divisor
        };
        let nodes = self.nodes.min(spent + self.nodes / u64::from(divisor));
        Self { nodes, deadline: self.deadline.map(earlier), ..self }
    }
}

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchResult {
    pub best: Point,
    pub value: i32,
    /// How many moves the search tried.
    pub nodes: u64,
}

impl SearchResult {
    /// If the mover has a proven win on `board`, the most plies that it can take.
    pub fn win_in(&self, board: &Board) -> Option<usize> {
        (self.value >= PROVEN_WIN).then(|| (WIN - self.value) as usize - board.moves().len())
    }

    /// The mover's expected score, from 0 to 1.
    pub fn expected_score(&self) -> f32 {
        logistic(self.value as f32 / ODDS_UNIT as f32)
    }
}

/// A move, and its value for the side that makes it.
#[derive(Clone, Copy)]
struct BestMove {
    value: i32,
    point: Point,
}

/// One search in progress.
pub(super) struct Search<'a> {
    board: &'a mut SearchBoard,
    accumulator: &'a mut Accumulator,
    table: &'a mut TranspositionTable,
    network: &'a Network,
    limits: Limits<'a>,
    /// The number of stones at the root.
    root: usize,
    nodes: u64,
    /// Whether a limit was reached. Values found after that mean nothing.
    stopped: bool,
    /// For each number of stones, the move that last caused a beta cutoff.
    killers: [Option<Point>; MAX_POINTS],
}

impl<'a> Search<'a> {
    #[inline]
    pub fn new(
        board: &'a mut SearchBoard,
        accumulator: &'a mut Accumulator,
        table: &'a mut TranspositionTable,
        network: &'a Network,
        limits: Limits<'a>,
    ) -> Self {
        Self {
            root: board.played(),
            board,
            accumulator,
            table,
            network,
            limits,
            nodes: 0,
            stopped: false,
            killers: [None; MAX_POINTS],
        }
    }

    pub fn run(&mut self) -> SearchResult {
        let best = self.search_root();
        SearchResult { best: best.point, value: best.value, nodes: self.nodes }
    }

    /// The value of making five on the given ply from now.
    #[inline]
    fn win_in(&self, plies: i32) -> i32 {
        WIN - self.board.played() as i32 - plies
    }

    #[inline]
    fn evaluate(&mut self) -> i32 {
        self.accumulator.evaluate(self.board, self.network)
    }

    /// Fills an empty picker with the candidate moves, scored by the policy.
    fn score_moves(&mut self, moves: &mut MovePicker) {
        self.evaluate();
        let policy = PolicyKernel {
            board: self.board,
            network: self.network,
            accumulator: self.accumulator,
            killer: self.killers[self.board.played()],
            moves,
        };
        policy.run_fastest();
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.limits.nodes
            || self.nodes.is_multiple_of(POLL_INTERVAL) && self.limits.is_interrupted()
        {
            self.stopped = true;
        }
    }

    /// Makes a move, runs `visit`, and takes the move back.
    #[inline]
    fn with_move<T>(&mut self, point: Point, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.count_node();
        self.board.play(point);
        let result = visit(self);
        self.board.undo();
        result
    }
}
