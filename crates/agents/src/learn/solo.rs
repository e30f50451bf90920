//! The fast way to learn a solo game whose moves fit in one row.

use std::sync::Arc;

use arena_core::model::{
    Agent, AgentType, Context, Fault, Json, Position, Preparation, Problem, Scene, number_json,
};

use super::features::{CompiledFeatures, FeatureValues};
use super::file::GameDescription;
use super::learner::{LONG_EPISODE, MakeAgent};
use super::opponents::Opponents;
use super::q_function::{max_value, pick, pick_best};
use super::{Features, Learnable, Learner, Method, PerMove, Policy, Settings, agent, columns};

/// Moves between reports of progress: a few milliseconds.
const REPORT_INTERVAL: u64 = 1 << 12;

/// The agent `qlearning`.
pub fn agent_type<G: Learnable>() -> AgentType<G> {
    agent::declare::<G, FeatureExtractor<G>>(&G::DEFAULTS, Vec::new())
}

/// Turns positions into [`FeatureValues`].
struct FeatureExtractor<G: Learnable> {
    features: CompiledFeatures<G, ()>,
    spare: Option<G::State>,
}

impl<G: Learnable> FeatureExtractor<G> {
    #[inline]
    fn extract(
        &mut self,
        game: &G,
        state: &G::State,
        policy: &Policy,
        observed: &mut FeatureValues,
    ) -> Result<(), Fault> {
        observed.legal = game.legal_columns(state);
        let spare = self.spare.get_or_insert_with(|| state.clone());
        match &mut self.features {
            CompiledFeatures::Table => observed.key.rewrite(|key| game.table_key(state, key)),
            CompiledFeatures::Simple(()) => {
                observed.features.resize(G::SIMPLE.len(), PerMove::default());
                game.simple_features(state, spare, &mut observed.features);
            }
            CompiledFeatures::Formulas(formulas) => {
                for column in columns(observed.legal) {
                    game.preview(state, game.move_in(state, column), spare);
                    let scene = Scene::new(game, state, spare, 0);
                    formulas.measure(&scene, column, &mut observed.features)?;
                }
            }
        }

        policy.values.look_up(observed);
        Ok(())
    }
}

impl<G: Learnable> Method<G> for FeatureExtractor<G> {
    type Greedy = Greedy<G>;

    fn describe(game: &G) -> GameDescription {
        GameDescription {
            game: G::NAME.to_owned(),
            command: format!("arena train {}", G::NAME),
            simple: G::SIMPLE.iter().map(|&name| name.to_owned()).collect(),
            table_scope: game.table_scope(),
        }
    }

    fn new(game: &G, features: &Features, _: Opponents<G>) -> Result<Self, Problem> {
        let features = CompiledFeatures::new(game, features, || Ok(CompiledFeatures::Simple(())))?;
        Ok(Self { features, spare: None })
    }

    fn greedy(game: &G, policy: Arc<Policy>) -> Result<MakeAgent<Greedy<G>>, Problem> {
        let Self { features, .. } = Self::new(game, &policy.features, Vec::new())?;
        Ok(Box::new(move || Greedy {
            policy: policy.clone(),
            extractor: Self { features: features.clone(), spare: None },
            observed: FeatureValues::default(),
            q_values: PerMove::default(),
        }))
    }

    fn play_batch(
        &mut self,
        game: &G,
        learner: &mut Learner,
        episodes: u64,
        preparation: &Preparation,
    ) -> Result<(), Fault> {
        // References, so that a swap moves no features.
        let mut now = &mut FeatureValues::default();
        let mut next = &mut FeatureValues::default();
        let Settings { exploration, discount, rewards, .. } = learner.training;

        let batch_end = learner.moves + REPORT_INTERVAL;
        while learner.episodes < episodes && learner.moves < batch_end {
            let mut state = game.start(learner.episodes, &mut learner.rng);
            let mut score = game.outcome(&state).score as f64;
            self.extract(game, &state, &learner.policy, now)?;
            learner.add_row(now)?;
            while game.turn(&state).is_some() {
                if learner.moves.is_multiple_of(REPORT_INTERVAL)
                    && learner.moves > batch_end + LONG_EPISODE
                {
                    preparation.progress("training", learner.episodes, episodes)?;
                }

                let q_values = learner.policy.values.q_values(now);
                let column = if learner.rng.unit() < exploration {
                    pick(now.legal, &mut learner.rng)
                } else {
                    pick_best(&q_values, now.legal, &mut learner.rng)
                };
                let mv = game.move_in(&state, column);
                game.play(&mut state, mv, &mut learner.rng);
                learner.moves += 1;

                let outcome = game.outcome(&state);
                let reward = outcome.score as f64 - score;
                score += reward;
                let future = if game.turn(&state).is_some() {
                    self.extract(game, &state, &learner.policy, next)?;
                    learner.add_row(next)?;
                    discount * max_value(&learner.policy.values.q_values(next))
                } else {
                    rewards.of(outcome.ending)
                };

                learner.learn(now, column, reward + future - q_values[column])?;
                std::mem::swap(&mut now, &mut next);
            }
            learner.episodes += 1;
        }
        Ok(())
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
        self.extractor.extract(game, state, &self.policy, &mut self.observed)?;
        self.q_values = self.policy.values.q_values(&self.observed);
        Ok(game.move_in(state, pick_best(&self.q_values, self.observed.legal, context.rng())))
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), number_json(max_value(&self.q_values)));
        let values = columns(self.observed.legal).map(|column| number_json(self.q_values[column]));
        answer.insert("values".to_owned(), values.collect::<Json>());
        self.policy.explain(answer);
    }
}
