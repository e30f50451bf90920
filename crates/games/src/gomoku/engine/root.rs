//! Choosing a move: a search for a win by threats, then iterative deepening.

use std::iter::from_fn;

use super::moves::Moves;
use super::network::BIT;
use super::search::{LIKELY, PLY, Window};
use super::threat::Threat;
use super::{PROVEN, Search, WIN};
use crate::gomoku::Point;

const MAX_ITERATIONS: i32 = 64;
/// The depth that each iteration adds.
const ITERATION: i32 = PLY * 5 / 4;
/// The search by threats gets one of this many parts of the limits.
const THREAT_PARTS: u32 = 20;
/// The same for a search that only refines the value: of a forced block, or after a proof.
const PARTS: u32 = 10;
/// How far the first window of an iteration reaches to each side of the last value.
const SPREAD: i32 = 33;

impl Search<'_> {
    /// The value of the root, and the move to play.
    pub(super) fn decide(&mut self) -> (i32, Point) {
        let own = self.field.to_move();
        let block = self.forced_block();
        let limits = self.limits;
        if let Some(five) = self.field.find(own, Threat::Five) {
            return (self.win_in(1), five);
        }
        if let (None, Some(four)) = (block, self.field.find(own, Threat::Winning)) {
            return (self.win_in(3), four);
        }

        let mut found = (self.evaluate(), self.first_guess());
        if self.root == 0 {
            return found;
        }

        if block.is_none() {
            self.limits = limits.part(THREAT_PARTS, 0);
            let win = (1..=MAX_ITERATIONS).find_map(|nth| self.win_by_threats(nth * 2 * BIT));
            found = win.unwrap_or(found);
            self.limits = limits;
            self.stopped = false;
        } else {
            self.limits = limits.part(PARTS, 0);
        }

        let mut is_proved = false;
        for nth in 1..=MAX_ITERATIONS {
            if self.stopped {
                break;
            }
            if found.0.abs() >= PROVEN && !is_proved {
                self.limits = self.limits.part(PARTS, self.nodes);
                is_proved = true;
            }
            self.deepen(nth * ITERATION, block, &mut found);
        }

        found
    }

    /// Improves on `found` by one search, in a window around its value that widens as needed.
    fn deepen(&mut self, depth: i32, block: Option<Point>, found: &mut (i32, Point)) {
        // A window stops at a likely loss before it opens to proofs, which cost far more.
        let below = |value: i32, spread: i32| match value {
            _ if value <= -LIKELY => -WIN,
            _ => (value.min(LIKELY) - spread).max(-LIKELY),
        };
        let is_won = found.0 >= PROVEN;
        let mut spread = SPREAD;
        let alpha = if is_won { found.0 } else { below(found.0, spread) };

        let mut window = Window { alpha, beta: -below(-found.0, spread) };
        loop {
            let (value, best) = match block {
                Some(_) => (self.value(depth, window), None),
                None => self.branch(depth, window, Some(found.1)),
            };
            if let Some(best) = best {
                *found = (value, best);
            }

            spread = (3 * spread).min(WIN);
            if self.stopped || is_won && value <= window.alpha {
                return;
            } else if value <= window.alpha {
                window.alpha = below(value, spread);
            } else if value >= window.beta && value < PROVEN {
                window.beta = -below(-value, spread);
            } else {
                found.0 = value;
                return;
            }
        }
    }

    /// The move to play if the search finds none: allowed if any is, and a block if one is due.
    fn first_guess(&mut self) -> Point {
        let mut moves = Moves::default();
        self.rate_moves(&mut moves);
        let field = &*self.field;
        let enemy = self.field.to_move().other();
        let centre = (self.root == 0).then_some(field.last_moves()[0]);
        let fives = field.fours(enemy).iter().filter(|&p| field.threat(p, enemy) == Threat::Five);
        let likeliest = from_fn(|| Some(moves.next()?.0)).chain(field.find(enemy, Threat::Winning));
        let mut guesses = fives.chain(centre).chain(likeliest).chain(field.free().iter());
        let allowed = guesses.find(|&point| !field.is_forbidden(point));
        allowed.or(field.free().iter().next()).expect("an unfinished game has a free point")
    }
}
