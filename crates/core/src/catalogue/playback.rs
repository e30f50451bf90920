//! A finished game that can be looked at from any move.

use std::sync::Arc;

use super::state::TypedState;
use super::tape::Tape;
use super::{AnyState, Rules};
use crate::model::move_codes::MoveCodes;
use crate::model::{Controls, Error, Frame, Game, Json, Legend, Outcome, Record, Seat};
use crate::play::{Conditions, TypedRules};

/// Why saved moves do not give the saved game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReplayError {
    /// The move with this number, from 1, is not legal.
    #[error("move {0} is not legal")]
    IllegalMove(usize),
    /// The game ends otherwise. Each result is a score and a number of steps.
    #[error(
        "it ends with score {} after {} steps, but was saved with score {} after {} steps",
        found.0, found.1, saved.0, saved.1
    )]
    OtherResult {
        /// Where the moves lead.
        found: (f64, u32),
        /// What the record says.
        saved: (f64, u32),
    },
}

/// A finished game. A position is named by the number of moves that came before it.
pub trait Playback: Send {
    /// The game under its set-up.
    fn rules(&self) -> Arc<dyn Rules>;

    /// How many moves were made. There is one position more.
    fn move_count(&self) -> usize;

    /// The move that leads from position `index` to the next.
    fn move_json(&self, index: usize) -> Json;

    /// The same move's code.
    fn move_code(&self, index: usize) -> u64;

    /// A copy of a position.
    fn state(&self, index: usize) -> Box<dyn AnyState>;

    /// How the game ended for a seat.
    fn seat_outcome(&self, seat: Seat) -> Outcome;

    /// If it ended for lack of progress, the position in which the last was made.
    fn stalled_since(&self) -> Option<usize>;

    /// The whole game in Smart Game Format, with the first side's name and the second's.
    fn sgf(&self, names: [&str; 2]) -> Option<String>;

    /// Visits the seat and the tile of each move that took place on one.
    fn for_each_place(&self, visit: &mut dyn FnMut(Seat, usize));

    /// Visits every position in one pass, from the deal to the end.
    fn for_each_moment(
        &self,
        visit: &mut dyn FnMut(&Moment) -> Result<(), Error>,
    ) -> Result<(), Error>;

    /// How the game is played, which decides how a viewer draws and paces it.
    fn controls(&self) -> Controls {
        self.rules().controls()
    }

    /// What the tiles of its frames stand for.
    fn legend(&self) -> Legend {
        self.rules().legend()
    }

    /// The seat to move in a position. Only a forfeited game has one in its last.
    fn turn(&self, index: usize) -> Option<Seat> {
        self.state(index).turn()
    }

    /// A position, as a spectator sees it.
    fn frame(&self, index: usize) -> Frame {
        self.state(index).frame(None)
    }
}

/// One position of a finished game. The texts are JSON, as outside agents see it.
pub struct Moment<'a> {
    state: &'a dyn AnyState,
    step: usize,
    /// The move that was made, unless the position is the last.
    next: Option<Json>,
}

impl Moment<'_> {
    /// The position.
    pub fn state(&self) -> &dyn AnyState {
        self.state
    }

    /// How many moves came before.
    pub fn step(&self) -> usize {
        self.step
    }

    /// The seat that moved next, or `None` in the last position.
    pub fn seat(&self) -> Option<Seat> {
        self.next.as_ref().and(self.state.turn())
    }

    /// Whether that seat had more than one legal move.
    pub fn has_choice(&self) -> bool {
        self.next.is_some() && self.state.legal_count() > 1
    }

    /// What the seat to move saw.
    pub fn view_text(&self) -> String {
        self.state.view_text(self.seat().unwrap_or(0))
    }

    /// Its legal moves.
    pub fn legal_text(&self) -> String {
        serde_json::to_string(&self.state.legal()).expect("moves are plain JSON")
    }

    /// The move that it made.
    pub fn move_text(&self) -> String {
        serde_json::to_string(&self.next).expect("a move is plain JSON")
    }
}

pub(super) struct TypedPlayback<G: Game> {
    rules: Arc<TypedRules<G>>,
    tape: Tape<G>,
    /// One for each seat.
    outcomes: Vec<Outcome>,
}

impl<G: Game> TypedPlayback<G> {
    pub fn follow(
        rules: Arc<TypedRules<G>>,
        conditions: Conditions,
        run: u64,
        codes: &MoveCodes,
        record: &Record,
    ) -> Result<Self, ReplayError> {
        let (state, world) = TypedRules::deal(&rules, &conditions, run);
        let tape = Tape::new(TypedState { rules: rules.clone(), state }, world, codes)?;
        let last = tape.position(tape.len()).state;

        let lineup = conditions.seating.lineup(run);
        let forfeiter = record.forfeit.map(|forfeit| lineup.first_seat(forfeit.team));
        let found = rules.agents_result(&last, lineup, forfeiter);
        if found != record.outcome {
            let found = (rules.score(found), found.steps);
            let saved = (rules.score(record.outcome), record.outcome.steps);
            return Err(ReplayError::OtherResult { found, saved });
        }

        let outcome_of = |seat| rules.result(&last, seat, forfeiter);
        let outcomes = (0..rules.game.seats()).map(outcome_of).collect();
        Ok(Self { rules, tape, outcomes })
    }
}

impl<G: Game> Playback for TypedPlayback<G> {
    fn rules(&self) -> Arc<dyn Rules> {
        self.rules.clone()
    }

    fn move_count(&self) -> usize {
        self.tape.len()
    }

    fn move_json(&self, index: usize) -> Json {
        self.rules.game.move_json(self.tape.move_at(index))
    }

    fn move_code(&self, index: usize) -> u64 {
        self.rules.game.move_code(self.tape.move_at(index))
    }

    fn state(&self, index: usize) -> Box<dyn AnyState> {
        Box::new(self.tape.position(index))
    }

    fn seat_outcome(&self, seat: Seat) -> Outcome {
        self.outcomes[seat]
    }

    fn stalled_since(&self) -> Option<usize> {
        let last = self.tape.position(self.tape.len()).state;
        let step = (self.rules.definition.stalled_since)(&self.rules.game, &last)?;
        Some(step as usize)
    }

    fn sgf(&self, names: [&str; 2]) -> Option<String> {
        let sgf = self.rules.definition.notation?.sgf;
        sgf(&self.rules.game, &self.tape.position(self.tape.len()).state, names)
    }

    fn for_each_place(&self, visit: &mut dyn FnMut(Seat, usize)) {
        let place_of_move = self.rules.definition.drawing.place_of_move;
        let mut cursor = self.tape.start();
        while let Some(seat) = cursor.position.turn()
            && let Some(mv) = self.tape.advance(&mut cursor)
        {
            if let Some(tile) = place_of_move(&self.rules.game, &cursor.position.state, mv) {
                visit(seat, tile);
            }
        }
    }

    fn for_each_moment(
        &self,
        visit: &mut dyn FnMut(&Moment) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut cursor = self.tape.start();
        loop {
            let next = self.tape.next_move(&mut cursor).map(|mv| self.rules.game.move_json(mv));
            visit(&Moment { state: &cursor.position, step: cursor.step, next })?;
            if self.tape.advance(&mut cursor).is_none() {
                return Ok(());
            }
        }
    }
}
