//! A finished game that can be looked at from any move.

mod tape;

use std::sync::Arc;

use tape::Tape;

use super::PreparedAgent;
use super::takeover::{Takeover, TakeoverOf, Terms};
use super::typed::RulesOf;
use crate::model::move_codes::MoveCodes;
use crate::model::play::Conditions;
use crate::model::{Controls, Error, Frame, Game, Json, Legend, Outcome, Record, Seat, Side};

/// Hears each position of a game.
pub type VisitMoment<'a> = dyn FnMut(&dyn Moment) -> Result<(), Error> + 'a;

/// A finished game.
pub trait Playback: Send {
    /// How the game is played, which decides how a viewer draws and paces it.
    fn controls(&self) -> Controls;
    fn legend(&self) -> Legend;
    /// Visits the seat and the tile of each move that took place on one.
    fn for_each_place(&self, visit: &mut dyn FnMut(Seat, usize));
    /// How many moves were made. There is one frame more.
    fn move_count(&self) -> usize;
    /// The move that leads from frame `index` to the next.
    fn move_json(&self, index: usize) -> Json;
    /// The same move's code.
    fn move_code(&self, index: usize) -> u64;
    /// The seat to move after `index` moves. Only a forfeited game has one after its last.
    fn turn(&self, index: usize) -> Option<Seat>;
    /// The game after `index` moves, as a spectator sees it.
    fn frame(&self, index: usize) -> Frame;
    /// The whole game in Smart Game Format, with the first side's name and the second's.
    fn sgf(&self, names: [&str; 2]) -> Option<String>;
    /// How the game ended for a seat.
    fn seat_outcome(&self, seat: Seat) -> Outcome;
    /// Visits every position in one pass, from the deal to the end.
    fn for_each_moment(&self, visit: &mut VisitMoment) -> Result<(), Error>;
    /// Seats a judge and then its opponent, which were prepared under this game's set-up.
    fn takeover<'a>(
        &'a self,
        agents: &[PreparedAgent; 2],
        terms: Terms<'a>,
    ) -> Box<dyn Takeover + 'a>;
}

/// One position of a finished game. The texts are JSON, as outside agents see it.
pub trait Moment {
    /// How many moves came before.
    fn step(&self) -> usize;
    /// The seat that moved next, or `None` in the last position.
    fn seat(&self) -> Option<Seat>;
    /// Whether that seat had more than one legal move.
    fn has_choice(&self) -> bool;
    /// What the seat to move saw.
    fn view_text(&self) -> String;
    /// Its legal moves.
    fn legal_text(&self) -> String;
    /// The move that it made.
    fn move_text(&self) -> String;
}

pub(super) struct PlaybackOf<G: Game> {
    rules: Arc<RulesOf<G>>,
    tape: Tape<G>,
    /// One for each seat.
    outcomes: Vec<Outcome>,
}

impl<G: Game> PlaybackOf<G> {
    pub fn follow(
        rules: Arc<RulesOf<G>>,
        conditions: Conditions,
        run: u64,
        codes: &MoveCodes,
        record: &Record,
    ) -> Result<Self, String> {
        let game = &rules.game;
        let tape = Tape::new(game, conditions.deal(game, run), codes)
            .map_err(|number| format!("move {number} is not legal"))?;
        let state = tape.at(game, tape.len(), |cursor| cursor.state.clone());

        let side = conditions.seating.side(run);
        let outcome = match record.forfeit {
            Some(forfeit) if forfeit.by_opponent => game.forfeit(&state, side.other()),
            Some(_) => game.forfeit(&state, side),
            None => game.outcome(&state),
        };

        let found = outcome.seen_by(side, &G::FACTS.contest);
        let saved = record.outcome;
        if found != saved {
            let unit = G::FACTS.contest.score_unit();
            let [found, saved] = [found, saved].map(|outcome| {
                format!("score {} after {} steps", f64::from(outcome.score) * unit, outcome.steps)
            });
            return Err(format!("it ends with {found}, but was saved with {saved}"));
        }

        let of_seat = |seat| match record.forfeit {
            Some(_) => outcome.seen_by(Side::of(seat), &G::FACTS.contest),
            None => game.seat_outcome(&state, seat),
        };
        let outcomes = (0..game.seats()).map(of_seat).collect();
        Ok(Self { rules, tape, outcomes })
    }

