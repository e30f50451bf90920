//! `expert`: a selective expectimax with the ghosts' true chances, over an estimate of the final
//! score, helped by exact tables as far as the maze is small enough. It knows nothing of any
//! particular maze.

mod errands;
mod escape;
mod estimate;
mod flight;
mod hazards;
mod lookahead;
mod memo;
mod pockets;
mod prices;
mod strategy;
mod tables;
mod tour;
mod workspace;

use std::sync::Arc;

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Position, Seat};
use escape::is_threat;
use estimate::Estimator;
use flight::Flight;
use hazards::Hazards;
use lookahead::{Lookahead, Ranking};
use prices::Prices;
use strategy::Strategy;
use tables::Tables;
use workspace::Workspace;

use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::{Ghost, State};

/// Each of his five moves may have this part of the budget for its risk.
const FLIGHT_PART: u64 = 15;
/// Idle steps after which he may be dithering.
const DITHER_STEPS: u32 = 25;
/// A risk from a table is exact, and so counts this much more than the search's rough values.
const TRUST: f32 = 2.0;

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "The strongest: plans its route, hunts ghosts and searches deep for traps";
    AgentType::prepared("expert", help, |game: &Pacman, params, _| {
        let budget = params.int("budget") as u64;
        let prices = Prices::new(params);
        // Made here, they count as preparation and not as a game's time.
        Tables::of(game, budget, prices);
        Ok(move |game: &Pacman| Expert {
            budget,
            prices,
            tables: Tables::of(game, budget, prices),
            workspace: Workspace::new(&game.maze, budget),
            points: None,
            idle: 0,
            target: None,
            value: 0.0,
        })
    })
    .params([Param::int("budget", 100..=1_000_000_000, "The most positions searched for a move")
        .default(6000)])
    .params(Prices::params())
    .counters(&["nodes"])
    .keeps_moves()
    .revision(2)
}

struct Expert {
    budget: u64,
    prices: Prices,
    tables: Arc<Tables>,
    workspace: Workspace,
    /// The points won before the last move, if this game has had one.
    points: Option<i32>,
    /// Steps since he last won points.
    idle: u32,
    /// What he is fetching by an errand's table.
    target: Option<Point>,
    value: f32,
}

impl Expert {
    /// Brings the tour and the count of idle steps up to date.
    fn take_stock(
        &mut self,
        game: &Pacman,
        state: &State,
        strategy: Option<&Strategy>,
        context: &Context,
    ) -> Result<(), Fault> {
        let tour = &mut self.workspace.tour;
        if self.points.is_none() {
            tour.plan(game, state, context)?;
            let finale = strategy.and_then(|strategy| strategy.finale.as_ref());
            tour.set_finale(finale.map_or(&[], |finale| &finale.food));
        }
        let raid = strategy.and_then(|strategy| strategy.raid(game, state));
        tour.set_raid(raid.map_or(&[], |raid| &raid.pocket.food));
        tour.update(game, state);

        let points = Some(state.status.score + state.status.steps as i32);
        self.idle = if self.points == points { self.idle + 1 } else { 0 };
        self.points = points;
        Ok(())
    }

    /// His move, if he is on an errand. One lasts until he eats its target or any capsule.
    fn run_errand(
        &mut self,
        game: &Pacman,
        state: &State,
        strategy: &Strategy,
    ) -> Option<Direction> {
        let is_left = |&cell: &Point| state.food.contains(cell) || state.capsules.contains(cell);
        let fresh = || strategy.target(state, self.workspace.tour.first()?, self.idle);
        let target = self.target.take().filter(is_left).or_else(fresh)?;

        let way = strategy.errands.way(game, state, target)?;
        self.target = Some(target);
        Some(way)
    }

    /// A deep search misses lines, so it can find two cells each better than the other, and only a
    /// ghost would drive him on. The first pass alone, with no budget, always shortens the tour.
    fn lookahead_budget(&self, game: &Pacman, state: &State) -> u64 {
        let matters =
            |ghost: &Ghost| ghost.is_scared() || is_threat(game, state.status.pacman, *ghost);
        if self.idle >= DITHER_STEPS && !state.ghosts.iter().any(matters) {
            return 0;
        }
        self.budget - 5 * (self.budget / FLIGHT_PART)
    }

    /// The best move once each has paid for its risk. Most often the first has none.
    fn weigh_risks(
        &mut self,
        game: &Pacman,
        hazards: Option<&Hazards>,
        ranking: Ranking,
        context: &mut Context,
    ) -> Direction {
        let mut best = Direction::Stop;
        let limit = self.budget / FLIGHT_PART;
        let death = self.prices.death * if hazards.is_some() { TRUST } else { 1.0 };
        self.value = f32::MIN;
        for (way, value) in ranking {
            if value <= self.value {
                break;
            }
            let mut flight =
                Flight::new(game, hazards, &mut self.workspace, limit, context.cancel_flag());
            let value = value - death * flight.risk(way);
            context.count(0, flight.nodes);
            if value > self.value {
                best = way;
                self.value = value;
            }
        }

        best
    }
}

impl Agent<Pacman> for Expert {
    fn start(&mut self, _: &Pacman, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.points = None;
        self.target = None;
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Pacman,
        state: &State,
        context: &mut Context,
    ) -> Result<Direction, Fault> {
        let tables = self.tables.clone();
        let strategy = match &*tables {
            // `arena analyze` can be given a position that no game reaches.
            Tables::Solved(model, policy) => match policy.best(game, model, state) {
                Some((way, value)) => {
                    self.value = state.score() as f32 + value;
                    return Ok(way);
                }
                None => None,
            },
            Tables::Guided(strategy) => Some(&**strategy),
            Tables::None => None,
        };

        self.take_stock(game, state, strategy, context)?;
        if let Some(way) = strategy.and_then(|strategy| self.run_errand(game, state, strategy)) {
            return Ok(way);
        }

        let budget = self.lookahead_budget(game, state);
        let cancel = context.cancel_flag();
        let hazards = strategy.map(|it| &it.errands.hazards);
        let space = &mut self.workspace;
        let estimator = Estimator::new(game, state, &space.tour, self.prices, self.idle, strategy);
        let mut lookahead = Lookahead::new(game, state, estimator, hazards, space, cancel);
        let ranking = lookahead.search(budget);
        context.count(0, lookahead.nodes);

        let way = self.weigh_risks(game, hazards, ranking.ok_or_else(Fault::cancelled)?, context);
        if context.cancelled() { Err(Fault::cancelled()) } else { Ok(way) }
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), f64::from(self.value).round().into());
    }
}
