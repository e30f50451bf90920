//! What an agent needs of a game to look ahead from a view, and the moves that it then weighs.

use std::borrow::Cow;

use arena_core::model::{Contest, Json, Outcome, Position, Rng, Seat, Side, Terms, number_json};

use crate::search::{Best, Ties};

/// A game with terms, in which an agent can look ahead from what its seat sees.
pub trait Foresight: Terms {
    /// A whole position that fits the view of the seat to move, with whatever is hidden drawn
    /// from `rng`. If nothing is hidden, it is the position itself.
    fn imagine<'a>(&self, view: &'a Self::View<'_>, rng: &mut Rng) -> Cow<'a, Self::State>;

    /// The result for a seat. The default suits a solo game and a match for points.
    fn outcome_for(&self, state: &Self::State, seat: Seat) -> Outcome {
        self.outcome(state).seen_by(Side::of(seat), Contest::Points)
    }

    /// Does `work`, which calls the rules many times in a row.
    #[inline]
    fn searching<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// The moves that an agent weighs in one position.
pub(crate) struct Candidates<M> {
    legal: Vec<M>,
    /// The game's shortlist of the legal moves.
    pub moves: Vec<M>,
    /// What the agent has found each of those to be worth.
    pub values: Vec<f64>,
}

impl<M> Default for Candidates<M> {
    fn default() -> Self {
        Self { legal: Vec::new(), moves: Vec::new(), values: Vec::new() }
    }
}

impl<M: Copy + PartialEq> Candidates<M> {
    /// Lists the moves of an unfinished position, without values, and returns the seat to move.
    #[inline]
    pub fn list<G: Terms<Move = M>>(&mut self, game: &G, state: &G::State) -> Seat {
        let seat = game.turn(state).unwrap_or(0);
        self.legal.clear();
        game.legal_moves(game.view(state, seat), &mut self.legal);
        self.moves.clone_from(&self.legal);
        game.shortlist(state, &mut self.moves);
        self.values.clear();
        seat
    }

    /// The place of the move with the highest value.
    #[inline]
    pub fn best(&self, ties: Ties, rng: &mut Rng) -> usize {
        let mut best = Best::new(ties);
        for (place, &value) in self.values.iter().enumerate() {
            best.offer(place, value, rng);
        }
        best.get().expect("an agent is asked only while it has a move").0
    }

    pub fn max_value(&self) -> f64 {
        self.values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// Adds the `values` of the legal moves, with null for one that was not weighed.
    pub fn explain(&self, answer: &mut Position) {
        let value = |mv: &M| {
            let place = self.moves.iter().position(|candidate| candidate == mv);
            place.map_or(Json::Null, |place| number_json(self.values[place]))
        };
        answer.insert("value".to_owned(), number_json(self.max_value()));
        answer.insert("values".to_owned(), self.legal.iter().map(value).collect());
    }
}
