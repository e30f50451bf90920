//! Trains the expert by games against itself and the heuristic agents: first its
//! network, and then its tells.

mod learner;
mod practice;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::cpu::widely_vectorised;
use arena_core::model::{OwnedContext, Rng};

use self::learner::Learner;
use self::practice::Practice;
use super::belief::Belief;
use super::judge::Judge;
use super::network::Network;
use super::tells::{Clues, Tells};
use super::weights::Weights;
use super::world::World;
use crate::doudizhu::cards::play::Play;
use crate::doudizhu::rules::view::View;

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
    pub fn keeping_network(self, text: &str) -> Result<Self, String> {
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
        let tells = self.teach_tells(&network, &mut |done| go_on(self.network_games + done))?;
        Some(Weights { network, tells: Arc::new(tells) })
    }

    fn teach_network(&self, go_on: &mut dyn FnMut(u64) -> Option<()>) -> Option<Arc<Network>> {
        let Self { players, network_games: games, seed, .. } = *self;
        let mut parts = OwnedContext::new(seed);
        let context = &mut parts.context();
        let mut learner = Learner::new(players, context.rng());
        let mut practice = Practice::new(players, Judge::new(Arc::new(Network::zero(players))));

        for done in (0..games).step_by(BATCH as usize) {
            go_on(done)?;
            practice.lessons.clear();
            for _ in 0..BATCH.min(games - done) {
                practice.play_game(context);
            }

            let rate = RATE * (1.0 - done as f32 / games as f32);
            let network = Arc::make_mut(&mut practice.judge.network);
            widely_vectorised(
                #[inline(always)]
                || learner.study(network, &practice.lessons, rate),
            );
        }

        Some(practice.judge.network)
    }

    fn teach_tells(
        &self,
        network: &Arc<Network>,
        go_on: &mut dyn FnMut(u64) -> Option<()>,
    ) -> Option<Tells> {
        let mut parts = OwnedContext::new(!self.seed);
        let context = &mut parts.context();
        let mut practice = Practice::new(self.players, Judge::new(Arc::clone(network)));
        let mut tells = Tells::zero();
        let games = self.tell_games;

        for done in 0..games {
            go_on(done)?;
            practice.lessons.clear();
            let (start, plays) = practice.play_game(context);

            let rate = TELL_RATE * (1.0 - done as f32 / games as f32);
            for turn in 1..plays.len() {
                if start.table.players() > 2 && context.rng().below(TURNS_IN_A_TELL_LESSON) == 0 {
                    contrast(&mut tells, &start, &plays[..turn], rate, context.rng());
                }
            }
        }
        Some(tells)
    }
}

/// Contrastive divergence: the tells move towards the true hands, and away from where the seat to
/// move would stray from them.
fn contrast(tells: &mut Tells, start: &World, plays: &[Play], rate: f32, rng: &mut Rng) {
    let state = start.state_after(plays);
    let clues = Clues::of_game(start, plays);
    let view = View::new(&state, state.table.turn());
    let held = state.table.hands;
    let guessed = Belief::new(view, held, tells, &clues).walk(TELL_STEPS, rng);
    for seat in (0..view.players()).filter(|&seat| held[seat] != guessed[seat]) {
        tells.learn(&clues.0[seat], view.rules(), held[seat], guessed[seat], rate);
    }
}
