//! The promises of the `Game` trait, checked on random games of every game.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::{PreparedCell, ReplayError};
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{
    Defined, Definition, Drawable, Ending, FaultKind, Forfeit, Gesture, Outcome, Params, Picture,
    Record, Rng, Scoring, Side, Team, Value,
};
use arena_core::play::{Conditions, Seating};
use arena_core::stepwise::{Autoreset, Environments};

use super::*;
use crate::pacman::Pacman;

fn check<G: Defined + Drawable>(values: &[(&str, Value)]) {
    let definition = G::definition();
    let game = definition.build_with(values).unwrap();
    let mut world = Rng::from_seed(1);
    let mut rng = Rng::from_seed(2);
    for deal in 0..10 {
        let mut state = game.start(deal, &mut world);
        while let Some(seat) = game.turn(&state) {
            assert!(seat < game.seats());
            let view = game.view(&state, seat);
            let mut legal = Vec::new();
            game.legal_moves(view, &mut legal);
            assert!(legal.iter().all(|&mv| game.is_legal(view, mv)));
            assert!(legal.iter().all(|&mv| game.read_move(view, &game.move_json(mv)) == Some(mv)));

            let codes: BTreeSet<_> = legal.iter().map(|&mv| game.move_code(mv)).collect();
            assert_eq!(codes.len(), legal.len());
            assert!(game.view_json(view).is_object());
            if let Picture::Grid { width, tiles } = game.frame(&state, Some(seat)).picture {
                assert!(tiles.len().is_multiple_of(width));
            }

            let mv = game.random_move(view, &mut rng);
            assert!(legal.contains(&mv));
            game.play(&mut state, mv, &mut world);
        }

        let endings = &definition.facts().scoring.endings;
        assert!(usize::from(game.outcome(&state).ending.0) < endings.len());
    }

    check_shortcut(&definition.facts().name, &definition.setup_with(values).unwrap());
}

/// Random games end alike whether or not the game's `random_outcome` plays them.
fn check_shortcut(name: &str, setup: &Params) {
    let rules = catalogue().game(name).unwrap().rules(setup).unwrap();
    let never = AtomicBool::new(false);
    let params = Params::default();
    let cell = PreparedCell::prepare(rules, &[("random", &params); 2], &never, &mut ()).unwrap();

    let conditions = Conditions::new(3, Seating::First);
    let mut quick = cell.players(conditions);
    let mut move_by_move = cell.players(Conditions { keep_moves: true, ..conditions });
    for run in 0..10 {
        assert_eq!(quick.play(run, &never).unwrap(), move_by_move.play(run, &never).unwrap());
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
    check::<doudizhu::DouDizhu>(&[]);
    for players in [3, 4] {
        check::<doudizhu::DouDizhu>(&[("players", players.into()), ("bidding", true.into())]);
    }
}

fn replay(moves: &[u64], record: &Record) -> Result<(), ReplayError> {
    let rules = catalogue().game("tictactoe").unwrap().rules(&Params::default()).unwrap();
    let moves: MoveCodes = moves.iter().copied().collect();
    rules.playback(Conditions::new(1, Seating::First), 0, &moves, record).map(drop)
}

#[test]
fn moves_that_do_not_lead_to_the_saved_result_are_refused() {
    let record = Record { outcome: Outcome::duel(Some(Side::First), 5), ..Record::default() };
    assert_eq!(replay(&[0, 3, 1, 4, 2], &record), Ok(()));
    assert_eq!(replay(&[0, 3, 3], &record), Err(ReplayError::IllegalMove(3)));
    assert_eq!(replay(&[0, 3, 1, 4, 2, 5], &record), Err(ReplayError::IllegalMove(6)));

    let other = ReplayError::OtherResult { found: (0.0, 6), saved: (1.0, 5) };
    assert_eq!(replay(&[0, 3, 1, 4, 8, 5], &record), Err(other));
}

#[test]
fn a_forfeit_is_a_loss_for_whoever_had_the_fault() {
    for (team, ending, score) in [(Team::Agent, Ending::LOSS, 0), (Team::Opponent, Ending::WIN, 2)]
    {
        let outcome = Outcome { ending, score, steps: 2, role: 0 };
        let forfeit = Some(Forfeit { kind: FaultKind::Crash, team });
        assert_eq!(replay(&[0, 3], &Record { outcome, forfeit, ..Record::default() }), Ok(()));
    }
}

#[test]
fn a_person_is_told_of_a_win_only_in_a_game_with_a_goal() {
    let verdict = |scoring| {
        let maze = [("layout", "%%%%\n%P.%\n%%%%".into())];
        let build = move |_: &Params| Pacman::definition().build_with(&maze);
        let game = Definition::new("corridor", "Ends at once", scoring, build).into_any();
        let rules = game.rules(&Params::default()).unwrap();
        let cell = PreparedCell::prepare(rules, &[], &AtomicBool::new(false), &mut ()).unwrap();
        let mut session = cell.session(Side::First, 0);
        session.act(Gesture::Text("east")).unwrap();
        session.verdict()
    };
    assert_eq!(verdict(Scoring::solo(&["won", "lost"])), "You win!");
    assert_eq!(verdict(Scoring::without_goal()), "Game over.");
}

#[test]
fn environments_refuse_a_count_or_threads_of_zero() {
    let game = crate::catalogue().game("tictactoe").unwrap();
    let rules = game.rules(&Params::defaults(&game.info().setup)).unwrap();
    let cell = PreparedCell::prepare(rules, &[], &AtomicBool::new(false), &mut ());
    let cell = Arc::new(cell.ok().unwrap());
    let conditions = Conditions::new(1, Seating::First);
    for (count, threads, cause) in [(0, 1, "environments, not 0"), (1, 0, "`threads`")] {
        let made = Environments::new(cell.clone(), conditions, count, threads, Autoreset::Never);
        assert!(made.is_err_and(|error| error.to_string().contains(cause)), "{cause}");
    }
}
