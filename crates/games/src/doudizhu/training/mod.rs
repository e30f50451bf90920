//! Trains `expert`.

mod rms_prop;
mod self_play;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::cpu::widely_vectorised;
use arena_core::model::{OwnedContext, Rng};

use self::rms_prop::RmsProp;
use self::self_play::SelfPlay;
use super::engine::determinisation::Determinisation;
use super::engine::evaluator::Evaluator;
use super::engine::hand_model::{Clues, HandModel};
use super::engine::network::Network;
use super::engine::sampler::HandSampler;
use super::engine::weights::Weights;
use super::rules::{Play, View};

/// The games behind one step of the network.
const BATCH: u64 = 32;
/// The size of the first step of the network, and of the tells. Each falls evenly to 0.
const RATE: f32 = 0.0007;
const TELL_RATE: f32 = 0.002;
/// The tells get one game for so many of the network's, and learn from one turn in so many.
const GAMES_IN_A_TELL_GAME: u64 = 32;
const TURNS_IN_A_TELL_LESSON: u32 = 4;
/// How far a guess walks from the true hands.
const TELL_STEPS: u32 = 48;

/// What decides the weights.
pub struct Training {
    players: usize,
    seed: u64,
    /// A network to keep, or else the games that teach a new one.
    kept: Option<Arc<Network>>,
    network_games: u64,
    tell_games: u64,
}

impl Training {
    /// Teaches a network with so many games, and then its tells with a few more.
    pub fn new(players: usize, games: u64, seed: u64) -> Self {
        Self {
            players,
            seed,
            kept: None,
            network_games: games,
            tell_games: games / GAMES_IN_A_TELL_GAME,
        }
    }

    /// Keeps the network of a weights file, and spends the games on the tells.
    pub fn keeping_network(self, text: &str) -> Result<Self, arena_core::text::InputError> {
        let kept = Some(Weights::from_text(self.players, text)?.network);
        Ok(Self { kept, network_games: 0, tell_games: self.network_games, ..self })
    }

    /// The weights, or `None` if cancelled. `progress` hears how many games are done, of how many.
    pub fn run(&self, cancel: &AtomicBool, mut progress: impl FnMut(u64, u64)) -> Option<Weights> {
        let mut go_on = |done| {
            progress(done, self.network_games + self.tell_games);
            (!cancel.load(Ordering::Relaxed)).then_some(())
        };

        let network = self.kept.clone().or_else(|| self.teach_network(&mut go_on))?;
        let hand_model =
            self.teach_tells(&network, &mut |done| go_on(self.network_games + done))?;
        Some(Weights { network, hand_model: Arc::new(hand_model) })
    }

    fn teach_network(&self, go_on: &mut dyn FnMut(u64) -> Option<()>) -> Option<Arc<Network>> {
        let Self { players, network_games: games, seed, .. } = *self;
        let mut parts = OwnedContext::new(seed);
        let context = &mut parts.context();
        let mut optimiser = RmsProp::new(players, context.rng());
        let mut self_play =
            SelfPlay::new(players, Evaluator::new(Arc::new(Network::zero(players))));

        for done in (0..games).step_by(BATCH as usize) {
            go_on(done)?;
            self_play.examples.clear();
            for _ in 0..BATCH.min(games - done) {
                self_play.play_game(context);
            }

            let rate = RATE * (1.0 - done as f32 / games as f32);
            let network = Arc::make_mut(&mut self_play.evaluator.network);
            widely_vectorised(
                #[inline(always)]
                || optimiser.step(network, &self_play.examples, rate),
            );
        }

        Some(self_play.evaluator.network)
    }

    fn teach_tells(
        &self,
        network: &Arc<Network>,
        go_on: &mut dyn FnMut(u64) -> Option<()>,
    ) -> Option<HandModel> {
        let mut parts = OwnedContext::new(!self.seed);
        let context = &mut parts.context();
        let mut self_play = SelfPlay::new(self.players, Evaluator::new(Arc::clone(network)));
        let mut hand_model = HandModel::zero();
        let games = self.tell_games;

        for done in 0..games {
            go_on(done)?;
            self_play.examples.clear();
            let (start, plays) = self_play.play_game(context);

            let rate = TELL_RATE * (1.0 - done as f32 / games as f32);
            for turn in 1..plays.len() {
                if start.table.players() > 2 && context.rng().below(TURNS_IN_A_TELL_LESSON) == 0 {
                    contrast(&mut hand_model, &start, &plays[..turn], rate, context.rng());
                }
            }
        }
        Some(hand_model)
    }
}

/// Contrastive divergence: the tells move towards the true hands, and away from where the seat to
/// move would stray from them.
fn contrast(
    hand_model: &mut HandModel,
    start: &Determinisation,
    plays: &[Play],
    rate: f32,
    rng: &mut Rng,
) {
    let state = start.state_after(plays);
    let clues = Clues::of_game(start, plays);
    let view = View::new(&state, state.table.turn());
    let held = state.table.hands;
    let guessed = HandSampler::new(view, held, hand_model, &clues).sample(TELL_STEPS, rng);
    for seat in (0..view.players()).filter(|&seat| held[seat] != guessed[seat]) {
        hand_model.learn(&clues.0[seat], view.variant(), held[seat], guessed[seat], rate);
    }
}
