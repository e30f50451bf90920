//! Trains `expert` by games against itself and the heuristic agents: first its network, and then
//! its model of the hidden hands.

mod rms_prop;
mod self_play;

use std::sync::Arc;

use arena_core::model::cpu::widely_vectorised;
use arena_core::model::{Fault, OwnedContext, Param, Params, Preparation, Problem, Rng, Trained};
use serde::{Deserialize, Serialize};

use self::rms_prop::RmsProp;
use self::self_play::SelfPlay;
use super::DouDizhu;
use super::engine::determinisation::Determinisation;
use super::engine::evaluator::Evaluator;
use super::engine::hand_model::{Clues, HandModel};
use super::engine::network::Network;
use super::engine::sampler::HandSampler;
use super::engine::weights::Weights;
use super::rules::{Play, View};

/// The games behind one step of the network.
const BATCH_GAMES: u64 = 32;
/// The first learning rates. Each falls evenly to 0.
const NETWORK_RATE: f32 = 0.0007;
const HAND_MODEL_RATE: f32 = 0.002;
/// The hand model gets one game for this many of the network's.
const NETWORK_GAMES_PER_MODEL_GAME: u64 = 32;
/// It learns from one turn in this many.
const TURNS_PER_MODEL_STEP: u32 = 4;
/// The sampler's steps from the true hands, in contrastive divergence.
const CONTRAST_STEPS: u32 = 48;

/// What the training of `expert` takes.
pub fn settings() -> [Param; 3] {
    [
        Param::int("games", 1..=1_000_000_000_000, "Games to learn from").computed_default(
            "2400000 for three players, 600000 for four, and 20000 with `network`",
        ),
        Param::int("training_seed", i64::MIN..=i64::MAX, "Seeds the first weights and the games")
            .default(1),
        Param::file(
            "network",
            "Keep this file's network, and learn only to infer the hidden hands",
        ),
    ]
}

/// Trains with the values of [`settings`].
pub(super) fn train(
    game: &DouDizhu,
    params: &Params,
    preparation: &Preparation,
) -> Result<Trained, Fault> {
    let players = game.players;
    let seed = params.int("training_seed").cast_unsigned();
    let given_games = params.optional_int("games").map(i64::cast_unsigned);

    let kept_network = kept_network(players, params)?;
    let (network_games, model_games) = if kept_network.is_some() {
        (0, given_games.unwrap_or(20_000))
    } else {
        let games = given_games.unwrap_or(if players == 3 { 2_400_000 } else { 600_000 });
        (games, games / NETWORK_GAMES_PER_MODEL_GAME)
    };
    let training = Training { players, seed, network_games, model_games, preparation };

    let start = || match kept_network {
        Some(network) => Stage::HandModel(training.start_hand_model(network)),
        None => Stage::Network(training.start_network()),
    };
    let stage = match preparation.resumed()?.unwrap_or_else(start) {
        Stage::Network(stage) => training.start_hand_model(training.train_network(stage)?),
        Stage::HandModel(stage) => stage,
    };
    Ok(Trained { file: training.train_hand_model(stage)?.to_text(), summary: None })
}

fn kept_network(players: usize, params: &Params) -> Result<Option<Arc<Network>>, Problem> {
    let Some(file) = params.attachment("network") else { return Ok(None) };
    let weights = Weights::from_text(players, file.text()).map_err(|cause| {
        let fix = format!("give --network a file of weights for {players} players");
        Problem::new("network", format!("{}: {cause}; {fix}", file.name()))
    })?;
    Ok(Some(weights.network))
}

/// How far a training has come. A checkpoint holds it.
#[derive(Serialize, Deserialize)]
enum Stage {
    Network(NetworkStage),
    HandModel(HandModelStage),
}

#[derive(Serialize, Deserialize)]
struct NetworkStage {
    games_done: u64,
    rng: Rng,
    network: Arc<Network>,
    optimiser: RmsProp,
}

#[derive(Serialize, Deserialize)]
struct HandModelStage {
    games_done: u64,
    rng: Rng,
    network: Arc<Network>,
    /// The model's weights, one kind of clue after another.
    weights: Vec<f32>,
}

struct Training<'a, 'b> {
    players: usize,
    seed: u64,
    network_games: u64,
    model_games: u64,
    preparation: &'a Preparation<'b>,
}

