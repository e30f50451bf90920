//! The agent `formula`, which looks one move ahead.

use std::borrow::Cow;

use arena_core::model::{Agent, AgentType, Context, Fault, Game, Position, Rng, Scene, Terms};

use super::{Formula, KEY};
use crate::foresight::{Candidates, Foresight};
use crate::search::Ties;

/// See [`Foresight::imagine`].
type Imagine<G> =
    for<'a, 'v> fn(&G, &'a <G as Game>::View<'v>, &mut Rng) -> Cow<'a, <G as Game>::State>;

/// The agent `formula`, for a game that declares [`Terms`] and hides nothing.
pub fn agent_type<G>() -> AgentType<G>
where
    G: Terms + for<'a> Game<View<'a> = &'a <G as Game>::State>,
{
    declare(|_, state, _| Cow::Borrowed(*state))
}

/// The agent `formula`, for a game that may hide something.
pub fn imagining_agent_type<G: Foresight>() -> AgentType<G> {
    declare(|game, view, rng| G::imagine(game, view, rng))
}

fn declare<G: Terms>(imagine: Imagine<G>) -> AgentType<G> {
    let [formula, values] = super::params();
    let has_distances = G::terms().iter().any(|term| term.info.is_distance);

    let help = "Plays the move after which a formula of yours is highest";
    AgentType::prepared("formula", help, move |game: &G, params, _| {
        let formula = Formula::over(game.terms_in_setup(), &[KEY.to_owned()], params)?;
        let ties = Ties::of(params);
        Ok(move |_: &G| OneMove {
            formula: formula.clone(),
            imagine,
            ties,
            after: None,
            candidates: Candidates::default(),
        })
    })
    .params([formula.default("score"), values, Ties::Random.param()])
    .params(has_distances.then(super::distance_param))
    .resolve(super::resolve_optional)
}

struct OneMove<G: Terms> {
    formula: Formula<G>,
    imagine: Imagine<G>,
    ties: Ties,
    after: Option<G::State>,
    candidates: Candidates<G::Move>,
}

impl<G: Terms> Agent<G> for OneMove<G> {
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        let state = &*(self.imagine)(game, &view, context.rng());
        let seat = self.candidates.list(game, state);

        let after = self.after.get_or_insert_with(|| state.clone());
        for &mv in &self.candidates.moves {
            game.preview(state, mv, after);
            let value = self.formula.value(&Scene::new(game, state, after, seat))?;
            self.candidates.values.push(value);
        }
        Ok(self.candidates.moves[self.candidates.best(self.ties, context.rng())])
    }

    fn explain(&self, answer: &mut Position) {
        self.candidates.explain(answer);
    }
}
