//! The evaluation functions of the course's agents. `reflex` and `better` are those of Tianxing
//! Chen's write-up.

use arena_agents::formula::{self, Formula};
use arena_core::model::{Fault, Lookup, Param, Params, Problem, Scene};

use crate::pacman::Pacman;
use crate::pacman::rules::{Ghost, State};

const MAX_WEIGHT: f64 = 1e6;

/// The parameters of the reflex formula, with its defaults.
pub(super) fn reflex_params() -> [Param; 5] {
    [
        weight("food_weight", "Divided by the distance to the nearest food, and added").default(10),
        weight("ghost_weight", "Divided by the distance to ghosts, and subtracted").default(11),
        Param::float(
            "danger_distance",
            0.0..=10_000.0,
            "Reflex formula: he flees a ghost that is nearer than this",
        )
        .default(2),
        Param::flag(
            "avoid_contact",
            "Reflex formula: a ghost's square is worth minus infinity, not the score",
        )
        .default(true),
        formula::distance_param(),
    ]
}

/// The choice of evaluation, and the parameters of them all.
pub(super) fn params() -> [Param; 10] {
    let [text, values] = formula::params();
    let evals = &["score", "reflex", "better", "formula"];
    let [food, ghost, danger, contact, distance] = reflex_params();
    [
        Param::choice("eval", evals, "What a position is worth; `formula` if there is one")
            .default("score"),
        distance,
        weight(&food.name, &food.help).computed_default("10 for reflex, 1 for better"),
        weight(&ghost.name, &ghost.help).computed_default("11 for reflex, 1 for better"),
        danger,
        contact,
        weight("capsule_weight", "Better formula: divided by the distance to the nearest capsule")
            .default(1.5),
        Param::float(
            "ghost_radius",
            0.0..=10_000.0,
            "Better formula: ghosts farther than this are ignored",
        )
        .computed_default("no limit"),
        text,
        values,
    ]
}

fn weight(name: &str, help: &str) -> Param {
    Param::float(name, -MAX_WEIGHT..=MAX_WEIGHT, help)
}

/// Fills in the weights that depend on `eval`, and points out those that it does not use.
pub(super) fn resolve(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    if params.is_given(formula::KEY) {
        params.set_default("eval", "formula");
    }

    let eval = params.text("eval").to_owned();
    let used: &[&str] = match eval.as_str() {
        "reflex" => {
            params.set_default("food_weight", 10.0);
            params.set_default("ghost_weight", 11.0);
            &["distance", "food_weight", "ghost_weight", "danger_distance", "avoid_contact"]
        }
        "better" => {
            params.set_default("food_weight", 1.0);
            params.set_default("ghost_weight", 1.0);
            &["distance", "food_weight", "ghost_weight", "capsule_weight", "ghost_radius"]
        }
        "formula" => {
            formula::resolve::<Pacman>(params, lookup)?;
            &["distance", "formula", "params"]
        }
        _ => &[],
    };

    for param in self::params() {
        let key = param.name.as_str();
        if key == "eval" || used.contains(&key) {
            continue;
        }

        let is_given = params.is_given(key) || params.table(key).next().is_some();

        params.mark_unused(key);
        if is_given {
            lookup.note(format!("`{key}` has no effect with eval = \"{eval}\""));
        }
    }
    Ok(())
}

/// The evaluation function that `eval` chooses.
#[derive(Clone)]
pub(super) enum Evaluation {
    Score,
    Reflex(Reflex),
    Better(Better),
    Formula(Formula<Pacman>),
}

impl Evaluation {
    pub fn new(params: &Params) -> Result<Self, Problem> {
        Ok(match params.text("eval") {
            "reflex" => Self::Reflex(Reflex::new(params)),
            "better" => Self::Better(Better::new(params)),
            "formula" => Self::Formula(Formula::new(params)?),
            _ => Self::Score,
        })
    }

    /// Rates a position that a search from `root` has reached.
    #[inline]
    pub fn rate(&mut self, game: &Pacman, root: &State, state: &State) -> f64 {
        match self {
            Self::Score => state.status.score.into(),
            Self::Reflex(reflex) => reflex.rate(game, state, &state.ghosts),
            Self::Better(better) => better.rate(game, state),
            Self::Formula(formula) => formula.rate(&Scene::new(game, root, state, 0)),
        }
    }

    /// Whether a position's value can depend on Pac-Man's heading.
    pub fn depends_on_heading(&self) -> bool {
        matches!(self, Self::Formula(formula) if formula.reads("turned_back"))
    }

    /// Ends a search. It fails if a position could not be rated.
    pub fn check(&mut self) -> Result<(), Fault> {
        match self {
            Self::Formula(formula) => formula.check(),
            _ => Ok(()),
        }
    }
}

/// Seeks the nearest food, unless a ghost is near.
#[derive(Clone, Copy)]
pub(super) struct Reflex {
    food_weight: f64,
    ghost_weight: f64,
    danger_distance: f64,
    avoid_contact: bool,
    by_maze: bool,
}

impl Reflex {
    pub fn new(params: &Params) -> Self {
        Self {
            food_weight: params.float("food_weight"),
            ghost_weight: params.float("ghost_weight"),
            danger_distance: params.float("danger_distance"),
            avoid_contact: params.flag("avoid_contact"),
            by_maze: formula::is_by_maze(params),
        }
    }

    /// Rates `state` as if its ghosts were `ghosts`.
    pub fn rate(&self, game: &Pacman, state: &State, ghosts: &[Ghost]) -> f64 {
        let metric = game.metric(state.status.pacman, self.by_maze);
        let score = f64::from(state.status.score);
        let ghost = ghosts.iter().map(|ghost| metric.to(ghost.at)).fold(f64::INFINITY, f64::min);
        if ghost == 0.0 {
            if self.avoid_contact { f64::NEG_INFINITY } else { score }
        } else if ghost < self.danger_distance {
            score - self.ghost_weight / ghost
        } else {
            score + metric.nearest(&state.food).map_or(0.0, |food| self.food_weight / food)
        }
    }
}

/// Seeks the nearer of food and capsules, and never stands beside a dangerous ghost.
#[derive(Clone, Copy)]
pub(super) struct Better {
    food_weight: f64,
    capsule_weight: f64,
    ghost_weight: f64,
    ghost_radius: f64,
    by_maze: bool,
}

impl Better {
    fn new(params: &Params) -> Self {
        Self {
            food_weight: params.float("food_weight"),
            capsule_weight: params.float("capsule_weight"),
            ghost_weight: params.float("ghost_weight"),
            ghost_radius: params.optional_float("ghost_radius").unwrap_or(f64::INFINITY),
            by_maze: formula::is_by_maze(params),
        }
    }

    fn rate(&self, game: &Pacman, state: &State) -> f64 {
        let metric = game.metric(state.status.pacman, self.by_maze);
        let mut total = 0.0;
        for ghost in &state.ghosts {
            let distance = metric.to(ghost.at);
            if distance <= self.ghost_radius {
                if distance <= 1.0 && !ghost.is_scared() {
                    return f64::NEG_INFINITY;
                }
                total += distance;
            }
        }

        let repulsion = if total > 0.0 { self.ghost_weight / total } else { 0.0 };
        let food = self.food_weight / metric.nearest(&state.food).unwrap_or(-1.0);
        let capsule = metric.nearest(&state.capsules);
        let attraction = capsule.map_or(food, |capsule| food.max(self.capsule_weight / capsule));
        f64::from(state.status.score) + attraction - repulsion
    }
}
