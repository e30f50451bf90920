//! The guarantee: the streets have the shape that the proof needs, and every move keeps to them.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::AtomicBool;

use super::streets::Streets;
use super::{DEFAULT_BUDGET, Expert};
use crate::games::snake::agents::tests::play_out;
use crate::games::snake::board::MAX_SIDE;
use crate::games::snake::endings::COMPLETED;
use crate::games::snake::tests::board;
use crate::games::snake::{Snake, Square, State};
use crate::model::{Agent, Context, Game, Rng};

fn shapes(sides: impl Iterator<Item = usize> + Clone) -> impl Iterator<Item = Snake> {
    sides.clone().flat_map(move |width| sides.clone().map(move |height| board(width, height)))
}

/// Plays a game, and checks at every step that the invariant holds and that food comes in time.
fn assert_wins(game: &Snake, expert: &mut Expert, start: State, rng: &mut Rng) {
    let (mut length, mut last_meal) = (0, 0);
    let end = play_out(game, expert, start, rng, |expert, state| {
        if state.length() > length {
            (length, last_meal) = (state.length(), state.steps());
        }
        let is_fed = ((state.steps() - last_meal) as usize) < 2 * game.area();
        assert!(expert.streets.carry(state) && is_fed, "{}", game.view_json(state));
    });
    assert_eq!(end.ending, Some(COMPLETED), "{}", game.view_json(&end));
}

#[test]
fn streets_meet_only_in_junctions_and_lead_everywhere() {
    for game in shapes((2..=33).chain([63, 64, MAX_SIDE - 1, MAX_SIDE])) {
        let streets = Streets::new(&game);
        let real = |pair: [Square; 2]| -> BTreeSet<_> {
            pair.into_iter().filter(|&cell| game.floor.contains(cell)).collect()
        };
        let is_twin = |cell| streets.are_twins(game.at(0, 0), cell) || cell == game.at(0, 0);
        let is_odd = game.area() % 2 == 1;

        let mut reached = BTreeSet::from([game.at(0, 0)]);
        let mut stack = vec![game.at(0, 0)];
        while let Some(cell) = stack.pop() {
            let exits = real(streets.exits(cell));
            for &exit in &exits {
                assert!(game.are_adjacent(cell, exit));
                let entrances = real(streets.entrances(exit));
                assert!(entrances.contains(&cell));
                assert!(entrances.iter().all(|&other| real(streets.exits(other)) == exits));
                assert!(
                    entrances.len() == exits.len() || is_odd && (is_twin(cell) || is_twin(exit))
                );
            }
            stack.extend(exits.into_iter().filter(|&exit| reached.insert(exit)));
        }

        assert_eq!(reached.len(), game.area());
    }
}

#[test]
fn the_invariant_holds_at_every_step_on_every_shape() {
    let mut rng = Rng::from_seed(1);
    let large = [(21, 19), (20, 20), (2, MAX_SIDE), (MAX_SIDE - 1, 3)].map(|(w, h)| board(w, h));
    for game in shapes(2..=12).chain(large) {
        for budget in [1, DEFAULT_BUDGET] {
            let mut expert = Expert::new(&game, budget);
            for _ in 0..(200 / game.area()).max(1) {
                assert_wins(&game, &mut expert, game.start(0, &mut rng), &mut rng);
            }
        }
    }
}

/// Every snake that the streets carry, head first.
fn all_snakes(game: &Snake, streets: &Streets) -> Vec<Vec<Square>> {
    let cells = (0..game.slots() as u16).map(Square).filter(|&cell| game.floor.contains(cell));
    let mut snakes: Vec<_> = cells.map(|cell| vec![cell]).collect();
    let mut done = 0;
    while let Some(snake) = snakes.get(done).cloned() {
        done += 1;
        for next in streets.entrances(snake[snake.len() - 1]) {
            if game.floor.contains(next) && !snake.contains(&next) {
                snakes.push([&snake[..], &[next]].concat());
            }
        }
    }

    snakes.retain(|snake| streets.carry(&State::new(game, snake)));
    snakes
}

/// By induction on the length, no order of food can beat it on these boards.
#[test]
fn it_eats_any_food_from_any_position_on_small_boards() {
    let (cancel, mut counters) = (AtomicBool::new(false), Default::default());
    let (mut rng, mut world) = (Rng::from_seed(2), Rng::from_seed(3));
    let mut context = Context::new(&mut rng, &cancel, &mut counters);
    let mut plans_needed = HashSet::new();
    for (game, budget) in shapes(2..=5).flat_map(|game| [(game.clone(), 1), (game, DEFAULT_BUDGET)])
    {
        let mut expert = Expert::new(&game, budget);
        for snake in all_snakes(&game, &expert.streets) {
            let cells = (0..game.slots() as u16).map(Square);
            for food in cells.filter(|cell| game.floor.contains(*cell) && !snake.contains(cell)) {
                let (mut state, mut plans) = (State::new(&game, &snake), 0);
                state.serve(food);
                while state.length() == snake.len() {
                    plans += usize::from(expert.route.is_empty());
                    let to = expert.choose(&game, &state, &mut context).unwrap();
                    assert!(game.is_legal(&state, to) && plans <= 2, "{}", game.view_json(&state));
                    game.play(&mut state, to, &mut world);
                    let is_safe = state.ending.is_none() && expert.streets.carry(&state);
                    assert!(is_safe || state.ending == Some(COMPLETED));
                }
                assert!((state.steps() as usize) < 2 * game.area() && expert.route.is_empty());
                plans_needed.insert(plans);
            }
        }
    }

    assert!(plans_needed.contains(&2), "the wait at the fork was never tried");
}
