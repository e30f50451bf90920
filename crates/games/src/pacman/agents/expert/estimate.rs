//! What the expert takes a position to be worth: roughly the final score, with time and risk at a
//! higher price than the rules put on them.

use arena_core::model::Ending;

use super::prices::Prices;
use super::strategy::{Danger, Strategy};
use super::tour::Tour;
use crate::pacman::Pacman;
use crate::pacman::ghosts::GhostAgent;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::{FOOD_POINTS, SCARED_MOVES, State, WIN_POINTS};

/// Idle steps that double the price of a step. It rises so that he never waits for ever.
const RESTLESS_AFTER: f32 = 25.0;
/// The most ghosts that one capsule is expected to yield.
const MAX_CATCH: usize = 4;
/// Idle steps after which a capsule is no longer worth keeping.
const PATIENCE: f32 = 60.0;
/// What a scared ghost is worth right beside him: a little less than eating it.
const PREY: f32 = 195.0;
/// The price of a step among no, one, two, and three or more directional ghosts, which pursue him,
/// where no table tells.
const HAZARD: [f32; 4] = [0.0, 0.0, 10.0, 25.0];
/// For how many steps an uneaten capsule is expected to shield him.
const COVER: f32 = 16.0;
/// More steps than a search can add to the tour.
const MAX_DETOUR: u32 = 80;
/// What part of a pocket's price he pays to clear it now: with a capsule left that could do it more
/// cheaply, and with none.
const EARLY_SHARE: f32 = 0.2;
const LATE_SHARE: f32 = 0.7;

/// The prices for one move's search.
pub(super) struct Estimator<'a> {
    pub prices: Prices,
    step: f32,
    capsule: f32,
    is_pursued: bool,
    /// As [`HAZARD`].
    hazards: [f32; 4],
    death: f32,
    first_step: u32,
    dangers: &'a [Danger],
    /// The part of its price that each costs until it is cleared.
    share: f32,
    raid: Option<&'a Danger>,
}

impl<'a> Estimator<'a> {
    /// `idle` counts the steps since he last won points.
    pub fn new(
        game: &Pacman,
        root: &State,
        tour: &Tour,
        prices: Prices,
        idle: u32,
        strategy: Option<&'a Strategy>,
    ) -> Self {
        // With a strategy, errands keep him going.
        let unrest = if strategy.is_some() { 0.0 } else { idle as f32 / RESTLESS_AFTER };
        let is_pursued = game.ghost_agent == GhostAgent::Directional;
        let hazards = strategy.map_or(HAZARD, |strategy| {
            [0, 1, 2, 2].map(|ghosts| prices.death * strategy.errands.hazards.rates[ghosts])
        });
        let dangers = strategy.map_or(&[][..], |strategy| &strategy.dangers);
        let share = if tour.capsules_left > 0 { EARLY_SHARE } else { LATE_SHARE };

        // On a raid he hurries, and spares the next capsule for the next pocket.
        let raid = strategy.and_then(|strategy| strategy.raid(game, root));
        let stake = raid.map_or(0.0, |raid| raid.price);
        let step = prices.step * (1.0 + unrest * unrest) + stake / f32::from(SCARED_MOVES);
        let patience = (1.0 - idle as f32 / PATIENCE).max(0.0);
        let capsule = prices.capsule * root.ghosts.len().min(MAX_CATCH) as f32 * patience + stake;

        // Dying must never be a way to save the price of the walk.
        let risk =
            if is_pursued { hazard(hazards, root.ghosts.len()) * tour.length as f32 } else { 0.0 };
        let risk = risk + stake + share * uncleared(dangers, root);
        let death =
            sure_points(root) - prices.death - risk - step * (tour.length + MAX_DETOUR) as f32;
        let first_step = root.status.steps;
        Self { prices, step, capsule, is_pursued, hazards, death, first_step, dangers, share, raid }
    }

