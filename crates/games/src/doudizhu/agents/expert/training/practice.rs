//! Plays the games of a training, and turns them into lessons by Q(λ) over each seat's own turns.

use arena_core::model::{Context, Rng};

use super::super::judge::{Goal, Judge, Rated};
use super::super::rules_of_thumb::RulesOfThumb;
use super::super::world::World;
use crate::doudizhu::cards::play::Play;
use crate::doudizhu::rules::deal::Deal;
use crate::doudizhu::rules::state::State;
use crate::doudizhu::rules::table::MAX_PLAYERS;

/// What the rest of the game counts for against the estimate at the seat's next turn.
const LAMBDA: f32 = 0.35;
/// The most log-odds that are added to a play at random, and the chance of any play at all.
const NOISE: f32 = 0.4;
const WILD_PLAY: f64 = 0.02;
/// The share of games in which one side plays by rules of thumb.
const AGAINST_RULES: f64 = 0.375;
/// With one deck, the shares of games for two players and for the stake.
const TWO_PLAYERS: f64 = 0.03;
const FOR_THE_STAKE: f64 = 0.2;

/// How well a seat does.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub chance: f32,
    pub winnings: f32,
}

/// One turn, with what the network should have made of it.
pub(super) struct Lesson {
    pub world: World,
    pub play: Play,
    pub target: Worth,
    /// The network's estimates for the play made, and for the best plays.
    made: Worth,
    best: Worth,
}

pub(super) struct Practice {
    players: usize,
    pub judge: Judge,
    rules: RulesOfThumb,
    pub lessons: Vec<Lesson>,
}

impl Practice {
    pub fn new(players: usize, judge: Judge) -> Self {
        Self { players, judge, rules: RulesOfThumb::new(players), lessons: Vec::new() }
    }

    /// Plays one game, adds its lessons, and returns its start and its plays.
    pub fn play_game(&mut self, context: &mut Context) -> (World, Vec<Play>) {
        let rng = context.rng();
        let one_deck = self.players == 3;
        let players = if one_deck && rng.unit() < TWO_PLAYERS { 2 } else { self.players };
        let goal = if one_deck && rng.unit() < FOR_THE_STAKE { Goal::Stake } else { Goal::Win };
        let rival = (rng.unit() < AGAINST_RULES).then(|| RulesOfThumb::pick(rng));
        let rival_is_landlord = rng.below(2) == 0;

        let (hands, kitty) = Deal::Full.hands(players, rng);
        let mut state = State::new(players, hands, kitty, 0);
        let start = World::new(state.table, kitty);
        let first = self.lessons.len();
        let mut world = start;
        let mut plays = Vec::new();
        while world.table.winner().is_none() {
            let play = match rival.filter(|_| (world.table.turn() == 0) == rival_is_landlord) {
                _ if world.table.choices().must_pass() => Play::PASS,
                Some(agent) => self.rules.play(agent, &state, context),
                None => self.try_a_play(&world, goal, context.rng()),
            };
            world.play(play);
            state.play(play);
            plays.push(play);
        }

        set_targets(&mut self.lessons[first..], &world);
        (start, plays)
    }

    fn try_a_play(&mut self, world: &World, goal: Goal, rng: &mut Rng) -> Play {
        let best = self.judge.rate(world, goal);
        if best.play.cards == world.table.choices().hand {
            return best.play;
        }

        let rated = explore(&self.judge.rated, goal, rng);
        let made = Worth { chance: rated.chance(), winnings: rated.winnings() };
        let best = Worth {
            chance: self.judge.best(Goal::Win).chance(),
            winnings: self.judge.best(Goal::Stake).winnings(),
        };
        if rated.play.cards != world.table.choices().hand {
            self.lessons.push(Lesson { world: *world, play: rated.play, target: made, made, best });
        }
        rated.play
    }
}

/// Mostly a play that is near the best, and now and then any play.
fn explore(rated: &[Rated], goal: Goal, rng: &mut Rng) -> Rated {
    if rng.unit() < WILD_PLAY {
        return rng.pick(rated);
    }

    let noise = NOISE * goal.merit_scale(1.0) / u32::MAX as f32;
    let noisy =
        rated.iter().map(|rated| (rated.merit(goal) + noise * rng.next_u32() as f32, rated));
    *noisy.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the seat to move has a play").1
}

fn set_targets(lessons: &mut [Lesson], end: &World) {
    let mut returns: [Worth; MAX_PLAYERS] = std::array::from_fn(|seat| {
        let chance = f32::from(end.table.allied(seat, end.table.holder()));
        Worth { chance, winnings: end.stake * (2.0 * chance - 1.0) }
    });

    for Lesson { world, target, made, best, .. } in lessons.iter_mut().rev() {
        let later = &mut returns[world.table.turn()];
        *target = Worth { chance: later.chance.clamp(0.0, 1.0), ..*later };
        // What exploring cost is not held against the seat's earlier plays.
        later.chance = best.chance + LAMBDA * (later.chance - made.chance);
        later.winnings = best.winnings + LAMBDA * (later.winnings - made.winnings);
    }
}
