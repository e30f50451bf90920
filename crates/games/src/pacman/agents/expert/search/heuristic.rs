//! The evaluation function: roughly the final score, with steps and risk priced higher than the
//! rules price them.
//!
//! All food counts as eaten, less the price of the tour that is still to be walked. To that it adds
//! the uneaten capsules and the scared ghosts within reach, and subtracts the uncleared pockets.

use arena_core::model::Ending;

use super::tour::Tour;
use crate::pacman::Pacman;
use crate::pacman::agents::expert::prices::Prices;
use crate::pacman::agents::expert::tables::{PricedPocket, Strategy};
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::GhostAgent;
use crate::pacman::rules::{FOOD_POINTS, SCARED_MOVES, State, WIN_POINTS};

/// Idle steps that double the price of a step. It rises so that Pac-Man never waits for ever.
const IDLE_STEPS_TO_DOUBLE: f32 = 25.0;
/// The most ghosts that one capsule is expected to yield.
const MAX_GHOSTS_PER_CAPSULE: usize = 4;
/// Idle steps after which a capsule is no longer worth keeping.
const CAPSULE_PATIENCE: f32 = 60.0;
/// The value of a scared ghost right beside Pac-Man: a little less than eating it.
const SCARED_GHOST_VALUE: f32 = 195.0;
/// For how many steps an uneaten capsule is expected to protect him.
const STEPS_PER_CAPSULE: f32 = 16.0;
/// More steps than a search can add to the tour.
const MAX_DETOUR: u32 = 80;
/// The share of its price that an uncleared pocket costs while a capsule could clear it cheaply.
const POCKET_SHARE_WITH_CAPSULE: f32 = 0.2;
const POCKET_SHARE_WITHOUT_CAPSULE: f32 = 0.7;

/// The price of the risk in one step, by the number of dangerous directional ghosts.
#[derive(Clone, Copy)]
struct RiskPrices([f32; 4]);

impl RiskPrices {
    /// For a maze without a risk table.
    const DEFAULT: Self = Self([0.0, 0.0, 10.0, 25.0]);

    fn from_table(strategy: &Strategy, death_price: f32) -> Self {
        let [none, one, two] = strategy.risks().step_risks;
        Self([none, one, two, two].map(|risk| death_price * risk))
    }

    #[inline]
    fn among(self, ghosts: usize) -> f32 {
        self.0[ghosts.min(self.0.len() - 1)]
    }
}

/// The evaluation function for one move's search.
pub struct Heuristic<'a> {
    pub prices: Prices,
    step_price: f32,
    capsule_value: f32,
    /// Whether the ghosts are directional.
    is_pursued: bool,
    risk_prices: RiskPrices,
    /// The value of dying at the root.
    death_value: f32,
    root_steps: u32,
    pockets: &'a [PricedPocket],
    /// The share of its price that each pocket costs until it is cleared.
    pocket_share: f32,
    urgent: Option<&'a PricedPocket>,
}

/// The expected result of chasing the scared ghosts.
struct Hunt {
    gain: f32,
    end: Point,
}

impl<'a> Heuristic<'a> {
    /// `idle_steps` counts the steps since Pac-Man last won points.
    pub fn new(
        game: &Pacman,
        root: &State,
        tour: &Tour,
        prices: Prices,
        idle_steps: u32,
        strategy: Option<&'a Strategy>,
    ) -> Self {
        let is_pursued = game.ghost_agent == GhostAgent::Directional;
        let risk_prices = match strategy {
            Some(strategy) => RiskPrices::from_table(strategy, prices.death),
            None => RiskPrices::DEFAULT,
        };
        let pockets = strategy.map_or(&[][..], |strategy| &strategy.pockets);
        let pocket_share = if tour.capsules_left > 0 {
            POCKET_SHARE_WITH_CAPSULE
        } else {
            POCKET_SHARE_WITHOUT_CAPSULE
        };

        // While a pocket is urgent he hurries, and keeps the next capsule for the next pocket.
        let urgent = strategy.and_then(|strategy| strategy.urgent_pocket(game, root));
        let urgency = urgent.map_or(0.0, |urgent| urgent.price);
        // With a strategy, safe routes end his idling instead.
        let idleness =
            if strategy.is_some() { 0.0 } else { idle_steps as f32 / IDLE_STEPS_TO_DOUBLE };
        let step_price =
            prices.step * (1.0 + idleness * idleness) + urgency / f32::from(SCARED_MOVES);
        let patience = (1.0 - idle_steps as f32 / CAPSULE_PATIENCE).max(0.0);
        let catches = root.ghosts.len().min(MAX_GHOSTS_PER_CAPSULE) as f32;
        let capsule_value = prices.capsule * catches * patience + urgency;

        // Dying must never be a way to save the price of the walk.
        let walk_risk = if is_pursued {
            risk_prices.among(root.ghosts.len()) * tour.length as f32
        } else {
            0.0
        };
        let risk = walk_risk + urgency + pocket_share * uncleared_price(pockets, root);
        let longest_walk = step_price * (tour.length + MAX_DETOUR) as f32;
        let death_value = score_with_all_food(root) - prices.death - risk - longest_walk;

        Self {
            prices,
            step_price,
            capsule_value,
            is_pursued,
            risk_prices,
            death_value,
            root_steps: root.status.steps,
            pockets,
            pocket_share,
            urgent,
        }
    }

