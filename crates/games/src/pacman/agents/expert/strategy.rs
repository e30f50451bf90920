//! How to clear the pockets of a maze, where most games are lost. There are three ways:
//!
//! - The *finale* comes last of all. The last food wins, so he need not get out again.
//! - A *raid* clears a pocket while the ghosts are scared, before he hunts them.
//! - An [errand](super::errands) fetches whatever the search has long failed to get.

use super::errands::Errands;
use super::hazards::Hazards;
use super::pockets::Pocket;
use super::prices::Prices;
use crate::pacman::Pacman;
use crate::pacman::ghosts::GhostAgent;
use crate::pacman::maze::grid::Point;
use crate::pacman::rules::{DEATH_COST, State, WIN_POINTS};

/// The most pockets that are priced. Each takes an errand.
const MAX_PRICED: usize = 5;
/// An errand is where the danger is, so there a step costs this much of its usual price.
const ERRAND_STEP: f32 = 0.5;
/// The least price of a pocket for which he puts off a hunt.
const WORTH_A_RAID: f32 = 100.0;
/// Idle steps before an errand: into a pocket, to other food, and to a capsule. He keeps a capsule
/// on purpose until the ghosts are near.
const POCKET_WAIT: u32 = 10;
const FOOD_WAIT: u32 = 30;
const CAPSULE_WAIT: u32 = 70;

pub(super) struct Strategy {
    pub errands: Errands,
    pub finale: Option<Pocket>,
    /// The other pockets, the dearest first.
    pub dangers: Vec<Danger>,
}

pub(super) struct Danger {
    pub pocket: Pocket,
    /// What an errand to its deepest food costs, in points.
    pub price: f32,
}

impl Strategy {
    /// `None` if the tables would be too large, or are not worth their time.
    pub fn new(game: &Pacman, prices: Prices, most_moves: usize) -> Option<Self> {
        let pockets = Pocket::all(game);
        if game.ghost_agent == GhostAgent::Random && pockets.is_empty() {
            return None;
        }

        let death = prices.death + (DEATH_COST + WIN_POINTS) as f32;
        let errands =
            Errands::new(Hazards::new(game, most_moves)?, ERRAND_STEP * prices.step / death);
        let priced = |pocket: Pocket| {
            Some(Danger { price: death * errands.cost(game, pocket.food[0])?, pocket })
        };
        let mut dangers: Vec<_> = pockets.into_iter().filter_map(priced).take(MAX_PRICED).collect();
        dangers.sort_by(|a, b| b.price.total_cmp(&a.price));

        let finale = dangers.iter().position(|danger| danger.pocket.is_one_way);
        let finale = finale.map(|index| dangers.remove(index).pocket);
        Some(Self { errands, finale, dangers })
    }

    /// The dearest pocket whose end he can reach before the ghosts' fear ends.
    pub fn raid(&self, game: &Pacman, state: &State) -> Option<&Danger> {
        let timer = state.ghosts.iter().map(|ghost| ghost.scared_time()).max()?;
        let is_in_time = |food| game.walks_from(state.pacman()).to(food) <= timer;
        let mut dear = self.dangers.iter().filter(|danger| danger.price >= WORTH_A_RAID);
        dear.find(|danger| danger.pocket.left(state).next().is_some_and(is_in_time))
    }

    /// What to fetch, if `idle` steps without points are too many for the tour's next `stop`.
    pub fn target(&self, state: &State, stop: Point, idle: u32) -> Option<Point> {
        let mut pockets = self.dangers.iter().map(|danger| &danger.pocket).chain(&self.finale);
        let (target, wait) = match pockets.find(|pocket| pocket.food.contains(&stop)) {
            Some(pocket) => (pocket.left(state).next()?, POCKET_WAIT),
            None if state.capsules.contains(stop) => (stop, CAPSULE_WAIT),
            None => (stop, FOOD_WAIT),
        };
        (idle >= wait).then_some(target)
    }
}
