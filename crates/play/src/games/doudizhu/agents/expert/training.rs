//! Trains the network from nothing by self-play, with Q(λ) over each seat's own turns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::features::{Features, Sight};
use super::judge::{Judge, Rated};
use super::network::{Network, vectorised};
use super::world::World;
use crate::games::doudizhu::cards::play::Play;
use crate::games::doudizhu::rules::deal::Deal;
use crate::games::doudizhu::rules::state::State;
use crate::games::doudizhu::rules::table::MAX_PLAYERS;
use crate::model::Rng;
use crate::model::maths::logistic;

/// Games whose turns are shuffled together, so that one step does not repeat the last.
const BATCH: u64 = 32;
/// The size of the first step. It falls evenly to 0.
const RATE: f32 = 0.004;
/// What the rest of the game counts for against the estimate at the seat's next turn.
const LAMBDA: f32 = 0.35;
/// The most log-odds that are added to a play at random, and the chance of any play at all.
const NOISE: f32 = 0.4;
const WILD_PLAY: f32 = 0.02;

/// What decides the weights.
#[doc(hidden)]
pub struct Training {
    pub players: usize,
    pub games: u64,
    pub seed: u64,
}

/// One turn, with the chance of winning that the network should have given it.
struct Lesson {
    world: World,
    play: Play,
    /// The network's estimate for the play made, and for the best one.
    estimates: [f32; 2],
    target: f32,
}

impl Training {
    /// The network, or `None` if cancelled. `progress` hears how many games are done.
    pub fn run(&self, cancel: &AtomicBool, mut progress: impl FnMut(u64)) -> Option<Network> {
        let Self { players, games, seed } = *self;
        let mut rng = Rng::from_seed(seed);
        let mut judge = Judge::new(Arc::new(Network::random(players, &mut rng)));
        let mut lessons = Vec::new();
        for done in (0..games).step_by(BATCH as usize) {
            if cancel.load(Ordering::Relaxed) {
                return None;
            }

            progress(done);
            lessons.clear();
            for _ in 0..BATCH.min(games - done) {
                play_game(players, &mut judge, &mut rng, &mut lessons);
            }

            rng.shuffle(&mut lessons);
            let rate = RATE * (1.0 - done as f32 / games as f32);
            let network = Arc::make_mut(&mut judge.network);
            vectorised(
                #[inline(always)]
                || study(network, &lessons, rate),
            );
        }

        Some(Arc::unwrap_or_clone(judge.network))
    }
}

fn play_game(players: usize, judge: &mut Judge, rng: &mut Rng, lessons: &mut Vec<Lesson>) {
    let (hands, kitty) = Deal::Full.hands(players, rng);
    let mut world = World::new(State::new(players, hands, kitty, 0).table, kitty);
    let first = lessons.len();

    while world.table.winner().is_none() {
        if world.table.choices().must_pass() {
            world.play(Play::PASS);
            continue;
        }
        let best = judge.rate(&world);
        if best.play.cards == world.table.choices().hand {
            world.play(best.play);
            break;
        }
        let Rated { play, log_odds } = explore(&judge.rated, rng);
        let estimates = [log_odds, best.log_odds].map(logistic);
        lessons.push(Lesson { world, play, estimates, target: 0.0 });
        world.play(play);
    }

    let won = |seat| f32::from(world.table.allied(seat, world.table.holder()));
    let mut returns: [f32; MAX_PLAYERS] = std::array::from_fn(won);
    for lesson in lessons[first..].iter_mut().rev() {
        let ([made, best], later) = (lesson.estimates, &mut returns[lesson.world.table.turn()]);
        lesson.target = later.clamp(0.0, 1.0);
        // What exploring cost is not held against the seat's earlier plays.
        *later = best + LAMBDA * (*later - made);
    }
}

/// Mostly a play that is near the best, and now and then any play.
fn explore(rated: &[Rated], rng: &mut Rng) -> Rated {
    if rng.unit() < f64::from(WILD_PLAY) {
        return rng.pick(rated);
    }
    let noise = NOISE / u32::MAX as f32;
    let noisy = rated.iter().map(|&rated| (rated.log_odds + noise * rng.next_u32() as f32, rated));
    noisy.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the seat to move has a play").1
}

#[inline(always)]
fn study(network: &mut Network, lessons: &[Lesson], rate: f32) {
    for lesson in lessons {
        let sight = Sight::new(&lesson.world);
        let (mut on, mut off) = (Features::new(), Features::new());
        sight.of_table(&mut on);
        sight.of_play(lesson.play, &mut on);
        sight.ended_by(lesson.play, &mut off);
        network.learn(sight.role, &on, &off, lesson.target, rate);
    }
}
