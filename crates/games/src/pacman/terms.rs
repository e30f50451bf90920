//! The terms that formulas for Pac-Man are written in.

use arena_core::model::{Ending, Term};

use super::Pacman;
use super::maze::distances::Ruler;
use super::maze::grid::{Cells, Direction};
use super::rules::Ghost;

type Scene<'a> = arena_core::model::Scene<'a, Pacman>;

pub(super) fn all() -> Vec<Term<Pacman>> {
    let one = Term::<Pacman>::new;
    let each = Term::<Pacman>::each;
    let distance = |name, help, measure| one(name, help, measure).by_either_distance();
    let distances = |name, help, measure| each(name, help, measure).by_either_distance();
    vec![
        one("score", "The score so far", |at| at.state.status.score.into()),
        one("won", "1 if the game is won", |at| has_ended(at, Ending::WIN)),
        one("lost", "1 if he is dead", |at| has_ended(at, Ending::LOSS)),
        one("steps", "How many moves he has made", |at| at.state.status.steps.into()),
        one("food_left", "How much food is left", |at| at.state.status.food_left.into()),
        one("capsules_left", "How many capsules are left", |at| {
            at.state.capsules.iter().count() as f64
        }),
        distance("nearest_food", "The distance to the nearest food", |at| {
            nearest(at, &at.state.food)
        }),
        distance("nearest_capsule", "The distance to the nearest capsule", |at| {
            nearest(at, &at.state.capsules)
        }),
        distance("nearest_ghost", "The distance to the nearest ghost that is not scared", |at| {
            nearest_ghost(at, false)
        }),
        distance("nearest_scared", "The distance to the nearest scared ghost", |at| {
            nearest_ghost(at, true)
        }),
        one("ghost_count", "How many ghosts play", |at| at.state.ghosts.len() as f64),
        one("scared_count", "How many ghosts are scared", |at| {
            at.state.ghosts.iter().filter(|ghost| ghost.is_scared()).count() as f64
        }),
        one("scared_time", "For how many more moves any ghost is scared", |at| {
            at.state.ghosts.iter().map(|ghost| ghost.timer).max().unwrap_or(0).into()
        }),
        one("exits", "How many ways lead from his square: 1 to 4", |at| {
            at.game.maze.exits(at.state.status.pacman).len() as f64
        }),
        one("safe_exits", "How many of those no dangerous ghost is on or beside", safe_exits),
        one("dead_end", "How many steps deep he is in a dead end; 0 outside one", |at| {
            at.game.distances.dead_end_depth(&at.game.maze, at.state.status.pacman).into()
        }),
        one("stopped", "1 if he has made a move and stands where he stood", |at| {
            let now = at.state.status;
            let before = at.before.status;
            (now.steps != before.steps && now.pacman == before.pacman).into()
        }),
        one("turned_back", "1 if he heads the opposite way than before the move", |at| {
            let now = at.state.status.heading;
            let before = at.before.status.heading;
            (now != Direction::Stop && now == before.reverse()).into()
        }),
        one("x", "His column, from 0 at the left", |at| at.state.status.pacman.x() as f64),
        one("y", "His row, from 0 at the bottom", |at| at.state.status.pacman.y() as f64),
        one("width", "The maze's columns", |at| at.game.maze.width as f64),
        one("height", "The maze's rows", |at| at.game.maze.height as f64),
        distances("ghost.distance", "For each ghost, the distance to it", |at, list| {
            let ruler = ruler(at);
            list.extend(at.state.ghosts.iter().map(|ghost| reachable(ruler.to(ghost.at))));
        }),
        each("ghost.scared", "For each ghost, 1 if it is scared", |at, list| {
            list.extend(at.state.ghosts.iter().map(|ghost| f64::from(ghost.is_scared())));
        }),
        each("ghost.timer", "For each ghost, for how many more moves it is scared", |at, list| {
            list.extend(at.state.ghosts.iter().map(|ghost| f64::from(ghost.timer)));
        }),
        distances(
            "ghost.old_distance",
            "For each ghost, the distance to where it stood before the move, even if he ate it",
            |at, list| {
                let ruler = ruler(at);
                list.extend(at.before.ghosts.iter().map(|ghost| reachable(ruler.to(ghost.at))));
            },
        ),
        distances(
            "ghost.home_distance",
            "For each ghost, the distance to where it returns when eaten",
            |at, list| {
                let ruler = ruler(at);
                list.extend(at.game.maze.ghosts.iter().map(|&home| reachable(ruler.to(home))));
            },
        ),
        distances("food.distance", "For each food, the distance to it", |at, list| {
            list_distances(at, &at.state.food, list);
        }),
        distances("capsule.distance", "For each capsule, the distance to it", |at, list| {
            list_distances(at, &at.state.capsules, list);
        }),
    ]
}

#[inline]
fn has_ended(at: &Scene, ending: Ending) -> f64 {
    (at.state.status.ending == Some(ending)).into()
}

#[inline]
fn ruler<'a>(at: &Scene<'a>) -> Ruler<'a> {
    at.game.ruler(at.state.status.pacman, at.by_maze)
}

/// What is walled off counts as not there.
#[inline]
fn reachable(distance: f64) -> f64 {
    if distance < Ruler::OUT_OF_REACH { distance } else { f64::INFINITY }
}

#[inline]
fn nearest(at: &Scene, cells: &Cells) -> f64 {
    ruler(at).nearest(cells).map_or(f64::INFINITY, reachable)
}

#[inline]
fn nearest_ghost(at: &Scene, is_scared: bool) -> f64 {
    let ruler = ruler(at);
    let ghosts = at.state.ghosts.iter().filter(|ghost| ghost.is_scared() == is_scared);
    let halves = ghosts.map(|ghost| ruler.halves_to(ghost.at)).min();
    halves.map_or(f64::INFINITY, |halves| reachable(f64::from(halves) / 2.0))
}

fn list_distances(at: &Scene, cells: &Cells, list: &mut Vec<f64>) {
    let ruler = ruler(at);
    cells.iter().for_each(|cell| list.push(reachable(ruler.to(cell))));
}

fn safe_exits(at: &Scene) -> f64 {
    let pacman = at.state.status.pacman;
    let is_safe = |&way: &Direction| {
        let guards =
            |ghost: &Ghost| !ghost.is_scared() && ghost.at.halves_to(pacman.step(way)) <= 2;
        !at.state.ghosts.iter().any(guards)
    };
    at.game.maze.exits(pacman).filter(is_safe).count() as f64
}
