//! The agents, against plain versions of their searches and on whole games.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use arena_core::model::{Agent, Context, Defined, Game, Params, Rng};

use super::astar::AStar;
use super::flood::FloodFill;
use super::greedy::Greedy;
use crate::snake::rules::endings::COMPLETED;
use crate::snake::tests::board;
use crate::snake::{Snake, Square, State};

/// Plays a game to its end, and shows each position before a move.
pub(super) fn play_out<A: Agent<Snake> + ?Sized>(
    game: &Snake,
    agent: &mut A,
    mut state: State,
    rng: &mut Rng,
    mut observe: impl FnMut(&A, &State),
) -> State {
    let cancel = AtomicBool::new(false);
    agent.start(game, 0, &mut Context::new(rng, &cancel)).unwrap();
    while game.turn(&state).is_some() {
        observe(agent, &state);
        let to = agent.choose(game, &state, &mut Context::new(rng, &cancel)).unwrap();
        assert!(game.is_legal(&state, to), "{to:?} in {}", game.view_json(&state));
        game.play(&mut state, to, rng);
    }

    state
}

fn agent(game: &Snake, name: &str, change: impl Fn(Params) -> Params) -> Box<dyn Agent<Snake>> {
    Snake::definition().build_agent(game, name, change).unwrap()
}

/// Some positions from games of `greedy`, on boards either side of the size that fits an integer.
fn for_sample_positions(mut check: impl FnMut(&Snake, &State)) {
    let mut rng = Rng::from_seed(1);
    for (width, height) in [(2, 3), (5, 5), (10, 10), (2, 41), (11, 10), (4, 30)] {
        let game = board(width, height);
        let mut start = game.start(0, &mut rng);
        start.watch_for_loops(&game);
        let mut greedy = agent(&game, "greedy", |params| params);
        play_out(&game, &mut *greedy, start, &mut rng, |_, state| check(&game, state));
    }
}

/// The snake from tail to head after sliding along a route, without growing.
fn slid(state: &State, route: &[Square]) -> Vec<Square> {
    state.body().rev().chain(route.iter().copied()).skip(route.len()).collect()
}

/// A* with whole snakes as the tie-breaker.
fn plain_route(game: &Snake, state: &State) -> Option<Vec<Square>> {
    let mut fewest = vec![usize::MAX; game.slots()];
    fewest[state.head().index()] = 0;
    let mut queue = BTreeSet::from([(0, slid(state, &[]), Vec::new())]);
    loop {
        let (_, snake, route) = queue.pop_first()?;
        let end = snake[snake.len() - 1];
        if end == state.food() {
            return Some(route);
        }
        for next in game.neighbours(end).filter(|&next| state.is_open(next)) {
            let route = [&route[..], &[next]].concat();
            if route.len() < fewest[next.index()] {
                fewest[next.index()] = route.len();
                let estimate = route.len() + game.distance(next, state.food());
                queue.insert((estimate, slid(state, &route), route));
            }
        }
    }
}

fn is_safe(game: &Snake, state: &State) -> bool {
    let mut reached = BTreeSet::from([state.head()]);
    let mut stack = vec![state.head()];
    while let Some(square) = stack.pop() {
        stack.extend(
            game.neighbours(square).filter(|&next| state.is_open(next) && reached.insert(next)),
        );
    }

    state.length() == game.area() || reached.contains(&state.tail())
}

#[test]
fn the_route_is_that_of_a_plain_search() {
    for_sample_positions(|game, state| {
        let route = plain_route(game, state);
        assert_eq!(AStar::new(game).find(game, state), route.as_deref());
        assert_eq!(FloodFill::new(game).reaches_food(game, state), route.is_some());
    });
}

#[test]
fn an_imagined_snake_is_as_safe_as_a_real_one() {
    for_sample_positions(|game, state| {
        let steps = game.open_neighbours(state).map(|square| vec![square]);
        for route in steps.chain(AStar::new(game).find(game, state).map(Vec::from)) {
            let mut moved = state.clone();
            for &square in &route {
                game.play(&mut moved, square, &mut Rng::from_seed(0));
            }
            assert_eq!(
                FloodFill::new(game).is_safe_after(game, state, &route),
                is_safe(game, &moved)
            );
        }
    });
}

#[test]
fn greedy_moves_as_if_it_searched_afresh_at_every_step() {
    let mut rng = Rng::from_seed(4);
    let cancel = AtomicBool::new(false);
    for game in [board(10, 10), board(7, 6), board(12, 11)] {
        let mut greedy = Greedy::new(&game, game.area());
        let start = game.start(0, &mut rng);
        let mut expected = None;
        let mut unused = rng.clone();
        let mut context = Context::new(&mut unused, &cancel);
        play_out(&game, &mut greedy, start, &mut rng, |_, state| {
            assert!(expected.is_none_or(|square| square == state.head()));
            expected = Greedy::new(&game, game.area()).choose(&game, state, &mut context).ok();
        });
    }
}

#[test]
fn cycle_wins_on_every_board_shape() {
    let mut rng = Rng::from_seed(2);
    let small = (2..=9).flat_map(|width| (2..=9).map(move |height| (width, height, 40)));
    for (width, height, games) in small.chain([(64, 64, 1), (33, 31, 1), (128, 3, 1), (3, 127, 1)])
    {
        let game = board(width, height);
        for limit in [0.0, 0.5, 1.0] {
            let mut cycle = agent(&game, "cycle", |params| params.with("shortcut_limit", limit));
            for _ in 0..games {
                let start = game.start(0, &mut rng);
                let end = play_out(&game, &mut *cycle, start, &mut rng, |_, _| {});
                assert_eq!(end.ending, Some(COMPLETED), "{width}x{height}, limit {limit}");
            }
        }
    }
}

#[test]
fn every_agent_plays_on_from_any_position() {
    let mut rng = Rng::from_seed(3);
    for (width, height) in [(2, 2), (3, 3), (3, 4), (6, 6), (7, 5)].repeat(20) {
        let game = board(width, height);
        let mut walk = vec![game.start(0, &mut rng)];
        while let Some(mut state) = walk.last().filter(|state| game.turn(state).is_some()).cloned()
        {
            let to = game.random_move(&state, &mut rng);
            game.play(&mut state, to, &mut rng);
            walk.push(state);
        }
        let start = &walk[rng.below(walk.len() as u32 - 1) as usize];
        for kind in super::all() {
            let mut agent = agent(&game, &kind.info().name, |params| params);
            play_out(&game, &mut *agent, start.clone(), &mut rng, |_, _| {});
        }
    }
}
