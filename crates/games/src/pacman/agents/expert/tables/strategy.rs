//! When to clear each [pocket](super::pockets) of a maze, which is where most games are lost.
//!
//! - One pocket is left for last. The last food wins, so Pac-Man need not get out again.
//! - An expensive pocket becomes *urgent* while the ghosts are scared: he clears it before he
//!   hunts.
//! - Whatever the search has long failed to eat, he fetches by a [safe route](super::routes).

use super::pockets::Pocket;
use super::risk::RiskTable;
use super::routes::SafeRoutes;
use crate::pacman::Pacman;
use crate::pacman::agents::expert::prices::Prices;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::GhostAgent;
use crate::pacman::rules::{DEATH_COST, State, WIN_POINTS};

/// The most pockets that are priced. Each needs a safe route to be solved.
const MAX_PRICED_POCKETS: usize = 5;
/// Safe routes lead into danger, so on them a step costs only this share of its usual price.
const ROUTE_STEP_SHARE: f32 = 0.5;
/// The least price of a pocket for which Pac-Man puts off a hunt.
const MIN_URGENT_PRICE: f32 = 100.0;
/// Idle steps before he takes a safe route into a pocket.
const POCKET_WAIT: u32 = 10;
/// The same for other food.
const FOOD_WAIT: u32 = 30;
/// The same for a capsule, which he leaves on purpose until the ghosts are near.
const CAPSULE_WAIT: u32 = 70;

/// The safe routes of a maze, and its pockets as they price them.
pub struct Strategy {
    pub routes: SafeRoutes,
    /// The most expensive pocket that can be cleared without turning back.
    pub last_pocket: Option<Pocket>,
    /// The other pockets, the most expensive first.
    pub pockets: Vec<PricedPocket>,
}

pub struct PricedPocket {
    pub pocket: Pocket,
    /// The cost in points of the safe route to its deepest food.
    pub price: f32,
}

impl Strategy {
    /// `None` if the tables would be too large, or are not worth their time.
    pub fn new(game: &Pacman, prices: Prices, max_transitions: usize) -> Option<Self> {
        let unpriced = Pocket::all(game);
        if game.ghost_agent == GhostAgent::Random && unpriced.is_empty() {
            return None;
        }

        let death_price = prices.death + (DEATH_COST + WIN_POINTS) as f32;
        let risks = RiskTable::new(game, max_transitions)?;
        let routes = SafeRoutes::new(risks, ROUTE_STEP_SHARE * prices.step / death_price);
        let priced = unpriced.into_iter().filter_map(|pocket| {
            let price = death_price * routes.cost(game, pocket.food[0])?;
            Some(PricedPocket { pocket, price })
        });
        let mut pockets: Vec<_> = priced.take(MAX_PRICED_POCKETS).collect();
        pockets.sort_by(|a, b| b.price.total_cmp(&a.price));

        let last = pockets.iter().position(|priced| priced.pocket.is_one_way);
        let last_pocket = last.map(|index| pockets.remove(index).pocket);
        Some(Self { routes, last_pocket, pockets })
    }

    pub fn risks(&self) -> &RiskTable {
        &self.routes.risks
    }

    /// The most expensive pocket whose deepest food Pac-Man can reach while a ghost is scared.
    pub fn urgent_pocket(&self, game: &Pacman, state: &State) -> Option<&PricedPocket> {
        let timer = state.ghosts.iter().map(|ghost| ghost.scared_time()).max()?;
        let is_in_time = |food| game.distances_from(state.pacman()).to(food) <= timer;
        self.pockets
            .iter()
            .filter(|priced| priced.price >= MIN_URGENT_PRICE)
            .find(|priced| priced.pocket.deepest_food(state).is_some_and(is_in_time))
    }

    /// The target of a safe route, if Pac-Man has been idle for too long before the tour's next
    /// `stop`.
    pub fn route_target(&self, state: &State, stop: Point, idle_steps: u32) -> Option<Point> {
        let mut pockets = self.pockets.iter().map(|priced| &priced.pocket).chain(&self.last_pocket);
        let (target, wait) = match pockets.find(|pocket| pocket.food.contains(&stop)) {
            Some(pocket) => (pocket.deepest_food(state)?, POCKET_WAIT),
            None if state.capsules.contains(stop) => (stop, CAPSULE_WAIT),
            None => (stop, FOOD_WAIT),
        };
        (idle_steps >= wait).then_some(target)
    }
}
