//! A game under one set-up, together with its definition.

use std::sync::Arc;

use super::Conditions;
use crate::model::{
    Contest, Definition, EncodingTable, Ending, Game, Outcome, Params, Problem, Purpose, Rng, Seat,
    Side,
};

/// A game under one set-up. It fills in what the definition leaves to a default.
pub(crate) struct TypedRules<G: Game> {
    pub game: G,
    pub setup: Params,
    pub contest: Contest,
    pub definition: Arc<Definition<G>>,
}

impl<G: Game> TypedRules<G> {
    pub fn new(definition: Arc<Definition<G>>, setup: Params) -> Result<Self, Problem> {
        let game = definition.build(&setup)?;
        Ok(Self { game, setup, contest: definition.facts.scoring.contest(), definition })
    }

    /// Whoever calls this has asked for the game's spaces, which fails without an encoding.
    #[inline]
    pub fn encoding(&self) -> &EncodingTable<G> {
        self.definition.encoding.as_ref().expect("the game has an encoding")
    }

    /// The first position of a game, and the world's stream from there on.
    pub fn deal(&self, conditions: &Conditions, run: u64) -> (G::State, Rng) {
        let mut world = Rng::from_seed(0);
        let state = self.deal_into(conditions, run, &mut world);
        (state, world)
    }

    /// The first position of a game, with `world` turned into its stream.
    #[inline]
    pub fn deal_into(&self, conditions: &Conditions, run: u64, world: &mut Rng) -> G::State {
        let deal = conditions.seating.deal(run);
        world.restart(conditions.seed, Purpose::World, deal);
        let mut state = self.game.start(deal, world);
        if conditions.memoryless
            && let Some(watch) = self.definition.watch_for_loops
        {
            watch(&self.game, &mut state);
        }
        state
    }

    /// The result for one seat.
    #[inline]
    pub fn seat_outcome(&self, state: &G::State, seat: Seat) -> Outcome {
        match self.definition.seat_outcome {
            Some(seat_outcome) => seat_outcome(&self.game, state, seat),
            None => self.game.outcome(state).seen_by(Side::of(seat), self.contest),
        }
    }

    /// The result for the first side when `loser` gives up an unfinished game through a fault.
    pub fn forfeit(&self, state: &G::State, loser: Side) -> Outcome {
        if let Some(forfeit) = self.definition.forfeit {
            return forfeit(&self.game, state, loser);
        }

        let Outcome { score, steps, role, .. } = self.game.outcome(state);
        match self.contest {
            Contest::Solo => Outcome::solo(Ending::LOSS, score, steps),
            Contest::Points => Outcome::duel(Some(loser.other()), steps),
            Contest::Stakes => Outcome::for_stake(loser.other(), score.abs(), role, steps),
        }
    }

    /// An outcome's score, as the tables have it.
    pub fn score(&self, outcome: Outcome) -> f64 {
        self.definition.facts.scoring.score(outcome)
    }
}
