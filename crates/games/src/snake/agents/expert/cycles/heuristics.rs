//! Cheap measures of a position that ignore the cycles, and use only when each square opens.

use super::cover::Cover;
use crate::snake::agents::expert::{NEVER, NO_SQUARE, Time};
use crate::snake::{Snake, Square};

pub(super) struct Heuristics {
    /// By square, the first move that may enter it.
    opens_at: Vec<Time>,
    /// A search's copy of `opens_at`, in which it closes the squares that it has reached.
    unreached: Vec<Time>,
    queue: Vec<(Square, Time)>,
}

impl Heuristics {
    pub fn new(game: &Snake) -> Self {
        let opens_at = vec![NEVER; game.slots()];
        Self { unreached: opens_at.clone(), opens_at, queue: vec![(NO_SQUARE, 0); game.slots()] }
    }

    pub fn load(&mut self, cover: &Cover) {
        for (opens_at, slot) in self.opens_at.iter_mut().zip(&cover.slots) {
            *opens_at = slot.opens_at;
        }
    }

    /// The mean perimeter of the free region over the next `moves`, if the tail went on
    /// and the head stood still.
    pub fn mean_perimeter(&self, game: &Snake, moves: Time) -> f64 {
        let free_time = |opens_at: Time| moves.saturating_sub(opens_at);
        let neighbours = self.opens_at[1..].iter().zip(&self.opens_at[game.stride()..]);

        let mut total = 0;
        for (&here, (&below, &right)) in self.opens_at.iter().zip(neighbours) {
            // An edge is on the perimeter while exactly one of its two squares is free.
            let here = free_time(here);
            total += u32::from(here.abs_diff(free_time(below)) + here.abs_diff(free_time(right)));
        }
        f64::from(total) / f64::from(moves)
    }

    /// The sum of the distances to the `free` squares, for a snake that need not survive the meal.
    /// A square that it cannot reach without waiting counts as half the board's area.
    pub fn total_distance(&mut self, game: &Snake, head: Square, mut free: u32) -> u32 {
        self.unreached.copy_from_slice(&self.opens_at);
        self.queue[0] = (head, 0);

        let mut expanded = 0;
        let mut queued = 1;
        let mut total = 0;
        while expanded < queued && free > 0 {
            let (square, time) = self.queue[expanded];
            let is_free = u32::from(self.opens_at[square.index()] == 0);
            free -= is_free;
            total += is_free * u32::from(time);
            // Whether a neighbour is new is hard to predict, so this does not branch on it.
            for next in game.around(square) {
                let opens_at = &mut self.unreached[next.index()];
                let is_new = *opens_at <= time + 1;
                *opens_at |= NEVER * Time::from(is_new);
                self.queue[queued] = (next, time + 1);
                queued += usize::from(is_new);
            }
            expanded += 1;
        }

        total + free * game.area() as u32 / 2
    }
}
