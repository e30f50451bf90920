//! Positions for `arena analyze`: one hand with the play to beat, an endgame of two open hands, or
//! the `state` that an outside agent gets.

use std::sync::atomic::AtomicBool;

use arena_core::model::maths::rounded;
use arena_core::model::position::field;
use arena_core::model::{Analysis, Game, InputError, Json, Position, Seat, Value};
use itertools::Itertools;

use super::cards::{join_hands, join_list, read_hand, read_play};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::endgame::{Limit, Solver};
use crate::doudizhu::evaluation::{CategoryWeights, Split};
use crate::doudizhu::rules::{CardPlay, Hand, Hands, NO_LIMIT, Play, Rank, State, Variant, View};

/// The most positions searched for the `winning_leads` of a `state`. Those come by the thousand
/// from `--per-move`, and two whole hands could take hours.
const VIEW_NODES: u64 = 100_000;

fn is_endgame(position: &Position) -> bool {
    field(position, "first").or(field(position, "second")).is_some()
}

fn is_view(position: &Position) -> bool {
    ["phase", "counts", "history"].iter().any(|key| field(position, key).is_some())
}

pub(super) fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
    let length = |key| field(position, key).and_then(Json::as_array).map(Vec::len);
    match length("counts") {
        Some(players) => {
            let is_auction = field(position, "phase").is_some_and(|phase| phase == "bid");
            let bidding = is_auction || length("bids") > Some(0);
            vec![("players", Value::Int(players as i64)), ("bidding", bidding.into())]
        }
        None if is_endgame(position) => vec![("players", Value::Int(2))],
        None => Vec::new(),
    }
}

pub(super) fn analyze(game: &DouDizhu, position: &Position) -> Result<Analysis<State>, InputError> {
    if is_view(position) {
        return of_view(game, position);
    }

    if !is_endgame(position) {
        return one_hand(game.players, position);
    }
    if game.players != 2 {
        return Err("`first` and `second` are for two players; leave `players` out".into());
    }
    endgame(position)
}

/// The answer is about the view's own seat, which must be the one to move.
fn of_view(game: &DouDizhu, view: &Position) -> Result<Analysis<State>, InputError> {
    let state = super::view::read(game, view)?;
    let seat = field(view, "seat").and_then(Json::as_u64).unwrap_or_default() as Seat;
    let mut legal = Vec::new();
    match state.turn() {
        Some(turn) if turn != seat => {
            return Err(format!("this is what seat {seat} sees, but seat {turn} is to move").into());
        }
        Some(_) => game.legal_moves(View::new(&state, seat), &mut legal),
        None => {}
    }

    let mut answer = describe(View::new(&state, seat));
    answer["legal"] = legal.into_iter().map(|mv| game.move_json(mv)).collect();
    let limit = Limit { cancel: &AtomicBool::new(false), nodes: VIEW_NODES };
    add_winning_leads(&state, &mut answer, limit);
    Ok(Analysis { answer, state: Ok(state) })
}

fn endgame(position: &Position) -> Result<Analysis<State>, InputError> {
    let variant = Variant::OneDeck;
    let first = hand(variant, position, "first")?;
    let second = hand(variant, position, "second")?;
    join_hands(variant, first, second)
        .map_err(|cause| cause.at("`first` and `second` together"))?;
    let state = state_to_answer(variant, 2, [first, second, Hand::EMPTY, Hand::EMPTY], position)?;
    Ok(Analysis { answer: describe(View::new(&state, 0)), state: Ok(state) })
}

/// Solves an endgame however long it takes. A view has already been searched, within a limit.
pub(super) fn solve(state: &State, answer: &mut Position, cancel: &AtomicBool) {
    if !answer.contains_key("winning_leads") {
        add_winning_leads(state, answer, Limit::until(cancel));
    }
}

/// Adds the plays that force a win, if the hands are open: null if the limit is hit.
fn add_winning_leads(state: &State, answer: &mut Position, limit: Limit) {
    let table = state.turn().and_then(|seat| View::new(state, seat).open_table());
    let Some(table) = table else { return };

    let leads = winning_plays(&table, limit).map_or(Json::Null, |plays| strings(&plays));
    answer.insert("winning_leads".to_owned(), leads);
}

