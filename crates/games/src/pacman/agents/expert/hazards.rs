//! The exact risk of every position with one or two ghosts, if he does nothing but flee. It leaves
//! the food out, so it is small enough in a maze that could never be solved whole.

use std::collections::HashSet;

use super::escape::HARMLESS_TIMER;
use super::pockets::is_on_the_way;
use crate::pacman::Pacman;
use crate::pacman::agents::exact::{Chase, Floor, Pack, Stakes};
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::{Ghost, SCARED_MOVES, State};

/// A value is minus the chance of death. Far deaths count less, or in some mazes all would be sure.
pub(super) const FLIGHT: Stakes =
    Stakes { point: 0.0, step: 0.0, win: 0.0, death: 1.0, discount: 0.995, tolerance: 2e-4 };
/// Each looks several steps further ahead.
pub(super) const MAX_SWEEPS: usize = 60;
/// Each cell may need an errand, and a longer way needs more sweeps.
const MAX_CELLS: usize = 400;
/// A position is good if it is among the best one in so many, and has at most this risk.
const GOOD_PART: usize = 10;
const MAX_BASE_RISK: f32 = 0.8;
/// Scared ghosts flee, so they are mostly this far away when their fear ends.
const FLED: u32 = 6;
/// A scared ghost this near may get in his way, with about this chance that he has to eat it.
const NEAR: u32 = 5;
const FORCED_MEAL: f32 = 0.3;

pub(super) struct Hazards {
    pub chase: Chase,
    /// By pack and cell. A value leaves out the risk that he runs even in a good position.
    pub values: Vec<f32>,
    /// That risk, for each step among no, one and two ghosts.
    pub rates: [f32; 3],
    /// By the steps until the ghosts are a threat again, and by cell: the mean value at that time,
    /// if he makes for the safest place.
    outlooks: Vec<Vec<f32>>,
}

impl Hazards {
    /// `None` if there are over two ghosts, too many cells, or over `most_chances` in the chase.
    pub fn new(game: &Pacman, most_chances: usize) -> Option<Self> {
        let floor = Floor::new(&game.maze, game.maze.pacman);
        let ghosts = game.maze.ghosts.len();
        let width = floor.cells.len();
        // Even in corridors, a ghost has two headings on each cell.
        let is_small =
            || width <= MAX_CELLS && width * (2 * width).pow(ghosts as u32) <= most_chances;
        if !(1..=2).contains(&ghosts) || !is_small() {
            return None;
        }

        let poses = poses(game);
        let packs = poses.iter().enumerate().flat_map(|(index, &one)| {
            let others = poses[index..].iter().filter(move |_| ghosts == 2);
            others.map(move |&other| Pack::from_iter([one, other])).chain([Pack::from_iter([one])])
        });
        let chase = Chase::new(game, floor, packs, false, most_chances)?;
        let mut values = vec![0.0; chase.size()];
        chase.settle(&mut values, None, &[], FLIGHT, MAX_SWEEPS);
        let rates = [0, 1, 2].map(|ghosts| take_out_rate(&chase, &mut values, ghosts));

        let a_step_sooner = |later: &Vec<f32>| {
            let mut sooner = later.clone();
            chase.floor.spread(later, &mut sooner);
            Some(sooner)
        };
        let outlooks = std::iter::successors(Some(means(game, &chase, &values)), a_step_sooner);
        Some(Self { outlooks: outlooks.take(SCARED_MOVES.into()).collect(), chase, values, rates })
    }

