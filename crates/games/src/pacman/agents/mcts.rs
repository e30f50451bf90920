//! `mcts`: the shared Monte Carlo tree search, with short random walks judged by an evaluation.

use arena_agents::formula::MAX_VALUE;
use arena_agents::search::mcts::{self, Uct};
use arena_core::model::{Agent, AgentType, Context, Fault, Game, Param, Position, Rng};

use super::evaluation::{self, Evaluation};
use crate::pacman::Pacman;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::{DEATH_COST, State, WIN_POINTS};

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "Monte Carlo tree search (UCT) with short random walks";
    AgentType::prepared("mcts", help, |_, params, _| {
        let evaluation = Evaluation::new(params)?;
        let params = params.clone();
        Ok(move |_: &Pacman| MctsAgent {
            search: Uct::new(&params),
            depth: params.int("depth"),
            evaluation: evaluation.clone(),
        })
    })
    .params(mcts::params(200, 0.5))
    .params([mcts::clock_param()])
    .params([
        Param::int("depth", 0..=10_000, "Rounds of each random walk beyond the tree").default(10)
    ])
    .params(evaluation::params())
    .resolve(|_, params, lookup| {
        mcts::resolve_clock(params, lookup);
        evaluation::resolve(params, lookup)
    })
    .counters(mcts::COUNTERS)
}

struct MctsAgent {
    search: Uct<Pacman>,
    depth: i64,
    evaluation: Evaluation,
}

impl Agent<Pacman> for MctsAgent {
    fn choose(
        &mut self,
        game: &Pacman,
        root: &State,
        context: &mut Context,
    ) -> Result<Direction, Fault> {
        let chosen = self.search.search(game, root, context, |game, state, rng| {
            rollout(game, state, self.depth, rng);
            // A mean cannot hold an infinity, so that counts as one more death or win.
            match self.evaluation.rate(game, root, state) {
                f64::NEG_INFINITY => f64::from(state.status.score - DEATH_COST),
                MAX_VALUE => f64::from(state.status.score + WIN_POINTS),
                value => value,
            }
        });
        self.evaluation.check().and(chosen)
    }

    fn explain(&self, answer: &mut Position) {
        self.search.explain(answer);
    }
}

/// A random walk in which Pac-Man, like a ghost, neither stops nor turns back, so that he gets far.
fn rollout(game: &Pacman, state: &mut State, rounds: i64, rng: &mut Rng) {
    for _ in 0..rounds {
        if state.is_over() {
            break;
        }
        let onward = state.pacman_moves(&game.maze).avoiding(Direction::Stop);
        let direction = onward.avoiding(state.status.heading.reverse()).pick(rng);
        game.play(state, direction, rng);
    }
}
