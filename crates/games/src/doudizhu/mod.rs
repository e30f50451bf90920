//! Dou Dizhu: a landlord against two peasants with one deck, against three with two decks, or
//! against one with open hands.
//!
//! The first side holds seat 0, which is the landlord unless there is bidding. The score is seat
//! 0's own winnings.
//!
//! An agent gets a [`View`], from which no hidden card can be read. To look ahead, it guesses the
//! other hands with [`View::guess_hands`], and plays on the [`CardPlay`] that [`View::imagine`] gives.

mod actions;
mod agents;
mod analysis;
mod cards;
mod choices;
mod encoding;
mod endgame;
mod frame;
mod read_view;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicBool;

pub use agents::Training;
use arena_core::model::cpu::vectorised;
use arena_core::model::{
    Analysis, Contest, DealCycle, Defined, Definition, Drawable, Frame, Game, Gesture, InputError,
    Json, Legend, Lookup, Notation, Outcome, Param, Params, Position, Problem, Rng, Scoring, Seat,
    Side, Value,
};
pub use cards::play::{Kind, Play};
pub use cards::{ACE, BIG_JOKER, Hand, RANKS, Rank, SMALL_JOKER, TWO};
pub use choices::Choices;
use choices::playout::Playout;
pub use rules::auction::{Auction, TOP_BID};
use rules::deal::Deal;
pub use rules::state::{Move, State};
pub use rules::table::{CardPlay, Hands};
pub use rules::view::View;

/// The rules under one set-up.
pub struct DouDizhu {
    players: usize,
    bidding: bool,
    deal: Deal,
}

fn read_deal(setup: &Params) -> Result<Deal, Problem> {
    Deal::parse(setup.text("deal")).map_err(|cause| Problem::new("deal", cause))
}

impl Defined for DouDizhu {
    fn definition() -> Definition<Self> {
        let summary = "A landlord races the peasants to play out a hand of cards";
        Definition::new(
            "doudizhu",
            summary,
            Scoring::for_stakes(["landlord", "peasants"]),
            Self::new,
        )
        .setup(Self::setup_params())
        .resolve(Self::resolve)
        .agents(agents::all())
        .with_drawing()
        .with_notation()
        .with_encoding()
        .redraw(Self::redraw)
        .deal_cycle(|game| matches!(game.deal, Deal::Given(_)).then_some(DealCycle::SINGLE))
        .seat_outcome(Self::seat_outcome)
        .random_outcome(Self::random_outcome)
    }
}

impl DouDizhu {
    fn setup_params() -> Vec<Param> {
        vec![
            Param::int(
                "players",
                2..=4,
                "3 share one deck, 4 share two, and 2 play with open hands",
            )
            .default(3),
            Param::flag("bidding", "Bid for the landlord's seat, which is otherwise seat 0")
                .default(false),
            Param::text("deal", "`full`, `three-singles`, or given hands such as \"567 568\"")
                .default("full"),
        ]
    }

    fn resolve(setup: &mut Params, _: &mut Lookup) -> Result<(), Problem> {
        let deal = read_deal(setup)?;
        setup.set("deal", deal.name().as_str());
        if let Some(players) = deal.players() {
            setup.set_default("players", players as i64);
        }
        Ok(())
    }

    fn new(setup: &Params) -> Result<Self, Problem> {
        let players = setup.int("players") as usize;
        let bidding = setup.flag("bidding");
        let deal = read_deal(setup)?;
        if let Some(needed) = deal.players().filter(|&needed| needed != players) {
            let message = format!(
                "the deal `{}` is for {needed} players, not {players}; set `players = {needed}` \
                 or change the deal",
                deal.name()
            );
            return Err(Problem::new("deal", message));
        }
        if bidding && (players == 2 || deal != Deal::Full) {
            let message = "bidding needs 3 or 4 players and the full deal; set `bidding = false`";
            return Err(Problem::new("bidding", message));
        }

        Ok(Self { players, bidding, deal })
    }

    fn redraw(&self, state: &mut State, seat: Seat, rng: &mut Rng) {
        state.redraw(seat, self.deal == Deal::Full, rng);
    }

    /// Without bidding the peasants are one side from the start, and score together.
    fn seat_outcome(&self, state: &State, seat: Seat) -> Outcome {
        if self.bidding {
            state.outcome(seat)
        } else {
            state.outcome(0).seen_by(Side::of(seat), Contest::Stakes)
        }
    }

    #[inline]
    fn random_outcome(&self, state: &State, rng: &mut Rng) -> Option<Outcome> {
        if self.players != 3 || self.bidding || state.opener != 0 || state.turns().next().is_some()
        {
            return None;
        }

        let hands = [0, 1, 2].map(|seat| state.table.hand(seat));
        let Playout { turns, bombs, .. } = vectorised(
            #[inline(always)]
            || Playout::finish(hands, rng),
        );
        Some(Outcome::for_stake(Side::of((turns as usize - 1) % 3), 2 << bombs, 0, turns))
    }
}

