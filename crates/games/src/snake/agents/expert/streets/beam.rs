//! A beam search for tidy routes that reach the food by a deadline.

use std::mem::swap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Streets;
use super::timetable::Timetable;
use crate::snake::agents::expert::Time;
use crate::snake::{Snake, Square};

/// Routes between two cells differ by a multiple of this, unless they pass a wide block.
pub(super) const LAP: Time = 4;

/// What covering a cell adds to the mess, by which cells of the 3×3 square around it are covered
/// (a bit each, column by column). The mess grows by 1 for each pair of free neighbours that is
/// parted, and by 2 for each region of free cells that is cut off (Euler's formula).
const MESS: [u8; 512] = {
    let mut table = [0; 512];
    let mut covered = 0;
    while covered < table.len() {
        let free = !covered;
        let sides = (free & 0b010_101_010).count_ones() as u8;
        let squares = (covered & 0b000_001_011 == 0) as u8
            + (covered & 0b000_100_110 == 0) as u8
            + (covered & 0b011_001_000 == 0) as u8
            + (covered & 0b110_100_000 == 0) as u8;
        table[covered] = sides + 2 * (sides - squares);
        covered += 1;
    }
    table
};

/// What a route is sought for.
pub(super) struct Trip<'a> {
    pub game: &'a Snake,
    pub streets: &'a Streets,
    pub timetable: &'a Timetable,
    pub length: usize,
    pub food: Square,
}

/// A route, as its last cell and the index of the route before that.
#[derive(Clone, Copy)]
struct Node {
    cell: Square,
    parent: u32,
    mess: u32,
}

/// A route one move longer than the one that has this `rank` in the beam. They sort best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step(u64);

impl Step {
    fn new(mess: u32, rank: usize, cell: Square) -> Self {
        Self(u64::from(mess) << 32 | (rank as u64) << 16 | u64::from(cell.0))
    }

    fn parts(self) -> (u32, usize, Square) {
        ((self.0 >> 32) as u32, usize::from((self.0 >> 16) as u16), Square(self.0 as u16))
    }
}

#[derive(Default)]
pub(super) struct Beam {
    width: usize,
    /// By cell, the last move that may enter it if the deadline is to be met; 0 if there is none.
    latest: Vec<Time>,
    queue: Vec<Square>,
    /// Every route kept so far. The beam is those from `first` on.
    nodes: Vec<Node>,
    first: usize,
    /// For each route in the beam, `words` words with a bit for each cell that is covered at the
    /// deadline. Bit 0 is spare, so that the 3×3 square around any cell is in range.
    covers: Vec<u64>,
    next_covers: Vec<u64>,
    words: usize,
    steps: Vec<Step>,
    /// By cell, the last move at which a route that ends there was kept.
    kept: Vec<Time>,
    /// The nodes that end on the food.
    arrivals: Vec<usize>,
}

impl Beam {
    pub fn new(game: &Snake, width: usize) -> Self {
        let latest = vec![0; game.slots()];
        let kept = vec![0; game.slots()];
        Self { width, latest, kept, words: game.slots() / 64 + 2, ..Self::default() }
    }

    /// Whether a snake that could stop and wait would meet the deadline. A real one has to fill
    /// that time with a detour, for which there may be no room.
    pub fn could_arrive(&mut self, trip: &Trip, deadline: Time) -> bool {
        self.latest.fill(0);
        self.latest[trip.food.index()] = deadline;
        self.queue.clear();
        self.queue.push(trip.food);

        let mut done = 0;
        while let Some(&cell) = self.queue.get(done) {
            done += 1;
            let time = self.latest[cell.index()] - 1;
            for before in trip.streets.entrances(cell) {
                if self.latest[before.index()] == 0 && trip.timetable.opens(before).max(1) <= time {
                    self.latest[before.index()] = time;
                    self.queue.push(before);
                }
            }
        }

        let exits = trip.streets.exits(trip.timetable.head());
        exits.into_iter().any(|exit| self.is_on_time(trip, exit, 1))
    }

