//! `expert`: a selective expectimax with the ghosts' true chances, over an estimate of the final
//! score. It knows nothing of any particular maze.

mod escape;
mod estimate;
mod flight;
mod lookahead;
mod memo;
mod prices;
mod tour;
mod workspace;

use crate::games::pacman::Pacman;
use crate::games::pacman::maze::grid::Direction;
use crate::games::pacman::rules::{Ghost, State};
use crate::model::{Agent, AgentType, Context, Fault, Param, Position, Seat};
use escape::is_threat;
use estimate::Estimator;
use flight::Flight;
use lookahead::{Lookahead, Ranking};
use prices::Prices;
use workspace::Workspace;

/// Each of his five moves may have this part of the budget for its risk.
const FLIGHT_PART: u64 = 15;
/// Idle steps after which he may be dithering.
const DITHER_STEPS: u32 = 25;

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "The strongest: plans its route, hunts ghosts and searches deep for traps";
    AgentType::new("expert", help, |game: &Pacman, params| {
        let budget = params.int("budget") as u64;
        Expert {
            budget,
            prices: Prices::new(params),
            workspace: Workspace::new(&game.maze, budget),
            points: None,
            idle: 0,
            value: 0.0,
        }
    })
    .params([Param::int("budget", 100..=1_000_000_000, "The most positions searched for a move")
        .default(6000)])
    .params(Prices::params())
    .counters(&["nodes"])
    .keeps_moves()
}

struct Expert {
    budget: u64,
    prices: Prices,
    workspace: Workspace,
    /// The points won before the last move, if this game has had one.
    points: Option<i32>,
    /// Steps since he last won points.
    idle: u32,
    value: f32,
}

impl Expert {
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
    fn weigh_risks(&mut self, game: &Pacman, ranking: Ranking, context: &mut Context) -> Direction {
        let (mut best, limit) = (Direction::Stop, self.budget / FLIGHT_PART);
        self.value = f32::MIN;
        for (way, value) in ranking {
            if value <= self.value {
                break;
            }
            let mut flight = Flight::new(game, &mut self.workspace, limit, context.cancel_flag());
            let value = value - self.prices.death * flight.risk(way);
            context.count(0, flight.nodes);
            if value > self.value {
                (best, self.value) = (way, value);
            }
        }

        best
    }
}

impl Agent<Pacman> for Expert {
    fn start(&mut self, _: &Pacman, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.points = None;
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Pacman,
        state: &State,
        context: &mut Context,
    ) -> Result<Direction, Fault> {
        let tour = &mut self.workspace.tour;
        if self.points.is_none() {
            tour.plan(game, state, context)?;
        }
        tour.update(game, state);
        let points = Some(state.status.score + state.status.steps as i32);
        self.idle = if self.points == points { self.idle + 1 } else { 0 };
        self.points = points;

        let estimator = Estimator::new(game, state, tour, self.prices, self.idle);
        let budget = self.lookahead_budget(game, state);
        let mut lookahead =
            Lookahead::new(game, state, estimator, &mut self.workspace, context.cancel_flag());
        let ranking = lookahead.search(budget);
        context.count(0, lookahead.nodes);
        let way = self.weigh_risks(game, ranking.ok_or_else(Fault::cancelled)?, context);
        if context.cancelled() { Err(Fault::cancelled()) } else { Ok(way) }
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), f64::from(self.value).round().into());
    }
}
