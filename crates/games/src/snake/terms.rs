//! The terms that formulas for Snake are written in.

use arena_core::model::{Phrase, Term, Terms};

use super::rules::endings::{COMPLETED, DIED};
use super::rules::square_set::beside;
use super::{Snake, Square, State};

type Scene<'a> = arena_core::model::Scene<'a, Snake>;

impl Terms for Snake {
    const PHRASES: &[Phrase] = &[
        Phrase::lower("tail_reachable", "cut the head off from the tail"),
        Phrase::lower("reachable_area", "turned into the smaller space"),
        Phrase::higher("lost", "left the snake no move"),
        Phrase::higher("ate", "ate the food"),
        Phrase::lower("exits", "took a square with fewer ways out"),
        Phrase::lower("food_distance", "headed for the food"),
        Phrase::lower("wall_distance", "kept closer to a wall than they had to"),
    ];

    fn terms() -> Vec<Term<Self>> {
        all()
    }

    #[inline]
    fn preview(&self, state: &State, to: Square, after: &mut State) {
        after.preview(self, state, to);
    }
}

fn all() -> Vec<Term<Snake>> {
    let one = Term::<Snake>::new;
    let distance = |name, help, measure| one(name, help, measure).by_either_distance();
    vec![
        one("score", "The snake's length", |scene| scene.state.length() as f64),
        one("won", "1 if it fills the board", |scene| {
            (scene.state.ending == Some(COMPLETED)).into()
        }),
        one("lost", "1 if it has no move left", |scene| (scene.state.ending == Some(DIED)).into()),
        one("ate", "1 if the move eats", |scene| {
            (scene.state.length() > scene.before.length()).into()
        }),
        one("steps", "How many moves it has made", |scene| scene.state.steps().into()),
        distance("food_distance", "From the head to the food; 0 if the move eats it", |scene| {
            distance_to(scene, scene.state.food())
        }),
        distance("tail_distance", "From the head to the tail", |scene| {
            distance_to(scene, scene.state.tail())
        }),
        one("food_reachable", "1 if a way leads round the body to the food", |scene| {
            can_reach(scene.game, scene.state, scene.state.food()).into()
        }),
        one("tail_reachable", "1 if a way leads round the body to the tail", |scene| {
            can_reach(scene.game, scene.state, scene.state.tail()).into()
        }),
        one("reachable_area", "How many free squares the head can reach", |scene| {
            search(scene.game, scene.state, None).free_squares.into()
        }),
        one("free_area", "How many squares are free", |scene| {
            (scene.game.area() - scene.state.length()) as f64
        }),
        one("exits", "How many moves it has: 0 to 4", |scene| {
            scene.game.open_directions(scene.state).count_ones().into()
        }),
        one(
            "wall_distance",
            "How many squares lie between the head and the nearest wall",
            |scene| {
                let (x, y) = scene.game.coordinates(scene.state.head());
                x.min(y).min(scene.game.width() - 1 - x).min(scene.game.height() - 1 - y) as f64
            },
        ),
        one("straight", "1 if the move goes straight on", |scene| {
            (scene.before.ahead() == Some(scene.state.head())).into()
        }),
        one("x", "The head's column, from 0 at the left", |scene| {
            scene.game.coordinates(scene.state.head()).0 as f64
        }),
        one("y", "The head's row, from 0 at the top", |scene| {
            scene.game.coordinates(scene.state.head()).1 as f64
        }),
        one("width", "The board's columns", |scene| scene.game.width() as f64),
        one("height", "The board's rows", |scene| scene.game.height() as f64),
    ]
}

fn distance_to(scene: &Scene, target: Square) -> f64 {
    if scene.by_maze {
        search(scene.game, scene.state, Some(target)).steps.map_or(f64::INFINITY, f64::from)
    } else {
        scene.game.distance(scene.state.head(), target) as f64
    }
}

pub(super) fn can_reach(game: &Snake, state: &State, target: Square) -> bool {
    search(game, state, Some(target)).steps.is_some()
}

/// What a breadth-first search from the head finds while the body stands still.
struct Reached {
    /// To the target, if there is a path.
    steps: Option<u32>,
    /// How many it has seen, which is all that can be reached unless it met the target.
    free_squares: u32,
}

fn search(game: &Snake, state: &State, target: Option<Square>) -> Reached {
    let Some(open) = state.open().as_bitboard() else {
        return search_with_queue(game, state, target);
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
    Reached { steps: (layer != 0).then_some(steps), free_squares: free.count_ones() }
}

fn search_with_queue(game: &Snake, state: &State, target: Option<Square>) -> Reached {
    let mut unseen = state.open().clone();
    unseen.remove(state.head());
    let mut queue = Vec::with_capacity(game.area());
    queue.push((state.head(), 0));

    let mut expanded = 0;
    let mut free_squares = 0;
    while let Some(&(square, steps)) = queue.get(expanded) {
        if Some(square) == target {
            return Reached { steps: Some(steps), free_squares };
        }
        for neighbour in game.around(square) {
            if unseen.take(neighbour) {
                queue.push((neighbour, steps + 1));
                free_squares += u32::from(neighbour != state.tail());
            }
        }
        expanded += 1;
    }

    Reached { steps: None, free_squares }
}
