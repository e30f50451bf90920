//! The terms that formulas for Pac-Man are written in.

use arena_core::model::{Ending, Phrase, Term, Terms};

use super::Pacman;
use super::maze::distances::Metric;
use super::maze::grid::{Direction, SquareSet};
use super::rules::{Ghost, State};

type Scene<'a> = arena_core::model::Scene<'a, Pacman>;

impl Terms for Pacman {
    const PHRASES: &[Phrase] = &[
        Phrase::higher("lost", "ran into a ghost"),
        Phrase::higher("stopped", "were stops"),
        Phrase::higher("dead_end", "went into a dead end, or stayed in one"),
        Phrase::lower("maze(nearest_ghost)", "came closer to a ghost than they had to"),
        Phrase::lower("nearest_ghost", "came closer to a ghost, as the crow flies"),
        Phrase::lower("safe_exits", "gave up a safe way out"),
        Phrase::higher("turned_back", "turned back"),
        Phrase::lower("food_left", "ate food"),
    ];

    fn terms() -> Vec<Term<Self>> {
        let mut terms = number_terms();
        terms.extend(list_terms());
        terms
    }

    #[inline]
    fn preview(&self, state: &State, direction: Direction, after: &mut State) {
        after.clone_from(state);
        after.move_pacman(&self.maze, direction, &mut ());
    }
}

/// The terms that are one number.
fn number_terms() -> Vec<Term<Pacman>> {
    let one = Term::<Pacman>::new;
    let distance = |name, help, measure| one(name, help, measure).by_either_distance();
    vec![
        one("score", "The score so far", |scene| scene.state.status.score.into()),
        one("won", "1 if the game is won", |scene| has_ended(scene, Ending::WIN)),
        one("lost", "1 if he is dead", |scene| has_ended(scene, Ending::LOSS)),
        one("steps", "How many moves he has made", |scene| scene.state.status.steps.into()),
        one("food_left", "How much food is left", |scene| scene.state.status.food_left.into()),
        one("capsules_left", "How many capsules are left", |scene| {
            scene.state.capsules.size().into()
        }),
        distance("nearest_food", "The distance to the nearest food", |scene| {
            nearest(scene, &scene.state.food)
        }),
        distance("nearest_capsule", "The distance to the nearest capsule", |scene| {
            nearest(scene, &scene.state.capsules)
        }),
        distance(
            "nearest_ghost",
            "The distance to the nearest ghost that is not scared",
            |scene| nearest_ghost(scene, false),
        ),
        distance("nearest_scared", "The distance to the nearest scared ghost", |scene| {
            nearest_ghost(scene, true)
        }),
        one("ghost_count", "How many ghosts play", |scene| scene.state.ghosts.len() as f64),
        one("scared_count", "How many ghosts are scared", |scene| {
            scene.state.ghosts.iter().filter(|ghost| ghost.is_scared()).count() as f64
        }),
        one("scared_time", "For how many more moves any ghost is scared", |scene| {
            scene.state.scared_time().into()
        }),
        one("exits", "How many ways lead from his square: 1 to 4", |scene| {
            scene.game.maze.exits(scene.state.status.pacman).len() as f64
        }),
        one("safe_exits", "How many of those no dangerous ghost is on or beside", safe_exits),
        one("dead_end", "How many steps deep he is in a dead end; 0 outside one", |scene| {
            scene.game.distances.dead_end_depth(&scene.game.maze, scene.state.status.pacman).into()
        }),
        one("stopped", "1 if he has made a move and stands where he stood", |scene| {
            let now = scene.state.status;
            let before = scene.before.status;
            (now.steps != before.steps && now.pacman == before.pacman).into()
        }),
        one("turned_back", "1 if he heads the opposite way than before the move", |scene| {
            let now = scene.state.status.heading;
            let before = scene.before.status.heading;
            (now != Direction::Stop && now == before.reverse()).into()
        }),
        one("x", "His column, from 0 at the left", |scene| scene.state.status.pacman.x() as f64),
        one("y", "His row, from 0 at the bottom", |scene| scene.state.status.pacman.y() as f64),
        one("width", "The maze's columns", |scene| scene.game.maze.width as f64),
        one("height", "The maze's rows", |scene| scene.game.maze.height as f64),
    ]
}

