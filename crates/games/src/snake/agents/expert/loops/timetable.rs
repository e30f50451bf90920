//! Quick measures of a snake that look only at when each square opens.

use super::cover::Cover;
use crate::snake::agents::expert::{NEVER, NOWHERE, Time};
use crate::snake::{Snake, Square};

pub(super) struct Timetable {
    /// By square, the first move that may enter it.
    opens: Vec<Time>,
    /// A search's copy of `opens`, in which it closes the squares that it has reached.
    unreached: Vec<Time>,
    queue: Vec<(Square, Time)>,
}

impl Timetable {
    pub fn new(game: &Snake) -> Self {
        let opens = vec![NEVER; game.slots()];
        Self { unreached: opens.clone(), opens, queue: vec![(NOWHERE, 0); game.slots()] }
    }

    pub fn set(&mut self, cover: &Cover) {
        self.opens.iter_mut().zip(&cover.slots).for_each(|(opens, slot)| *opens = slot.opens);
    }

    /// The mean length of the border of the free squares over the next moves, if the tail went on
    /// and the head stood still.
    pub fn border(&self, game: &Snake, moves: Time) -> f64 {
        let free = |opens: Time| moves.saturating_sub(opens);
        let neighbours = self.opens[1..].iter().zip(&self.opens[game.stride()..]);

        let mut total = 0;
        for (&here, (&below, &right)) in self.opens.iter().zip(neighbours) {
            total += u32::from(free(here).abs_diff(free(below)) + free(here).abs_diff(free(right)));
        }
        f64::from(total) / f64::from(moves)
    }

    /// The sum of the distances to the `free` squares, for a snake that need not survive the meal.
    /// One that it does not reach without waiting counts as half a lap.
    pub fn total_distance(&mut self, game: &Snake, head: Square, mut free: u32) -> u32 {
        self.unreached.copy_from_slice(&self.opens);
        self.queue[0] = (head, 0);

        let mut done = 0;
        let mut queued = 1;
        let mut total = 0;
        while done < queued && free > 0 {
            let (square, time) = self.queue[done];
            let is_free = u32::from(self.opens[square.index()] == 0);
            free -= is_free;
            total += is_free * u32::from(time);
            // Whether a neighbour is new is hard to predict, so this does not branch on it.
            for next in game.around(square) {
                let opens = &mut self.unreached[next.index()];
                let is_new = *opens <= time + 1;
                *opens |= NEVER * Time::from(is_new);
                self.queue[queued] = (next, time + 1);
                queued += usize::from(is_new);
            }
            done += 1;
        }

        total + free * game.area() as u32 / 2
    }
}
