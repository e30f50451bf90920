//! Trains `expert` by games against itself and the heuristic agents: first its network, and then
//! its model of the hidden hands.

mod rms_prop;
mod self_play;

use std::sync::Arc;

use arena_core::model::cpu::widely_vectorised;
use arena_core::model::{Fault, OwnedContext, Param, Params, Preparation, Problem, Rng, Trained};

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

pub(super) fn settings() -> [Param; 3] {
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
    let given_games = params.get("games").map(|_| params.int("games") as u64);

    let weights = if let Some(network) = kept_network(players, params)? {
        let model_games = given_games.unwrap_or(20_000);
        let training = Training { players, seed, network_games: 0, model_games, preparation };
        Weights { hand_model: training.train_hand_model(&network)?, network }
    } else {
        let network_games = given_games.unwrap_or(if players == 3 { 2_400_000 } else { 600_000 });
        let model_games = network_games / NETWORK_GAMES_PER_MODEL_GAME;
        let training = Training { players, seed, network_games, model_games, preparation };
        let network = training.train_network()?;
        Weights { hand_model: training.train_hand_model(&network)?, network }
    };
    Ok(Trained { file: weights.to_text(), summary: None })
}

fn kept_network(players: usize, params: &Params) -> Result<Option<Arc<Network>>, Problem> {
    let Some(file) = params.attachment("network") else { return Ok(None) };
    let weights = Weights::from_text(players, file.text()).map_err(|cause| {
        let fix = format!("give --network a file of weights for {players} players");
        Problem::new("network", format!("{}: {cause}; {fix}", file.name()))
    })?;
    Ok(Some(weights.network))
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
    fn report(&self, games_done: u64) -> Result<(), Fault> {
        self.preparation.progress("training", games_done, self.network_games + self.model_games)
    }

    fn train_network(&self) -> Result<Arc<Network>, Fault> {
        let games = self.network_games;
        let mut owned_context = OwnedContext::new(self.seed);
        let context = &mut owned_context.context();
        let mut optimiser = RmsProp::new(self.players, context.rng());
        let evaluator = Evaluator::new(Arc::new(Network::zero(self.players)));
        let mut self_play = SelfPlay::new(self.players, evaluator);

        for done in (0..games).step_by(BATCH_GAMES as usize) {
            self.report(done)?;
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

    fn train_hand_model(&self, network: &Arc<Network>) -> Result<Arc<HandModel>, Fault> {
        let mut owned_context = OwnedContext::new(!self.seed);
        let context = &mut owned_context.context();
        let mut self_play = SelfPlay::new(self.players, Evaluator::new(Arc::clone(network)));
        let mut model = HandModel::zero();

        for done in 0..self.model_games {
            self.report(self.network_games + done)?;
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
        Ok(Arc::new(model))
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
