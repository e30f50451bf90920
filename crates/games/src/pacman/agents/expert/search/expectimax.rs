//! The main search: expectimax with iterative deepening and forward pruning.
//!
//! Every line runs to the same depth, so that lines compare fairly. Two rules keep the tree narrow:
//!
//! - A ghost branches only on moves that keep the line likely enough, and else makes its greedy
//!   move.
//! - Pac-Man tries his moves in the order of their heuristic values, and the next only if the best
//!   result so far falls short of its heuristic value.

use std::sync::atomic::{AtomicBool, Ordering};

use arrayvec::ArrayVec;

use super::Workspace;
use super::heuristic::Heuristic;
use super::transpositions::Key;
use crate::pacman::Pacman;
use crate::pacman::agents::RatedMove;
use crate::pacman::agents::expert::tables::RiskTable;
use crate::pacman::maze::grid::{Direction, Directions};
use crate::pacman::rules::{Ghost, State};

/// Each pass searches this many rounds deeper, up to [`MAX_DEPTH`].
const DEPTH_PER_PASS: u8 = 2;
const MAX_DEPTH: u8 = 20;
const MAX_PASSES: u8 = 40;
/// The least probability of a line that branches, in the first pass.
const FIRST_MIN_PROBABILITY: f32 = 0.2;
/// Each pass divides that probability by this.
const WIDENING: f32 = 1.5;
/// How far the best result may fall short of the next move's heuristic value before that move is
/// tried too. It is divided by the line's probability, as a shortfall matters less in unlikely
/// lines.
const TOLERANCE: f32 = 3.0;
const MAX_TOLERANCE: f32 = 300.0;
/// In move ordering, the penalty for a move after which a ghost can catch Pac-Man.
const CAPTURE_PENALTY: f32 = 1000.0;
/// In move ordering, the penalty for stopping or turning back. It breaks ties in favour of going
/// on.
const HESITATION_PENALTY: f32 = 0.5;

/// Pac-Man's moves, best first.
pub type Ranking = ArrayVec<RatedMove, 5>;

/// The search for one move.
pub struct Expectimax<'a> {
    game: &'a Pacman,
    heuristic: Heuristic<'a>,
    risks: Option<&'a RiskTable>,
    workspace: &'a mut Workspace,
    cancel: &'a AtomicBool,
    min_probability: f32,
    limit: u64,
    pub nodes: u64,
}

impl<'a> Expectimax<'a> {
    pub fn new(
        game: &'a Pacman,
        root: &State,
        heuristic: Heuristic<'a>,
        risks: Option<&'a RiskTable>,
        workspace: &'a mut Workspace,
        cancel: &'a AtomicBool,
    ) -> Self {
        workspace.scratch.load(root);
        workspace.transpositions.clear();
        Self {
            game,
            heuristic,
            risks,
            workspace,
            cancel,
            min_probability: FIRST_MIN_PROBABILITY,
            limit: u64::MAX,
            nodes: 0,
        }
    }

    /// The values from the last whole pass. Only a cancel stops the first pass.
    pub fn search(&mut self, budget: u64) -> Option<Ranking> {
        let mut completed = None;
        for pass in 1..=MAX_PASSES {
            let depth = (pass * DEPTH_PER_PASS).min(MAX_DEPTH);
            let mut rated = self.ordered_moves();
            for rated in &mut rated {
                rated.value = self.try_move(rated.direction, depth - 1, 1.0);
            }
            sort_best_first(&mut rated);
            if self.must_stop() {
                break;
            }

            completed = Some(rated);
            self.limit = budget;
            self.min_probability /= WIDENING;
            // The next pass would cost as much as all before it, and be cut short.
            if self.nodes > budget / 2 {
                break;
            }
        }

        completed
    }

    fn must_stop(&self) -> bool {
        self.nodes >= self.limit || self.cancel.load(Ordering::Relaxed)
    }

    fn estimate(&self) -> f32 {
        self.heuristic.rate(self.game, &self.workspace.scratch.state, &self.workspace.tour)
    }

