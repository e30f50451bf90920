//! The expert's search: an expectimax that is deep and narrow.
//!
//! Every line runs to the same depth, so that lines compare fairly. Two things keep the tree small.
//! A ghost's move forks only while the line stays likely enough, and is otherwise its keenest one.
//! Pac-Man tries his most promising move, and the next only if that turns out badly.

use std::sync::atomic::{AtomicBool, Ordering};

use arrayvec::ArrayVec;

use super::estimate::Estimator;
use super::hazards::Hazards;
use super::memo::Key;
use super::workspace::Workspace;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Directions};
use crate::pacman::rules::{Ghost, State};

/// Each pass searches this many rounds deeper, up to [`MAX_DEPTH`].
const DEPTH_PER_PASS: u8 = 2;
const MAX_DEPTH: u8 = 20;
const MAX_PASSES: u8 = 40;
/// The least chance of a line in the first pass, and the factor by which each pass lowers it.
const FIRST_LEAST_ODDS: f32 = 0.2;
const WIDENING: f32 = 1.5;
/// How far a move may fall short of the next one's promise before that is tried too. In an
/// unlikely line a shortfall matters less, so this is divided by the line's chance, up to a limit.
const TOLERANCE: f32 = 3.0;
const MAX_TOLERANCE: f32 = 300.0;
/// How much less a move promises if a ghost can answer it by catching him.
const RASH: f32 = 1000.0;
/// How much less stopping or turning back promises, which settles ties in favour of going on.
const HESITANT: f32 = 0.5;

/// His moves with their values, best first.
pub(super) type Ranking = ArrayVec<(Direction, f32), 5>;

/// The search for one move.
pub(super) struct Lookahead<'a> {
    game: &'a Pacman,
    estimator: Estimator<'a>,
    hazards: Option<&'a Hazards>,
    space: &'a mut Workspace,
    cancel: &'a AtomicBool,
    least_odds: f32,
    limit: u64,
    pub nodes: u64,
}

impl<'a> Lookahead<'a> {
    pub fn new(
        game: &'a Pacman,
        root: &State,
        estimator: Estimator<'a>,
        hazards: Option<&'a Hazards>,
        space: &'a mut Workspace,
        cancel: &'a AtomicBool,
    ) -> Self {
        space.sandbox.load(root);
        space.memo.clear();
        Self {
            game,
            estimator,
            hazards,
            space,
            cancel,
            least_odds: FIRST_LEAST_ODDS,
            limit: u64::MAX,
            nodes: 0,
        }
    }

    /// The values from the last whole pass. Only a cancel stops the first pass.
    pub fn search(&mut self, budget: u64) -> Option<Ranking> {
        let mut settled = None;
        for pass in 1..=MAX_PASSES {
            let depth = (pass * DEPTH_PER_PASS).min(MAX_DEPTH);
            let moves = self.ranked_moves().into_iter();
            let mut rated: Ranking =
                moves.map(|(way, _)| (way, self.try_move(way, depth - 1, 1.0))).collect();
            rated.sort_by(|a, b| b.1.total_cmp(&a.1));
            if self.must_stop() {
                break;
            }

            settled = Some(rated);
            self.limit = budget;
            self.least_odds /= WIDENING;
            // The next pass would cost as much as all before it, and be cut short.
            if self.nodes > budget / 2 {
                break;
            }
        }

        settled
    }

    fn must_stop(&self) -> bool {
        self.nodes >= self.limit || self.cancel.load(Ordering::Relaxed)
    }

    fn estimate(&self) -> f32 {
        self.estimator.rate(self.game, &self.space.sandbox.state, &self.space.tour)
    }