    /// The value of a position that the search has reached. `tour` holds what is left to eat there.
    #[inline]
    pub fn rate(&self, game: &Pacman, state: &State, tour: &Tour) -> f32 {
        let steps = (state.status.steps - self.root_steps) as f32;
        // The score has already paid 1 for each step.
        let so_far = score_with_all_food(state) - (self.step_price - 1.0) * steps;
        match state.status.ending {
            None => so_far + self.future_value(game, state, tour),
            Some(Ending::WIN) => so_far,
            // A later death leaves the ghosts more time to blunder.
            Some(_) => self.death_value + steps,
        }
    }

    /// The ghosts still to be eaten, less the price of the rest of the walk.
    #[inline]
    fn future_value(&self, game: &Pacman, state: &State, tour: &Tour) -> f32 {
        let walk = tour.length_from(game, state.status.pacman) as f32;
        let capsules = tour.capsules_left as f32;
        let exposed_steps =
            if self.is_pursued { (walk - STEPS_PER_CAPSULE * capsules).max(0.0) } else { 0.0 };
        let risk_price = self.risk_prices.among(state.ghosts.len());
        let pockets = self.pocket_share * uncleared_price(self.pockets, state);
        let base = self.capsule_value * capsules - risk_price * exposed_steps - pockets;

        let timer = state.scared_time();
        if let Some(urgent) = self.urgent {
            // He does not hunt, and leaves one ghost scared until the pocket is cleared.
            let has_failed = timer == 0 && !urgent.pocket.is_cleared(state);
            let penalty = if has_failed { urgent.price } else { 0.0 };
            return base - self.step_price * walk - penalty;
        }
        if timer == 0 {
            return base - self.step_price * walk;
        }

        // An eaten ghost respawns dangerous, so it may be better to leave them scared.
        let dangerous = state.ghosts.iter().filter(|ghost| !ghost.is_scared()).count();
        let safe_steps = exposed_steps.min(timer.into());
        let risk_saved = (risk_price - self.risk_prices.among(dangerous)) * safe_steps;
        let hunt = self.hunt(game, state);
        let hunting = hunt.gain - self.step_price * tour.length_from(game, hunt.end) as f32;
        let best = if self.is_pursued {
            hunting.max(risk_saved - self.step_price * walk)
        } else {
            hunting
        };
        base + best
    }

    /// Chases the scared ghosts, nearest first, and skips those that are not worth the walk.
    fn hunt(&self, game: &Pacman, state: &State) -> Hunt {
        let mut hunt = Hunt { gain: 0.0, end: state.status.pacman };
        let mut time = 0.0;
        let mut considered = 0_u64;
        loop {
            let distances = game.distances_from(hunt.end);
            let nearest = (state.ghosts.iter().enumerate())
                .filter(|(index, ghost)| ghost.is_scared() && considered >> index & 1 == 0)
                .map(|(index, ghost)| (distances.halves_to(ghost.at), index))
                .min();
            let Some((halves, index)) = nearest else { return hunt };
            considered |= 1 << index;

            let ghost = state.ghosts[index];
            let steps = halves as f32 / 2.0;
            let lateness = (time + steps) / f32::from(ghost.timer);
            let gain = SCARED_GHOST_VALUE * (1.0 - lateness * lateness) - self.step_price * steps;
            if gain > 0.0 {
                hunt.end = ghost.at.snapped();
                hunt.gain += gain;
                time += steps;
            }
        }
    }
}

/// The price of the pockets that still hold food.
#[inline]
fn uncleared_price(pockets: &[PricedPocket], state: &State) -> f32 {
    let uncleared = pockets.iter().filter(|priced| !priced.pocket.is_cleared(state));
    uncleared.fold(0.0, |sum, priced| sum + priced.price)
}

/// The score with all the food and the win counted in, so that eating food is no gain in itself and
/// Pac-Man does not hurry to end the game.
#[inline]
fn score_with_all_food(state: &State) -> f32 {
    let food_left = i32::from(state.status.food_left);
    let win = if food_left > 0 { WIN_POINTS } else { 0 };
    (state.status.score + FOOD_POINTS * food_left + win) as f32
}
