//! Repairs a cycle cover as the snake moves, by augmenting paths.
//!
//! A cycle cover is a perfect bipartite matching of each square to its successor. Forcing a new
//! edge into it leaves one square without a successor, the *source*, and one without a predecessor,
//! the *sink*. An augmenting path from the source to the sink makes the matching perfect again.

use std::mem::{replace, swap};

use super::cover::{Cover, Slot};
use super::{NEVER, NO_SQUARE, Time};
use crate::snake::{Snake, Square, State};

/// How many squares are tried as the new uncovered square.
const MAX_UNCOVERED_TRIED: usize = 16;

/// A node of the search for an augmenting path: a square that needs a new successor, because the
/// node at index `parent` of the queue takes its old one.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct PathNode {
    square: Square,
    old_successor: Square,
    parent: u16,
}

/// What a repair may do.
#[derive(Clone, Copy)]
pub(super) struct RepairLimits {
    /// The edges into squares that open after this move are fixed.
    pub horizon: Time,
    /// The most squares that a search for one augmenting path may expand.
    pub max_expansions: u16,
}

pub(super) struct Matcher {
    queue: Vec<PathNode>,
    /// The length of the queue after a search that failed.
    queued: usize,
    /// The candidates for the uncovered square, kept aside while further searches test them.
    uncovered_queue: Vec<PathNode>,
    /// By square, the last search that visited it.
    visited_in: Vec<u64>,
    search_id: u64,
}

impl Matcher {
    pub fn new(game: &Snake) -> Self {
        Self {
            queue: vec![PathNode::default(); game.slots()],
            queued: 0,
            uncovered_queue: vec![PathNode::default(); game.slots()],
            visited_in: vec![0; game.slots()],
            search_id: 0,
        }
    }

    /// Forces the body's edges into a cover, from the head backwards, until one does not fit.
    /// Returns the least horizon at which all fixed edges are in place, which is 1 if the whole
    /// body fits.
    pub fn fit_body(&mut self, game: &Snake, cover: &mut Cover, state: &State) -> Time {
        // This frees every square.
        cover.advance(NEVER);

        // A snake of one square has no edge that would put it on a cycle.
        let head = state.head();
        if head == cover.uncovered {
            for to in game.neighbours(head) {
                if self.try_add_edge(game, cover, head, to) {
                    break;
                }
            }
        }

        let mut horizon = 1;
        let edges = state.body().skip(1).zip(state.body());
        for ((from, to), opens_at) in edges.zip((2..=state.length() as Time).rev()) {
            cover[to].opens_at = opens_at;
            if cover[to].predecessor != from && !self.try_add_edge(game, cover, from, to) {
                horizon = opens_at;
                break;
            }
        }

        for (square, opens_at) in state.body().rev().zip(1..) {
            cover[square].opens_at = opens_at;
        }
        horizon
    }

    /// Adds an edge while the whole body stays in place. If that fails, the cover is unchanged.
    pub fn try_add_edge(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        from: Square,
        to: Square,
    ) -> bool {
        let limits = RepairLimits { horizon: 1, max_expansions: game.area() as u16 };
        let mut trial = cover.clone();
        let fits = self.move_head(game, &mut trial, from, to, NEVER, limits);
        if fits {
            trial[to].opens_at = cover[to].opens_at;
            *cover = trial;
        }
        fits
    }

    /// Moves the head to a square that will open at `opens_at`. If the cover cannot be repaired,
    /// this returns false and leaves it invalid.
    #[inline(always)]
    pub fn move_head(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        head: Square,
        to: Square,
        opens_at: Time,
        limits: RepairLimits,
    ) -> bool {
        cover[to].opens_at = opens_at;
        if opens_at <= limits.horizon || cover[to].predecessor == head {
            return true;
        }
        self.add_edge(game, cover, head, to, limits)
    }

