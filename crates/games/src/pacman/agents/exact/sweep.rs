//! Value iteration over every pack and cell, while nothing is eaten.

use super::chase::{Chase, Clash};
use super::floor::larger;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point};

/// What is to be made as large as can be.
#[derive(Clone, Copy, Debug)]
pub struct Stakes {
    /// What a point for food, a ghost, a win or a death is worth.
    pub point: f32,
    pub step: f32,
    /// What a win is worth, and what a death costs, beyond their points.
    pub win: f32,
    pub death: f32,
    /// The factor for what comes a step later.
    pub discount: f32,
    /// Values have settled once a sweep changes none by more than this.
    pub tolerance: f32,
}

impl Stakes {
    /// The points that are still to come.
    pub const SCORE: Self =
        Self { point: 1.0, step: 1.0, win: 0.0, death: 0.0, discount: 1.0, tolerance: 1e-3 };
    /// The chance of winning. Time is free, so playing by it could idle for ever.
    pub const WIN: Self = Self { point: 0.0, step: 0.0, win: 1.0, tolerance: 4e-7, ..Self::SCORE };

    /// The score, with other prices on a step and a death than the rules put.
    pub fn priced(step: f32, death: f32) -> Self {
        // Rounding alone moves a value by about a millionth of a death.
        Self { step, death, tolerance: 0.03 * step + 1e-6 * death, ..Self::SCORE }
    }

    fn of(self, clash: Clash) -> f32 {
        self.point * clash.points - self.death * clash.deaths
    }
}

/// A cell on which something is eaten, so that what follows is already known.
pub struct Exit {
    pub cell: usize,
    /// By pack, the value of stepping onto it.
    pub values: Vec<f32>,
}

impl Chase {
    /// The value of having stepped onto a cell, before the ghosts answer. `values` has a row for
    /// each pack.
    pub fn arrival(&self, values: &[f32], stakes: Stakes, pack: usize, cell: usize) -> f32 {
        let round = &self.rounds[pack];
        let width = self.floor.cells.len();
        let onwards = round.links.clone().map(|link| {
            self.chances[link * width + cell] * values[self.links[link] as usize * width + cell]
        });
        let clashes = self.clashes[round.clashes.clone()].iter();
        let clash = clashes.filter(|clash| usize::from(clash.cell) == cell);
        onwards.chain(clash.map(|&clash| stakes.of(clash))).sum()
    }

    /// Improves `values` until those on the cells of `region`, or on all, have settled, or until
    /// `most_sweeps` are made.
    pub fn settle(
        &self,
        values: &mut [f32],
        region: Option<&[usize]>,
        exits: &[Exit],
        stakes: Stakes,
        most_sweeps: usize,
    ) {
        for _ in 0..most_sweeps {
            let changes = self.sweep(values, exits, stakes);
            let has_settled = |cell: usize| changes[cell] <= stakes.tolerance;
            let is_done = match region {
                Some(cells) => cells.iter().copied().all(has_settled),
                None => (0..changes.len()).all(has_settled),
            };
            if is_done {
                return;
            }
        }
    }

    /// The best move for each of `values`.
    pub fn best_ways(
        &self,
        game: &Pacman,
        values: &[f32],
        exits: &[Exit],
        stakes: Stakes,
    ) -> Vec<Direction> {
        let maze = &game.maze;
        let cells = &self.floor.cells;
        let steps = |&cell| {
            let step = |way| Some((way, self.floor.number(maze, Point::step(cell, way))?));
            maze.exits(cell).filter_map(step).collect()
        };
        let steps: Vec<Vec<_>> = cells.iter().map(steps).collect();

        let mut ways = Vec::with_capacity(values.len());
        let mut arrivals = vec![0.0; cells.len()];
        for pack in 0..self.packs.len() {
            self.fill_arrivals(&mut arrivals, values, exits, stakes, pack);
            ways.extend(steps.iter().zip(&arrivals).map(|(steps, &staying)| {
                let rated = steps.iter().map(|&(way, next)| (way, arrivals[next]));
                rated.fold((Direction::Stop, staying), better).0
            }));
        }

        ways
    }

    /// Returns the largest change on each cell.
    fn sweep(&self, values: &mut [f32], exits: &[Exit], stakes: Stakes) -> Vec<f32> {
        let width = self.floor.cells.len();
        let [mut arrivals, mut best, mut changes] = [(); 3].map(|()| vec![0.0; width]);
        for pack in 0..self.packs.len() {
            self.fill_arrivals(&mut arrivals, values, exits, stakes, pack);
            self.floor.spread(&arrivals, &mut best);

            let row = &mut values[pack * width..][..width];
            for ((value, best), change) in row.iter_mut().zip(&best).zip(&mut changes) {
                let new = stakes.discount * best - stakes.step;
                *change = larger(*change, (new - *value).abs());
                *value = new;
            }
        }

        changes
    }

    /// [`Chase::arrival`] for all cells at once.
    #[inline]
    fn fill_arrivals(
        &self,
        arrivals: &mut [f32],
        values: &[f32],
        exits: &[Exit],
        stakes: Stakes,
        pack: usize,
    ) {
        let round = &self.rounds[pack];
        let width = arrivals.len();
        arrivals.fill(0.0);
        for link in round.links.clone() {
            let chances = &self.chances[link * width..][..width];
            let onwards = &values[self.links[link] as usize * width..][..width];
            for ((arrival, chance), value) in arrivals.iter_mut().zip(chances).zip(onwards) {
                *arrival += chance * value;
            }
        }

        for &clash in &self.clashes[round.clashes.clone()] {
            arrivals[usize::from(clash.cell)] += stakes.of(clash);
        }
        for exit in exits {
            arrivals[exit.cell] = exit.values[pack];
        }
    }
}

/// Of two moves with their values, the first unless the second is better.
pub(super) fn better(first: (Direction, f32), second: (Direction, f32)) -> (Direction, f32) {
    if second.1 > first.1 { second } else { first }
}
