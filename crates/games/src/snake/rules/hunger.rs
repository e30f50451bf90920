//! Ends a game in which the snake has stopped eating: by starvation, or by a loop that Brent's
//! cycle detection proves.

use arena_core::model::Ending;

use super::body::Body;
use super::endings::{LOOPED, STARVED};
use super::{Snake, Square};

/// Few trails grow longer than this many times the number of squares.
const TRAIL_CAPACITY: usize = 32;

/// Times are step counts of the game.
#[derive(Clone, Debug)]
pub(super) struct Hunger {
    starves_at: u32,
    /// Before this step there is nothing to check, so a snake that eats well pays one comparison.
    first_check: u32,
    /// `None` if a repetition proves nothing.
    trail: Option<Trail>,
}

impl Hunger {
    pub fn new(game: &Snake) -> Self {
        let starves_at = game.max_hungry_steps;
        Self { starves_at, first_check: starves_at, trail: None }
    }

    /// Makes a repeated body end the game. It is called before the first move.
    pub fn watch_for_loops(&mut self, game: &Snake) {
        self.trail = Some(Trail {
            squares: Vec::with_capacity(TRAIL_CAPACITY * game.area()),
            checkpoint: 0,
        });
        self.feed(game, 0);
    }

    /// Records a meal. The snake starves even so if the step counter is at its maximum.
    pub fn feed(&mut self, game: &Snake, now: u32) -> Option<Ending> {
        self.starves_at = now.saturating_add(game.max_hungry_steps);
        self.first_check = self.starves_at;
        if let Some(trail) = &mut self.trail {
            trail.squares.clear();
            self.first_check = self.starves_at.min(now.saturating_add(game.area() as u32));
        }
        (now == self.starves_at).then_some(STARVED)
    }

    /// The step of the last meal, or 0.
    pub fn last_meal(&self, game: &Snake) -> u32 {
        self.starves_at - game.max_hungry_steps
    }

    #[inline]
    pub fn needs_check(&self, now: u32) -> bool {
        now >= self.first_check
    }

    /// The ending that a move without food has brought about, if any.
    #[cold]
    pub fn check(&mut self, now: u32, body: &Body) -> Option<Ending> {
        let is_starving = now >= self.starves_at;
        if let Some(trail) = &mut self.trail
            && trail.repeats(body, is_starving)
        {
            return Some(LOOPED);
        }
        is_starving.then_some(STARVED)
    }
}

/// The squares that a hungry snake has covered, in order, so each of its bodies is a window.
#[derive(Clone, Debug)]
struct Trail {
    squares: Vec<Square>,
    /// Where the body starts that each new one is compared with. It moves up to the present
    /// whenever the trail has doubled (Brent's method).
    checkpoint: usize,
}

impl Trail {
    /// Adds a move, and tells whether the body is a repetition. Brent's method notices that some
    /// laps late, so at the last chance every earlier body is compared.
    fn repeats(&mut self, body: &Body, is_last_chance: bool) -> bool {
        if self.squares.is_empty() {
            self.squares.extend(body.squares());
            self.checkpoint = 0;
            return false;
        }

        let length = body.length;
        self.squares.push(body.tail_after(length - 1));
        let start = self.squares.len() - length;
        let is_same =
            |earlier: usize| self.squares[earlier..][..length].iter().eq(&self.squares[start..]);
        let repeats =
            if is_last_chance { (0..start).any(is_same) } else { is_same(self.checkpoint) };
        if start >= 2 * self.checkpoint + length {
            self.checkpoint = start;
        }

        repeats
    }
}
