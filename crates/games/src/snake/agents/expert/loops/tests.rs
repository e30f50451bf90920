//! The guarantee: each meal leaves the snake on a sound cover, from which any food can be reached.

use arena_core::model::{Game, OwnedContext, Rng};

use super::LoopPlanner;
use super::cover::Cover;
use crate::snake::agents::expert::tests::{for_each_position, shapes};
use crate::snake::agents::expert::{DEFAULT_BUDGET, NOWHERE, Planner};
use crate::snake::board::MAX_SIDE;
use crate::snake::tests::board;
use crate::snake::{Snake, Square, State};

/// Whether the cover has true loops over all but its spare, with the body along one.
fn holds(game: &Snake, cover: &Cover, state: &State) -> bool {
    let squares = (0..game.slots() as u16).map(Square).filter(|&at| game.floor.contains(at));
    let on_loops: Vec<_> = squares.filter(|&square| square != cover.spare).collect();
    let mut left: Vec<_> = on_loops.iter().map(|&square| cover[square].before).collect();
    left.sort();

    left == on_loops
        && on_loops.iter().all(|&square| game.are_adjacent(square, cover[square].before))
        && state.body().zip(state.body().skip(1)).all(|(to, from)| cover[to].before == from)
        && (cover.spare == NOWHERE) == game.area().is_multiple_of(2)
}

/// Plays a route to its meal, and checks the planner's cover there.
fn eat(
    game: &Snake,
    planner: &mut LoopPlanner,
    state: &mut State,
    route: &[Square],
    rng: &mut Rng,
) {
    let start = game.view_json(state);
    let length = state.length();
    for &to in route.iter().rev() {
        assert!(game.is_legal(state, to) && state.length() == length, "{start}");
        game.play(state, to, rng);
    }

    assert!(state.length() == length + 1 && route.len() < 2 * game.area(), "{start}");
    assert!(holds(game, &planner.cover, state), "{start}");
    assert!(planner.tour.is_sound(game, &planner.cover, state.head()), "{start}");
}

#[test]
fn the_first_cover_can_be_made_sound_on_every_shape() {
    for game in shapes((2..=33).chain([63, 64, MAX_SIDE - 1, MAX_SIDE])) {
        let LoopPlanner { mut cover, mut mender, mut pool, mut tour, .. } =
            LoopPlanner::new(&game, 1);
        let state = game.start(0, &mut Rng::from_seed(0));
        mender.lay(&game, &mut pool, &mut cover, &state);
        let is_sound = tour.make_sound(&game, &mut mender, &mut pool, &mut cover, state.head());
        assert!(is_sound, "{}", game.view_json(&state));
    }
}

/// A cancelled search finds nothing, so half of these meals are reached by the walk.
#[test]
fn searches_and_walks_in_any_order_keep_the_cover_sound() {
    let mut rng = Rng::from_seed(1);
    let mut contexts = [2, 3].map(OwnedContext::new);
    contexts[1].cancel();

    for game in shapes(2..=11) {
        let mut planner = LoopPlanner::new(&game, 4);
        for _ in 0..(150 / game.area()).max(1) {
            let mut state = game.start(0, &mut rng);
            planner.reset();
            while state.length() + 1 < game.area() {
                let mut route = Vec::new();
                let context = &mut contexts[rng.below(2) as usize];
                planner.plan(&game, &state, &mut route, &mut context.context());
                eat(&game, &mut planner, &mut state, &route, &mut rng);
            }
        }
    }
}

#[test]
fn any_route_from_any_position_on_small_boards_ends_on_a_sound_cover() {
    let mut rng = Rng::from_seed(4);
    let mut context = OwnedContext::new(5);
    for game in [(2, 5), (3, 3), (4, 3), (3, 5)].map(|(width, height)| board(width, height)) {
        let mut planner = LoopPlanner::new(&game, DEFAULT_BUDGET);
        let mut found = 0;
        let mut refused = 0;
        let check = |mut state: State| {
            if state.length() + 1 == game.area() {
                return;
            }

            let mut route = Vec::new();
            planner.reset();
            planner.plan(&game, &state, &mut route, &mut context.context());
            if route.is_empty() {
                refused += 1;
            } else {
                eat(&game, &mut planner, &mut state, &route, &mut rng);
                found += 1;
            }
        };

        for_each_position(&game, |_, _| true, check);
        assert!(found > refused && refused > 0, "{found} found, {refused} refused");
    }
}
