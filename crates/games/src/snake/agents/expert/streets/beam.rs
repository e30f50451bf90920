//! A beam search for routes along the streets that reach the food by a deadline.
//!
//! Routes are ranked by a penalty for fragmenting the free squares.

use std::mem::swap;

use arena_core::model::Context;

use super::Streets;
use super::occupancy::Occupancy;
use crate::snake::agents::expert::{Step, Time};
use crate::snake::{Snake, Square};

/// The lengths of routes between two squares differ by a multiple of this, unless they pass a wide
/// block.
pub(super) const DETOUR_STEP: Time = 4;

/// The penalty for covering a square, by which squares of its 3×3 neighbourhood are covered (a bit
/// each, column by column). It is 1 for each pair of free neighbours that is parted, and 2 for each
/// free region that is cut off (Euler's formula).
const PENALTY: [u8; 512] = {
    let mut table = [0; 512];
    let mut covered = 0;
    while covered < table.len() {
        let free = !covered;
        let sides = (free & 0b010_101_010).count_ones() as u8;
        let corners = (covered & 0b000_001_011 == 0) as u8
            + (covered & 0b000_100_110 == 0) as u8
            + (covered & 0b011_001_000 == 0) as u8
            + (covered & 0b110_100_000 == 0) as u8;
        table[covered] = sides + 2 * (sides - corners);
        covered += 1;
    }
    table
};

/// The bit of a neighbourhood's own square.
const CENTRE: usize = 0b000_010_000;

/// The start and goal of one search.
pub(super) struct Query<'a> {
    pub game: &'a Snake,
    pub streets: &'a Streets,
    pub occupancy: &'a Occupancy,
    pub length: usize,
    pub food: Square,
}

/// A route, as its last square and the index of the route before that.
#[derive(Clone, Copy)]
struct Node {
    square: Square,
    parent: u32,
    penalty: u32,
}

#[derive(Default)]
pub(super) struct BeamSearch {
    width: usize,
    /// By square, the last move that may enter it if the deadline is to be met; 0 if there is none.
    latest: Vec<Time>,
    queue: Vec<Square>,
    /// Every route kept so far. The beam is those from `first` on.
    nodes: Vec<Node>,
    first: usize,
    /// For each route in the beam, `words` words with a bit for each square that is covered at the
    /// deadline. Bit 0 is padding, so that every square's neighbourhood is in range.
    bitmaps: Vec<u64>,
    next_bitmaps: Vec<u64>,
    words: usize,
    steps: Vec<Step>,
    /// By square, the last move at which a route that ends there was kept.
    last_kept: Vec<Time>,
    /// The nodes that end on the food.
    arrivals: Vec<usize>,
}

impl BeamSearch {
    pub fn new(game: &Snake, width: usize) -> Self {
        let latest = vec![0; game.slots()];
        let last_kept = vec![0; game.slots()];
        Self { width, latest, last_kept, words: game.slots() / 64 + 2, ..Self::default() }
    }

    /// Whether a snake that could stop and wait would meet the deadline. A real one has to fill
    /// that time with a detour, for which there may be no room.
    pub fn could_arrive(&mut self, query: &Query, deadline: Time) -> bool {
        self.latest.fill(0);
        self.latest[query.food.index()] = deadline;
        self.queue.clear();
        self.queue.push(query.food);

        let mut expanded = 0;
        while let Some(&square) = self.queue.get(expanded) {
            expanded += 1;
            let time = self.latest[square.index()] - 1;
            for before in query.streets.entrances(square) {
                if self.latest[before.index()] == 0
                    && query.occupancy.opens_at(before).max(1) <= time
                {
                    self.latest[before.index()] = time;
                    self.queue.push(before);
                }
            }
        }

        let exits = query.streets.exits(query.occupancy.head());
        exits.into_iter().any(|exit| self.is_on_time(query, exit, 1))
    }

    #[inline]
    fn is_on_time(&self, query: &Query, square: Square, time: Time) -> bool {
        query.occupancy.opens_at(square) <= time && time <= self.latest[square.index()]
    }