fn winning_plays(table: &CardPlay, limit: Limit) -> Option<Vec<Play>> {
    let mut solver = Solver::default();
    let mut plays = Vec::new();
    for play in table.choices().list() {
        if solver.wins_with(table, play, limit)? {
            plays.push(play);
        }
    }
    Some(plays)
}

/// The hand is the landlord's, and the others have played nothing but `last`.
fn one_hand(players: usize, position: &Position) -> Result<Analysis<State>, InputError> {
    let variant = Variant::for_players(players);
    let own = hand(variant, position, "hand")?;
    let last = last(variant, position)?;
    // The two-player game is analysed like the three-player one when only one hand is known.
    let seats = players.max(3);
    let mut hands = Hands::default();
    hands[0] = own;

    let unseen: Vec<Rank> = (variant.deck() - own).saturating_sub(last.cards).cards().collect();
    for (seat, hand) in hands.iter_mut().enumerate().take(seats).skip(1) {
        let share = unseen.iter().copied().skip(seat - 1).step_by(seats - 1);
        let played = if seat == seats - 1 { last.cards.len() } else { 0 };
        *hand = share.take(variant.dealt().saturating_sub(played).max(1).into()).collect();
    }

    let state = state_to_answer(variant, seats, hands, position);
    let answer = match &state {
        Ok(state) => describe(View::new(state, 0)),
        // What is legal is clear even if one deck cannot hold both the hand and the last play.
        Err(_) => {
            let mut state = State::new(seats, hands, Hand::EMPTY, 0);
            state.table.last = last;
            describe(View::new(&state, 0))
        }
    };
    if players == 2 {
        let error = InputError::new("two players have open hands; give `first` and `second`");
        return Ok(Analysis { answer, state: Err(error) });
    }
    Ok(Analysis { answer, state })
}

/// The game in which seat 0 is to move, after the seat before it has played `last`.
fn state_to_answer(
    variant: Variant,
    players: usize,
    mut hands: Hands,
    position: &Position,
) -> Result<State, InputError> {
    let last = last(variant, position)?;
    if last.is_pass() {
        return Ok(State::new(players, hands, Hand::EMPTY, 0));
    }

    let held = hands.into_iter().sum();
    join_hands(variant, held, last.cards).map_err(|cause| format!("with `last`, {cause}"))?;
    hands[players - 1] += last.cards;

    let mut state = State::new(players, hands, Hand::EMPTY, players - 1);
    state.play(last);
    Ok(state)
}

fn describe(view: View) -> Position {
    let split = Split::new(view.variant(), view.hand(), &CategoryWeights::STANDARD, NO_LIMIT);
    // Adding 0 turns -0 into 0.
    let resource = rounded(split.resource(view.unseen()), 4) + 0.0;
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

fn hand(variant: Variant, position: &Position, key: &str) -> Result<Hand, InputError> {
    let value = field(position, key).ok_or_else(|| {
        format!(
            "`{key}` is missing; a position is like {{\"hand\": \"3345\", \"last\": \"4\"}} \
             or {{\"first\": \"567\", \"second\": \"568\"}}"
        )
    })?;
    let hand = cards_text(value).and_then(|text| read_hand(variant, &text));
    let hand = hand.map_err(|cause| cause.at(format!("`{key}`")))?;
    if hand.is_empty() {
        return Err(format!("`{key}` has no cards; give at least one").into());
    }
    Ok(hand)
}

fn last(variant: Variant, position: &Position) -> Result<Play, InputError> {
    let Some(value) = field(position, "last") else { return Ok(Play::PASS) };
    cards_text(value).and_then(|text| read_play(variant, &text)).map_err(|cause| cause.at("`last`"))
}

/// Cards may also come as a number such as 567, or as a list.
fn cards_text(value: &Json) -> Result<String, InputError> {
    let word = |value: &Json| match value {
        Json::String(text) => Ok(text.clone()),
        Json::Number(number) if number.is_u64() => Ok(number.to_string()),
        _ => Err(InputError::new("write the cards as text, such as \"3345\"")),
    };
    match value {
        Json::Array(cards) => {
            let items: Vec<String> = cards.iter().map(word).try_collect()?;
            join_list(&items)
        }
        _ => word(value),
    }
}