    pub fn game(&self) -> &G {
        &self.rules.game
    }

    /// The position after `index` moves.
    pub fn state(&self, index: usize) -> G::State {
        self.tape.at(self.game(), index, |cursor| cursor.state.clone())
    }
}

impl<G: Game> Playback for PlaybackOf<G> {
    fn controls(&self) -> Controls {
        G::CONTROLS
    }

    fn legend(&self) -> Legend {
        G::LEGEND
    }

    fn for_each_place(&self, visit: &mut dyn FnMut(Seat, usize)) {
        let game = &self.rules.game;
        let mut cursor = self.tape.start();
        while let Some(seat) = game.turn(&cursor.state)
            && let Some(mv) = self.tape.advance(game, &mut cursor)
        {
            game.place_of_move(&cursor.state, mv).into_iter().for_each(|tile| visit(seat, tile));
        }
    }

    fn move_count(&self) -> usize {
        self.tape.len()
    }

    fn move_json(&self, index: usize) -> Json {
        self.rules.game.move_json(self.tape.move_at(self.game(), index))
    }

    fn move_code(&self, index: usize) -> u64 {
        self.rules.game.move_code(self.tape.move_at(self.game(), index))
    }

    fn turn(&self, index: usize) -> Option<Seat> {
        self.rules.game.turn(&self.state(index))
    }

    fn frame(&self, index: usize) -> Frame {
        self.rules.game.frame(&self.state(index), None)
    }

    fn sgf(&self, names: [&str; 2]) -> Option<String> {
        self.rules.game.sgf(&self.state(self.tape.len()), names)
    }

    fn seat_outcome(&self, seat: Seat) -> Outcome {
        self.outcomes[seat]
    }

    fn for_each_moment(&self, visit: &mut VisitMoment) -> Result<(), Error> {
        let game = &self.rules.game;
        let mut cursor = self.tape.start();
        while let Some(mv) = self.tape.next_move(game, &mut cursor) {
            let next = game.turn(&cursor.state).map(|seat| (seat, mv));
            visit(&MomentOf { game, state: &cursor.state, step: cursor.step, next })?;
            self.tape.advance(game, &mut cursor);
        }

        visit(&MomentOf { game, state: &cursor.state, step: cursor.step, next: None })
    }

    fn takeover<'a>(
        &'a self,
        agents: &[PreparedAgent; 2],
        terms: Terms<'a>,
    ) -> Box<dyn Takeover + 'a> {
        Box::new(TakeoverOf::new(self, agents, terms))
    }
}

struct MomentOf<'a, G: Game> {
    game: &'a G,
    state: &'a G::State,
    step: usize,
    next: Option<(Seat, G::Move)>,
}

impl<G: Game> MomentOf<'_, G> {
    fn view(&self) -> G::View<'_> {
        self.game.view(self.state, self.seat().unwrap_or(0))
    }

    fn legal_moves(&self) -> Vec<G::Move> {
        let mut moves = Vec::new();
        if self.next.is_some() {
            self.game.legal_moves(self.view(), &mut moves);
        }
        moves
    }
}

impl<G: Game> Moment for MomentOf<'_, G> {
    fn step(&self) -> usize {
        self.step
    }

    fn seat(&self) -> Option<Seat> {
        self.next.map(|(seat, _)| seat)
    }

    fn has_choice(&self) -> bool {
        self.legal_moves().len() > 1
    }

    fn view_text(&self) -> String {
        self.game.view_text(self.view())
    }

    fn legal_text(&self) -> String {
        text(&self.legal_moves().into_iter().map(|mv| self.game.move_json(mv)).collect())
    }

    fn move_text(&self) -> String {
        text(&self.next.map_or(Json::Null, |(_, mv)| self.game.move_json(mv)))
    }
}

/// The same as `to_string`, which goes through a formatter and takes twice as long.
fn text(json: &Json) -> String {
    serde_json::to_string(json).expect("a JSON value can be written")
}
