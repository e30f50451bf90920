//! A game under one set-up, together with its definition.

use std::sync::{Arc, OnceLock};

use super::{Conditions, Lineup, Seating};
use crate::model::{
    Contest, Definition, EncodingTable, Ending, Error, Game, Outcome, Params, Position, Problem,
    Purpose, Rng, Seat, Side, Team, Term, rules_failure,
};

/// A game under one set-up. It fills in what the definition leaves to a default.
pub(crate) struct TypedRules<G: Game> {
    pub game: G,
    pub setup: Params,
    pub contest: Contest,
    pub seating: Seating,
    pub definition: Arc<Definition<G>>,
    terms: OnceLock<Vec<Term<G>>>,
}

impl<G: Game> TypedRules<G> {
    pub fn new(definition: Arc<Definition<G>>, setup: Params) -> Result<Self, Problem> {
        let game = definition.build(&setup)?;
        let scoring = &definition.facts.scoring;
        let seating = match scoring.sum {
            Some(_) => Seating::among(game.seats(), &setup)?,
            None => Seating::of(&setup),
        };
        Ok(Self {
            game,
            setup,
            contest: scoring.contest(),
            seating,
            definition,
            terms: OnceLock::new(),
        })
    }

    /// What formulas can name under this set-up.
    pub fn terms(&self) -> &[Term<G>] {
        self.terms.get_or_init(|| (self.definition.terms_in_setup)(&self.game))
    }

    /// Whoever calls this has asked for the game's spaces, which fails without an encoding.
    #[inline]
    pub fn encoding(&self) -> &EncodingTable<G> {
        self.definition.encoding.as_ref().expect("the game has an encoding")
    }

    /// The whole state, as the keys that `read_view` takes.
    pub fn whole_position(&self, state: &G::State) -> Position {
        let view = self.game.view_json(self.game.view(state, 0));
        let mut position = view.as_object().cloned().unwrap_or_default();
        position.extend((self.encoding().beyond_view)(&self.game, state));
        position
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
        let Some(watch) = self.definition.watch_for_loops.filter(|_| conditions.memoryless) else {
            // Returned at once, a large state is not copied.
            return self.game.start(deal, world);
        };

        let mut state = self.game.start(deal, world);
        watch(&self.game, &mut state);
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

    /// The same, if a `forfeiter` may have given up an unfinished game through a fault.
    #[inline]
    pub fn result(&self, state: &G::State, seat: Seat, forfeiter: Option<Seat>) -> Outcome {
        match (forfeiter, self.definition.seat_forfeit) {
            (None, _) => self.seat_outcome(state, seat),
            (Some(forfeiter), Some(forfeit)) => forfeit(&self.game, state, forfeiter, seat),
            (Some(forfeiter), None) => {
                self.forfeit(state, Side::of(forfeiter)).seen_by(Side::of(seat), self.contest)
            }
        }
    }

    /// The result for the cell's agent.
    #[inline]
    pub fn agents_result(
        &self,
        state: &G::State,
        lineup: Lineup,
        forfeiter: Option<Seat>,
    ) -> Outcome {
        let lone = match (lineup.lone_seat, forfeiter) {
            (0, None) => self.game.outcome(state),
            (seat, _) => self.result(state, seat, forfeiter),
        };
        match lineup.lone_team {
            Team::Agent => lone,
            Team::Opponent => lone.seen_by(Side::Second, self.contest),
        }
    }

    /// Fails unless the two seats of a finished game have results that mirror each other.
    pub fn check_mirrored(&self, state: &G::State, score_sum: i64) {
        let [first, second] = [0, 1].map(|seat| self.seat_outcome(state, seat));
        if first.score + second.score == score_sum && first.mirrored(false).ending == second.ending
        {
            return;
        }

        let scoring = &self.definition.facts.scoring;
        let [first, second] =
            [first, second].map(|it| format!("{} with {}", scoring.verdict(it), scoring.score(it)));
        rules_failure::raise(Error::Failed(format!(
            "ratings need two seats whose results mirror each other, but a game ended in a {first} \
             and a {second}; name `opponents` in place of a round robin"
        )))
    }

    /// The result for the first side when `loser` gives up.
    fn forfeit(&self, state: &G::State, loser: Side) -> Outcome {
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
