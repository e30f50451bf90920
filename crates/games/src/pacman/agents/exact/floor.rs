//! The cells that Pac-Man can reach, numbered along the corridors. A *row* has an entry for each.
//! Most neighbours then lie side by side in a row, and are compared many at a time.

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::Point;

pub struct Floor {
    pub cells: Vec<Point>,
    /// By the maze's index.
    numbers: Vec<Option<u16>>,
    /// Between each cell and the next: 0 if they are neighbours, or else minus infinity.
    barriers: Vec<f32>,
    /// The other pairs of neighbours, in both orders.
    jumps: Vec<[usize; 2]>,
}

impl Floor {
    pub fn new(maze: &Maze, start: Point) -> Self {
        let beside = |cell: Point| maze.exits(cell).map(move |way| cell.step(way));
        let mut cells = Vec::new();
        let mut numbers = vec![None; maze.area()];
        let mut stack = vec![start];
        while let Some(cell) = stack.pop() {
            if numbers[maze.index(cell)].is_none() {
                numbers[maze.index(cell)] = Some(cells.len() as u16);
                cells.push(cell);
                stack.extend(beside(cell));
            }
        }

        let mut barriers = vec![f32::NEG_INFINITY; cells.len() - 1];
        let mut jumps = Vec::new();
        for (one, &cell) in cells.iter().enumerate() {
            for other in beside(cell).filter_map(|next| numbers[maze.index(next)]).map(usize::from)
            {
                match one.abs_diff(other) {
                    1 => barriers[one.min(other)] = 0.0,
                    _ => jumps.push([one, other]),
                }
            }
        }

        Self { cells, numbers, barriers, jumps }
    }

    #[inline]
    pub fn number(&self, maze: &Maze, cell: Point) -> Option<usize> {
        self.numbers[maze.index(cell)].map(usize::from)
    }

    /// Sets each entry of `best` to the largest of `row` on that cell and beside it.
    #[inline]
    pub fn spread(&self, row: &[f32], best: &mut [f32]) {
        best[0] = row[0];
        for ((best, pair), barrier) in best[1..].iter_mut().zip(row.windows(2)).zip(&self.barriers)
        {
            *best = larger(pair[1], pair[0] + barrier);
        }
        for ((best, next), barrier) in best.iter_mut().zip(&row[1..]).zip(&self.barriers) {
            *best = larger(*best, next + barrier);
        }
        for &[cell, other] in &self.jumps {
            best[cell] = larger(best[cell], row[other]);
        }
    }
}

/// One instruction, where `f32::max` takes several to look after NaN.
#[inline]
pub(super) fn larger(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
