//! `solver`: optimal play in a small maze, by [value iteration](super::exact). It also reports the
//! optimum, against which other agents can be measured.

use std::sync::{Arc, OnceLock};

use arena_core::model::maths::rounded;
use arena_core::model::{Agent, AgentType, Context, Fault, Param, Position, Problem};
use arena_core::text::words;

use super::exact::{
    MAX_GHOSTS, MAX_TRANSITIONS, Mdp, MemorySize, Objective, Policy, Purpose, Unsolvable,
    ValueTable, cached,
};
use crate::pacman::Pacman;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::GhostAgent;
use crate::pacman::rules::State;

/// The cost of a death under [`Goal::Win`], where a step costs 1. Pac-Man then waits a step only to
/// raise the win probability by 1 in this many.
const DEATH_COST_FOR_WIN: f32 = 100_000.0;

/// What the solver maximises.
#[derive(Clone, Copy)]
enum Goal {
    Score,
    Win,
}

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "Plays a small maze perfectly, and reports its best win chance and mean score";
    let goal_help = "The best mean score, or the best win chance";
    AgentType::prepared("solver", help, |game: &Pacman, params, _| {
        let goal = if params.text("goal") == "win" { Goal::Win } else { Goal::Score };
        // Building the tables now counts their time as preparation, not as play.
        let solution = Solution::of_maze(game)?;
        solution.best_move(game, &State::new(&game.maze), goal);
        Ok(move |game: &Pacman| Solver {
            solution: Solution::of_maze(game).expect("it has been solved before"),
            goal,
            optimum: None,
        })
    })
    .params([Param::choice("goal", &["score", "win"], goal_help).default("score")])
    .resolve(|game, _, lookup| {
        let solution = Solution::of_maze(game)?;
        let best = solution.optimum(game, &State::new(&game.maze)).expect("it holds its root");
        lookup.note(format!(
            "on {} the best win chance is {:.2}%, and the best mean score is {:.1}",
            describe_setup(game),
            100.0 * best.win_chance,
            best.score
        ));
        Ok(())
    })
}

struct Solver {
    solution: Arc<Solution>,
    goal: Goal,
    /// In the position of the last move.
    optimum: Option<Optimum>,
}

impl Agent<Pacman> for Solver {
    fn choose(
        &mut self,
        game: &Pacman,
        state: &State,
        _: &mut Context,
    ) -> Result<Direction, Fault> {
        self.optimum = self.solution.optimum(game, state);
        if let Some(direction) = self.solution.best_move(game, state, self.goal) {
            return Ok(direction);
        }

        // `arena analyze` can be given a position that no game reaches.
        let solution = Solution::new(game, state)?;
        self.optimum = solution.optimum(game, state);
        Ok(solution.best_move(game, state, self.goal).expect("it holds its root"))
    }

    fn explain(&self, answer: &mut Position) {
        let Some(Optimum { win_chance, score }) = self.optimum else { return };
        answer.insert("value".to_owned(), rounded(score, 2).into());
        answer.insert("win_chance".to_owned(), rounded(win_chance, 4).into());
    }
}

/// The optimal values of a position. The two may need different policies.
#[derive(Clone, Copy)]
struct Optimum {
    win_chance: f64,
    /// The mean final score.
    score: f64,
}

struct Solution {
    mdp: Mdp,
    score: ValueTable,
    wins: ValueTable,
    win_policy: OnceLock<Policy>,
}

/// A failure is cached too, as it can take as long to find as a solution.
impl MemorySize for Result<Arc<Solution>, Problem> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, |solution| solution.mdp.bytes(3))
    }
}

impl Solution {
    fn of_maze(game: &Pacman) -> Result<Arc<Self>, Problem> {
        let solve = || Self::new(game, &State::new(&game.maze)).map(Arc::new);
        Arc::unwrap_or_clone(cached(game, Purpose::Solver, solve))
    }

    fn new(game: &Pacman, root: &State) -> Result<Self, Problem> {
        let mdp = Mdp::new(game, root, MAX_TRANSITIONS)
            .map_err(|reason| Problem::new("type", explain_unsolvable(game, root, reason)))?;
        let score = mdp.solve(game, Objective::SCORE);
        let wins = mdp.solve(game, Objective::WIN);
        Ok(Self { mdp, score, wins, win_policy: OnceLock::new() })
    }

    /// `None` in a position that it does not hold.
    fn best_move(&self, game: &Pacman, state: &State, goal: Goal) -> Option<Direction> {
        let best = match goal {
            Goal::Score => self.mdp.best_move(game, &self.score, state),
            Goal::Win => {
                let objective = Objective::score_with_costs(1.0, DEATH_COST_FOR_WIN);
                let policy =
                    self.win_policy.get_or_init(|| Policy::new(game, &self.mdp, objective));
                policy.best_move(game, &self.mdp, state)
            }
        };
        best.map(|best| best.direction)
    }

    fn optimum(&self, game: &Pacman, state: &State) -> Option<Optimum> {
        let value = |table| Some(f64::from(self.mdp.best_move(game, table, state)?.value));
        Some(Optimum {
            win_chance: value(&self.wins)?.min(1.0),
            score: f64::from(state.score()) + value(&self.score)?,
        })
    }
}

/// Such as `nook with 1 random ghost`.
fn describe_setup(game: &Pacman) -> String {
    let noun = match game.ghost_agent {
        GhostAgent::Random => "random ghost",
        GhostAgent::Directional => "directional ghost",
    };
    format!("{} with {}", game.layout, words::counted(game.maze.ghosts.len() as u64, noun))
}

fn explain_unsolvable(game: &Pacman, root: &State, reason: Unsolvable) -> String {
    let food = root.food_left();
    let capsules = root.capsules().count() as u64;
    let items = format!("{food} food and {}", words::counted(capsules, "capsule"));
    let cause = match reason {
        Unsolvable::UnreachableFood => {
            let layout = &game.layout;
            return format!("{layout} has no optimum, as some food is out of reach; open a wall");
        }
        _ if root.ghosts.len() > MAX_GHOSTS => format!("it follows at most {MAX_GHOSTS} ghosts"),
        Unsolvable::TooManyFoodSets => format!("its {items} can be eaten in too many orders"),
        Unsolvable::TooManyGhostConfigs => {
            format!("with {items}, the ghosts make too many positions")
        }
    };
    format!(
        "{} is too large for `solver`: {cause}. Play `expert`, or take fewer `ghosts` or a smaller \
         maze, such as `nook` or one from `arena mazes make DIR --width 9 --height 7 --food 5 \
         --capsules 0`",
        describe_setup(game)
    )
}
