//! Whom a learner plays in training.

use arena_core::model::{
    AgentType, BoxedAgent, Fault, Game, Lookup, Param, Params, Preparation, Problem,
};

use crate::named::NamedAgent;

pub(super) const KEY: &str = "training_opponents";

/// Stands for the learner itself.
const SELF: &str = "self";

const MAX_OPPONENTS: usize = 100;

/// For each opponent, a copy for every seat. The learner itself has none.
pub(super) type Opponents<G> = Vec<Vec<BoxedAgent<G>>>;

pub(super) fn param() -> Param {
    let help = "Whom it trains against, in turn: `self`, or agents such as \"mcts simulations=50\"";
    Param::list(KEY, help).computed_default(SELF)
}

pub(super) fn resolve<G: Game>(
    game: &G,
    types: &[AgentType<G>],
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    let texts = params.list(KEY).to_vec();
    if texts.len() > MAX_OPPONENTS {
        let message = format!("`{KEY}` may name at most {MAX_OPPONENTS} agents; remove some");
        return Err(Problem::new(KEY, message));
    }
    for (place, text) in texts.iter().enumerate().filter(|(_, text)| !is_self(text)) {
        named(types, &prefix(place), text).resolve(game, params, lookup)?;
    }
    Ok(())
}

pub(super) fn prepare<G: Game>(
    game: &G,
    types: &[AgentType<G>],
    params: &Params,
    preparation: &Preparation,
) -> Result<Opponents<G>, Fault> {
    let copies = |(place, text): (usize, &String)| {
        if is_self(text) {
            return Ok(Vec::new());
        }
        let make = named(types, &prefix(place), text).prepare(game, params, preparation)?;
        Ok((0..game.seats()).map(|_| make(game)).collect())
    };
    params.list(KEY).iter().enumerate().map(copies).collect()
}

fn is_self(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case(SELF)
}

fn prefix(place: usize) -> String {
    format!("{KEY}.{place}")
}

fn named<'a, G: Game>(
    types: &'a [AgentType<G>],
    prefix: &'a str,
    text: &'a str,
) -> NamedAgent<'a, G> {
    NamedAgent {
        types,
        refusal: "it trains against `self` or an agent, not",
        key: KEY,
        prefix,
        text,
    }
}
