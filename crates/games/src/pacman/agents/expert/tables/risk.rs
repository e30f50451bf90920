//! The probability of death in every position with one or two ghosts, if Pac-Man only flees.
//!
//! This process leaves out the food, so it is small enough in mazes that cannot be solved whole.

use std::collections::HashSet;

use super::pockets::blocks_exit;
use crate::pacman::Pacman;
use crate::pacman::agents::exact::{Floor, GhostConfig, GhostModel, Objective};
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::{Ghost, SCARED_MOVES, State};

/// A ghost that is scared for at least this many more moves is no threat.
pub const HARMLESS_TIMER: u8 = 4;

/// A value is minus the probability of death. Without the discount, death would be certain in some
/// mazes.
pub(super) const SURVIVAL: Objective = Objective {
    point_reward: 0.0,
    step_cost: 0.0,
    win_reward: 0.0,
    death_cost: 1.0,
    discount: 0.995,
    tolerance: 2e-4,
};

/// Each sweep looks several steps further ahead.
pub(super) const MAX_SWEEPS: usize = 60;
/// Each square may need a safe route, and a longer route needs more sweeps.
const MAX_SQUARES: usize = 400;
/// The baseline risk is that of the safest one in this many positions.
const BASELINE_QUANTILE: usize = 10;
const MAX_BASELINE_RISK: f32 = 0.8;
/// Scared ghosts flee, so they are usually at least this far away when they recover.
const RECOVERY_DISTANCE: u32 = 6;
/// A scared ghost within this distance may block Pac-Man's way.
const BLOCKING_DISTANCE: u32 = 5;
/// The probability that he then has to eat it, which makes it dangerous again.
const BLOCKING_PROBABILITY: f32 = 0.3;

/// The values of [`SURVIVAL`], split into a baseline for each step and the excess of each position.
pub struct RiskTable {
    pub(super) model: GhostModel,
    /// By ghost configuration and square, without the baseline.
    pub(super) values: Vec<f32>,
    /// By the number of ghosts, the baseline risk of a step.
    pub step_risks: [f32; 3],
    /// By the steps until the ghosts are a threat again, and by square: the mean value at that
    /// time, if Pac-Man heads for the safest square.
    recovery_values: Vec<Vec<f32>>,
}

impl RiskTable {
    /// `None` unless there are one or two ghosts, and their model has at most `max_entries`.
    pub fn new(game: &Pacman, max_entries: usize) -> Option<Self> {
        let floor = Floor::new(&game.maze, game.maze.pacman);
        let ghosts = game.maze.ghosts.len();
        let squares = floor.squares.len();
        if !(1..=2).contains(&ghosts) || squares > MAX_SQUARES {
            return None;
        }
        // Even in corridors, a ghost has two headings on each square.
        if squares * (2 * squares).pow(ghosts as u32) > max_entries {
            return None;
        }

        let model = GhostModel::new(game, floor, unscared_configs(game), false, max_entries)?;
        let mut values = vec![0.0; model.state_count()];
        model.iterate(&mut values, None, &[], SURVIVAL, MAX_SWEEPS);
        let step_risks = std::array::from_fn(|ghosts| remove_baseline(&model, &mut values, ghosts));
        let recovery_values = recovery_values(game, &model, &values);
        Some(Self { model, values, step_risks, recovery_values })
    }

    /// The probability of death if Pac-Man is to move, flees, and meets neither a capsule nor the
    /// last food. It is an estimate while a ghost is scared.
    #[inline]
    pub fn risk(&self, game: &Pacman, state: &State) -> Option<f32> {
        let pacman = state.pacman();
        let distances = game.distances_from(pacman);
        let mut threats = GhostConfig::new();
        let mut possible_threats = GhostConfig::new();
        let mut value = 0.0_f32;
        for (&ghost, &start) in state.ghosts.iter().zip(&game.maze.ghosts) {
            let at = ghost.at.snapped();
            match ghost.timer.checked_sub(HARMLESS_TIMER) {
                None => threats.push(nearest_unscared(game, ghost)),
                // He will have to eat it to get out, and then it respawns dangerous.
                Some(_) if blocks_exit(game, at, pacman) => threats.push(Ghost::spawned(start)),
                Some(steps) => {
                    let square = self.model.floor.index(&game.maze, pacman)?;
                    value = value.min(self.recovery_values[usize::from(steps)][square]);
                    if distances.to(at) <= BLOCKING_DISTANCE {
                        possible_threats.push(Ghost::spawned(start));
                    }
                }
            }
        }

        if !threats.is_empty() {
            let index = self.model.state_index(game, &threats, pacman)?;
            value = value.min(self.values[index]);
        }
        if !possible_threats.is_empty() {
            threats.extend(possible_threats);
            let index = self.model.state_index(game, &threats, pacman)?;
            value = value.min(BLOCKING_PROBABILITY * self.values[index]);
        }
        Some(-value)
    }
}

