//! Cheap measures of a position that ignore the cycles, and use only when each square opens.

use arena_core::model::cpu::vectorised;

use super::cover::Cover;
use super::{NEVER, NO_SQUARE, Time};
use crate::snake::{Snake, Square};

/// A snake that has just eaten.
pub(super) struct AfterMeal<'a> {
    pub game: &'a Snake,
    pub cover: &'a Cover,
    pub head: Square,
    pub length: Time,
    /// The moves that the cover's clock is behind.
    pub elapsed: Time,
}

impl AfterMeal<'_> {
    /// The number of free squares.
    pub fn free(&self) -> u32 {
        self.game.area() as u32 - u32::from(self.length)
    }
}

/// How many moves ahead the shape of the free region matters, for a snake of this length.
#[inline]
pub(super) fn window(length: Time) -> Time {
    length - length / 4
}

pub(super) struct Heuristics {
    /// A time for each square, side by side so that they suit vector instructions.
    times: Vec<Time>,
    queue: Vec<Square>,
}

impl Heuristics {
    pub fn new(game: &Snake) -> Self {
        Self { times: vec![0; game.slots()], queue: vec![NO_SQUARE; game.slots()] }
    }

    /// The mean perimeter of the free region over the [`window`], if the tail went on and the head
    /// stood still.
    pub fn mean_perimeter(&mut self, meal: &AfterMeal) -> f64 {
        let window = window(meal.length + 1);
        let end = meal.elapsed + window;
        let free_times = &mut self.times[..];
        let total = vectorised(
            #[inline(always)]
            || {
                for (time, slot) in free_times.iter_mut().zip(&meal.cover.slots) {
                    *time = end.saturating_sub(slot.opens_at).min(window);
                }
                // An edge is on the perimeter while exactly one of its two squares is free.
                let neighbours = free_times[1..].iter().zip(&free_times[meal.game.stride()..]);
                let mut total = 0;
                for (&here, (&below, &right)) in free_times.iter().zip(neighbours) {
                    total += u32::from(here.abs_diff(below) + here.abs_diff(right));
                }
                total
            },
        );
        f64::from(total) / f64::from(window)
    }

    /// The mean distance to the free squares, for a snake that need not survive the meal. The
    /// search stops early once that is sure to exceed `limit`. A square that it cannot reach
    /// without waiting adds half the board's area.
    #[inline(never)]
    pub fn mean_distance(&mut self, meal: &AfterMeal, limit: f64) -> f64 {
        // A square is closed once it has been reached.
        let opens_at = &mut self.times[..];
        for (time, slot) in opens_at.iter_mut().zip(&meal.cover.slots) {
            *time = slot.opens_at.saturating_sub(meal.elapsed);
        }
        let queue = &mut self.queue[..];
        queue[0] = meal.head;

        let limit = (limit * f64::from(meal.free())) as u32;
        let mut unreached = meal.free();
        let mut total = 0;
        let mut moves = 0;
        let mut layer = 0..1;
        while !layer.is_empty() && unreached > 0 && total <= limit {
            moves += 1;
            total += unreached;
            let mut queued = layer.end;
            for index in layer.clone() {
                // Whether a neighbour is new is hard to predict, so this does not branch on it.
                let around = meal.game.around(queue[index]);
                for (next, time) in around.map(|side| (side, opens_at[side.index()])) {
                    let is_new = time <= moves;
                    unreached -= u32::from(time == 0);
                    opens_at[next.index()] = time | (NEVER * Time::from(is_new));
                    queue[queued] = next;
                    queued += usize::from(is_new);
                }
            }
            layer = layer.end..queued;
        }

        f64::from(total + unreached * meal.game.area() as u32 / 2) / f64::from(meal.free())
    }
}
