//! The proof of a win: a walk from the head that merges a cover's cycles into a Hamiltonian cycle.
//!
//! The walk follows the snake's own cycle. Where another cycle runs alongside the edge ahead, it
//! exchanges two edges, and so goes round that cycle first:
//!
//! ```text
//! a → b        a   b
//!         ⇒    ↓   ↑
//! d ← c        d   c
//! ```
//!
//! The snake can take this walk whatever it eats: its body always lies along one cycle, so the
//! square ahead is free or the tail's. A cover is *mergeable* if the walk visits every square. It
//! stays so after any part of the walk, because the next walk continues in the same way. So a snake
//! on a mergeable cover can reach any food, and is then on a mergeable cover again.
//!
//! The uncovered square of an odd board needs a *twin*: a square that it can replace in the merged
//! cycle.

use std::mem::swap;

use super::NO_SQUARE;
use super::cover::{Cover, Slot};
use super::matching::Matcher;
use crate::snake::{Snake, Square};

/// How often the cycles that a walk misses are rewired before a cover is given up.
const MAX_REWIRINGS: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Vertex {
    predecessor: Square,
    successor: Square,
    /// Whether its cycle has been merged into the walk's.
    is_merged: bool,
}

/// A doubly linked copy of a cover, on which walks are made.
pub(super) struct Merger {
    vertices: Vec<Vertex>,
}

impl Merger {
    pub fn new(game: &Snake) -> Self {
        Self { vertices: vec![Vertex::default(); game.slots()] }
    }

    /// Tries to make a cover mergeable without moving the snake. One that already is stays
    /// unchanged.
    pub fn make_mergeable(
        &mut self,
        game: &Snake,
        matcher: &mut Matcher,
        cover: &mut Cover,
        head: Square,
    ) -> bool {
        if self.is_mergeable(game, cover, head) {
            return true;
        }

        for attempt in 0..=MAX_REWIRINGS {
            self.merge_other_cycles(game, cover, head);
            if self.is_mergeable(game, cover, head) {
                return true;
            }
            if !self.rewire(game, matcher, cover, attempt) {
                break;
            }
        }

        false
    }

    pub fn is_mergeable(&mut self, game: &Snake, cover: &Cover, head: Square) -> bool {
        self.load(cover, head);
        let mut square = self.step(game, head);
        let mut length = 1;
        while square != head {
            square = self.step(game, square);
            length += 1;
        }

        let uncovered = cover.uncovered;
        if uncovered == NO_SQUARE {
            return length == game.area();
        }
        length + 1 == game.area()
            && game.neighbours(uncovered).any(|fork| self.leads_to_twin(game, fork, uncovered))
    }

    /// Walks a mergeable cover up to the food, which must not be the last, and stores the merges
    /// made. The route is written last move first.
    pub fn walk(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        head: Square,
        food: Square,
        route: &mut Vec<Square>,
    ) {
        self.load(cover, head);
        let mut square = head;
        while square != food {
            // After a whole lap all free squares lie ahead, so the twin is not the tail's.
            let has_lapped = route.len() + 1 >= game.area();
            if has_lapped && self.leads_to_twin(game, square, food) {
                let twin = self.vertices[square.index()].successor;
                self.add_edge(food, self.vertices[twin.index()].successor);
                self.add_edge(square, food);
                self.vertices[twin.index()].predecessor = NO_SQUARE;
                cover.uncovered = twin;
            }
            square = self.step(game, square);
            route.push(square);
        }

        route.reverse();
        self.store(cover);
    }

    /// Whether the successor of `fork` is a twin of the uncovered square.
    fn leads_to_twin(&self, game: &Snake, fork: Square, uncovered: Square) -> bool {
        let twin = self.vertices[fork.index()].successor;
        game.are_adjacent(fork, uncovered)
            && game.are_adjacent(self.vertices[twin.index()].successor, uncovered)
    }

    /// Merges the cycles without the snake with each other, which gives the walk more edges to
    /// enter by.
    fn merge_other_cycles(&mut self, game: &Snake, cover: &mut Cover, head: Square) {
        self.load(cover, head);
        for start in (0..game.slots() as u16).map(Square) {
            if !self.vertices[start.index()].is_merged {
                self.mark_merged(start, false);
                let mut square = self.step(game, start);
                while square != start {
                    square = self.step(game, square);
                }
            }
        }

        self.store(cover);
    }

    /// Gives a square that the last walk missed another successor, if it can. Each attempt starts
    /// with a different one.
    fn rewire(
        &self,
        game: &Snake,
        matcher: &mut Matcher,
        cover: &mut Cover,
        attempt: usize,
    ) -> bool {
        let mut edges = Vec::new();
        for from in (0..game.slots() as u16).map(Square) {
            if self.vertices[from.index()].is_merged {
                continue;
            }
            for to in game.around(from) {
                let is_new = cover[to].predecessor != from && cover[from].predecessor != to;
                if is_new && cover[to].opens_at <= 1 {
                    edges.push((from, to));
                }
            }
        }

        for &(from, to) in edges.iter().cycle().skip(attempt).take(edges.len()) {
            if matcher.try_add_edge(game, cover, from, to) {
                return true;
            }
        }
        false
    }

    /// One move of a walk. The squares are named as in the picture above.
    #[inline(always)]
    fn step(&mut self, game: &Snake, a: Square) -> Square {
        let b = self.vertices[a.index()].successor;
        let side = if a.0.abs_diff(b.0) == 1 { game.stride() as u16 } else { 1 };

        for (d, c) in [(a.0 + side, b.0 + side), (a.0 - side, b.0 - side)] {
            let d = Square(d);
            let c = Square(c);
            let beside = self.vertices[d.index()];
            if !beside.is_merged & ((beside.predecessor == c) | (beside.successor == c)) {
                self.mark_merged(d, beside.predecessor != c);
                self.add_edge(a, d);
                self.add_edge(c, b);
                return d;
            }
        }

        b
    }

    /// Marks the cycle through a square as merged, and reverses it if asked to.
    #[inline(never)]
    fn mark_merged(&mut self, mut square: Square, reverse: bool) {
        loop {
            let vertex = &mut self.vertices[square.index()];
            if vertex.is_merged {
                return;
            }
            vertex.is_merged = true;
            if reverse {
                swap(&mut vertex.predecessor, &mut vertex.successor);
            }
            square = vertex.successor;
        }
    }

    fn add_edge(&mut self, from: Square, to: Square) {
        self.vertices[from.index()].successor = to;
        self.vertices[to.index()].predecessor = from;
    }

    fn load(&mut self, cover: &Cover, head: Square) {
        let vertices = &mut self.vertices[..cover.slots.len()];
        for (index, &Slot { predecessor, .. }) in cover.slots.iter().enumerate() {
            vertices[predecessor.index()].successor = Square(index as u16);
            vertices[index].predecessor = predecessor;
            vertices[index].is_merged = predecessor == NO_SQUARE;
        }

        self.mark_merged(head, false);
    }

    fn store(&self, cover: &mut Cover) {
        for (slot, vertex) in cover.slots.iter_mut().zip(&self.vertices) {
            slot.predecessor = vertex.predecessor;
        }
    }
}
