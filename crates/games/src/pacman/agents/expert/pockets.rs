//! The parts of a maze that one ghost can close: dead ends, and loops with a single way in.

use std::cmp::Reverse;

use crate::pacman::Pacman;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::State;

/// More cells could not be cleared while one capsule lasts.
const MAX_CELLS: usize = 16;

pub(super) struct Pocket {
    /// The cells that start with food, the deepest first. There is at least one.
    pub food: Vec<Point>,
    /// Whether he can clear it without turning back.
    pub is_one_way: bool,
}

impl Pocket {
    /// Those with food that lie in no larger one, the largest first.
    pub fn all(game: &Pacman) -> Vec<Self> {
        let maze = &game.maze;
        let mut found = Vec::new();
        for y in 0..maze.height {
            for mouth in (0..maze.width).map(|x| Point::cell(x, y)) {
                found.extend(
                    maze.exits(mouth).filter_map(|way| behind(game, mouth, mouth.step(way))),
                );
            }
        }
        found.sort_by_key(|cells| Reverse(cells.len()));

        let mut pockets = Vec::new();
        let mut is_taken = vec![false; maze.area()];
        for cells in found {
            if cells.iter().any(|&cell| is_taken[maze.index(cell)]) {
                continue;
            }
            cells.iter().for_each(|&cell| is_taken[maze.index(cell)] = true);

            let is_one_way = cells.iter().filter(|&&cell| maze.exits(cell).len() != 2).count() <= 1;
            let food = cells.into_iter().rev().filter(|&cell| maze.food.contains(cell)).collect();
            pockets.push(Self { food, is_one_way });
        }

        pockets.retain(|pocket| !pocket.food.is_empty());
        pockets
    }

    /// The food that is left, the deepest first.
    #[inline]
    pub fn left(&self, state: &State) -> impl Iterator<Item = Point> {
        self.food.iter().copied().filter(|&cell| state.food.contains(cell))
    }

    #[inline]
    pub fn is_cleared(&self, state: &State) -> bool {
        self.left(state).next().is_none()
    }
}

/// The cells that can be reached from `first` without passing `mouth`, nearest first, if they are few.
fn behind(game: &Pacman, mouth: Point, first: Point) -> Option<Vec<Point>> {
    let mut cells = vec![first];
    let mut done = 0;
    while let Some(&cell) = cells.get(done) {
        for next in game.maze.exits(cell).map(|way| cell.step(way)) {
            if next != mouth && !cells.contains(&next) {
                cells.push(next);
            }
        }
        if cells.len() > MAX_CELLS {
            return None;
        }
        done += 1;
    }

    Some(cells)
}

/// Whether `near` lies in a dead end, between its mouth and `far`.
#[inline]
pub(super) fn is_on_the_way(game: &Pacman, near: Point, far: Point) -> bool {
    let depth = |cell| u32::from(game.distances.dead_end_depth(&game.maze, cell));
    let from = depth(near);
    let to = depth(far);
    0 < from && from < to && from + game.walks_from(far).to(near) == to
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pacman::tests::game;

    #[test]
    fn dead_ends_and_loops_with_one_way_in_are_pockets() {
        let rows = [
            "%%%%%%%%%%%%%%%%%",
            "%...%P        %.%",
            "%.%.. %%%%%%% ..%",
            "%...% %%%%%%% %.%",
            "%%%%%         %%%",
            "%%%%%%%%%%%%%%%%%",
        ];
        let game = game(&rows.join("\n"), "random");
        let pockets = Pocket::all(&game);
        let found: Vec<_> = pockets.iter().map(|it| (it.food.len(), it.is_one_way)).collect();
        assert_eq!(found, [(9, true), (4, false)]);
        assert_eq!(pockets[0].food[0], Point::cell(1, 3));

        let [stem, fork, tip] = [(14, 3), (15, 3), (15, 4)].map(|(x, y)| Point::cell(x, y));
        assert!(is_on_the_way(&game, stem, tip) && is_on_the_way(&game, fork, tip));
        assert!(!is_on_the_way(&game, tip, stem) && !is_on_the_way(&game, Point::cell(15, 2), tip));
    }
}