    #[inline]
    pub fn rate(&self, game: &Pacman, state: &State, tour: &Tour) -> f32 {
        let steps = (state.status.steps - self.first_step) as f32;
        // The score has already paid 1 for each step.
        let banked = sure_points(state) - (self.step - 1.0) * steps;
        match state.status.ending {
            None => banked + self.prospects(game, state, tour),
            Some(Ending::WIN) => banked,
            // A later death leaves the ghosts more time to blunder.
            Some(_) => self.death + steps,
        }
    }

    /// The ghosts still to be eaten, less the price of the rest of the walk.
    #[inline]
    fn prospects(&self, game: &Pacman, state: &State, tour: &Tour) -> f32 {
        let walk = tour.length_from(game, state.status.pacman) as f32;
        let capsules = tour.capsules_left as f32;
        let exposed = if self.is_pursued { (walk - COVER * capsules).max(0.0) } else { 0.0 };
        let full_hazard = hazard(self.hazards, state.ghosts.len());
        let pockets = self.share * uncleared(self.dangers, state);
        let base = self.capsule * capsules - full_hazard * exposed - pockets;

        let timer = state.ghosts.iter().map(|ghost| ghost.timer).max().unwrap_or(0);
        if let Some(raid) = self.raid {
            // He does not hunt, and leaves one ghost scared until he is through.
            let has_failed = timer == 0 && !raid.pocket.is_cleared(state);
            return base - self.step * walk - if has_failed { raid.price } else { 0.0 };
        } else if timer == 0 {
            return base - self.step * walk;
        }

        // An eaten ghost comes back dangerous, so it may be better to leave them scared.
        let dangerous = state.ghosts.iter().filter(|ghost| !ghost.is_scared()).count();
        let respite = (full_hazard - hazard(self.hazards, dangerous)) * exposed.min(timer.into());
        let (catch, end) = self.hunt(game, state);
        let hunting = catch - self.step * tour.length_from(game, end) as f32;
        base + if self.is_pursued { hunting.max(respite - self.step * walk) } else { hunting }
    }

    /// What chasing the scared ghosts yields, nearest first, and where the chase ends.
    fn hunt(&self, game: &Pacman, state: &State) -> (f32, Point) {
        let mut here = state.status.pacman;
        let mut catch = 0.0;
        let mut time = 0.0;
        let mut chased = 0_u64;
        loop {
            let walks = game.walks_from(here);
            let ghosts = state.ghosts.iter().enumerate();
            let prey =
                ghosts.filter(|(index, ghost)| ghost.is_scared() && chased >> index & 1 == 0);
            let nearest = prey.map(|(index, ghost)| (walks.halves_to(ghost.at), index)).min();
            let Some((halves, index)) = nearest else { return (catch, here) };
            chased |= 1 << index;
            let ghost = state.ghosts[index];
            let steps = halves as f32 / 2.0;
            let lateness = (time + steps) / f32::from(ghost.timer);
            let gain = PREY * (1.0 - lateness * lateness) - self.step * steps;
            if gain > 0.0 {
                here = ghost.at.snapped();
                catch = catch + gain;
                time = time + steps;
            }
        }
    }
}

/// The price of the pockets that still hold food.
#[inline]
fn uncleared(dangers: &[Danger], state: &State) -> f32 {
    let left = dangers.iter().filter(|danger| !danger.pocket.is_cleared(state));
    left.fold(0.0, |sum, danger| sum + danger.price)
}

/// The score with all the food and the win counted in, so that eating food is no gain in itself
/// and he does not hurry to end the game.
#[inline]
fn sure_points(state: &State) -> f32 {
    let food_left = i32::from(state.status.food_left);
    let win = if food_left > 0 { WIN_POINTS } else { 0 };
    (state.status.score + FOOD_POINTS * food_left + win) as f32
}

#[inline]
fn hazard(hazards: [f32; 4], ghosts: usize) -> f32 {
    hazards[ghosts.min(hazards.len() - 1)]
}
