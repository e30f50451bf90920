//! The guarantee: the streets have the shape that the proof needs, and every move keeps to them.

use std::collections::BTreeSet;

use arena_core::model::{Agent, Game, OwnedContext, Rng};

use super::{OnStreets, Streets};
use crate::snake::agents::expert::tests::{for_each_position, shapes};
use crate::snake::agents::expert::{DEFAULT_BUDGET, Expert};
use crate::snake::agents::tests::play_out;
use crate::snake::rules::MAX_SIDE;
use crate::snake::rules::endings::COMPLETED;
use crate::snake::tests::board;
use crate::snake::{Snake, Square};

/// An expert that keeps to the streets on a board of any size.
fn expert(game: &Snake, budget: usize) -> Expert {
    Expert::with_strategy(game, OnStreets::new(game, budget))
}

#[test]
fn streets_meet_only_in_junctions_and_lead_everywhere() {
    for game in shapes((2..=33).chain([63, 64, MAX_SIDE - 1, MAX_SIDE])) {
        let streets = Streets::new(&game);
        let real = |pair: [Square; 2]| -> BTreeSet<_> {
            pair.into_iter().filter(|&square| game.floor.contains(square)).collect()
        };
        let is_twin = |square| streets.are_twins(game.at(0, 0), square) || square == game.at(0, 0);
        let is_odd = game.area() % 2 == 1;

        let mut reached = BTreeSet::from([game.at(0, 0)]);
        let mut stack = vec![game.at(0, 0)];
        while let Some(square) = stack.pop() {
            let exits = real(streets.exits(square));
            for &exit in &exits {
                assert!(game.are_adjacent(square, exit));
                let entrances = real(streets.entrances(exit));
                assert!(entrances.contains(&square));
                assert!(entrances.iter().all(|&other| real(streets.exits(other)) == exits));
                assert!(
                    entrances.len() == exits.len() || is_odd && (is_twin(square) || is_twin(exit))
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
        let streets = Streets::new(&game);
        for budget in [1, DEFAULT_BUDGET] {
            let mut expert = expert(&game, budget);
            for _ in 0..(200 / game.area()).max(1) {
                let start = game.start(0, &mut rng);
                let end = play_out(&game, &mut expert, start, &mut rng, |_, state| {
                    let is_safe = state.ending.is_some() || streets.invariant_holds(state);
                    assert!(is_safe, "{}", game.view_json(state));
                });
                assert_eq!(end.ending, Some(COMPLETED), "{}", game.view_json(&end));
            }
        }
    }
}

/// By induction on the length, no order of food can beat it on these boards.
#[test]
fn it_eats_any_food_from_any_position_on_small_boards() {
    let mut context = OwnedContext::new(2);
    let mut world = Rng::from_seed(3);
    let mut has_waited = false;
    for (game, budget) in shapes(2..=5).flat_map(|game| [(game.clone(), 1), (game, DEFAULT_BUDGET)])
    {
        let streets = Streets::new(&game);
        let mut expert = expert(&game, budget);
        let follows = |from, to| streets.exits(from).contains(&to);
        for_each_position(&game, follows, |mut state| {
            if !streets.invariant_holds(&state) {
                return;
            }

            let length = state.length();
            let mut plans = 0;
            while state.length() == length {
                plans += usize::from(expert.route.is_empty() && length + 1 < game.area());
                let to = expert.choose(&game, &state, &mut context.context()).unwrap();
                assert!(game.is_legal(&state, to) && plans <= 2, "{}", game.view_json(&state));
                game.play(&mut state, to, &mut world);
                let is_safe = state.ending.is_none() && streets.invariant_holds(&state);
                assert!(is_safe || state.ending == Some(COMPLETED));
                assert!((state.steps() as usize) < 2 * game.area());
            }
            assert!(expert.route.is_empty());
            has_waited |= plans == 2;
        });
    }

    assert!(has_waited, "the wait at the fork was never tried");
}
