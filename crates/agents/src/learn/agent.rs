//! `qlearning`: greedy play from a policy that is learned before the games, or read from a file.

use std::sync::Arc;

use arena_core::model::{
    AgentType, Attachment, Fault, Lookup, Param, Params, Preparation, Problem, Terms, Trained,
};

use super::file::FORMAT;
use super::{AGENT, Defaults, Learner, Method, Policy, Settings, features, opponents};

/// The agent `qlearning`, which may train against agents of the `opponents`' types.
pub(super) fn declare<G: Terms, M: Method<G>>(
    defaults: &Defaults,
    opponents: Vec<AgentType<G>>,
) -> AgentType<G> {
    let types: Arc<[AgentType<G>]> = opponents.into();
    let [for_games, for_checks, for_files] = [(); 3].map(|()| types.clone());

    let help = "Learns the values of moves from games of its own, then plays greedily";
    AgentType::prepared_in_stages(AGENT, help, "episodes", move |game: &G, params| {
        let saved = params.attachment("policy").map(|file| read::<G, M>(game, file)).transpose()?;
        let saved = saved.map(Arc::new);
        let mut training = None;
        let types = for_games.clone();
        let params = params.clone();

        Ok(move |game: &G, episodes, preparation: &Preparation| {
            let policy = if let Some(saved) = &saved {
                saved.clone()
            } else {
                let (learner, method) = match &mut training {
                    Some(begun) => begun,
                    None => training.insert(begin::<G, M>(game, &types, &params, preparation)?),
                };
                learner.train_to(method, game, episodes, preparation)?;
                Arc::new(learner.policy.clone())
            };
            let make = M::greedy(game, policy)?;
            Ok(move |_: &G| make())
        })
    })
    .params(Settings::params::<G>(defaults))
    .params((!types.is_empty()).then(opponents::param))
    .params([Param::file("policy", "A file from `arena train` to play instead of training")
        .any_size_with(FORMAT)])
    .resolve(move |game, params, lookup| resolve::<G, M>(game, &for_checks, params, lookup))
    .trained_by([], move |game, params, preparation| {
        let (mut learner, mut method) = begin::<G, M>(game, &for_files, params, preparation)?;
        learner.train_with_checkpoints(&mut method, game, preparation)?;

        let file = learner.to_text(&M::describe(game), params.list(opponents::KEY));
        Ok(Trained { file, summary: Some(learner.summary()) })
    })
}

fn begin<G: Terms, M: Method<G>>(
    game: &G,
    types: &[AgentType<G>],
    params: &Params,
    preparation: &Preparation,
) -> Result<(Learner, M), Fault> {
    let opponents = opponents::prepare(game, types, params, preparation)?;
    let learner = Learner::new(params, &M::describe(game));
    let method = M::new(game, &learner.policy.features, opponents)?;
    Ok((learner, method))
}

fn resolve<G: Terms, M: Method<G>>(
    game: &G,
    types: &[AgentType<G>],
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    let Some(file) = params.attachment("policy") else {
        opponents::resolve(game, types, params, lookup)?;
        return Settings::resolve(game, params, lookup);
    };

    let policy = read::<G, M>(game, file)?;
    if let Some(key) = params.given.iter().find(|&key| key != "policy") {
        let message = format!("a saved policy is not trained again; keep `policy` or `{key}`");
        return Err(Problem::new(key, message));
    }

    // A default would show in tables as if the policy had been trained with it.
    params.values.retain(|key, _| key == "policy");
    params.set(features::KEY, policy.features.name());
    Ok(())
}

fn read<G: Terms, M: Method<G>>(game: &G, file: &Attachment) -> Result<Policy, Problem> {
    let problem =
        |cause: String| Problem::new("policy", format!("cannot play {}: {cause}", file.name()));
    let policy = Policy::parse(&M::describe(game), file.text())
        .map_err(|cause| problem(cause.to_string()))?;
    match M::new(game, &policy.features, Vec::new()) {
        Ok(_) => Ok(policy),
        Err(Problem { key, message, .. }) => Err(problem(format!("in its `{key}`, {message}"))),
    }
}
