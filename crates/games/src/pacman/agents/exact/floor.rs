//! The squares that Pac-Man can reach, numbered depth first along the corridors.
//!
//! A *row* of a table has an entry for each square. In this order most neighbours are adjacent in a
//! row, so loops over them vectorise.

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::Point;

/// The reachable squares and their adjacency.
pub struct Floor {
    pub squares: Vec<Point>,
    /// By the maze's index.
    indices: Vec<Option<u16>>,
    /// Between each square and the next: 0 if they are neighbours, or else minus infinity.
    barriers: Vec<f32>,
    /// The other pairs of neighbours, in both orders.
    distant_pairs: Vec<[usize; 2]>,
}

impl Floor {
    pub fn new(maze: &Maze, start: Point) -> Self {
        let mut squares = Vec::new();
        let mut indices = vec![None; maze.area()];
        let mut stack = vec![start];
        while let Some(square) = stack.pop() {
            if indices[maze.index(square)].is_none() {
                indices[maze.index(square)] = Some(squares.len() as u16);
                squares.push(square);
                stack.extend(maze.neighbours(square));
            }
        }

        let mut barriers = vec![f32::NEG_INFINITY; squares.len() - 1];
        let mut distant_pairs = Vec::new();
        for (index, &square) in squares.iter().enumerate() {
            for other in maze.neighbours(square).filter_map(|next| indices[maze.index(next)]) {
                let other = usize::from(other);
                if index.abs_diff(other) == 1 {
                    barriers[index.min(other)] = 0.0;
                } else {
                    distant_pairs.push([index, other]);
                }
            }
        }

        Self { squares, indices, barriers, distant_pairs }
    }

    /// A square's index in a row, if it is reachable.
    #[inline]
    pub fn index(&self, maze: &Maze, square: Point) -> Option<usize> {
        self.indices[maze.index(square)].map(usize::from)
    }

    /// Sets each entry of `best` to the maximum of `row` over that square and its neighbours.
    #[inline]
    pub fn max_over_moves(&self, row: &[f32], best: &mut [f32]) {
        best[0] = row[0];
        let with_previous = best[1..].iter_mut().zip(row.windows(2));
        for ((best, pair), barrier) in with_previous.zip(&self.barriers) {
            *best = fast_max(pair[1], pair[0] + barrier);
        }
        for ((best, next), barrier) in best.iter_mut().zip(&row[1..]).zip(&self.barriers) {
            *best = fast_max(*best, next + barrier);
        }
        for &[square, other] in &self.distant_pairs {
            best[square] = fast_max(best[square], row[other]);
        }
    }
}

/// One instruction, where `f32::max` takes several to handle NaN.
#[inline]
pub(super) fn fast_max(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
