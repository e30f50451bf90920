//! The terms that formulas for Snake are written in.

use arena_core::model::Term;

use super::endings::{COMPLETED, DIED};
use super::square_set::beside;
use super::{Snake, Square, State};

type Scene<'a> = arena_core::model::Scene<'a, Snake>;

pub(super) fn all() -> Vec<Term<Snake>> {
    let one = Term::<Snake>::new;
    let distance = |name, help, measure| one(name, help, measure).by_either_distance();
    vec![
        one("score", "The snake's length", |at| at.state.length() as f64),
        one("won", "1 if it fills the board", |at| (at.state.ending == Some(COMPLETED)).into()),
        one("lost", "1 if it has no move left", |at| (at.state.ending == Some(DIED)).into()),
        one("ate", "1 if the move eats", |at| (at.state.length() > at.before.length()).into()),
        one("steps", "How many moves it has made", |at| at.state.steps().into()),
        distance("food_distance", "From the head to the food; 0 if the move eats it", |at| {
            distance_to(at, at.state.food())
        }),
        distance("tail_distance", "From the head to the tail", |at| {
            distance_to(at, at.state.tail())
        }),
        one("food_reachable", "1 if a way leads round the body to the food", |at| {
            can_reach(at.game, at.state, at.state.food()).into()
        }),
        one("tail_reachable", "1 if a way leads round the body to the tail", |at| {
            can_reach(at.game, at.state, at.state.tail()).into()
        }),
        one("reachable_area", "How many free squares the head can reach", |at| {
            explore(at.game, at.state, None).free_squares.into()
        }),
        one("free_area", "How many squares are free", |at| {
            (at.game.area() - at.state.length()) as f64
        }),
        one("exits", "How many moves it has: 0 to 4", |at| {
            at.game.open_directions(at.state).count_ones().into()
        }),
        one("wall_distance", "How many squares lie between the head and the nearest wall", |at| {
            let (x, y) = at.game.coordinates(at.state.head());
            x.min(y).min(at.game.width() - 1 - x).min(at.game.height() - 1 - y) as f64
        }),
        one("straight", "1 if the move goes straight on", |at| {
            let neck = at.before.body().nth(1);
            neck.is_some_and(|neck| neck.0 + at.state.head().0 == 2 * at.before.head().0).into()
        }),
        one("x", "The head's column, from 0 at the left", |at| {
            at.game.coordinates(at.state.head()).0 as f64
        }),
        one("y", "The head's row, from 0 at the top", |at| {
            at.game.coordinates(at.state.head()).1 as f64
        }),
        one("width", "The board's columns", |at| at.game.width() as f64),
        one("height", "The board's rows", |at| at.game.height() as f64),
    ]
}

fn distance_to(at: &Scene, target: Square) -> f64 {
    if at.by_maze {
        explore(at.game, at.state, Some(target)).steps.map_or(f64::INFINITY, f64::from)
    } else {
        at.game.distance(at.state.head(), target) as f64
    }
}

pub(super) fn can_reach(game: &Snake, state: &State, target: Square) -> bool {
    explore(game, state, Some(target)).steps.is_some()
}

/// What a search from the head finds while the body stands still.
struct Explored {
    /// To the target, if there is a way.
    steps: Option<u32>,
    /// How many it has seen, which is all that can be reached unless it met the target.
    free_squares: u32,
}

fn explore(game: &Snake, state: &State, target: Option<Square>) -> Explored {
    let Some(open) = state.open().as_integer() else {
        return explore_square_by_square(game, state, target);
    };

    let goal = target.map_or(0, |target| 1 << target.0);
    let mut layer = 1_u128 << state.head().0;
    let mut steps = 0;
    let mut unseen = open & !layer;
    while layer != 0 && layer & goal == 0 {
        layer = beside(layer, game.stride()) & unseen;
        unseen ^= layer;
        steps += 1;
    }

    let free = open & !unseen & !(1 << state.tail().0);
    Explored { steps: (layer != 0).then_some(steps), free_squares: free.count_ones() }
}

fn explore_square_by_square(game: &Snake, state: &State, target: Option<Square>) -> Explored {
    let mut unseen = state.open().clone();
    unseen.remove(state.head());
    let mut queue = Vec::with_capacity(game.area());
    queue.push((state.head(), 0));

    let mut next = 0;
    let mut free_squares = 0;
    while let Some(&(square, steps)) = queue.get(next) {
        if Some(square) == target {
            return Explored { steps: Some(steps), free_squares };
        }
        for neighbour in game.around(square) {
            if unseen.contains(neighbour) {
                unseen.remove(neighbour);
                queue.push((neighbour, steps + 1));
                free_squares += u32::from(neighbour != state.tail());
            }
        }
        next += 1;
    }

    Explored { steps: None, free_squares }
}
