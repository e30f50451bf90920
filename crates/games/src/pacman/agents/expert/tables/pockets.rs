//! *Pockets*: the small parts of a maze behind an articulation point, which one ghost can close
//! off. They are dead ends, and loops with a single entrance.

use std::cmp::Reverse;

use crate::pacman::Pacman;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::{GhostAgent, State};

/// More squares could not be cleared while one capsule lasts.
const MAX_SQUARES: usize = 16;

pub struct Pocket {
    /// The squares that start with food, the deepest first. There is at least one.
    pub food: Vec<Point>,
    /// Whether Pac-Man can clear it without turning back.
    pub is_one_way: bool,
}

impl Pocket {
    /// Those with food that lie in no larger one, the largest first.
    pub fn all(game: &Pacman) -> Vec<Self> {
        let maze = &game.maze;
        let mut found = Vec::new();
        for entrance in maze.squares() {
            for first in maze.neighbours(entrance) {
                if let Some(squares) = region_behind(game, entrance, first) {
                    found.push(squares);
                }
            }
        }
        found.sort_by_key(|squares| Reverse(squares.len()));

        let mut pockets = Vec::new();
        let mut is_taken = vec![false; maze.area()];
        for squares in found {
            if squares.iter().any(|&square| is_taken[maze.index(square)]) {
                continue;
            }
            for &square in &squares {
                is_taken[maze.index(square)] = true;
            }

            let ends_and_forks = squares.iter().filter(|&&square| maze.exits(square).len() != 2);
            let is_one_way = ends_and_forks.count() <= 1;
            let food =
                squares.into_iter().rev().filter(|&square| maze.food.contains(square)).collect();
            pockets.push(Self { food, is_one_way });
        }

        pockets.retain(|pocket| !pocket.food.is_empty());
        pockets
    }

    /// The deepest food that is left.
    #[inline]
    pub fn deepest_food(&self, state: &State) -> Option<Point> {
        self.food.iter().copied().find(|&square| state.food.contains(square))
    }

    #[inline]
    pub fn is_cleared(&self, state: &State) -> bool {
        self.deepest_food(state).is_none()
    }
}

/// The squares that can be reached from `first` without passing `entrance`, nearest first, if they
/// are few.
fn region_behind(game: &Pacman, entrance: Point, first: Point) -> Option<Vec<Point>> {
    let mut squares = vec![first];
    let mut expanded = 0;
    while let Some(&square) = squares.get(expanded) {
        for next in game.maze.neighbours(square) {
            if next != entrance && !squares.contains(&next) {
                squares.push(next);
            }
        }
        if squares.len() > MAX_SQUARES {
            return None;
        }
        expanded += 1;
    }

    Some(squares)
}

/// Whether `near` lies in a dead end, between its entrance and `far`.
#[inline]
pub(super) fn blocks_exit(game: &Pacman, near: Point, far: Point) -> bool {
    let depth = |square| u32::from(game.distances.dead_end_depth(&game.maze, square));
    let from = depth(near);
    let to = depth(far);
    0 < from && from < to && from + game.distances_from(far).to(near) == to
}

/// Whether a capsule on this square would not save Pac-Man from ghosts that follow him into a dead
/// end. He must eat them to get out, and one respawns near enough to be at the entrance first.
pub(super) fn is_false_refuge(game: &Pacman, square: Point) -> bool {
    let depth = u32::from(game.distances.dead_end_depth(&game.maze, square));
    let is_near = |&start: &Point| game.distances_from(square).to(start) <= 2 * depth;
    game.ghost_agent == GhostAgent::Directional && game.maze.ghosts.iter().any(is_near)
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
        let found: Vec<_> =
            pockets.iter().map(|pocket| (pocket.food.len(), pocket.is_one_way)).collect();
        assert_eq!(found, [(9, true), (4, false)]);
        assert_eq!(pockets[0].food[0], Point::square(1, 3));

        let [stem, fork, tip] = [(14, 3), (15, 3), (15, 4)].map(|(x, y)| Point::square(x, y));
        assert!(blocks_exit(&game, stem, tip) && blocks_exit(&game, fork, tip));
        assert!(!blocks_exit(&game, tip, stem) && !blocks_exit(&game, Point::square(15, 2), tip));
    }

    #[test]
    fn a_capsule_is_no_refuge_if_a_ghost_respawns_nearer_to_the_way_out() {
        let maze =
            "%%%%%%%%%%\n%..G.....%\n%.%%%%%%.%\n%.P......%\n%%%%%.%%%%\n%ooo..%%%%\n%%%%%%%%%%";
        // The ghost starts 8 steps from the entrance, and the capsules lie 6, 5 and 4 steps deep.
        let capsules = [1, 2, 3].map(|x| Point::square(x, 1));
        let fails =
            |maze: &str, ghosts| capsules.map(|at| is_false_refuge(&game(maze, ghosts), at));
        assert_eq!(fails(maze, "directional"), [false; 3]);

        // Now it starts 5 steps from the entrance.
        let maze = maze.replace("%..G.....%\n%.%", "%........%\n%G%");
        assert_eq!(fails(&maze, "directional"), [true, true, false]);
        assert_eq!(fails(&maze, "random"), [false; 3]);
    }
}
