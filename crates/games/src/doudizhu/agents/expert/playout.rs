//! Plays guessed worlds on from a decision, with each seat choosing from what it knows.

use arena_core::model::maths::scramble;
use arena_core::model::{OwnedContext, Rng};

use super::judge::{Goal, Judge, Rated};
use super::rules_of_thumb::RulesOfThumb;
use super::world::World;
use crate::doudizhu::cards::Hand;
use crate::doudizhu::cards::hashing::FastMap;
use crate::doudizhu::cards::play::Play;
use crate::doudizhu::rules::state::State;

/// What the rest of the game counts for against the estimate at a turn.
const LAMBDA: f32 = 0.85;
/// A play-out stops once the seat's log-odds are this far from even.
const DECIDED: f32 = 4.0;
/// About what a play by rules of thumb costs, in nodes.
const RULE_NODES: u64 = 2;
/// The most ratings that are remembered at once.
const MAX_KNOWN: usize = 200_000;

/// Opponents who play by rules of thumb. They have the same luck whichever play is tried.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    agent: usize,
    luck: u64,
}

impl Rival {
    pub fn random(rng: &mut Rng) -> Self {
        Self { agent: RulesOfThumb::pick(rng), luck: rng.next_u64() }
    }
}

/// The play-outs of one decision.
pub(super) struct Playouts<'a> {
    pub judge: &'a mut Judge,
    rules: &'a mut RulesOfThumb,
    goal: Goal,
    /// The game so far, for the agents that play by rules of thumb.
    state: State,
    /// The network's choice by the plays since the decision, and the hand. Many worlds share them.
    known: FastMap<(u64, Hand), Rated>,
}

impl<'a> Playouts<'a> {
    pub fn new(
        judge: &'a mut Judge,
        rules: &'a mut RulesOfThumb,
        goal: Goal,
        state: State,
    ) -> Self {
        Self { judge, rules, goal, state, known: FastMap::default() }
    }

    /// What `play` is worth to the seat to move, whose opponents play as the network does or as
    /// `rival`. The result is blended with the seat's own estimates on the way, which carry
    /// much less noise than a win or a loss.
    pub fn run(&mut self, start: &World, mut play: Play, rival: Option<Rival>) -> f32 {
        let mut world = *start;
        let seat = start.table.turn();
        let mut rival = rival.map(|Rival { agent, luck }| {
            let mut state = self.state.clone();
            state.table = world.table;
            (agent, state, OwnedContext::new(luck))
        });

        let mut result = 0.0;
        let mut share = 1.0;
        let mut path = 0;
        self.judge.nodes += 1;
        loop {
            world.play(play);
            rival.iter_mut().for_each(|(_, state, _)| state.play(play));
            path = scramble(scramble(path) ^ !play.cards.bits());
            if let Some(winner) = world.table.winner() {
                let end = self.goal.value_of_end(world.table.allied(seat, winner), world.stake);
                return result + share * end;
            }

            let is_ours = world.table.allied(seat, world.table.turn());
            if world.table.choices().must_pass() {
                play = Play::PASS;
            } else if let Some((agent, state, parts)) = rival.as_mut().filter(|_| !is_ours) {
                self.judge.nodes += RULE_NODES;
                play = self.rules.play(*agent, state, &mut parts.context());
            } else {
                let best = self.choice(&world, path, if is_ours { self.goal } else { Goal::Win });
                play = best.play;
                if world.table.turn() == seat {
                    let value = best.value(self.goal);
                    if best.forecast.log_odds.abs() > DECIDED {
                        return result + share * value;
                    }
                    result += share * (1.0 - LAMBDA) * value;
                    share *= LAMBDA;
                }
            }
        }
    }

    fn choice(&mut self, world: &World, path: u64, goal: Goal) -> Rated {
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
        }
        let key = (path, world.table.hands[world.table.turn()]);
        *self.known.entry(key).or_insert_with(|| self.judge.rate(world, goal))
    }
}