    /// Looks for routes that end less than a [`DETOUR_STEP`] before the deadline, and returns how
    /// many it has found.
    pub fn search(&mut self, query: &Query, deadline: Time, context: &mut Context) -> usize {
        self.start(query, deadline);
        for time in 1..=deadline {
            if self.first == self.nodes.len() || context.cancelled() {
                break;
            }
            self.list_steps(query, time, deadline - time);
            self.keep_best_steps(query, time);
        }

        context.count(0, self.nodes.len() as u64);
        self.arrivals.len()
    }

    /// One of the routes that the last search found.
    pub fn route(&self, index: usize) -> impl Iterator<Item = Square> {
        let parent = |&node: &usize| Some(self.nodes[node].parent as usize);
        let nodes = std::iter::successors(Some(self.arrivals[index]), parent);
        nodes.take_while(|&node| node > 0).map(|node| self.nodes[node].square)
    }

    fn start(&mut self, query: &Query, deadline: Time) {
        self.could_arrive(query, deadline);
        self.last_kept.fill(0);
        self.arrivals.clear();
        self.nodes.clear();
        self.nodes.push(Node { square: query.occupancy.head(), parent: 0, penalty: 0 });
        self.first = 0;
        self.bitmaps.clear();
        self.bitmaps.resize(self.words, 0);

        for slot in 0..query.game.slots() {
            let stays = query.occupancy.opens_at(Square(slot as u16)) >= deadline;
            self.bitmaps[(slot + 1) / 64] |= u64::from(stays) << ((slot + 1) % 64);
        }
    }

    fn list_steps(&mut self, query: &Query, time: Time, time_left: Time) {
        // The tail will have passed the early part of a long route, so that part has no penalty.
        let weight = u32::from(usize::from(time_left) <= query.length);
        self.steps.clear();

        let beam = self.nodes[self.first..].iter().zip(self.bitmaps.chunks_exact(self.words));
        for (rank, (node, bitmap)) in beam.enumerate() {
            if node.square == query.food {
                continue;
            }
            for square in query.streets.exits(node.square) {
                if !self.is_on_time(query, square, time) {
                    continue;
                }
                // An earlier arrival belongs to the search with an earlier deadline.
                if square == query.food && time_left >= DETOUR_STEP {
                    continue;
                }
                let covered = neighbourhood(bitmap, square, query.game.stride());
                if covered & CENTRE == 0 {
                    let penalty = node.penalty + weight * u32::from(PENALTY[covered]);
                    self.steps.push(Step::new(rank, square).with_penalty(penalty));
                }
            }
        }
    }

    /// Only the best route to each square is kept, which keeps the beam varied.
    fn keep_best_steps(&mut self, query: &Query, time: Time) {
        self.steps.sort_unstable();
        self.next_bitmaps.clear();
        let next = self.nodes.len();

        for step in &self.steps {
            let square = step.square();
            let rank = step.route();
            if self.nodes.len() - next == self.width {
                break;
            }
            if std::mem::replace(&mut self.last_kept[square.index()], time) == time {
                continue;
            }
            if square == query.food {
                self.arrivals.push(self.nodes.len());
            }
            let parent = (self.first + rank) as u32;
            self.nodes.push(Node { square, parent, penalty: step.penalty() });
            let bit = self.next_bitmaps.len() * 64 + square.index() + 1;
            self.next_bitmaps.extend_from_slice(&self.bitmaps[rank * self.words..][..self.words]);
            self.next_bitmaps[bit / 64] |= 1 << (bit % 64);
        }

        self.first = next;
        swap(&mut self.bitmaps, &mut self.next_bitmaps);
    }
}

/// The index into [`PENALTY`] for a square.
#[inline]
fn neighbourhood(bitmap: &[u64], square: Square, stride: usize) -> usize {
    let column = |top: usize| {
        let words = u128::from(bitmap[top / 64]) | u128::from(bitmap[top / 64 + 1]) << 64;
        (words >> (top % 64)) as usize & 0b111
    };
    column(square.index() - stride)
        | column(square.index()) << 3
        | column(square.index() + stride) << 6
}