impl Training<'_, '_> {
    /// Fails once the training is cancelled.
    fn checkpoint(&self, games_done: u64, stage: impl FnOnce() -> Stage) -> Result<(), Fault> {
        self.preparation.checkpoint(games_done, self.network_games + self.model_games, stage)
    }

    fn start_network(&self) -> NetworkStage {
        let mut rng = Rng::from_seed(self.seed);
        let optimiser = RmsProp::new(self.players, &mut rng);
        let network = Arc::new(Network::zero(self.players));
        NetworkStage { games_done: 0, rng, network, optimiser }
    }

    fn train_network(&self, stage: NetworkStage) -> Result<Arc<Network>, Fault> {
        let NetworkStage { games_done, rng, network, mut optimiser } = stage;
        let games = self.network_games;
        let mut owned_context = OwnedContext::new(self.seed);
        let context = &mut owned_context.context();
        *context.rng() = rng;
        let mut self_play = SelfPlay::new(self.players, Evaluator::new(network));

        for done in (games_done..games).step_by(BATCH_GAMES as usize) {
            self.checkpoint(done, || {
                Stage::Network(NetworkStage {
                    games_done: done,
                    rng: context.rng().clone(),
                    network: Arc::clone(&self_play.evaluator.network),
                    optimiser: optimiser.clone(),
                })
            })?;
            self_play.examples.clear();
            for _ in 0..BATCH_GAMES.min(games - done) {
                self_play.play_game(context);
            }

            let learning_rate = NETWORK_RATE * (1.0 - done as f32 / games as f32);
            let network = Arc::make_mut(&mut self_play.evaluator.network);
            widely_vectorised(
                #[inline(always)]
                || optimiser.step(network, &self_play.examples, learning_rate),
            );
        }

        Ok(self_play.evaluator.network)
    }

    fn start_hand_model(&self, network: Arc<Network>) -> HandModelStage {
        let weights = HandModel::zero().0.into_flattened();
        HandModelStage { games_done: 0, rng: Rng::from_seed(!self.seed), network, weights }
    }

    fn train_hand_model(&self, stage: HandModelStage) -> Result<Weights, Fault> {
        let HandModelStage { games_done, rng, network, weights } = stage;
        let mut owned_context = OwnedContext::new(self.seed);
        let context = &mut owned_context.context();
        *context.rng() = rng;
        let mut self_play = SelfPlay::new(self.players, Evaluator::new(Arc::clone(&network)));
        let mut model = HandModel(weights.as_chunks().0.to_vec());

        for done in games_done..self.model_games {
            self.checkpoint(self.network_games + done, || {
                Stage::HandModel(HandModelStage {
                    games_done: done,
                    rng: context.rng().clone(),
                    network: Arc::clone(&network),
                    weights: model.0.as_flattened().to_vec(),
                })
            })?;
            self_play.examples.clear();
            let (start, plays) = self_play.play_game(context);
            let has_open_hands = start.table.players() == 2;
            if has_open_hands {
                continue;
            }

            let learning_rate = HAND_MODEL_RATE * (1.0 - done as f32 / self.model_games as f32);
            for turn in 1..plays.len() {
                if context.rng().below(TURNS_PER_MODEL_STEP) == 0 {
                    contrastive_step(
                        &mut model,
                        &start,
                        &plays[..turn],
                        learning_rate,
                        context.rng(),
                    );
                }
            }
        }
        Ok(Weights { network, hand_model: Arc::new(model) })
    }
}

/// Contrastive divergence: the model moves towards the true hands, and away from those that the
/// sampler reaches from them in a few steps.
fn contrastive_step(
    model: &mut HandModel,
    start: &Determinisation,
    plays: &[Play],
    learning_rate: f32,
    rng: &mut Rng,
) {
    let state = start.state_after(plays);
    let clues = Clues::of_game(start, plays);
    let view = View::new(&state, state.table.turn());
    let held = state.table.hands;
    let guessed = HandSampler::new(view, held, model, &clues).sample(CONTRAST_STEPS, rng);
    for seat in (0..view.players()).filter(|&seat| held[seat] != guessed[seat]) {
        model.learn(&clues.0[seat], view.variant(), held[seat], guessed[seat], learning_rate);
    }
}
