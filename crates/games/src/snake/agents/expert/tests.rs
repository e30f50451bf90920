//! Whole games, and what the tests of both strategies share.

use arena_core::model::{Agent, Game, OwnedContext, Rng};

use super::{DEFAULT_BUDGET, Expert};
use crate::snake::agents::tests::play_out;
use crate::snake::rules::MAX_SIDE;
use crate::snake::rules::endings::COMPLETED;
use crate::snake::tests::board;
use crate::snake::{Snake, Square, State};

pub(super) fn shapes(sides: impl Iterator<Item = usize> + Clone) -> impl Iterator<Item = Snake> {
    sides.clone().flat_map(move |width| sides.clone().map(move |height| board(width, height)))
}

/// Plays a game, and checks at every step that food comes in time. Returns its steps.
fn assert_wins(game: &Snake, expert: &mut Expert, rng: &mut Rng) -> u32 {
    let mut length = 0;
    let mut last_meal = 0;
    let end = play_out(game, expert, game.start(0, rng), rng, |_, state| {
        if state.length() > length {
            length = state.length();
            last_meal = state.steps();
        }
        let is_fed = ((state.steps() - last_meal) as usize) < 2 * game.area();
        assert!(is_fed, "{}", game.view_json(state));
    });

    assert_eq!(end.ending, Some(COMPLETED), "{}", game.view_json(&end));
    end.steps()
}

/// Shows every snake that leaves two squares free, with every food. `follows` says whether one
/// square of a body may come before another.
pub(super) fn for_each_position(
    game: &Snake,
    follows: impl Fn(Square, Square) -> bool,
    mut check: impl FnMut(State),
) {
    let mut snakes: Vec<_> = game.squares().map(|square| vec![square]).collect();
    while let Some(snake) = snakes.pop() {
        let tail = snake[snake.len() - 1];
        for food in game.squares().filter(|food| !snake.contains(food)) {
            if follows(food, tail) && snake.len() + 2 < game.area() {
                snakes.push([&snake[..], &[food]].concat());
            }
            let mut state = State::new(game, &snake);
            state.place_food(food);
            check(state);
        }
    }
}

#[test]
fn it_wins_on_every_shape_at_any_budget() {
    let mut rng = Rng::from_seed(1);
    let large = [(15, 15), (16, 13), (2, MAX_SIDE), (65, 3)].map(|(w, h)| board(w, h));
    for game in shapes(2..=11).chain(large) {
        for budget in [1, DEFAULT_BUDGET] {
            let mut expert = Expert::new(&game, budget);
            for _ in 0..(200 / game.area()).max(1) {
                assert_wins(&game, &mut expert, &mut rng);
            }
        }
    }

    for (game, budget) in
        [(board(3, 5), 1000), (board(6, 7), 1000), (board(33, 31), 1), (board(47, 43), 1)]
    {
        let mut expert = Expert::new(&game, budget);
        assert_wins(&game, &mut expert, &mut rng);
    }
}

#[test]
fn a_game_does_not_depend_on_the_one_before() {
    let game = board(7, 7);
    let steps = |expert: &mut Expert, seed| assert_wins(&game, expert, &mut Rng::from_seed(seed));

    let mut used = Expert::new(&game, DEFAULT_BUDGET);
    for seed in 0..4 {
        assert_eq!(steps(&mut used, seed), steps(&mut Expert::new(&game, DEFAULT_BUDGET), seed));
    }
}

#[test]
fn a_cancelled_search_still_wins() {
    let mut context = OwnedContext::new(4);
    let mut rng = Rng::from_seed(5);
    context.cancel();

    // With no search, every route is the walk on which the guarantee rests.
    for game in shapes(2..=13) {
        let mut expert = Expert::new(&game, DEFAULT_BUDGET);
        let mut state = game.start(0, &mut rng);
        while game.turn(&state).is_some() {
            let to = expert.choose(&game, &state, &mut context.context()).unwrap();
            assert!(game.is_legal(&state, to), "{}", game.view_json(&state));
            game.play(&mut state, to, &mut rng);
        }
        assert_eq!(state.ending, Some(COMPLETED), "{}", game.view_json(&state));
    }
}
