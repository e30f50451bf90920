//! When the body vacates each cell, and how soon the head can be there.

use super::Streets;
use crate::snake::agents::expert::{NEVER, Time};
use crate::snake::{Snake, Square};

/// What a snake will do to the board if it does not eat.
pub(super) struct Timetable {
    head: Square,
    /// By cell, the first move that may enter it: 0 if it is free, 1 for the tail's, and never for
    /// a wall.
    opens: Vec<Time>,
    empty_board: Vec<Time>,
    /// A search's copy of `opens`, in which it closes the cells that it has reached.
    unreached: Vec<Time>,
    queue: Vec<(Square, Time)>,
}

impl Timetable {
    pub fn new(game: &Snake) -> Self {
        let opens = |slot| if game.floor.contains(Square(slot as u16)) { 0 } else { NEVER };
        let empty_board: Vec<_> = (0..game.slots()).map(opens).collect();
        Self {
            head: Square::default(),
            opens: empty_board.clone(),
            unreached: empty_board.clone(),
            empty_board,
            queue: vec![Default::default(); game.slots()],
        }
    }

    /// `body` runs from tail to head.
    pub fn set(&mut self, body: impl Iterator<Item = Square>) {
        self.opens.copy_from_slice(&self.empty_board);
        for (cell, time) in body.zip(1..) {
            self.opens[cell.index()] = time;
            self.head = cell;
        }
    }

    pub fn head(&self) -> Square {
        self.head
    }

    #[inline]
    pub fn opens(&self, cell: Square) -> Time {
        self.opens[cell.index()]
    }

    /// A breadth-first search along the streets that enters each cell only once it is open.
    ///
    /// It reaches every free cell. The head can always get to where the tail has been, and can
    /// then follow the whole body and leave it at any junction.
    fn arrivals(&mut self, streets: &Streets) -> usize {
        self.unreached.copy_from_slice(&self.opens);
        self.queue[0] = (self.head, 0);
        let mut done = 0;
        let mut found = 1;
        while done < found {
            let (cell, time) = self.queue[done];
            done += 1;
            // Whether an exit is new is hard to predict, so this does not branch on it.
            for exit in streets.exits(cell) {
                let opens = &mut self.unreached[exit.index()];
                let is_new = *opens <= time + 1;
                *opens = if is_new { NEVER } else { *opens };
                self.queue[found] = (exit, time + 1);
                found += usize::from(is_new);
            }
        }

        found
    }

    /// The sum over the free cells of the moves that it takes to get there.
    pub fn total_distance(&mut self, streets: &Streets) -> u32 {
        let found = self.arrivals(streets);
        let distance = |&(cell, time): &_| u32::from(time) * u32::from(self.opens(cell) == 0);
        self.queue[..found].iter().map(distance).sum()
    }

    /// The number of pairs of free cells that lie side by side. The more, the tidier the board.
    pub fn free_pairs(&self, game: &Snake) -> u32 {
        let pairs = |gap: usize| {
            let cells = self.opens.iter().zip(&self.opens[gap..]);
            cells.map(|(a, b)| u32::from(a | b == 0)).sum::<u32>()
        };
        pairs(1) + pairs(game.stride())
    }

    /// The quickest route to a free cell among those that never wait for a cell to open. Like
    /// every route here, it is written backwards and leaves out the head's cell.
    pub fn quickest_route(&mut self, streets: &Streets, to: Square, route: &mut Vec<Square>) {
        let found = self.arrivals(streets);
        let mut earlier = self.queue[1..found].iter().rev();
        let mut last = earlier.find(|&&(cell, _)| cell == to);
        route.clear();

        while let Some(&(cell, time)) = last {
            route.push(cell);
            let entrances = streets.entrances(cell);
            last = earlier.find(|&&(before, then)| then + 1 == time && entrances.contains(&before));
        }
    }
}
