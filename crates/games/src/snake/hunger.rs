//! Ends a game in which the snake has stopped eating: by a proven loop, or by starvation.

use arena_core::model::Ending;

use super::body::Body;
use super::endings::{LOOPED, STARVED};
use super::{Snake, Square};

/// Few trails grow longer than this many times the number of cells.
const USUAL_TRAIL: usize = 32;

/// Times are step counts of the game.
#[derive(Clone, Debug)]
pub(super) struct Hunger {
    starves_at: u32,
    /// Before this step there is nothing to check, so a snake that eats well pays one comparison.
    quiet_until: u32,
    /// `None` if a repetition proves nothing.
    trail: Option<Trail>,
}

impl Hunger {
    pub fn new(game: &Snake) -> Self {
        let starves_at = game.max_hungry_steps;
        Self { starves_at, quiet_until: starves_at, trail: None }
    }

    /// Makes a repeated body end the game. It is called before the first move.
    pub fn watch_for_loops(&mut self, game: &Snake) {
        self.trail = Some(Trail { cells: Vec::with_capacity(USUAL_TRAIL * game.area()), mark: 0 });
        self.feed(game, 0);
    }

    /// Notes a meal. Even so the game ends if it has run out of step numbers.
    pub fn feed(&mut self, game: &Snake, now: u32) -> Option<Ending> {
        self.starves_at = now.saturating_add(game.max_hungry_steps);
        self.quiet_until = self.starves_at;
        if let Some(trail) = &mut self.trail {
            trail.cells.clear();
            self.quiet_until = self.starves_at.min(now.saturating_add(game.area() as u32));
        }
        (now == self.starves_at).then_some(STARVED)
    }

    /// The step of the last meal, or 0.
    pub fn last_meal(&self, game: &Snake) -> u32 {
        self.starves_at - game.max_hungry_steps
    }

    #[inline]
    pub fn needs_check(&self, now: u32) -> bool {
        now >= self.quiet_until
    }

    /// The ending that a move without food has brought about, if any.
    #[cold]
    pub fn check(&mut self, now: u32, body: &Body) -> Option<Ending> {
        let is_starving = now >= self.starves_at;
        if self.trail.as_mut().is_some_and(|trail| trail.repeats(body, is_starving)) {
            return Some(LOOPED);
        }
        is_starving.then_some(STARVED)
    }
}

/// The cells that a hungry snake has covered, in order, so each of its bodies is a window.
#[derive(Clone, Debug)]
struct Trail {
    cells: Vec<Square>,
    /// Where the body starts that each new one is compared with. It moves up to the present
    /// whenever the trail has doubled (Brent's method).
    mark: usize,
}

impl Trail {
    /// Adds a move, and tells whether the body is a repetition. Brent's method notices that some
    /// laps late, so the `last_chance` looks at every earlier body.
    fn repeats(&mut self, body: &Body, last_chance: bool) -> bool {
        if self.cells.is_empty() {
            self.cells.extend(body.cells());
            self.mark = 0;
            return false;
        }

        self.cells.extend(body.cells().next_back());
        let length = body.cells().len();
        let start = self.cells.len() - length;
        let is_same =
            |earlier: usize| self.cells[earlier..][..length].iter().eq(&self.cells[start..]);
        let repeats = if last_chance { (0..start).any(is_same) } else { is_same(self.mark) };
        if start >= 2 * self.mark + length {
            self.mark = start;
        }

        repeats
    }
}
