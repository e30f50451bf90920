//! `expert`: a selective expectimax with the ghosts' true chances, over an estimate of the final
//! score. It knows nothing of any particular maze.

mod escape;
mod estimate;
mod lookahead;
mod memo;
mod prices;
mod tour;

use crate::games::pacman::Pacman;
use crate::games::pacman::grid::Direction;
use crate::games::pacman::rules::State;
use crate::model::{Agent, AgentType, Context, Fault, Param, Position, Seat};
use estimate::Estimator;
use lookahead::{Lookahead, Workspace};
use prices::Prices;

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
        let mut lookahead =
            Lookahead::new(game, state, estimator, &mut self.workspace, context.cancel_flag());
        let (way, value) = lookahead.best_move(self.budget).ok_or_else(Fault::cancelled)?;
        context.count(0, lookahead.nodes);
        self.value = value;
        Ok(way)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), f64::from(self.value).round().into());
    }
}
