//! The chance that a move ends in death, if from then on he does nothing but flee.
//!
//! The main search passes over unlikely lines, and that is where the rare pincers lie. This one
//! tries every move of the near ghosts. It stays small by ending a line once he has a sure escape,
//! or where a table knows the rest.

use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::Ending;

use super::escape::is_threat;
use super::hazards::Hazards;
use super::memo::Key;
use super::workspace::Workspace;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::Direction;

/// The most rounds and the least chance of a line.
const DEPTH: u8 = 14;
const LEAST_ODDS: f32 = 0.003;
/// The chance of death in a line that is cut short while he has no sure escape.
const DOUBT: f32 = 0.05;
/// A known risk that is not worth a search.
const NEGLIGIBLE: f32 = 0.002;

/// The search for one move's risk.
pub(super) struct Flight<'a> {
    game: &'a Pacman,
    hazards: Option<&'a Hazards>,
    space: &'a mut Workspace,
    cancel: &'a AtomicBool,
    limit: u64,
    pub nodes: u64,
}

impl<'a> Flight<'a> {
    /// It starts from the position in the workspace's sandbox.
    pub fn new(
        game: &'a Pacman,
        hazards: Option<&'a Hazards>,
        space: &'a mut Workspace,
        limit: u64,
        cancel: &'a AtomicBool,
    ) -> Self {
        space.memo.clear();
        Self { game, hazards, space, cancel, limit, nodes: 0 }
    }

    pub fn risk(&mut self, way: Direction) -> f32 {
        self.try_move(way, DEPTH - 1, 1.0)
    }

    fn may_branch(&self, odds: f32) -> bool {
        odds >= LEAST_ODDS && self.nodes < self.limit && !self.cancel.load(Ordering::Relaxed)
    }

    fn try_move(&mut self, way: Direction, depth: u8, odds: f32) -> f32 {
        let mark = self.space.sandbox.mark();
        self.space.sandbox.move_pacman(&self.game.maze, way);
        let risk = self.ghost_turn(0, depth, odds);
        self.space.sandbox.rewind(&mark);
        risk
    }

    /// The mean risk over the moves of the ghosts from `index` on. The caller takes them back.
    fn ghost_turn(&mut self, index: usize, depth: u8, odds: f32) -> f32 {
        let game = self.game;
        let state = &self.space.sandbox.state;
        let ghost = match (state.status.ending, state.ghosts.get(index)) {
            (Some(Ending::WIN), _) => return 0.0,
            (Some(_), _) => return 1.0,
            (None, None) => return self.pacman_turn(depth, odds),
            (None, Some(&ghost)) => ghost,
        };

        let pacman = state.status.pacman;
        let forecast = game.ghost_agent.forecast(&game.maze, ghost, pacman);
        // A table can end any line, so with one no move need be passed over.
        let forks =
            || self.hazards.is_some() || self.may_branch(odds) && is_threat(game, pacman, ghost);
        if forecast.legal.len() == 1 || !forks() {
            self.space.sandbox.move_ghost(&game.maze, index, forecast.keenest());
            return self.ghost_turn(index + 1, depth, odds);
        }

        let mark = self.space.sandbox.mark();
        let mut mean = 0.0;
        for way in forecast.legal {
            let chance = forecast.chance(way);
            self.space.sandbox.move_ghost(&game.maze, index, way);
            mean += chance * self.ghost_turn(index + 1, depth, odds * chance);
            self.space.sandbox.rewind(&mark);
        }

        mean
    }

    fn pacman_turn(&mut self, depth: u8, odds: f32) -> f32 {
        self.nodes += 1;
        let state = &self.space.sandbox.state;
        let key = Key::new(state, 0, depth);
        if let Some(risk) = self.space.memo.get(key, odds) {
            return risk;
        }

        // What a table knows, only a capsule or the last food can improve on.
        let known = self.hazards.and_then(|hazards| hazards.risk(self.game, state));
        match known {
            Some(risk) if risk < NEGLIGIBLE => return risk,
            None if !self.space.escapes.is_trapped(self.game, state) => return 0.0,
            _ if depth == 0 || !self.may_branch(odds) => return known.unwrap_or(DOUBT),
            _ => {}
        }

        let mut least = known.unwrap_or(1.0);
        for way in self.game.maze.exits(state.status.pacman) {
            if least > 0.0 {
                least = least.min(self.try_move(way, depth - 1, odds));
            }
        }

        self.space.memo.put(key, odds, least);
        least
    }
}
