//! Dou Dizhu: a landlord against two peasants with one deck, against three with two decks, or
//! against one with open hands.
//!
//! The first side holds seat 0, which is the landlord unless there is bidding. The score is seat
//! 0's own winnings.
//!
//! An agent gets a [`View`], from which no hidden card can be read. To look ahead, it guesses the
//! other hands with [`View::guess_hands`], and plays on the [`CardPlay`] that [`View::imagine`]
//! gives.

mod agents;
mod bidding;
mod drawing;
mod encoding;
mod endgame;
mod engine;
mod evaluation;
mod learning;
mod notation;
mod rules;
mod terms;
#[cfg(test)]
mod tests;
mod training;
mod words;

use arena_core::model::cpu::vectorised;
use arena_core::model::{
    Contest, DealCycle, Defined, Definition, Game, Json, Lookup, Outcome, Param, Params, Problem,
    Rng, Scoring, Seat, Side,
};
pub use rules::{
    ACE, Auction, BIG_JOKER, CardPlay, Choices, Hand, Hands, Kind, Move, Play, RANKS, Rank,
    SMALL_JOKER, State, TOP_BID, TWO, View,
};
use rules::{Deal, Playout};
pub use training::settings as training_settings;

/// The rules under one set-up.
pub struct DouDizhu {
    players: usize,
    bidding: bool,
    deal: Deal,
}

impl Defined for DouDizhu {
    fn definition() -> Definition<Self> {
        let summary = "A landlord races the peasants to play out a hand of cards";
        let scoring = Scoring::for_stakes(["landlord", "peasants"]);
        Definition::new("doudizhu", summary, scoring, Self::new)
            .setup(setup_params())
            .resolve(resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .redraw(Self::redraw)
            .deal_cycle(|game| matches!(game.deal, Deal::Given(_)).then_some(DealCycle::SINGLE))
            .seat_outcome(Self::seat_outcome)
            .random_outcome(Self::random_outcome)
    }
}

fn setup_params() -> [Param; 3] {
    [
        Param::int("players", 2..=4, "3 share one deck, 4 share two, and 2 play with open hands")
            .default(3),
        Param::flag("bidding", "Bid for the landlord's seat, which is otherwise seat 0")
            .default(false),
        Param::text("deal", "`full`, `three-singles`, or given hands such as \"567 568\"")
            .default("full"),
    ]
}

fn resolve(setup: &mut Params, _: &mut Lookup) -> Result<(), Problem> {
    let deal = read_deal(setup)?;
    setup.set("deal", notation::deal::write(&deal));
    if let Some(players) = deal.players() {
        setup.set_default("players", players as i64);
    }
    Ok(())
}

fn read_deal(setup: &Params) -> Result<Deal, Problem> {
    notation::deal::read(setup.text("deal")).map_err(|cause| Problem::new("deal", cause))
}

impl DouDizhu {
    fn new(setup: &Params) -> Result<Self, Problem> {
        let players = setup.int("players") as usize;
        let bidding = setup.flag("bidding");
        let deal = read_deal(setup)?;
        if let Some(needed) = deal.players()
            && needed != players
        {
            let message = format!(
                "the deal `{}` is for {needed} players, not {players}; set `players = {needed}` \
                 or change the deal",
                notation::deal::write(&deal)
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

    /// The fast playout serves a game of three without bidding, from its start.
    #[inline]
    fn random_outcome(&self, state: &State, rng: &mut Rng) -> Option<Outcome> {
        let is_at_start = state.opener == 0 && state.turns().next().is_none();
        if self.players != 3 || self.bidding || !is_at_start {
            return None;
        }

        let hands = std::array::from_fn(|seat| state.table.hand(seat));
        let Playout { turns, bombs, .. } = vectorised(
            #[inline(always)]
            || Playout::finish(hands, rng),
        );
        let winner = (turns as usize - 1) % 3;
        Some(Outcome::for_stake(Side::of(winner), 2 << bombs, 0, turns))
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
        view.for_each_move(|mv| moves.push(mv));
    }

    #[inline]
    fn is_legal(&self, view: View, mv: Move) -> bool {
        match (view.auction(), mv) {
            (Some(auction), Move::Bid(bid)) => {
                bid == 0 || (bid > auction.to_beat() && bid <= TOP_BID)
            }
            (None, Move::Play(play)) => view.choices().allows(play),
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

    /// A play without kickers is coded by its shape and rank, and any other by its cards.
    fn move_code(&self, mv: Move) -> u64 {
        match mv {
            Move::Bid(bid) => bid.into(),
            Move::Play(play) if play.shape.has_kickers() => 4096 + play.cards.bits(),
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
        notation::view::read_move(view.variant(), view.auction().is_some(), json)
    }

    fn view_json(&self, view: View) -> Json {
        notation::view::write(view)
    }
}