impl Game for DouDizhu {
    type State = State;
    type View<'a> = View<'a>;
    type Move = Move;

    fn seats(&self) -> usize {
        self.players
    }

    #[inline]
    fn start(&self, _deal: u64, world: &mut Rng) -> State {
        if self.bidding {
            return State::with_auction(self.players, world);
        }
        let (hands, kitty) = self.deal.hands(self.players, world);
        State::new(self.players, hands, kitty, 0)
    }

    #[inline]
    fn turn(&self, state: &State) -> Option<Seat> {
        state.turn()
    }

    #[inline]
    fn view<'a>(&'a self, state: &'a State, seat: Seat) -> View<'a> {
        View::new(state, seat)
    }

    fn legal_moves(&self, view: View, moves: &mut Vec<Move>) {
        match view.auction() {
            Some(auction) => {
                moves.extend((auction.to_beat() + 1..=TOP_BID).chain([0]).map(Move::Bid))
            }
            None => view.choices().for_each(|play| moves.push(Move::Play(play))),
        }
    }

    #[inline]
    fn is_legal(&self, view: View, mv: Move) -> bool {
        match (view.auction(), mv) {
            (Some(auction), Move::Bid(bid)) => {
                bid == 0 || (bid > auction.to_beat() && bid <= TOP_BID)
            }
            (None, Move::Play(play)) => view.choices().allow(play),
            _ => false,
        }
    }

    #[inline]
    fn random_move(&self, view: View, rng: &mut Rng) -> Move {
        let Some(auction) = view.auction() else {
            return Move::Play(view.choices().random(rng));
        };
        let raise = rng.below((TOP_BID - auction.to_beat() + 1).into()) as u8;
        Move::Bid(if raise == 0 { 0 } else { auction.to_beat() + raise })
    }

    #[inline]
    fn play(&self, state: &mut State, mv: Move, world: &mut Rng) {
        match mv {
            Move::Bid(bid) => state.bid(bid, world),
            Move::Play(play) => state.play(play),
        }
    }

    #[inline]
    fn outcome(&self, state: &State) -> Outcome {
        state.outcome(0)
    }

    /// A play without kickers is told by its shape and rank, and any other by its cards.
    fn move_code(&self, mv: Move) -> u64 {
        match mv {
            Move::Bid(bid) => bid.into(),
            Move::Play(play) if play.shape.kickers().0 > 0 => 4096 + play.cards.bits(),
            Move::Play(play) => {
                let shape = play.kind() as u64 + 16 * u64::from(play.shape.length - 1);
                shape * RANKS as u64 + u64::from(play.rank)
            }
        }
    }

    fn move_json(&self, mv: Move) -> Json {
        mv.to_string().into()
    }

    fn read_move(&self, view: View, json: &Json) -> Option<Move> {
        read_view::read_move(view.rules(), view.auction().is_some(), json)
    }

    fn view_json(&self, view: View) -> Json {
        view.json()
    }
}

impl Drawable for DouDizhu {
    const LEGEND: Legend = frame::LEGEND;

    fn frame(&self, state: &State, viewer: Option<Seat>) -> Frame {
        frame::draw(state, viewer)
    }

    fn read_gesture(&self, view: View, gesture: Gesture) -> Result<Move, InputError> {
        let Gesture::Text(text) = gesture else {
            return Err("type the cards to play, or `pass`".to_owned().into());
        };
        if let Some(auction) = view.auction() {
            let bid = cards::notation::read_bid(text)
                .map(Move::Bid)
                .filter(|&bid| self.is_legal(view, bid));
            let raises = ["1, 2 or 3", "2 or 3", "3"][usize::from(auction.to_beat())];
            return bid
                .ok_or_else(|| format!("type `pass`, or bid {raises}"))
                .map_err(arena_core::model::InputError::from);
        }

        let choices = view.choices();
        let play = cards::notation::read_play(view.rules(), text)?;
        if choices.allow(play) {
            Ok(Move::Play(play))
        } else if play.is_pass() {
            Err("you lead, so you may not pass".to_owned().into())
        } else if !choices.hand.contains(play.cards) {
            Err(format!("your hand lacks {}", play.cards.saturating_sub(choices.hand)).into())
        } else if play.beats(choices.last) {
            Err("your bid allows no more bombs".to_owned().into())
        } else {
            Err(format!("{play} does not beat {}", choices.last).into())
        }
    }
}

impl Notation for DouDizhu {
    const POSITION_KEYS: &[&str] = &["last"];

    fn analyze(&self, position: &Position) -> Result<Analysis<State>, InputError> {
        analysis::analyze(self, position).map_err(arena_core::model::InputError::from)
    }

    fn solve(&self, state: &State, answer: &mut Position, cancel: &AtomicBool) {
        analysis::solve(state, answer, cancel);
    }

    fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
        analysis::implied_setup(position)
    }
}