    #[inline]
    fn is_on_time(&self, trip: &Trip, cell: Square, time: Time) -> bool {
        trip.timetable.opens(cell) <= time && time <= self.latest[cell.index()]
    }

    /// Looks for routes that end less than a [`LAP`] before the deadline, and returns how many it
    /// has found.
    pub fn search(&mut self, trip: &Trip, deadline: Time, cancel: &AtomicBool) -> usize {
        self.start(trip, deadline);
        for time in 1..=deadline {
            if self.first == self.nodes.len() || cancel.load(Ordering::Relaxed) {
                break;
            }
            self.list_steps(trip, time, deadline - time);
            self.keep_best_steps(trip, time);
        }

        self.arrivals.len()
    }

    /// One of the routes that the last search found.
    pub fn route(&self, number: usize) -> impl Iterator<Item = Square> {
        let parent = |&node: &usize| Some(self.nodes[node].parent as usize);
        let nodes = std::iter::successors(Some(self.arrivals[number]), parent);
        nodes.take_while(|&node| node > 0).map(|node| self.nodes[node].cell)
    }

    /// How many partial routes the last search kept.
    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    fn start(&mut self, trip: &Trip, deadline: Time) {
        self.could_arrive(trip, deadline);
        self.kept.fill(0);
        self.arrivals.clear();
        self.nodes.clear();
        self.nodes.push(Node { cell: trip.timetable.head(), parent: 0, mess: 0 });
        self.first = 0;
        self.covers.clear();
        self.covers.resize(self.words, 0);

        for slot in 0..trip.game.slots() {
            let stays = trip.timetable.opens(Square(slot as u16)) >= deadline;
            self.covers[(slot + 1) / 64] |= u64::from(stays) << ((slot + 1) % 64);
        }
    }

    fn list_steps(&mut self, trip: &Trip, time: Time, time_left: Time) {
        // The tail will have passed the early part of a long route, so that makes no mess.
        let stays = u32::from(usize::from(time_left) <= trip.length);
        self.steps.clear();

        let beam = self.nodes[self.first..].iter().zip(self.covers.chunks_exact(self.words));
        for (rank, (node, cover)) in
            beam.enumerate().filter(|(_, (node, _))| node.cell != trip.food)
        {
            for cell in trip.streets.exits(node.cell) {
                if self.is_on_time(trip, cell, time) && (cell != trip.food || time_left < LAP) {
                    let square = square_around(cover, cell, trip.game.stride());
                    if square & 0b000_010_000 == 0 {
                        let mess = node.mess + stays * u32::from(MESS[square]);
                        self.steps.push(Step::new(mess, rank, cell));
                    }
                }
            }
        }
    }

    /// Only the best route to each cell is kept, which keeps the beam varied.
    fn keep_best_steps(&mut self, trip: &Trip, time: Time) {
        self.steps.sort_unstable();
        self.next_covers.clear();
        let next = self.nodes.len();

        for (mess, rank, cell) in self.steps.iter().map(|step| step.parts()) {
            if self.nodes.len() - next == self.width {
                break;
            }
            if std::mem::replace(&mut self.kept[cell.index()], time) == time {
                continue;
            }
            if cell == trip.food {
                self.arrivals.push(self.nodes.len());
            }
            self.nodes.push(Node { cell, parent: (self.first + rank) as u32, mess });
            let bit = self.next_covers.len() * 64 + cell.index() + 1;
            self.next_covers.extend_from_slice(&self.covers[rank * self.words..][..self.words]);
            self.next_covers[bit / 64] |= 1 << (bit % 64);
        }

        self.first = next;
        swap(&mut self.covers, &mut self.next_covers);
    }
}

/// The index into [`MESS`] for a cell.
#[inline]
fn square_around(cover: &[u64], cell: Square, stride: usize) -> usize {
    let column = |top: usize| {
        let words = u128::from(cover[top / 64]) | u128::from(cover[top / 64 + 1]) << 64;
        (words >> (top % 64)) as usize & 0b111
    };
    column(cell.index() - stride) | column(cell.index()) << 3 | column(cell.index() + stride) << 6
}