    /// The chance of death if he is to move, flees, and meets neither a capsule nor the last food.
    /// It is an estimate while a ghost is scared.
    #[inline]
    pub fn risk(&self, game: &Pacman, state: &State) -> Option<f32> {
        let pacman = state.pacman();
        let walks = game.walks_from(state.pacman());
        let mut threats = Pack::new();
        let mut prey = Pack::new();
        let mut value = 0.0_f32;
        for (&ghost, &start) in state.ghosts.iter().zip(&game.maze.ghosts) {
            let at = ghost.at.snapped();
            match ghost.timer.checked_sub(HARMLESS_TIMER) {
                None => threats.push(calm(game, ghost)),
                // He will have to eat it to get out, and then it comes back dangerous.
                Some(_) if is_on_the_way(game, at, pacman) => threats.push(Ghost::spawned(start)),
                Some(steps) => {
                    let cell = self.chase.floor.number(&game.maze, pacman)?;
                    value = value.min(self.outlooks[usize::from(steps)][cell]);
                    prey.extend((walks.to(at) <= NEAR).then(|| Ghost::spawned(start)));
                }
            }
        }

        if !threats.is_empty() {
            value = value.min(self.values[self.chase.place(game, &threats, pacman)?]);
        }
        if !prey.is_empty() {
            threats.extend(prey);
            value = value.min(FORCED_MEAL * self.values[self.chase.place(game, &threats, pacman)?]);
        }
        Some(-value)
    }
}

/// The nearest thing to a ghost among [`poses`].
#[inline]
fn calm(game: &Pacman, ghost: Ghost) -> Ghost {
    let at = if ghost.at.is_between_cells() { ghost.landing(ghost.heading) } else { ghost.at };
    let exits = game.maze.exits(at);
    let mut heading = ghost.heading;
    // The snap at the end of its fear can put it back on a cell, as if it had come out of a wall.
    if heading != Direction::Stop && !exits.contains(heading.reverse()) {
        heading = exits.avoiding(heading).next().unwrap_or(heading).reverse();
    }
    Ghost { at, heading, timer: 0 }
}

/// Every place and heading of a ghost that is never scared.
fn poses(game: &Pacman) -> Vec<Ghost> {
    let mut poses = State::new(&game.maze).ghosts;
    let mut seen = HashSet::new();
    let mut done = 0;
    while let Some(&ghost) = poses.get(done) {
        let moved = |heading| Ghost { at: ghost.at.step(heading), heading, timer: 0 };
        poses.extend(ghost.moves(&game.maze).map(moved).filter(|&next| seen.insert(next)));
        done += 1;
    }
    poses
}

/// In a cramped maze no place is safe for long. That calls for haste and not for caution, so it is
/// taken out of the values of the packs with so many `ghosts`, and returned as a risk for each step.
fn take_out_rate(chase: &Chase, values: &mut [f32], ghosts: usize) -> f32 {
    let rows = chase.packs.iter().zip(values.chunks_mut(chase.floor.cells.len()));
    let mut rows: Vec<_> =
        rows.filter(|(pack, _)| pack.len() == ghosts).map(|(_, row)| row).collect();
    let mut all: Vec<_> = rows.iter().flat_map(|row| row.iter().copied()).collect();
    if all.is_empty() {
        return 0.0;
    }

    let rank = all.len() / GOOD_PART;
    let risk = (-*all.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1).min(MAX_BASE_RISK);
    for value in rows.iter_mut().flat_map(|row| row.iter_mut()) {
        *value = ((*value + risk) / (1.0 - risk)).min(0.0);
    }
    (1.0 - FLIGHT.discount) * risk / (1.0 - risk)
}

/// By cell, the mean value over the packs that have [`FLED`].
fn means(game: &Pacman, chase: &Chase, values: &[f32]) -> Vec<f32> {
    let cells = &chase.floor.cells;
    let walks: Vec<_> = cells.iter().map(|&cell| game.walks_from(cell)).collect();
    let mut totals = vec![(0.0, 0_u32); cells.len()];
    for (pack, row) in chase.packs.iter().zip(values.chunks(cells.len())) {
        for ((total, value), walks) in totals.iter_mut().zip(row).zip(&walks) {
            if pack.iter().all(|ghost| walks.to(ghost.at) >= FLED) {
                *total = (total.0 + value, total.1 + 1);
            }
        }
    }

    totals.into_iter().map(|(sum, count)| sum / count.max(1) as f32).collect()
}
