//! When the body vacates each square, and how soon the head can be there.

use super::Streets;
use crate::snake::agents::expert::{NEVER, Time};
use crate::snake::{Snake, Square};

/// The times at which squares open if the snake does not eat.
pub(super) struct Occupancy {
    head: Square,
    /// By square, the first move that may enter it: 0 if it is free, 1 for the tail's, and never
    /// for a wall.
    opens_at: Vec<Time>,
    empty_board: Vec<Time>,
    /// A search's copy of `opens_at`, in which it closes the squares that it has reached.
    unreached: Vec<Time>,
    queue: Vec<(Square, Time)>,
}

impl Occupancy {
    pub fn new(game: &Snake) -> Self {
        let opens_at = |slot| if game.floor.contains(Square(slot as u16)) { 0 } else { NEVER };
        let empty_board: Vec<_> = (0..game.slots()).map(opens_at).collect();
        Self {
            head: Square::default(),
            opens_at: empty_board.clone(),
            unreached: empty_board.clone(),
            empty_board,
            queue: vec![Default::default(); game.slots()],
        }
    }

    /// `body` runs from tail to head.
    pub fn load(&mut self, body: impl Iterator<Item = Square>) {
        self.opens_at.copy_from_slice(&self.empty_board);
        for (square, time) in body.zip(1..) {
            self.opens_at[square.index()] = time;
            self.head = square;
        }
    }

    pub fn head(&self) -> Square {
        self.head
    }

    #[inline]
    pub fn opens_at(&self, square: Square) -> Time {
        self.opens_at[square.index()]
    }

    /// A breadth-first search along the streets that enters each square only once it is open.
    /// Returns the length of the queue.
    ///
    /// It reaches every free square. The head can always get to where the tail has been, and can
    /// then follow the whole body and leave it at any junction.
    fn search(&mut self, streets: &Streets) -> usize {
        self.unreached.copy_from_slice(&self.opens_at);
        self.queue[0] = (self.head, 0);
        let mut expanded = 0;
        let mut queued = 1;
        while expanded < queued {
            let (square, time) = self.queue[expanded];
            expanded += 1;
            // Whether an exit is new is hard to predict, so this does not branch on it.
            for exit in streets.exits(square) {
                let opens_at = &mut self.unreached[exit.index()];
                let is_new = *opens_at <= time + 1;
                *opens_at = if is_new { NEVER } else { *opens_at };
                self.queue[queued] = (exit, time + 1);
                queued += usize::from(is_new);
            }
        }

        queued
    }

    /// The sum over the free squares of the moves that it takes to get there.
    pub fn total_distance(&mut self, streets: &Streets) -> u32 {
        let queued = self.search(streets);
        let distance =
            |&(square, time): &_| u32::from(time) * u32::from(self.opens_at(square) == 0);
        self.queue[..queued].iter().map(distance).sum()
    }

    /// The number of pairs of free squares that lie side by side. The more, the more compact they
    /// are.
    pub fn free_pairs(&self, game: &Snake) -> u32 {
        let pairs = |gap: usize| {
            let squares = self.opens_at.iter().zip(&self.opens_at[gap..]);
            squares.map(|(a, b)| u32::from(a | b == 0)).sum::<u32>()
        };
        pairs(1) + pairs(game.stride())
    }

    /// The quickest route to a free square among those that never wait for a square to open. Like
    /// every route here, it is written backwards and leaves out the head's square.
    pub fn quickest_route(&mut self, streets: &Streets, to: Square, route: &mut Vec<Square>) {
        let queued = self.search(streets);
        let mut earlier = self.queue[1..queued].iter().rev();
        let mut last = earlier.find(|&&(square, _)| square == to);
        route.clear();

        while let Some(&(square, time)) = last {
            route.push(square);
            let entrances = streets.entrances(square);
            last = earlier.find(|&&(before, then)| then + 1 == time && entrances.contains(&before));
        }
    }
}
