//! The guarantee: each meal leaves the snake on a mergeable cover, or one proven meal from one.

use arena_core::model::{Game, OwnedContext, Rng};

use super::cover::Cover;
use super::lookahead::Lookahead;
use super::matching::Matcher;
use super::merge::Merger;
use super::planner::{Plan, Planner};
use crate::snake::agents::expert::tests::{for_each_position, shapes};
use crate::snake::agents::expert::{DEFAULT_BUDGET, NO_SQUARE};
use crate::snake::rules::MAX_SIDE;
use crate::snake::tests::board;
use crate::snake::{Snake, State};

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

/// Plays a plan's route to its meal.
fn eat(game: &Snake, plan: &Plan, state: &mut State, rng: &mut Rng) {
    let start = game.view_json(state);
    let length = state.length();
    for &to in plan.route.iter().rev() {
        assert!(game.is_legal(state, to) && state.length() == length, "{start}");
        game.play(state, to, rng);
    }
    assert!(state.length() == length + 1 && plan.route.len() < 2 * game.area(), "{start}");
}

fn is_on_mergeable_cover(game: &Snake, plan: &Plan, state: &State) -> bool {
    is_valid(game, &plan.cover, state)
        && Merger::new(game).is_mergeable(game, &plan.cover, state.head())
}

#[test]
fn the_first_cover_can_be_made_mergeable_on_every_shape() {
    for game in shapes((2..=33).chain([63, 64, MAX_SIDE - 1, MAX_SIDE])) {
        let mut cover = Cover::new(&game);
        let mut matcher = Matcher::new(&game);
        let state = game.start(0, &mut Rng::from_seed(0));
        matcher.fit_body(&game, &mut cover, &state);
        let is_mergeable =
            Merger::new(&game).make_mergeable(&game, &mut matcher, &mut cover, state.head());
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
        let mut planner = Planner::new(&game, 4);
        for _ in 0..(150 / game.area()).max(1) {
            let mut state = game.start(0, &mut rng);
            let mut plan = Plan::new(&game);
            while state.length() + 1 < game.area() {
                let context = &mut contexts[rng.below(2) as usize];
                planner.plan(&game, &state, &mut plan, &mut context.context());
                eat(&game, &plan, &mut state, &mut rng);
                assert!(is_on_mergeable_cover(&game, &plan, &state), "{}", game.view_json(&state));
            }
        }
    }
}

#[test]
fn any_route_from_any_position_on_small_boards_ends_on_a_mergeable_cover() {
    let mut rng = Rng::from_seed(4);
    let mut context = OwnedContext::new(5);
    for game in [(2, 5), (3, 3), (4, 3), (3, 5)].map(|(width, height)| board(width, height)) {
        let mut planner = Planner::new(&game, DEFAULT_BUDGET);
        let mut found = 0;
        let mut refused = 0;
        let follows = |from, to| game.are_adjacent(from, to);
        for_each_position(&game, follows, |mut state| {
            let mut plan = Plan::new(&game);
            planner.plan(&game, &state, &mut plan, &mut context.context());
            if plan.route.is_empty() {
                refused += 1;
            } else {
                eat(&game, &plan, &mut state, &mut rng);
                assert!(is_on_mergeable_cover(&game, &plan, &state), "{}", game.view_json(&state));
                found += 1;
            }
        });
        assert!(found > refused && refused > 0, "{found} found, {refused} refused");
    }
}

/// A planner that took no part in the lookahead finds the way back, so no memory is relied on.
#[test]
fn after_a_meal_off_the_cover_every_food_leads_back_to_one() {
    let mut rng = Rng::from_seed(6);
    let mut context = OwnedContext::new(7);
    let context = &mut context.context();
    let mut meals_off_the_cover = 0;

    for game in [(3, 5), (3, 7), (5, 3), (7, 3)].map(|(width, height)| board(width, height)) {
        let mut planner = Planner::new(&game, 2);
        let mut state = game.start(0, &mut rng);
        let mut plan = Plan::new(&game);
        while let Some(next) = Lookahead::new(2).choose(&mut planner, &game, &state, &plan, context)
        {
            plan = next;
            eat(&game, &plan, &mut state, &mut rng);
            meals_off_the_cover += u32::from(!is_on_mergeable_cover(&game, &plan, &state));

            for food in game.squares().filter(|&food| state.body().all(|square| square != food)) {
                let mut state = state.clone();
                let mut plan = plan.clone();
                state.place_food(food);
                Planner::new(&game, 2).plan(&game, &state, &mut plan, context);
                eat(&game, &plan, &mut state, &mut rng);
                assert!(is_on_mergeable_cover(&game, &plan, &state), "{}", game.view_json(&state));
            }
        }
    }
    assert!(meals_off_the_cover > 0);
}