    /// Adds an edge into a square that opens after the horizon, and repairs the matching.
    #[inline(never)]
    fn add_edge(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        from: Square,
        to: Square,
        limits: RepairLimits,
    ) -> bool {
        let sink = cover.successor(game, from);
        let source = replace(&mut cover[to].predecessor, from);
        cover[sink].predecessor = NO_SQUARE;

        let uncovered = cover.uncovered;
        if from != uncovered && to != uncovered && self.augment(game, cover, source, sink, limits) {
            return true;
        }
        if uncovered == NO_SQUARE {
            return false;
        }

        // The uncovered square can replace the source or the sink, whichever has its parity.
        if game.distance(from, uncovered).is_multiple_of(2) {
            (from == uncovered || self.augment(game, cover, uncovered, sink, limits))
                && self.choose_uncovered(game, cover, source, uncovered, limits)
        } else {
            (to == uncovered || self.augment(game, cover, source, uncovered, limits))
                && self.choose_uncovered(game, cover, uncovered, sink, limits)
        }
    }

    /// Flips alternating paths from the source and to the sink until both end on one square, which
    /// becomes the uncovered one.
    fn choose_uncovered(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        source: Square,
        sink: Square,
        limits: RepairLimits,
    ) -> bool {
        self.find_path(game, cover, source, NO_SQUARE, limits);
        swap(&mut self.queue, &mut self.uncovered_queue);

        for index in 0..self.queued.min(MAX_UNCOVERED_TRIED) {
            let uncovered = self.uncovered_queue[index].square;
            if cover[uncovered].opens_at > limits.horizon {
                continue;
            }
            let predecessor = replace(&mut cover[uncovered].predecessor, NO_SQUARE);
            if uncovered == sink || self.augment(game, cover, predecessor, sink, limits) {
                flip_path(&self.uncovered_queue, index, cover);
                cover.uncovered = uncovered;
                return true;
            }
            cover[uncovered].predecessor = predecessor;
        }

        false
    }

    /// Gives `source` a successor and `sink` a predecessor, or else changes nothing.
    #[inline(always)]
    fn augment(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        source: Square,
        sink: Square,
        limits: RepairLimits,
    ) -> bool {
        if game.are_adjacent(source, sink) {
            cover[sink].predecessor = source;
            return true;
        }

        let Some(index) = self.find_path(game, cover, source, sink, limits) else {
            return false;
        };
        cover[sink].predecessor = self.queue[index].square;
        flip_path(&self.queue, index, cover);
        true
    }

    /// A breadth-first search along alternating paths. Returns the index of a later node than
    /// `start` that is next to `goal`.
    fn find_path(
        &mut self,
        game: &Snake,
        cover: &Cover,
        start: Square,
        goal: Square,
        limits: RepairLimits,
    ) -> Option<usize> {
        self.search_id += 1;
        let search_id = self.search_id;
        let queue = &mut self.queue[..];
        let slots = &*cover.slots;
        let visited_in = &mut self.visited_in[..slots.len()];
        let has_goal = goal != NO_SQUARE;
        queue[0].square = start;

        let mut expanded = 0;
        let mut queued = 1;
        while expanded < queued.min(limits.max_expansions.into()) {
            let square = queue[expanded].square;
            let first_new = queued;
            // Whether a neighbour is new is hard to predict, so this does not branch on it.
            let children = game.around(square).map(|old_successor| {
                let Slot { opens_at, predecessor } = slots[old_successor.index()];
                let is_new = visited_in[old_successor.index()] != search_id;
                let node = PathNode { square: predecessor, old_successor, parent: expanded as u16 };
                (node, is_new & (opens_at <= limits.horizon) & (predecessor != NO_SQUARE))
            });
            for (node, is_wanted) in children {
                visited_in[node.old_successor.index()] = search_id;
                queue[queued] = node;
                queued += usize::from(is_wanted);
            }
            expanded += 1;

            let is_last = |node: &PathNode| game.are_adjacent(node.square, goal) & has_goal;
            if let Some(index) = queue[first_new..queued].iter().position(is_last) {
                return Some(first_new + index);
            }
        }

        self.queued = queued;
        None
    }
}

/// Swaps the matched and unmatched edges on the path from the root of a search to `index`.
fn flip_path(queue: &[PathNode], mut index: usize, cover: &mut Cover) {
    while index > 0 {
        let node = queue[index];
        index = node.parent.into();
        cover[node.old_successor].predecessor = queue[index].square;
    }
}
