//! A game from the view that outside agents get: the deal is made up to fit, and then played again.

use arena_core::model::{Game, Json, Position, Rng, Seat};

use super::DouDizhu;
use super::cards::Hand;
use super::cards::notation::{add, read_bid, read_hand, read_play};
use super::cards::play::Rules;
use super::rules::auction::Auction;
use super::rules::state::{Move, State};
use super::rules::table::Hands;

const MISFIT: &str = "the cards of `hand`, `counts`, `kitty` and `history` do not fit one deal";

pub(super) fn read_move(rules: Rules, is_auction: bool, json: &Json) -> Option<Move> {
    let text = json.as_str().filter(|text| !text.trim().is_empty())?;
    if is_auction {
        read_bid(text).map(Move::Bid)
    } else {
        read_play(rules, text).ok().map(Move::Play)
    }
}

pub(super) fn read(game: &DouDizhu, view: &Position) -> Result<State, String> {
    let reader = Reader { view, players: game.players, rules: Rules::for_players(game.players) };
    let seat = reader.seat(reader.get("seat")).ok_or_else(|| reader.wrong("seat"))?;
    let bids = reader.turns("bids", true)?;
    let history = reader.turns("history", false)?;
    let landlord = reader.seat(reader.get("landlord"));

    let (hands, kitty) = reader.deal(seat, landlord, &history).ok_or(MISFIT)?;
    let mut state = if game.bidding {
        let first = reader.seat(reader.get("first_bidder")).or(bids.first().map(|turn| turn.0));
        let auction = Auction::new(game.players, first.unwrap_or(seat));
        State::before_auction(game.players, hands, kitty, auction)
    } else {
        State::new(game.players, hands, kitty, history.first().map_or(0, |turn| turn.0))
    };

    // An auction without a bid stays in view only if it was the last that there may be.
    let is_forced = landlord.is_some() && bids.iter().all(|turn| turn.1 == Move::Bid(0));
    let deals = reader.get("deals").as_u64().unwrap_or(if is_forced { u64::MAX } else { 1 });
    if game.bidding {
        state.set_deals(deals);
    }

    for (by, mv) in bids.into_iter().chain(history) {
        if state.turn() != Some(by) || !game.is_legal(game.view(&state, by), mv) {
            return Err(format!("seat {by} cannot have made the move `{mv}`; check the set-up"));
        }
        game.play(&mut state, mv, &mut Rng::from_seed(0));
    }

    let is_seated = landlord == state.bidder.is_none().then(|| state.table.landlord());
    if is_seated { Ok(state) } else { Err(reader.wrong("landlord")) }
}

struct Reader<'a> {
    view: &'a Position,
    players: usize,
    rules: Rules,
}

impl Reader<'_> {
    fn get(&self, key: &str) -> &Json {
        self.view.get(key).unwrap_or(&Json::Null)
    }

    fn wrong(&self, key: &str) -> String {
        format!(
            "`{key}` is missing, or is not as in a view of this game; check `players` and `bidding`"
        )
    }

    fn seat(&self, json: &Json) -> Option<Seat> {
        json.as_u64().filter(|&seat| seat < self.players as u64).map(|seat| seat as Seat)
    }

    fn hand(&self, json: &Json) -> Option<Hand> {
        read_hand(self.rules, json.as_str()?).ok()
    }

    fn turns(&self, key: &str, is_auction: bool) -> Result<Vec<(Seat, Move)>, String> {
        let turn = |turn: &Json| {
            Some((self.seat(&turn["seat"])?, read_move(self.rules, is_auction, &turn["move"])?))
        };
        let turns = self.get(key).as_array().and_then(|turns| turns.iter().map(turn).collect());
        turns.ok_or_else(|| self.wrong(key))
    }

    /// The hands as they were dealt, and the landlord's extra cards.
    fn deal(
        &self,
        seat: Seat,
        landlord: Option<Seat>,
        history: &[(Seat, Move)],
    ) -> Option<(Hands, Hand)> {
        let rules = self.rules;
        let mut kitty = self.hand(self.get("kitty"))?;
        let mut played = Hands::default();
        for &(by, mv) in history {
            let Move::Play(play) = mv else { return None };
            played[by] = add(rules, played[by], play.cards).ok()?;
        }

        let mut hands = Hands::default();
        if let Some(landlord) = landlord {
            hands[landlord] = kitty.saturating_sub(played[landlord]);
        }
        hands[seat] = self.hand(self.get("hand"))?;
        for (hand, open) in hands.iter_mut().zip(self.get("hands").as_array().into_iter().flatten())
        {
            *hand = self.hand(open)?;
        }

        let seen = hands
            .iter()
            .chain(&played)
            .try_fold(Hand::EMPTY, |all, &cards| add(rules, all, cards).ok())?;
        let mut loose = (rules.deck() - seen).cards();
        let counts = self.get("counts").as_array().filter(|counts| counts.len() == self.players)?;
        for ((hand, count), played) in hands.iter_mut().zip(counts).zip(played) {
            for _ in 0..count.as_u64()?.checked_sub(hand.len().into())? {
                *hand += Hand::of(loose.next()?, 1);
            }
            *hand += played;
        }

        let extra = rules.largest_hand() - rules.dealt();
        match landlord {
            None => kitty = loose.collect(),
            Some(landlord) if hands[landlord].contains(kitty) => hands[landlord] -= kitty,
            Some(_) => return None,
        }

        let fits = |seat: Seat| {
            let may_take_kitty = landlord.is_none_or(|landlord| landlord == seat);
            let most = rules.largest_hand() - if may_take_kitty { kitty.len() } else { 0 };
            (1..=most).contains(&hands[seat].len())
        };
        (kitty.len() <= extra && (0..self.players).all(fits)).then_some((hands, kitty))
    }
}
