//! The promises of the `Game` trait, checked on random games of every game.

use std::collections::BTreeSet;

use arena_core::model::{Game, Lookup, Params, Picture, Rng, Side, Value};

use super::*;

fn check<G: Game>(values: &[(&str, Value)]) {
    let with = |setup: Params, (key, value): &(&str, Value)| setup.with(key, value.clone());
    let mut setup = values.iter().fold(Params::defaults(&G::setup_params()), with);
    G::resolve(&mut setup, &mut Lookup::default()).unwrap();

    let game = G::new(&setup).unwrap();
    let mut world = Rng::from_seed(1);
    let mut rng = Rng::from_seed(2);
    for deal in 0..10 {
        let mut state = game.start(deal, &mut world);
        let foretold = game.random_outcome(&state, &mut rng.clone());
        while let Some(seat) = game.turn(&state) {
            assert!(seat < game.seats());
            let view = game.view(&state, seat);
            let mut legal = Vec::new();
            game.legal_moves(view, &mut legal);
            assert!(legal.iter().all(|&mv| game.is_legal(view, mv)));

            let codes: BTreeSet<_> = legal.iter().map(|&mv| game.move_code(mv)).collect();
            let names: BTreeSet<_> =
                legal.iter().map(|&mv| game.move_json(mv).to_string()).collect();
            assert_eq!([codes.len(), names.len()], [legal.len(); 2]);
            assert!(game.view_json(view).is_object());
            assert_eq!(game.view_text(view), game.view_json(view).to_string());
            if let Picture::Grid { width, tiles } = game.frame(&state, Some(seat)).picture {
                assert!(tiles.len().is_multiple_of(width));
            }

            let forfeit =
                game.forfeit(&state, Side::of(seat)).seen_by(Side::of(seat), &G::FACTS.contest);
            assert_eq!(forfeit.ending, arena_core::model::Ending::LOSS);

            let mv = game.random_move(view, &mut rng);
            assert!(legal.contains(&mv));
            game.play(&mut state, mv, &mut world);
        }

        assert!(foretold.is_none_or(|outcome| outcome == game.outcome(&state)));
        assert!(usize::from(game.outcome(&state).ending.0) < G::FACTS.contest.endings().len());
    }
}

#[test]
fn every_game_keeps_the_promises_of_the_trait() {
    check::<snake::Snake>(&[("width", 5.into()), ("height", 3.into())]);
    check::<snake::Snake>(&[
        ("width", 120.into()),
        ("height", 2.into()),
        ("max_hungry_steps", 20.into()),
    ]);
    check::<pacman::Pacman>(&[]);
    check::<gomoku::Gomoku>(&[("size", 7.into()), ("rule", "renju".into())]);

    for size in [5, 6, 15, 22] {
        check::<gomoku::Gomoku>(&[("size", size.into())]);
    }

    check::<tictactoe::TicTacToe>(&[]);
    for players in [3, 4] {
        check::<doudizhu::DouDizhu>(&[("players", players.into()), ("bidding", true.into())]);
    }
}
