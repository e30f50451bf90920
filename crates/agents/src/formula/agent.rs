//! The agent `formula`, which looks one move ahead.

use arena_core::model::{
    Agent, AgentType, Context, Fault, Game, Json, Position, Scene, Terms, number_json,
};

use super::Formula;
use crate::search::{Best, Ties};

/// The agent `formula`, for a game that declares [`Terms`] and hides nothing.
pub fn agent_type<G>() -> AgentType<G>
where
    G: Terms + for<'a> Game<View<'a> = &'a <G as Game>::State>,
{
    let [formula, values] = super::params();
    let has_distances = G::terms().iter().any(|term| term.info.is_distance);

    let help = "Plays the move after which a formula of yours is highest";
    AgentType::prepared("formula", help, |_, params, _| {
        let formula = Formula::new(params)?;
        let ties = Ties::of(params);
        Ok(move |_: &G| OneMove {
            formula: formula.clone(),
            ties,
            after: None,
            moves: Vec::new(),
            values: Vec::new(),
        })
    })
    .params([formula.default("score"), values, Ties::Random.param()])
    .params(has_distances.then(super::distance_param))
    .resolve(|_, params, lookup| super::resolve::<G>(params, lookup))
}

struct OneMove<G: Terms> {
    formula: Formula<G>,
    ties: Ties,
    after: Option<G::State>,
    moves: Vec<G::Move>,
    /// Of the last choice, in the order of the moves.
    values: Vec<f64>,
}

impl<G> Agent<G> for OneMove<G>
where
    G: Terms + for<'a> Game<View<'a> = &'a <G as Game>::State>,
{
    fn choose(
        &mut self,
        game: &G,
        state: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.moves.clear();
        self.values.clear();
        game.legal_moves(state, &mut self.moves);

        let seat = game.turn(state).unwrap_or(0);
        let after = self.after.get_or_insert_with(|| state.clone());
        let mut best = Best::new(self.ties);
        for &mv in &self.moves {
            game.preview(state, mv, after);
            let value = self.formula.value(&Scene::new(game, state, after, seat))?;
            self.values.push(value);
            best.offer(mv, value, context.rng());
        }

        Ok(best.get().expect("an agent is asked only while it has a move").0)
    }

    fn explain(&self, answer: &mut Position) {
        let best = self.values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        answer.insert("value".to_owned(), number_json(best));
        let values = self.values.iter().copied().map(number_json);
        answer.insert("values".to_owned(), values.collect::<Json>());
    }
}
