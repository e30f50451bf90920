//! `expert`: a selective expectimax, helped by value iteration as far as the maze is small enough.
//!
//! It first builds [`tables`] for the set-up. If they solve the whole game, it plays their policy.
//! Otherwise each move goes through these steps of [`search`]:
//!
//! 1. Update a travelling-salesman tour of the capsules and the food.
//! 2. If nothing has been scored for a while and the tables allow, follow the safest route to the
//!    next stop, and skip the rest.
//! 3. Rank the moves by an expectimax with the ghosts' true probabilities, whose heuristic
//!    estimates the final score.
//! 4. Subtract from each the price of its risk of death, which a second search finds.
//!
//! It knows nothing of any particular maze.

mod prices;
mod search;
mod tables;

use std::sync::Arc;

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Position, Seat};

use self::prices::Prices;
use self::search::{Expectimax, Heuristic, Ranking, RiskSearch, Workspace, is_threat};
use self::tables::{RiskTable, Strategy, Tables};
use super::RatedMove;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::{Ghost, State};

/// The budget over this is what the risk search may use for each of the five moves.
const RISK_BUDGET_DIVISOR: u64 = 15;
/// Idle steps after which Pac-Man may be oscillating.
const OSCILLATION_STEPS: u32 = 25;
/// A risk from a table is exact, so it weighs this much more against the search's rough values.
const EXACT_RISK_WEIGHT: f32 = 2.0;

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "The strongest: plans its route, hunts ghosts and searches deep for traps";
    AgentType::prepared("expert", help, |game: &Pacman, params, _| {
        let budget = params.int("budget") as u64;
        let prices = Prices::new(params);
        // Building the tables now counts their time as preparation, not as play.
        Tables::of(game, budget, prices);
        Ok(move |game: &Pacman| Expert {
            budget,
            prices,
            tables: Tables::of(game, budget, prices),
            workspace: Workspace::new(&game.maze, budget),
            points: None,
            idle_steps: 0,
            target: None,
            value: None,
        })
    })
    .params([Param::int("budget", 100..=1_000_000_000, "The most positions searched for a move")
        .default(6000)])
    .params(Prices::params())
    .counters(&["nodes"])
    .keeps_moves()
    .revision(3)
}

struct Expert {
    budget: u64,
    prices: Prices,
    tables: Arc<Tables>,
    workspace: Workspace,
    /// The points won before the last move, if this game has had one.
    points: Option<i32>,
    /// Steps since Pac-Man last won points.
    idle_steps: u32,
    /// The end of the safe route that he is following.
    target: Option<Point>,
    /// The value of the last move. One along a safe route has none, as no search rates it.
    value: Option<f32>,
}

impl Expert {
    /// Plans the tour at the first move of a game, and brings it up to date.
    fn update_tour(
        &mut self,
        game: &Pacman,
        state: &State,
        strategy: Option<&Strategy>,
        context: &Context,
    ) -> Result<(), Fault> {
        let tour = &mut self.workspace.tour;
        if self.points.is_none() {
            tour.plan(game, state, context)?;
            if let Some(pocket) = strategy.and_then(|strategy| strategy.last_pocket.as_ref()) {
                tour.visit_last(&pocket.food);
            }
        }
        let urgent = strategy.and_then(|strategy| strategy.urgent_pocket(game, state));
        tour.visit_first(urgent.map_or(&[], |urgent| &urgent.pocket.food));
        tour.update(game, state);
        Ok(())
    }

    fn count_idle_steps(&mut self, state: &State) {
        let points = Some(state.status.score + state.status.steps as i32);
        self.idle_steps = if self.points == points { self.idle_steps + 1 } else { 0 };
        self.points = points;
    }

    /// The next move of a safe route, if one is in use or due. It lasts until Pac-Man eats its
    /// target or any capsule.
    fn follow_route(
        &mut self,
        game: &Pacman,
        state: &State,
        strategy: &Strategy,
    ) -> Option<Direction> {
        let target = match self.target.take() {
            Some(target) if state.has_edible(target) => target,
            _ => strategy.route_target(state, self.workspace.tour.first()?, self.idle_steps)?,
        };

        let direction = strategy.routes.next_move(game, state, target)?;
        self.target = Some(target);
        Some(direction)
    }

    /// A selective search can find each of two squares better than the other, and oscillate until a
    /// ghost comes. With no budget only the first pass is made, which always shortens the tour.
    fn expectimax_budget(&self, game: &Pacman, state: &State) -> u64 {
        let matters =
            |ghost: &Ghost| ghost.is_scared() || is_threat(game, state.status.pacman, *ghost);
        if self.idle_steps >= OSCILLATION_STEPS && !state.ghosts.iter().any(matters) {
            return 0;
        }
        self.budget - 5 * (self.budget / RISK_BUDGET_DIVISOR)
    }

    /// The best move once the price of its risk is subtracted. Usually the first has no risk, and
    /// the others need no search.
    fn best_after_risk(
        &mut self,
        game: &Pacman,
        risks: Option<&RiskTable>,
        ranking: Ranking,
        context: &mut Context,
    ) -> RatedMove {
        let limit = self.budget / RISK_BUDGET_DIVISOR;
        let weight = if risks.is_some() { EXACT_RISK_WEIGHT } else { 1.0 };
        let death_price = self.prices.death * weight;
        let mut best = RatedMove { direction: Direction::Stop, value: f32::MIN };
        for RatedMove { direction, value } in ranking {
            if value <= best.value {
                break;
            }
            let cancel = context.cancel_flag();
            let mut search = RiskSearch::new(game, risks, &mut self.workspace, limit, cancel);
            let value = value - death_price * search.risk(direction);
            context.count(0, search.nodes);
            best = best.or_better(RatedMove { direction, value });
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
        // `arena analyze` can be given a position that the solution does not hold.
        if let Tables::Solved { mdp, policy } = &*tables
            && let Some(best) = policy.best_move(game, mdp, state)
        {
            self.value = Some(state.score() as f32 + best.value);
            return Ok(best.direction);
        }

        let strategy = tables.strategy();
        self.update_tour(game, state, strategy, context)?;
        self.count_idle_steps(state);
        if let Some(strategy) = strategy
            && let Some(direction) = self.follow_route(game, state, strategy)
        {
            self.value = None;
            return Ok(direction);
        }

        let budget = self.expectimax_budget(game, state);
        let cancel = context.cancel_flag();
        let risks = strategy.map(Strategy::risks);
        let workspace = &mut self.workspace;
        let heuristic =
            Heuristic::new(game, state, &workspace.tour, self.prices, self.idle_steps, strategy);
        let mut expectimax = Expectimax::new(game, state, heuristic, risks, workspace, cancel);
        let ranking = expectimax.search(budget);
        context.count(0, expectimax.nodes);
        let ranking = ranking.ok_or_else(Fault::cancelled)?;

        let best = self.best_after_risk(game, risks, ranking, context);
        self.value = Some(best.value);
        if context.cancelled() { Err(Fault::cancelled()) } else { Ok(best.direction) }
    }

    fn explain(&self, answer: &mut Position) {
        if let Some(value) = self.value {
            answer.insert("value".to_owned(), f64::from(value).round().into());
        }
    }
}