    /// The value with `depth` rounds to go, in a line whose chance is `odds`.
    fn pacman_turn(&mut self, depth: u8, odds: f32) -> f32 {
        if self.must_stop() {
            return 0.0;
        }

        self.nodes += 1;
        let state = &self.space.sandbox.state;
        if depth == 0 {
            let prices = self.estimator.prices;
            let danger = match self.hazards.and_then(|hazards| hazards.risk(self.game, state)) {
                Some(risk) => prices.death * risk,
                None if self.space.escapes.is_trapped(self.game, state) => prices.trap,
                None => 0.0,
            };
            return self.estimate() - danger;
        }

        let key = Key::new(state, self.space.tour.fingerprint, depth);
        let effort = odds / self.least_odds;
        if let Some(value) = self.space.memo.get(key, effort) {
            return value;
        }

        let mut best = f32::MIN;
        let tolerance = (TOLERANCE / odds).min(MAX_TOLERANCE);
        for (way, promise) in self.ranked_moves() {
            if best >= promise - tolerance {
                break;
            }
            best = best.max(self.try_move(way, depth - 1, odds));
        }

        self.space.memo.put(key, effort, best);
        best
    }

    /// His moves with what they promise before the ghosts answer, best first.
    #[inline]
    fn ranked_moves(&mut self) -> Ranking {
        let mut ranked = Ranking::new();
        let state = &self.space.sandbox.state;
        let back = state.status.heading.reverse();
        for way in state.pacman_moves(&self.game.maze) {
            let mut promise = self.after(way, |this| {
                this.estimate()
                    - if is_within_grasp(&this.space.sandbox.state) { RASH } else { 0.0 }
            });
            if way == back || way == Direction::Stop {
                promise -= HESITANT;
            }
            ranked.push((way, promise));
        }

        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    fn try_move(&mut self, way: Direction, depth: u8, odds: f32) -> f32 {
        self.after(way, |this| this.ghost_turn(0, depth, odds))
    }

    /// Makes a move of his for the time of `rate`.
    #[inline(always)]
    fn after(&mut self, way: Direction, rate: impl FnOnce(&mut Self) -> f32) -> f32 {
        let mark = self.space.sandbox.mark();
        let state = &self.space.sandbox.state;
        let cell = state.status.pacman.step(way);
        let is_capsule = state.capsules.contains(cell);
        let is_meal = is_capsule || state.food.contains(cell);
        if is_meal {
            self.space.tour.take_out(self.game, cell, is_capsule);
        }

        self.space.sandbox.move_pacman(&self.game.maze, way);
        let value = rate(self);
        self.space.sandbox.rewind(&mark);
        if is_meal {
            self.space.tour.put_back(self.game, cell, is_capsule);
        }
        value
    }

    /// The mean value over the moves of the ghosts from `index` on. The caller takes them back.
    fn ghost_turn(&mut self, index: usize, depth: u8, odds: f32) -> f32 {
        let game = self.game;
        let state = &self.space.sandbox.state;
        let ghost = match state.ghosts.get(index) {
            _ if state.is_over() => return self.estimate(),
            None => return self.pacman_turn(depth, odds),
            Some(&ghost) => ghost,
        };

        let pacman = state.status.pacman;
        let forecast = game.ghost_agent.forecast(&game.maze, ghost, pacman);
        let legal = forecast.legal;
        let chance = |way| forecast.chance(way);
        let mut forks = Directions::default();
        // A ghost that cannot reach him within the search is not worth a fork.
        if legal.len() > 1 && game.walks_from(pacman).to(ghost.at) <= 2 * u32::from(depth + 1) {
            forks = legal
                .filter(|&way| odds * chance(way) >= self.least_odds)
                .fold(forks, Directions::with);
        }
        if forks.len() <= 1 {
            self.space.sandbox.move_ghost(&game.maze, index, forecast.keenest());
            return self.ghost_turn(index + 1, depth, odds);
        }

        let mark = self.space.sandbox.mark();
        let total = forks.map(chance).sum::<f32>();
        let mut mean = 0.0;
        for way in forks {
            let share = chance(way) / total;
            self.space.sandbox.move_ghost(&game.maze, index, way);
            mean += share * self.ghost_turn(index + 1, depth, odds * share);
            self.space.sandbox.rewind(&mark);
        }

        mean
    }
}

/// Whether a ghost's next move can catch him.
#[inline]
fn is_within_grasp(state: &State) -> bool {
    let pacman = state.status.pacman;
    let can_catch = |ghost: &Ghost| {
        ghost.timer <= 1
            && ghost.at.halves_to(pacman) <= 2
            && ghost.at.step(ghost.heading.reverse()) != pacman
    };
    !state.is_over() && state.ghosts.iter().any(can_catch)
}