    /// The value with `depth` rounds to go, in a line of this probability.
    fn pacman_turn(&mut self, depth: u8, probability: f32) -> f32 {
        if self.must_stop() {
            return 0.0;
        }

        self.nodes += 1;
        let state = &self.workspace.scratch.state;
        if depth == 0 {
            let prices = self.heuristic.prices;
            let danger = match self.risks.and_then(|risks| risks.risk(self.game, state)) {
                Some(risk) => prices.death * risk,
                None if self.workspace.traps.is_trapped(self.game, state) => prices.trap,
                None => 0.0,
            };
            return self.estimate() - danger;
        }

        let key = Key::new(state, self.workspace.tour.hash, depth);
        let effort = probability / self.min_probability;
        if let Some(value) = self.workspace.transpositions.get(key, effort) {
            return value;
        }

        let mut best = f32::MIN;
        let tolerance = (TOLERANCE / probability).min(MAX_TOLERANCE);
        for RatedMove { direction, value: estimate } in self.ordered_moves() {
            if best >= estimate - tolerance {
                break;
            }
            best = best.max(self.try_move(direction, depth - 1, probability));
        }

        self.workspace.transpositions.put(key, effort, best);
        best
    }

    /// Pac-Man's moves by their heuristic values before the ghosts answer.
    #[inline]
    fn ordered_moves(&mut self) -> Ranking {
        let mut ranked = Ranking::new();
        let state = &self.workspace.scratch.state;
        let back = state.status.heading.reverse();
        for direction in state.pacman_moves(&self.game.maze) {
            let mut value = self.with_move(direction, |this| {
                let penalty = if can_be_caught(&this.workspace.scratch.state) {
                    CAPTURE_PENALTY
                } else {
                    0.0
                };
                this.estimate() - penalty
            });
            if direction == back || direction == Direction::Stop {
                value -= HESITATION_PENALTY;
            }
            ranked.push(RatedMove { direction, value });
        }

        sort_best_first(&mut ranked);
        ranked
    }

    fn try_move(&mut self, direction: Direction, depth: u8, probability: f32) -> f32 {
        self.with_move(direction, |this| this.ghost_turn(0, depth, probability))
    }

    /// Makes a move of Pac-Man's, calls `rate`, and undoes the move.
    #[inline(always)]
    fn with_move(&mut self, direction: Direction, rate: impl FnOnce(&mut Self) -> f32) -> f32 {
        let checkpoint = self.workspace.scratch.checkpoint();
        let state = &self.workspace.scratch.state;
        let square = state.status.pacman.step(direction);
        let is_capsule = state.capsules.contains(square);
        let eats = is_capsule || state.food.contains(square);
        if eats {
            self.workspace.tour.remove(self.game, square, is_capsule);
        }

        self.workspace.scratch.move_pacman(&self.game.maze, direction);
        let value = rate(self);
        self.workspace.scratch.rewind(&checkpoint);
        if eats {
            self.workspace.tour.restore(self.game, square, is_capsule);
        }
        value
    }

    /// The mean value over the moves of the ghosts from `index` on. The caller undoes them.
    fn ghost_turn(&mut self, index: usize, depth: u8, probability: f32) -> f32 {
        let game = self.game;
        let state = &self.workspace.scratch.state;
        if state.is_over() {
            return self.estimate();
        }
        let Some(&ghost) = state.ghosts.get(index) else {
            return self.pacman_turn(depth, probability);
        };

        let pacman = state.status.pacman;
        let moves = game.ghost_agent.distribution(&game.maze, ghost, pacman);
        let legal = moves.legal;
        let chance = |direction| moves.probability(direction);
        let mut branches = Directions::default();
        // A ghost that cannot reach him within the search is not worth branching on.
        if legal.len() > 1 && game.distances_from(pacman).to(ghost.at) <= 2 * u32::from(depth + 1) {
            branches = legal
                .filter(|&direction| probability * chance(direction) >= self.min_probability)
                .fold(branches, Directions::with);
        }
        if branches.len() <= 1 {
            self.workspace.scratch.move_ghost(&game.maze, index, moves.greedy_move());
            return self.ghost_turn(index + 1, depth, probability);
        }

        let checkpoint = self.workspace.scratch.checkpoint();
        let total = branches.map(chance).sum::<f32>();
        let mut mean = 0.0;
        for direction in branches {
            let share = chance(direction) / total;
            self.workspace.scratch.move_ghost(&game.maze, index, direction);
            mean += share * self.ghost_turn(index + 1, depth, probability * share);
            self.workspace.scratch.rewind(&checkpoint);
        }

        mean
    }
}

#[inline]
fn sort_best_first(moves: &mut [RatedMove]) {
    moves.sort_by(|a, b| b.value.total_cmp(&a.value));
}

/// Whether a ghost's next move can catch Pac-Man.
#[inline]
fn can_be_caught(state: &State) -> bool {
    let pacman = state.status.pacman;
    let can_catch = |ghost: &Ghost| {
        ghost.timer <= 1
            && ghost.at.halves_to(pacman) <= 2
            && ghost.at.step(ghost.heading.reverse()) != pacman
    };
    !state.is_over() && state.ghosts.iter().any(can_catch)
}