/// The one of the [`unscared_ghosts`] that is most like `ghost`.
#[inline]
fn nearest_unscared(game: &Pacman, ghost: Ghost) -> Ghost {
    let at = if ghost.at.is_between_cells() { ghost.landing(ghost.heading) } else { ghost.at };
    let exits = game.maze.exits(at);
    let mut heading = ghost.heading;
    // Snapping to a square as it recovers can leave it heading as if it had come out of a wall.
    if heading != Direction::Stop && !exits.contains(heading.reverse()) {
        heading = exits.avoiding(heading).next().unwrap_or(heading).reverse();
    }
    Ghost { at, heading, timer: 0 }
}

/// Every reachable position and heading of a ghost that is never scared.
fn unscared_ghosts(game: &Pacman) -> Vec<Ghost> {
    let mut ghosts = State::new(&game.maze).ghosts;
    let mut seen = HashSet::new();
    let mut expanded = 0;
    while let Some(&ghost) = ghosts.get(expanded) {
        for heading in ghost.moves(&game.maze) {
            let next = Ghost { at: ghost.at.step(heading), heading, timer: 0 };
            if seen.insert(next) {
                ghosts.push(next);
            }
        }
        expanded += 1;
    }
    ghosts
}

/// Every unscared ghost alone, and every pair of them if two ghosts play.
fn unscared_configs(game: &Pacman) -> Vec<GhostConfig> {
    let ghosts = unscared_ghosts(game);
    let mut configs = Vec::new();
    for (index, &ghost) in ghosts.iter().enumerate() {
        if game.maze.ghosts.len() == 2 {
            for &other in &ghosts[index..] {
                configs.push(GhostConfig::from_iter([ghost, other]));
            }
        }
        configs.push(GhostConfig::from_iter([ghost]));
    }
    configs
}

/// Removes the baseline risk from the values of the configurations with this many `ghosts`, and
/// returns it as a risk for each step.
///
/// In a cramped maze no position is safe for long. That calls for speed, not for caution.
fn remove_baseline(model: &GhostModel, values: &mut [f32], ghosts: usize) -> f32 {
    let mut rows = Vec::new();
    for (config, row) in model.configs.iter().zip(values.chunks_mut(model.floor.squares.len())) {
        if config.len() == ghosts {
            rows.push(row);
        }
    }
    if rows.is_empty() {
        return 0.0;
    }

    let mut all: Vec<_> = rows.iter().flat_map(|row| row.iter().copied()).collect();
    let rank = all.len() / BASELINE_QUANTILE;
    let (_, quantile, _) = all.select_nth_unstable_by(rank, |a, b| b.total_cmp(a));
    let baseline = (-*quantile).min(MAX_BASELINE_RISK);
    for value in rows.into_iter().flatten() {
        *value = ((*value + baseline) / (1.0 - baseline)).min(0.0);
    }
    (1.0 - SURVIVAL.discount) * baseline / (1.0 - baseline)
}

/// See [`RiskTable::recovery_values`].
fn recovery_values(game: &Pacman, model: &GhostModel, values: &[f32]) -> Vec<Vec<f32>> {
    let mut rows = vec![mean_with_distant_ghosts(game, model, values)];
    for steps in 1..usize::from(SCARED_MOVES) {
        let mut row = vec![0.0; model.floor.squares.len()];
        model.floor.max_over_moves(&rows[steps - 1], &mut row);
        rows.push(row);
    }
    rows
}

/// By square, the mean value over the configurations at [`RECOVERY_DISTANCE`] or more.
fn mean_with_distant_ghosts(game: &Pacman, model: &GhostModel, values: &[f32]) -> Vec<f32> {
    let squares = &model.floor.squares;
    let distances: Vec<_> = squares.iter().map(|&square| game.distances_from(square)).collect();
    let mut sums = vec![0.0; squares.len()];
    let mut counts = vec![0_u32; squares.len()];
    for (config, row) in model.configs.iter().zip(values.chunks(squares.len())) {
        for (square, (value, distances)) in row.iter().zip(&distances).enumerate() {
            if config.iter().all(|ghost| distances.to(ghost.at) >= RECOVERY_DISTANCE) {
                sums[square] += value;
                counts[square] += 1;
            }
        }
    }

    sums.into_iter().zip(counts).map(|(sum, count)| sum / count.max(1) as f32).collect()
}
