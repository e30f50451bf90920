//! Ends a game in which the snake has stopped eating: by a proven loop, or by starvation.

use super::state::{Body, LOOPED, STARVED};
use super::{Cell, Snake};
use crate::model::Ending;

/// Times are step counts of the game.
#[derive(Clone, Debug)]
pub(super) struct Hunger {
    last_meal: u32,
    starves_at: u32,
    /// Before this step there is nothing to check, so a snake that eats well pays one comparison.
    quiet_until: u32,
    /// Brent's method: the body at one moment since the last meal, from tail to head. It is
    /// replaced whenever the hunger has doubled. `None` if a repetition proves nothing.
    snapshot: Option<Vec<Cell>>,
    next_snapshot: u32,
}

impl Hunger {
    pub fn new(game: &Snake) -> Self {
        let starves_at = game.max_hungry_steps;
        Self { last_meal: 0, starves_at, quiet_until: starves_at, snapshot: None, next_snapshot: 0 }
    }

    /// Makes a repeated body end the game. It is called before the first move.
    pub fn watch_for_loops(&mut self, game: &Snake) {
        self.snapshot = Some(Vec::with_capacity(game.area()));
        self.feed(game, 0);
    }

    /// Notes a meal. Even so the game ends if it has run out of step numbers.
    pub fn feed(&mut self, game: &Snake, now: u32) -> Option<Ending> {
        self.last_meal = now;
        self.starves_at = now.saturating_add(game.max_hungry_steps);
        self.quiet_until = self.starves_at;
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.clear();
            self.next_snapshot = now.saturating_add(game.area() as u32);
            self.quiet_until = self.starves_at.min(self.next_snapshot);
        }
        (now == self.starves_at).then_some(STARVED)
    }

    #[inline]
    pub fn needs_check(&self, now: u32) -> bool {
        now >= self.quiet_until
    }

    /// The ending that a move without food has brought about, if any.
    #[cold]
    pub fn check(&mut self, now: u32, body: &Body) -> Option<Ending> {
        if let Some(snapshot) = &mut self.snapshot {
            if body.cells().eq(snapshot.iter().copied()) {
                return Some(LOOPED);
            }
            if now == self.next_snapshot {
                snapshot.clear();
                snapshot.extend(body.cells());
                self.next_snapshot = now.saturating_add(now - self.last_meal);
            }
        }
        (now >= self.starves_at).then_some(STARVED)
    }
}