/// The terms that have a number for each ghost, food or capsule.
fn list_terms() -> Vec<Term<Pacman>> {
    let each = Term::<Pacman>::each;
    let distances = |name, help, measure| each(name, help, measure).by_either_distance();
    vec![
        distances("ghost.distance", "For each ghost, the distance to it", |scene, list| {
            let metric = metric(scene);
            list.extend(scene.state.ghosts.iter().map(|ghost| reachable(metric.to(ghost.at))));
        }),
        each("ghost.scared", "For each ghost, 1 if it is scared", |scene, list| {
            list.extend(scene.state.ghosts.iter().map(|ghost| f64::from(ghost.is_scared())));
        }),
        each(
            "ghost.timer",
            "For each ghost, for how many more moves it is scared",
            |scene, list| {
                list.extend(scene.state.ghosts.iter().map(|ghost| f64::from(ghost.timer)));
            },
        ),
        distances(
            "ghost.old_distance",
            "For each ghost, the distance to where it stood before the move, even if he ate it",
            |scene, list| {
                let metric = metric(scene);
                list.extend(scene.before.ghosts.iter().map(|ghost| reachable(metric.to(ghost.at))));
            },
        ),
        distances(
            "ghost.home_distance",
            "For each ghost, the distance to where it returns when eaten",
            |scene, list| {
                let metric = metric(scene);
                list.extend(scene.game.maze.ghosts.iter().map(|&home| reachable(metric.to(home))));
            },
        ),
        distances("food.distance", "For each food, the distance to it", |scene, list| {
            list_distances(scene, &scene.state.food, list);
        }),
        distances("capsule.distance", "For each capsule, the distance to it", |scene, list| {
            list_distances(scene, &scene.state.capsules, list);
        }),
    ]
}

#[inline]
fn has_ended(scene: &Scene, ending: Ending) -> f64 {
    (scene.state.status.ending == Some(ending)).into()
}

#[inline]
fn metric<'a>(scene: &Scene<'a>) -> Metric<'a> {
    scene.game.metric(scene.state.status.pacman, scene.by_maze)
}

/// What is walled off counts as not there.
#[inline]
fn reachable(distance: f64) -> f64 {
    if distance < Metric::OUT_OF_REACH { distance } else { f64::INFINITY }
}

#[inline]
fn nearest(scene: &Scene, squares: &SquareSet) -> f64 {
    metric(scene).nearest(squares).map_or(f64::INFINITY, reachable)
}

#[inline]
fn nearest_ghost(scene: &Scene, is_scared: bool) -> f64 {
    let metric = metric(scene);
    let ghosts = scene.state.ghosts.iter().filter(|ghost| ghost.is_scared() == is_scared);
    let halves = ghosts.map(|ghost| metric.halves_to(ghost.at)).min();
    halves.map_or(f64::INFINITY, |halves| reachable(f64::from(halves) / 2.0))
}

fn list_distances(scene: &Scene, squares: &SquareSet, list: &mut Vec<f64>) {
    let metric = metric(scene);
    for y in 0..scene.game.maze.height {
        for square in squares.row(y) {
            list.push(reachable(metric.to(square)));
        }
    }
}

fn safe_exits(scene: &Scene) -> f64 {
    let pacman = scene.state.status.pacman;
    let is_safe = |&direction: &Direction| {
        let guards =
            |ghost: &Ghost| !ghost.is_scared() && ghost.at.halves_to(pacman.step(direction)) <= 2;
        !scene.state.ghosts.iter().any(guards)
    };
    scene.game.maze.exits(pacman).filter(is_safe).count() as f64
}
