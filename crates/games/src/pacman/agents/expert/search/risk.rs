//! An expectimax for the probability that a move ends in death, if Pac-Man then only flees.
//!
//! The main search prunes unlikely lines, which is where rare traps lie. This one tries every move
//! of the near ghosts. It stays small by ending a line once there is a sure escape, or the risk
//! table knows the rest.

use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::Ending;

use super::Workspace;
use super::transpositions::Key;
use super::traps::is_threat;
use crate::pacman::Pacman;
use crate::pacman::agents::expert::tables::RiskTable;
use crate::pacman::maze::grid::Direction;

/// In rounds.
const MAX_DEPTH: u8 = 14;
/// A less likely line does not branch.
const MIN_PROBABILITY: f32 = 0.003;
/// The risk of a line that is cut off without a sure escape.
const UNKNOWN_RISK: f32 = 0.05;
/// A known risk that is not worth a search.
const NEGLIGIBLE_RISK: f32 = 0.002;

/// The search for one move's risk.
pub struct RiskSearch<'a> {
    game: &'a Pacman,
    risks: Option<&'a RiskTable>,
    workspace: &'a mut Workspace,
    cancel: &'a AtomicBool,
    limit: u64,
    pub nodes: u64,
}

impl<'a> RiskSearch<'a> {
    /// It starts from the position in the workspace's scratch state.
    pub fn new(
        game: &'a Pacman,
        risks: Option<&'a RiskTable>,
        workspace: &'a mut Workspace,
        limit: u64,
        cancel: &'a AtomicBool,
    ) -> Self {
        workspace.transpositions.clear();
        Self { game, risks, workspace, cancel, limit, nodes: 0 }
    }

    pub fn risk(&mut self, direction: Direction) -> f32 {
        self.try_move(direction, MAX_DEPTH - 1, 1.0)
    }

    fn may_branch(&self, probability: f32) -> bool {
        probability >= MIN_PROBABILITY
            && self.nodes < self.limit
            && !self.cancel.load(Ordering::Relaxed)
    }

    fn try_move(&mut self, direction: Direction, depth: u8, probability: f32) -> f32 {
        let checkpoint = self.workspace.scratch.checkpoint();
        self.workspace.scratch.move_pacman(&self.game.maze, direction);
        let risk = self.ghost_turn(0, depth, probability);
        self.workspace.scratch.rewind(&checkpoint);
        risk
    }

    /// The mean risk over the moves of the ghosts from `index` on. The caller undoes them.
    fn ghost_turn(&mut self, index: usize, depth: u8, probability: f32) -> f32 {
        let game = self.game;
        let state = &self.workspace.scratch.state;
        if let Some(ending) = state.status.ending {
            return if ending == Ending::WIN { 0.0 } else { 1.0 };
        }
        let Some(&ghost) = state.ghosts.get(index) else {
            return self.pacman_turn(depth, probability);
        };

        let pacman = state.status.pacman;
        let moves = game.ghost_agent.distribution(&game.maze, ghost, pacman);
        // The table can end any line, so with it no move needs pruning.
        let branches = || {
            self.risks.is_some() || self.may_branch(probability) && is_threat(game, pacman, ghost)
        };
        if moves.legal.len() == 1 || !branches() {
            self.workspace.scratch.move_ghost(&game.maze, index, moves.greedy_move());
            return self.ghost_turn(index + 1, depth, probability);
        }

        let checkpoint = self.workspace.scratch.checkpoint();
        let mut mean = 0.0;
        for direction in moves.legal {
            let chance = moves.probability(direction);
            self.workspace.scratch.move_ghost(&game.maze, index, direction);
            mean += chance * self.ghost_turn(index + 1, depth, probability * chance);
            self.workspace.scratch.rewind(&checkpoint);
        }

        mean
    }

    fn pacman_turn(&mut self, depth: u8, probability: f32) -> f32 {
        self.nodes += 1;
        let state = &self.workspace.scratch.state;
        let key = Key::new(state, 0, depth);
        if let Some(risk) = self.workspace.transpositions.get(key, probability) {
            return risk;
        }

        // Only a capsule or the last food can make the risk lower than the table's.
        let known = self.risks.and_then(|risks| risks.risk(self.game, state));
        if let Some(risk) = known
            && risk < NEGLIGIBLE_RISK
        {
            return risk;
        }
        if known.is_none() && !self.workspace.traps.is_trapped(self.game, state) {
            return 0.0;
        }
        if depth == 0 || !self.may_branch(probability) {
            return known.unwrap_or(UNKNOWN_RISK);
        }

        let mut least = known.unwrap_or(1.0);
        for direction in self.game.maze.exits(state.status.pacman) {
            if least > 0.0 {
                least = least.min(self.try_move(direction, depth - 1, probability));
            }
        }

        self.workspace.transpositions.put(key, probability, least);
        least
    }
}
