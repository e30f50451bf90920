//! A seat's view as the JSON that outside agents get. To read one back, a deal is made up to fit
//! it, and the game is played again.

use arena_core::model::{Game, InputError, Json, Position, Rng, Seat};
use serde_json::json;

use super::cards::{join_hands, read_bid, read_hand, read_play};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::rules::{Auction, Hand, Hands, MOST_BOMBS, Move, State, Variant, View};

const NO_SUCH_DEAL: &str =
    "the cards of `hand`, `counts`, `kitty` and `history` do not fit one deal";

/// A bid or a play in a view.
#[derive(Clone, Copy)]
struct Turn {
    seat: Seat,
    mv: Move,
}

pub(crate) fn write(view: View) -> Json {
    let seats = 0..view.players();
    let turn = |seat: Seat, mv: Move| json!({"seat": seat, "move": mv.to_string()});
    let is_limited = view.bombs_left() < MOST_BOMBS;
    let mut json = json!({
        "phase": if view.auction().is_some() { "bid" } else { "play" },
        "seat": view.seat(),
        "landlord": view.landlord(),
        "hand": view.hand().to_string(),
        "last": view.last().cards.to_string(),
        "counts": seats.clone().map(|seat| view.cards_held(seat)).collect::<Json>(),
        "kitty": view.kitty().to_string(),
        "stake": view.stake(),
        "bombs_left": is_limited.then(|| view.bombs_left()),
        "bids": view.bids().map(|(seat, bid)| turn(seat, Move::Bid(bid))).collect::<Json>(),
        "history": view.plays().map(|(seat, play)| turn(seat, Move::Play(play))).collect::<Json>(),
    });
    if let Some(table) = view.open_table() {
        json["hands"] = seats.map(|seat| table.hands[seat].to_string()).collect();
    }

    json
}

pub(crate) fn read_move(variant: Variant, is_auction: bool, json: &Json) -> Option<Move> {
    let text = json.as_str().filter(|text| !text.trim().is_empty())?;
    if is_auction {
        read_bid(text).map(Move::Bid)
    } else {
        read_play(variant, text).ok().map(Move::Play)
    }
}

pub(crate) fn read(game: &DouDizhu, view: &Position) -> Result<State, InputError> {
    let reader =
        Reader { view, players: game.players, variant: Variant::for_players(game.players) };
    let seat = reader.seat(reader.get("seat")).ok_or_else(|| reader.invalid("seat"))?;
    let bids = reader.turns("bids", true)?;
    let history = reader.turns("history", false)?;
    let landlord = reader.seat(reader.get("landlord"));

    let (hands, kitty) = reader.deal(seat, landlord, &history).ok_or(NO_SUCH_DEAL)?;
    let mut state = if game.bidding {
        let first = reader.seat(reader.get("first_bidder")).or(bids.first().map(|turn| turn.seat));
        let auction = Auction::new(game.players, first.unwrap_or(seat));
        State::before_auction(game.players, hands, kitty, auction)
    } else {
        State::new(game.players, hands, kitty, history.first().map_or(0, |turn| turn.seat))
    };

    // An auction without a bid stays in view only if it was the last that there may be.
    let is_forced = landlord.is_some() && bids.iter().all(|turn| turn.mv == Move::Bid(0));
    let deals = reader.get("deals").as_u64().unwrap_or(if is_forced { u64::MAX } else { 1 });
    if game.bidding {
        state.set_deals(deals);
    }

    for Turn { seat: by, mv } in bids.into_iter().chain(history) {
        if state.turn() != Some(by) || !game.is_legal(game.view(&state, by), mv) {
            return Err(
                format!("seat {by} cannot have made the move `{mv}`; check the set-up").into()
            );
        }
        game.play(&mut state, mv, &mut Rng::from_seed(0));
    }

    let landlord_fits = landlord == state.bidder.is_none().then(|| state.table.landlord());
    if landlord_fits { Ok(state) } else { Err(reader.invalid("landlord")) }
}

struct Reader<'a> {
    view: &'a Position,
    players: usize,
    variant: Variant,
}

impl Reader<'_> {
    fn get(&self, key: &str) -> &Json {
        self.view.get(key).unwrap_or(&Json::Null)
    }

    fn invalid(&self, key: &str) -> InputError {
        InputError::new(format!(
            "`{key}` is missing, or is not as in a view of this game; check `players` and `bidding`"
        ))
    }

    fn seat(&self, json: &Json) -> Option<Seat> {
        json.as_u64().filter(|&seat| seat < self.players as u64).map(|seat| seat as Seat)
    }

    fn hand(&self, json: &Json) -> Option<Hand> {
        read_hand(self.variant, json.as_str()?).ok()
    }

    fn turns(&self, key: &str, is_auction: bool) -> Result<Vec<Turn>, InputError> {
        let turn = |turn: &Json| {
            let seat = self.seat(&turn["seat"])?;
            let mv = read_move(self.variant, is_auction, &turn["move"])?;
            Some(Turn { seat, mv })
        };
        let turns = self.get(key).as_array().and_then(|turns| turns.iter().map(turn).collect());
        turns.ok_or_else(|| self.invalid(key))
    }

    /// The hands as they were dealt, and the landlord's extra cards.
    fn deal(&self, seat: Seat, landlord: Option<Seat>, history: &[Turn]) -> Option<(Hands, Hand)> {
        let variant = self.variant;
        let mut kitty = self.hand(self.get("kitty"))?;
        let mut played = Hands::default();
        for &Turn { seat: by, mv } in history {
            let Move::Play(play) = mv else { return None };
            played[by] = join_hands(variant, played[by], play.cards).ok()?;
        }

        let mut hands = Hands::default();
        if let Some(landlord) = landlord {
            hands[landlord] = kitty.saturating_sub(played[landlord]);
        }
        hands[seat] = self.hand(self.get("hand"))?;
        let open_hands = self.get("hands").as_array().into_iter().flatten();
        for (hand, open) in hands.iter_mut().zip(open_hands) {
            *hand = self.hand(open)?;
        }

        let seen = hands
            .iter()
            .chain(&played)
            .try_fold(Hand::EMPTY, |all, &cards| join_hands(variant, all, cards).ok())?;
        let mut unplaced = (variant.deck() - seen).cards();
        let counts = self.get("counts").as_array().filter(|counts| counts.len() == self.players)?;
        for ((hand, count), played) in hands.iter_mut().zip(counts).zip(played) {
            for _ in 0..count.as_u64()?.checked_sub(hand.len().into())? {
                *hand += Hand::of(unplaced.next()?, 1);
            }
            *hand += played;
        }

        match landlord {
            None => kitty = unplaced.collect(),
            Some(landlord) if hands[landlord].contains(kitty) => hands[landlord] -= kitty,
            Some(_) => return None,
        }

        let fits = |seat: Seat| {
            let may_take_kitty = landlord.is_none_or(|landlord| landlord == seat);
            let most = variant.largest_hand() - if may_take_kitty { kitty.len() } else { 0 };
            (1..=most).contains(&hands[seat].len())
        };
        (kitty.len() <= variant.kitty_size() && (0..self.players).all(fits))
            .then_some((hands, kitty))
    }
}
