//! Positions for `arena analyze`: one hand with the play to beat, or an endgame of two open hands.

use std::sync::atomic::AtomicBool;

use super::cards::notation::{add, list_item, read_hand, read_play};
use super::cards::pieces::{Bases, Split};
use super::cards::play::{Play, Rules};
use super::cards::{Hand, Rank};
use super::endgame::{Limit, Solver};
use super::rules::state::State;
use super::rules::table::{Hands, NO_LIMIT};
use super::rules::view::View;
use crate::model::text::position::field;
use crate::model::{Analysis, Json, Position};

pub(super) fn is_endgame(position: &Position) -> bool {
    field(position, "first").or(field(position, "second")).is_some()
}

pub(super) fn analyze(players: usize, position: &Position) -> Result<Analysis<State>, String> {
    match (is_endgame(position), players) {
        (true, 2) => endgame(position),
        (true, _) => {
            Err("`first` and `second` are for two players; leave `players` out".to_owned())
        }
        (false, _) => one_hand(players, position),
    }
}

fn endgame(position: &Position) -> Result<Analysis<State>, String> {
    let rules = Rules::OneDeck;
    let (first, second) = (hand(rules, position, "first")?, hand(rules, position, "second")?);
    add(rules, first, second).map_err(|cause| format!("`first` and `second` together: {cause}"))?;
    let state = seated(rules, 2, [first, second, Hand::EMPTY, Hand::EMPTY], position)?;
    Ok(Analysis { answer: describe(&state), state: Ok(state) })
}

/// Adds the plays that force a win, if the hands are open.
pub(super) fn solve(state: &State, answer: &mut Position, cancel: &AtomicBool) {
    let Some(table) = View::new(state, 0).open_table() else { return };
    let (mut solver, mut plays) = (Solver::default(), table.choices().list());
    plays.retain(|&play| solver.wins_with(&table, play, Limit::until(cancel)) == Some(true));
    answer.insert("winning_leads".to_owned(), strings(&plays));
}

/// The hand is the landlord's, and the others have played nothing but `last`.
fn one_hand(players: usize, position: &Position) -> Result<Analysis<State>, String> {
    let rules = Rules::for_players(players);
    let (own, last) = (hand(rules, position, "hand")?, last(rules, position)?);
    // The two-player game is analysed like the three-player one when only one hand is known.
    let seats = players.max(3);
    let mut hands = Hands::default();
    hands[0] = own;

    let unseen: Vec<Rank> = (rules.deck() - own).saturating_sub(last.cards).cards().collect();
    for (seat, hand) in hands.iter_mut().enumerate().take(seats).skip(1) {
        let share = unseen.iter().copied().skip(seat - 1).step_by(seats - 1);
        let played = if seat == seats - 1 { last.cards.len() } else { 0 };
        *hand = share.take(rules.dealt().saturating_sub(played).max(1).into()).collect();
    }

    let state = seated(rules, seats, hands, position);
    let answer = match &state {
        Ok(state) => describe(state),
        // What is legal is clear even if one deck cannot hold both the hand and the last play.
        Err(_) => {
            let mut state = State::new(seats, hands, Hand::EMPTY, 0);
            state.table.last = last;
            describe(&state)
        }
    };
    let hidden = "two players have open hands; give `first` and `second`";
    Ok(Analysis { answer, state: if players == 2 { Err(hidden.to_owned()) } else { state } })
}

/// The game in which seat 0 is to move, after the seat before it has played `last`.
fn seated(
    rules: Rules,
    players: usize,
    mut hands: Hands,
    position: &Position,
) -> Result<State, String> {
    let last = last(rules, position)?;
    if last.is_pass() {
        return Ok(State::new(players, hands, Hand::EMPTY, 0));
    }

    let held = hands.iter().fold(Hand::EMPTY, |all, &hand| all + hand);
    add(rules, held, last.cards).map_err(|cause| format!("with `last`, {cause}"))?;
    hands[players - 1] += last.cards;

    let mut state = State::new(players, hands, Hand::EMPTY, players - 1);
    state.play(last);
    Ok(state)
}

fn describe(state: &State) -> Position {
    let view = View::new(state, 0);
    let split = Split::new(view.rules(), view.hand(), &Bases::STANDARD, NO_LIMIT);
    let resource = (split.resource(view.unseen()) * 1e4).round() / 1e4 + 0.0;
    let answer = [
        ("legal", strings(&view.choices().list())),
        ("split", strings(&split.pieces)),
        ("split_value", split.value.into()),
        ("R", resource.into()),
    ];
    answer.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn strings(plays: &[Play]) -> Json {
    plays.iter().map(Play::to_string).collect()
}

fn hand(rules: Rules, position: &Position, key: &str) -> Result<Hand, String> {
    let value = field(position, key).ok_or_else(|| {
        format!(
            "`{key}` is missing; a position is like {{\"hand\": \"3345\", \"last\": \"4\"}} \
             or {{\"first\": \"567\", \"second\": \"568\"}}"
        )
    })?;
    match text(value).and_then(|text| read_hand(rules, &text)) {
        Ok(hand) if hand.is_empty() => Err(format!("`{key}` has no cards; give at least one")),
        read => read.map_err(|cause| format!("`{key}`: {cause}")),
    }
}

fn last(rules: Rules, position: &Position) -> Result<Play, String> {
    let Some(value) = field(position, "last") else { return Ok(Play::PASS) };
    text(value).and_then(|text| read_play(rules, &text)).map_err(|cause| format!("`last`: {cause}"))
}

/// Cards may also come as a number such as 567, or as a list.
fn text(value: &Json) -> Result<String, String> {
    let word = |value: &Json| match value {
        Json::String(text) => Ok(text.clone()),
        Json::Number(number) if number.is_u64() => Ok(number.to_string()),
        _ => Err("write the cards as text, such as \"3345\"".to_owned()),
    };
    match value {
        Json::Array(cards) => cards.iter().map(|card| list_item(&word(card)?)).collect(),
        _ => word(value),
    }
}
