//! `solver`: perfect play in a small maze, and the optimum that other agents can be held against.

use std::sync::{Arc, OnceLock};

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Position, Problem};
use arena_core::text::words;

use super::exact::{MAX_GHOSTS, MAX_MOVES, Model, Policy, Refusal, Stakes, Table, shelved};
use crate::pacman::Pacman;
use crate::pacman::ghosts::GhostAgent;
use crate::pacman::maze::grid::Direction;
use crate::pacman::rules::State;

/// What a death costs if his goal is to win: he waits a step for a gain of 1 in so many.
const CAUTION: f32 = 100_000.0;

pub(super) fn agent_type() -> AgentType<Pacman> {
    let help = "Plays a small maze perfectly, and reports its best win chance and mean score";
    AgentType::prepared("solver", help, |game: &Pacman, params, _| {
        let is_cautious = params.text("goal") == "win";
        // Made here, the tables count as preparation and not as a game's time.
        let solution = Solution::of_maze(game)?;
        solution.best_move(game, &State::new(&game.maze), is_cautious);
        Ok(move |game: &Pacman| Solver {
            solution: Solution::of_maze(game).expect("it has been solved before"),
            is_cautious,
            optimum: None,
        })
    })
    .params([Param::choice(
        "goal",
        &["score", "win"],
        "The best mean score, or the best win chance",
    )
    .default("score")])
    .resolve(|game, _, lookup| {
        let solution = Solution::of_maze(game)?;
        let best = solution.optimum(game, &State::new(&game.maze)).expect("it holds its root");
        lookup.note(format!(
            "on {} the best win chance is {:.2}%, and the best mean score is {:.1}",
            in_words(game),
            100.0 * best.win_chance,
            best.score
        ));
        Ok(())
    })
}

struct Solver {
    solution: Arc<Solution>,
    is_cautious: bool,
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
        if let Some(way) = self.solution.best_move(game, state, self.is_cautious) {
            return Ok(way);
        }

        // `arena analyze` can be given a position that no game reaches.
        let solution = Solution::new(game, state)?;
        self.optimum = solution.optimum(game, state);
        Ok(solution.best_move(game, state, self.is_cautious).expect("it holds its root"))
    }

    fn explain(&self, answer: &mut Position) {
        let Some(Optimum { win_chance, score }) = self.optimum else { return };
        answer.insert("value".to_owned(), ((score * 100.0).round() / 100.0).into());
        answer.insert("win_chance".to_owned(), ((win_chance * 1e4).round() / 1e4).into());
    }
}

/// Each figure may need its own play.
#[derive(Clone, Copy)]
struct Optimum {
    win_chance: f64,
    /// The mean final score.
    score: f64,
}

struct Solution {
    model: Model,
    score: Table,
    wins: Table,
    caution: OnceLock<Policy>,
}

impl Solution {
    fn of_maze(game: &Pacman) -> Result<Arc<Self>, Problem> {
        let solved = shelved(game, "solver", || {
            let solution = Self::new(game, &State::new(&game.maze)).map(Arc::new);
            let bytes = solution.as_ref().map_or(0, |solution| solution.model.bytes(3));
            (solution, bytes)
        });
        Arc::unwrap_or_clone(solved)
    }

    fn new(game: &Pacman, root: &State) -> Result<Self, Problem> {
        let model = Model::new(game, root, MAX_MOVES);
        let model = model.map_err(|why| Problem::new("type", explain(game, root, why)))?;
        let score = model.solve(game, Stakes::SCORE);
        let wins = model.solve(game, Stakes::WIN);
        Ok(Self { model, score, wins, caution: OnceLock::new() })
    }

    /// `None` in a position that it does not hold.
    fn best_move(&self, game: &Pacman, state: &State, is_cautious: bool) -> Option<Direction> {
        let caution = || Policy::new(game, &self.model, Stakes::priced(1.0, CAUTION));
        let best = if is_cautious {
            self.caution.get_or_init(caution).best(game, &self.model, state)
        } else {
            self.model.best(game, &self.score, state)
        };
        best.map(|(way, _)| way)
    }

    fn optimum(&self, game: &Pacman, state: &State) -> Option<Optimum> {
        let value = |table| Some(f64::from(self.model.best(game, table, state)?.1));
        Some(Optimum {
            win_chance: value(&self.wins)?.min(1.0),
            score: f64::from(state.score()) + value(&self.score)?,
        })
    }
}

/// Such as `nook with 1 random ghost`.
fn in_words(game: &Pacman) -> String {
    let noun = match game.ghost_agent {
        GhostAgent::Random => "random ghost",
        GhostAgent::Directional => "directional ghost",
    };
    format!("{} with {}", game.layout, words::counted(game.maze.ghosts.len() as u64, noun))
}

fn explain(game: &Pacman, root: &State, refusal: Refusal) -> String {
    let food = root.food_left();
    let capsules = root.capsules().count() as u64;
    let meals = format!("{food} food and {}", words::counted(capsules, "capsule"));
    let cause = match refusal {
        Refusal::Unwinnable => {
            let layout = &game.layout;
            return format!("{layout} has no optimum, as some food is out of reach; open a wall");
        }
        _ if root.ghosts.len() > MAX_GHOSTS => format!("it follows at most {MAX_GHOSTS} ghosts"),
        Refusal::TooMuchFood => format!("its {meals} can be eaten in too many orders"),
        Refusal::TooManyGhosts => format!("with {meals}, the ghosts make too many positions"),
    };
    format!(
        "{} is too large for `solver`: {cause}. Play `expert`, or take fewer `ghosts` or a smaller \
         maze, such as `nook` or one from `arena mazes make DIR --width 9 --height 7 --food 5 \
         --capsules 0`",
        in_words(game)
    )
}
