//! The guarantee: each meal leaves the snake on a mergeable cover, from which any food can be
//! reached.

use arena_core::model::{Game, OwnedContext, Rng};

use super::CyclePlanner;
use super::cover::Cover;
use crate::snake::agents::expert::tests::{for_each_position, shapes};
use crate::snake::agents::expert::{DEFAULT_BUDGET, NO_SQUARE, Planner};
use crate::snake::rules::MAX_SIDE;
use crate::snake::tests::board;
use crate::snake::{Snake, Square, State};

/// Whether the cover has cycles over all squares but the uncovered one, with the body along one.
fn is_valid(game: &Snake, cover: &Cover, state: &State) -> bool {
    let covered: Vec<_> = game.squares().filter(|&square| square != cover.uncovered).collect();
    let mut predecessors: Vec<_> =
        covered.iter().map(|&square| cover[square].predecessor).collect();
    predecessors.sort();

    predecessors == covered
        && covered.iter().all(|&square| game.are_adjacent(square, cover[square].predecessor))
        && state.body().zip(state.body().skip(1)).all(|(to, from)| cover[to].predecessor == from)
        && (cover.uncovered == NO_SQUARE) == game.area().is_multiple_of(2)
}

/// Plays a route to its meal, and checks the planner's cover there.
fn eat(
    game: &Snake,
    planner: &mut CyclePlanner,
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
    assert!(is_valid(game, &planner.cover, state), "{start}");
    assert!(planner.merger.is_mergeable(game, &planner.cover, state.head()), "{start}");
}

#[test]
fn the_first_cover_can_be_made_mergeable_on_every_shape() {
    for game in shapes((2..=33).chain([63, 64, MAX_SIDE - 1, MAX_SIDE])) {
        let CyclePlanner { mut cover, mut matcher, mut pool, mut merger, .. } =
            CyclePlanner::new(&game, 1);
        let state = game.start(0, &mut Rng::from_seed(0));
        matcher.fit_body(&game, &mut pool, &mut cover, &state);
        let is_mergeable =
            merger.make_mergeable(&game, &mut matcher, &mut pool, &mut cover, state.head());
        assert!(is_mergeable, "{}", game.view_json(&state));
    }
}

/// A cancelled search finds nothing, so half of these meals are reached by the walk.
#[test]
fn searches_and_walks_in_any_order_keep_the_cover_mergeable() {
    let mut rng = Rng::from_seed(1);
    let mut contexts = [2, 3].map(OwnedContext::new);
    contexts[1].cancel();

    for game in shapes(2..=11) {
        let mut planner = CyclePlanner::new(&game, 4);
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
fn any_route_from_any_position_on_small_boards_ends_on_a_mergeable_cover() {
    let mut rng = Rng::from_seed(4);
    let mut context = OwnedContext::new(5);
    for game in [(2, 5), (3, 3), (4, 3), (3, 5)].map(|(width, height)| board(width, height)) {
        let mut planner = CyclePlanner::new(&game, DEFAULT_BUDGET);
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
