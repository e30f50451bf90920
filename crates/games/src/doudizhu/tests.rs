//! Whole games: bidding, scores, hidden cards and positions.

use arena_core::model::{Analysis, Drawable, Ending, Gesture, InputError, Notation, Position};
use serde_json::json;

use super::rules::hand;
use super::*;

fn game(players: usize, bidding: bool) -> DouDizhu {
    DouDizhu { players, bidding, deal: Deal::Full }
}

/// A game whose auction starts at seat 0, with these hands and a 2 left for the landlord.
fn auction(hands: &[&str]) -> (DouDizhu, State) {
    let players = hands.len();
    let mut state = State::with_auction(players, &mut Rng::from_seed(1));
    state.table.hands = std::array::from_fn(|seat| hand(hands.get(seat).unwrap_or(&"")));
    state.kitty = hand("2");
    state.auction = Some(Auction::new(players, 0));
    state.bidder = Some(0);
    (game(players, true), state)
}

fn type_in(game: &DouDizhu, state: &mut State, moves: &str) -> Result<(), InputError> {
    for typed in moves.split(' ') {
        let view = game.view(state, game.turn(state).unwrap());
        let mv = game.read_gesture(view, Gesture::Text(typed))?;
        game.play(state, mv, &mut Rng::from_seed(2));
    }
    Ok(())
}

fn result(hands: &[&str], moves: &str) -> (Ending, i64, u8) {
    let (game, mut state) = auction(hands);
    type_in(&game, &mut state, moves).unwrap();
    assert_eq!(game.turn(&state), None);
    let outcome = game.outcome(&state);
    (outcome.ending, outcome.score, outcome.role)
}

#[test]
fn bombs_and_springs_double_the_bid() {
    let hands = ["33335", "46", "BR7"];
    assert_eq!(result(&hands, "2 p p 5 6 p 2 p p 3333"), (Ending::WIN, 2 * 2 * 2, 0));
    assert_eq!(result(&hands, "3 3333 p p 2 p p 5"), (Ending::WIN, 2 * 3 * 2 * 2, 0));
    assert_eq!(result(&hands, "3 3333 p br p p 7"), (Ending::LOSS, -2 * 3 * 4 * 2, 0));
    // As a peasant, seat 0 wins or loses one stake. A seat that has passed may bid later.
    assert_eq!(result(&hands, "p 1 p p 4 p 5 6 7 p p br"), (Ending::WIN, 2, 1));
    assert_eq!(result(&hands, "p p 1 p 2 p p 4 7 p 2 p p 6"), (Ending::LOSS, -2, 1));
}

#[test]
fn four_players_bid_once_and_a_peasants_bid_limits_its_bombs() {
    let hands = ["333344445", "67", "89", "TJ"];
    let (game, mut state) = auction(&hands);
    type_in(&game, &mut state, "1 2 p p 6 p p 3333 p p p").unwrap();
    assert_eq!(
        type_in(&game, &mut state, "4444").unwrap_err().to_string(),
        "your bid allows no more bombs"
    );
    assert_eq!(result(&hands, "3 3333 p p p 4444 p p p 2 p p p 5"), (Ending::WIN, 3 * 3, 0));
    assert_eq!(result(&hands, "p p p 1 j 3333 p p p 444 p p p 4 p p p 5").1, 1);
}

#[test]
fn a_deal_that_all_pass_is_dealt_again_but_not_for_ever() {
    let (game, mut state) = auction(&["3", "4", "5"]);
    type_in(&game, &mut state, "pass pass pass").unwrap();
    assert_eq!((state.table.hands[0].len(), state.bidder.is_some()), (17, true));
    type_in(&game, &mut state, &["pass"; 27].join(" ")).unwrap();
    assert_eq!(state.table.hands[state.table.landlord()].len(), 20);
}

#[test]
fn a_wrong_gesture_is_explained() {
    let (game, mut state) = auction(&["335", "46T", "78"]);
    let mut error = |moves| type_in(&game, &mut state, moves).unwrap_err().to_string();
    assert_eq!(error("2 1"), "type `pass`, or bid 3");
    assert_eq!(error("p p pass"), "you lead, so you may not pass");
    assert!(error("35").starts_with("35 is not a play"));
    assert_eq!(error("55"), "your hand lacks 5");
    assert_eq!(error("5 4"), "4 does not beat 5");
}

#[test]
fn nothing_that_a_seat_gets_depends_on_hidden_cards() {
    let mut rng = Rng::from_seed(8);
    for game in [game(3, false), game(3, true), game(4, false), game(4, true)] {
        let mut state = game.start(0, &mut rng);
        while let Some(seat) = game.turn(&state) {
            let view = game.view(&state, seat);
            let mut twin = state.clone();
            twin.table.hands = view.guess_hands(&mut rng);
            twin.kitty = if view.kitty().is_empty() { hand("3") } else { state.kitty };
            let seen = |state: &State| {
                let view = game.view(state, seat);
                let guess = view.guess_hands(&mut Rng::from_seed(1));
                (game.view_json(view), game.frame(state, Some(seat)), view.unseen(), guess)
            };
            assert_eq!(seen(&state), seen(&twin));

            let mut moves = Vec::new();
            game.legal_moves(view, &mut moves);
            let codes: std::collections::BTreeSet<_> =
                moves.iter().map(|&mv| game.move_code(mv)).collect();
            assert_eq!(codes.len(), moves.len());
            let mv = game.random_move(view, &mut rng);
            assert_eq!(game.read_gesture(view, Gesture::Text(&mv.to_string())), Ok(mv));
            game.play(&mut state, mv, &mut rng);
        }
    }
}

#[test]
fn damaged_positions_are_refused_or_playable() {
    let values = json!([
        "567",
        "5555",
        "br",
        "10 j",
        "",
        "pass",
        "x",
        34567,
        -1,
        2.5,
        null,
        [],
        [3, "k"],
        [[3]],
        {}
    ]);

    let values: Vec<_> = values.as_array().unwrap().iter().collect();
    let mut rng = Rng::from_seed(9);
    let mut playable = 0;
    for _ in 0..5000 {
        let keys = ["hand", "hand", "last", "first", "second"];
        let entry = |_| (rng.pick(&keys).to_owned(), rng.pick(&values).clone());
        let position: Position = (0..3).map(entry).collect();
        let game = game(2 + rng.below(3) as usize, false);
        if let Ok(Analysis { answer, state: Ok(state) }) = game.analyze(&position) {
            let mv = game.random_move(game.view(&state, game.turn(&state).unwrap()), &mut rng);
            assert!(answer["legal"].as_array().unwrap().contains(&game.move_json(mv)));
            playable += 1;
        }
    }

    assert!(playable > 100);
}
