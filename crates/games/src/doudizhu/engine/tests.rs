//! The weights file, the sampler and the evaluator.

use arena_core::model::Rng;

use super::determinisation::Determinisation;
use super::evaluator::{Evaluator, Goal};
use super::hand_model::{Clues, HandModel};
use super::sampler::HandSampler;
use super::weights::Weights;
use crate::doudizhu::rules::{BIG_JOKER, Deal, Hand, Hands, Play, State, View, hand};

fn dealt(players: usize, rng: &mut Rng) -> Determinisation {
    let (hands, kitty) = Deal::Full.hands(players, rng);
    Determinisation::new(State::new(players, hands, kitty, 0).table, kitty)
}

/// The guesses of the seat to move, from a start that knows no hidden card.
fn guesses(
    start: &Determinisation,
    plays: &[Play],
    hand_model: &HandModel,
    count: usize,
    rng: &mut Rng,
) -> Vec<Hands> {
    let state = start.state_after(plays);
    let view = View::new(&state, state.table.turn());
    let mut sampler =
        HandSampler::new(view, view.guess_hands(rng), hand_model, &Clues::of_game(start, plays));
    (0..count).map(|_| sampler.sample(200, rng)).collect()
}

#[test]
fn saved_weights_read_back_and_damage_is_named() {
    let mut rng = Rng::from_seed(13);
    let text = Weights::built_in(3).to_text();
    assert!(text.lines().eq(include_str!("weights/three_players.txt").lines()));
    assert!(
        Weights::from_text(4, &text).is_err_and(|error| error.to_string().starts_with("line 1 "))
    );

    for _ in 0..60 {
        let mut damaged = text.clone();
        let at = rng.below(text.len() as u32 - 9) as usize;
        match rng.below(3) {
            0 => damaged.truncate(at),
            1 => damaged.insert_str(at, rng.pick(&["x", "\n", " 99999 ", "é", " NaN "])),
            _ => damaged.replace_range(at..at + 8, ""),
        }
        assert!(
            Weights::from_text(3, &damaged).is_err_and(|error| error.to_string().contains("line"))
        );
    }
}

#[test]
fn without_a_model_guesses_fall_as_a_deal_does() {
    let mut rng = Rng::from_seed(14);
    let held = [hand("34"), hand("5678"), hand("99"), Hand::EMPTY];
    let start = Determinisation::new(State::new(3, held, Hand::EMPTY, 0).table, Hand::EMPTY);
    let guesses = guesses(&start, &[], &HandModel::zero(), 4000, &mut rng);

    // Seat 1 holds 4 of the 52 unseen cards, and most of the others are not dealt.
    let jokers = guesses.iter().filter(|hands| hands[1].count(BIG_JOKER) == 1).count();
    assert!(jokers.abs_diff(4000 * 4 / 52) < 55, "{jokers}");
}

#[test]
fn guesses_fit_the_view_and_the_model_brings_them_nearer_the_truth() {
    let mut rng = Rng::from_seed(15);
    for players in [3, 4] {
        let weights = Weights::built_in(players);
        let mut evaluator = Evaluator::new(weights.network);
        let mut misplaced = [0_u32; 2];
        for _ in 0..150 {
            let start = dealt(players, &mut rng);
            let mut game = start;
            let mut plays = Vec::new();
            while game.table.hands[..players].iter().all(|hand| hand.len() > 8) {
                plays.push(evaluator.evaluate(&game, Goal::Win).play);
                game = start.after(&plays);
            }

            let truth = game.table.hands;
            let seat = game.table.turn();
            let shown = game.shown.saturating_sub(game.history[0].played);
            for (hand_model, misplaced) in
                [&HandModel::zero(), &weights.hand_model].iter().zip(&mut misplaced)
            {
                for hands in guesses(&start, &plays, hand_model, 4, &mut rng) {
                    assert_eq!(hands.map(Hand::len), truth.map(Hand::len));
                    assert!(hands[seat] == truth[seat] && hands[0].contains(shown));
                    let wrong = (0..players).map(|seat| hands[seat].saturating_sub(truth[seat]));
                    *misplaced += wrong.map(|cards| u32::from(cards.len())).sum::<u32>();
                }
            }
        }
        assert!(100 * misplaced[1] < 95 * misplaced[0], "{players} players: {misplaced:?}");
    }
}

#[test]
fn for_the_stake_a_sure_winner_plays_its_bomb_before_going_out() {
    let hands = [hand("222233"), hand("4569J"), hand("789QK"), Hand::EMPTY];
    let mut game = Determinisation::new(State::new(3, hands, Hand::EMPTY, 0).table, Hand::EMPTY);
    // Every other card has gone, so nothing can top the bomb.
    game.history[1].played = hands.iter().fold(Hand::decks(1), |left, &hand| left - hand);

    let mut evaluator = Evaluator::new(Weights::built_in(3).network);
    assert_eq!(evaluator.evaluate(&game, Goal::Win).play.cards, hands[0]);
    let play = evaluator.evaluate(&game, Goal::Stake).play;
    assert!([hand("2222"), hand("33")].contains(&play.cards), "{play}");
}
