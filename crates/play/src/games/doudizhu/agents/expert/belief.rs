//! Inference: guesses at the hidden hands, kept in proportion to how well they explain the play.

use super::judge::Judge;
use super::world::World;
use crate::games::doudizhu::cards::play::Play;
use crate::games::doudizhu::rules::view::View;
use crate::model::{Context, Rng, Seat};

/// The most guesses that are held at once.
const MAX_GUESSES: u32 = 50_000;
/// A play that is this many log-odds worse than another is chosen e times less often.
const TEMPERATURE: f32 = 0.3;
/// The chance that a player makes any play at all. It keeps strange play from ruling out the truth.
const WHIM: f32 = 0.15;
/// A replay may stop once its weight is below this share of the mean.
const FLOOR: f64 = 0.5;

/// Worlds that fit what a seat has seen.
#[derive(Default)]
pub(super) struct Belief {
    /// Each with the sum of the weights up to its own.
    worlds: Vec<(World, f64)>,
    /// Where in the total weight the last draw fell, from 0 to 1.
    position: f64,
}

impl Belief {
    /// Deals the unseen cards and replays the game with them, until `nodes` are spent.
    pub fn infer(&mut self, view: View, judge: &mut Judge, nodes: u64, context: &mut Context) {
        let plays: Vec<Play> = view.plays().map(|(_, play)| play).collect();
        let (limit, mut total, mut tries) = (judge.nodes + nodes, 0.0, 0);
        self.worlds.clear();

        while tries == 0 || (judge.nodes < limit && tries < MAX_GUESSES && !context.cancelled()) {
            let mut world = World::rewound(view, view.guess_hands(context.rng()), &plays);
            let floor = FLOOR * total / f64::from(tries.max(1));
            let weight = replay(&mut world, &plays, view.seat(), judge, floor, context.rng());
            tries += 1;
            judge.nodes += 1;
            if weight > 0.0 {
                total += weight;
                self.worlds.push((world, total));
            }
        }

        self.position = context.rng().unit();
    }

    /// A world, by its weight. Steps of the golden ratio spread any number of draws evenly.
    pub fn draw(&mut self) -> World {
        self.position = (self.position + 0.618_033_988_749_895).fract();
        let last = self.worlds.len() - 1;
        let weight = self.position * self.worlds[last].1;
        self.worlds[self.worlds.partition_point(|&(_, sum)| sum <= weight).min(last)].0
    }
}

/// Makes `plays` in the world, and returns how likely the other seats were to choose theirs. Below
/// `floor` a world is either dropped or has its weight raised to it, by a fair draw.
fn replay(
    world: &mut World,
    plays: &[Play],
    seat: Seat,
    judge: &mut Judge,
    floor: f64,
    rng: &mut Rng,
) -> f64 {
    let (mut weight, cut) = (1.0, floor * rng.unit());
    for &play in plays {
        if world.table.turn() != seat && !world.table.choices().must_pass() {
            weight *= likelihood(judge, world, play);
            if weight < cut {
                return 0.0;
            }
        }
        world.play(play);
    }

    weight.max(floor).max(f64::MIN_POSITIVE)
}

/// The chance that a sensible but fallible player makes `play`.
fn likelihood(judge: &mut Judge, world: &World, play: Play) -> f64 {
    let best = judge.rate(world).log_odds;
    let (mut chosen, mut total) = (0.0, 0.0);
    for rated in &judge.rated {
        let appeal = libm::expf((rated.log_odds - best).max(-20.0) / TEMPERATURE);
        total += appeal;
        if rated.play == play {
            chosen = appeal;
        }
    }

    f64::from((1.0 - WHIM) * chosen / total + WHIM / judge.rated.len() as f32)
}
