//! `qlearning`: greedy play from a policy that is learned before the games, or read from a file.

use std::sync::Arc;

use arena_core::model::{
    Agent, AgentType, Attachment, Context, Fault, Json, Lookup, Param, Params, Position,
    Preparation, Problem, Trained, number_json,
};

use super::features::{self, FeatureExtractor, FeatureValues};
use super::file::FORMAT;
use super::q_function::{max_value, pick_best};
use super::{AGENT, Learnable, Learner, PerMove, Policy, Settings, columns};

/// The agent `qlearning`.
pub fn agent_type<G: Learnable>() -> AgentType<G> {
    let help = "Learns the values of moves from games of its own, then plays greedily";
    AgentType::prepared_in_stages(AGENT, help, "episodes", |game: &G, params| {
        let mut learner = Learner::<G>::new(params)?;
        let saved = params.attachment("policy").map(|file| read(game, file)).transpose()?;
        let saved = saved.map(Arc::new);

        Ok(move |game: &G, episodes, preparation: &Preparation| {
            if saved.is_none() {
                let mut progress = |done| preparation.progress("training", done, episodes);
                learner.train_to(game, episodes, &mut progress)?;
            }

            let policy = saved.clone().unwrap_or_else(|| Arc::new(learner.policy.clone()));
            let extractor = FeatureExtractor::<G>::new(&policy.features)?;
            Ok(move |_: &G| Greedy {
                policy: Arc::clone(&policy),
                extractor: extractor.duplicate(),
                observed: FeatureValues::default(),
                q_values: PerMove::default(),
            })
        })
    })
    .params(Settings::params(&G::DEFAULTS))
    .params([Param::file("policy", "A file from `arena train` to play instead of training")
        .any_size_with(FORMAT)])
    .resolve(resolve)
    .trained_by([], train)
}

fn train<G: Learnable>(
    game: &G,
    params: &Params,
    preparation: &Preparation,
) -> Result<Trained, Fault> {
    let mut learner = Learner::<G>::new(params)?;
    learner.train_with_checkpoints(game, preparation)?;
    Ok(Trained { file: learner.to_text(game), summary: Some(learner.summary()) })
}

fn resolve<G: Learnable>(
    game: &G,
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    let Some(file) = params.attachment("policy") else {
        return Settings::resolve::<G>(params, lookup);
    };

    let policy = read(game, file)?;
    if let Some(key) = params.given.iter().find(|&key| key != "policy") {
        let message = format!("a saved policy is not trained again; keep `policy` or `{key}`");
        return Err(Problem::new(key, message));
    }

    // A default would show in tables as if the policy had been trained with it.
    params.values.retain(|key, _| key == "policy");
    params.set(features::KEY, policy.features.name());
    Ok(())
}

fn read<G: Learnable>(game: &G, file: &Attachment) -> Result<Policy, Problem> {
    let problem =
        |cause: String| Problem::new("policy", format!("cannot play {}: {cause}", file.name()));
    let policy = Policy::parse(game, file.text()).map_err(|cause| problem(cause.to_string()))?;
    match FeatureExtractor::<G>::new(&policy.features) {
        Ok(_) => Ok(policy),
        Err(Problem { key, message, .. }) => Err(problem(format!("in its `{key}`, {message}"))),
    }
}

struct Greedy<G: Learnable> {
    policy: Arc<Policy>,
    extractor: FeatureExtractor<G>,
    observed: FeatureValues,
    q_values: PerMove,
}

impl<G: Learnable> Agent<G> for Greedy<G> {
    fn choose(
        &mut self,
        game: &G,
        state: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.extractor.extract(game, state, &mut self.observed)?;
        self.policy.values.look_up(&mut self.observed);
        self.q_values = self.policy.values.q_values(&self.observed);
        Ok(game.move_in(state, pick_best(&self.q_values, self.observed.legal, context.rng())))
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), number_json(max_value(&self.q_values)));
        let values = columns(self.observed.legal).map(|column| number_json(self.q_values[column]));
        answer.insert("values".to_owned(), values.collect::<Json>());
        if !self.policy.names.is_empty() {
            answer.insert("weights".to_owned(), self.policy.weights().collect());
        }
    }
}
