//! A game's named quantities. Each is declared once, and formulas, features, `arena list` and
//! `arena analyze` derive from that.

use crate::model::{Game, Json, Position, Rng, Seat, number_json};

/// A game with quantities that formulas can name.
pub trait Terms: Game {
    /// The quantities.
    fn terms() -> Vec<Term<Self>>;

    /// Makes `after` the position that a formula rates for a legal move. By default that is after
    /// [`Game::play`] with made-up chance; override it to stop before chance acts.
    fn preview(&self, state: &Self::State, mv: Self::Move, after: &mut Self::State) {
        after.clone_from(state);
        self.play(after, mv, &mut Rng::from_seed(0));
    }
}

/// What a [`Term`] measures.
pub struct Scene<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// The position that is being rated.
    pub state: &'a G::State,
    /// The position in which the agent has to move.
    pub before: &'a G::State,
    /// The agent's seat.
    pub seat: Seat,
    /// Whether distances go round obstacles.
    pub by_maze: bool,
}

impl<'a, G: Game> Scene<'a, G> {
    /// `state`, as the agent in `seat` foresees it from `before`.
    #[inline]
    pub fn new(game: &'a G, before: &'a G::State, state: &'a G::State, seat: Seat) -> Self {
        Self { game, state, before, seat, by_maze: false }
    }
}

/// The part of a [`Term`] that does not depend on the game.
#[derive(Clone, Debug)]
pub struct TermInfo {
    /// The name in formulas.
    pub name: String,
    /// One line for `arena list`.
    pub help: String,
    /// Whether it has a number for each of several things.
    pub is_list: bool,
    /// Whether it heeds [`Scene::by_maze`].
    pub is_distance: bool,
}

/// What computes a term.
pub enum TermFunction<G: Game> {
    /// Returns one number.
    One(fn(&Scene<G>) -> f64),
    /// Appends a number for each of several things.
    Each(fn(&Scene<G>, &mut Vec<f64>)),
}

/// A quantity that formulas can name.
pub struct Term<G: Game> {
    /// Its name and kind.
    pub info: TermInfo,
    /// What computes it.
    pub function: TermFunction<G>,
}

impl<G: Game> Term<G> {
    /// A number. Yes and no are 1 and 0, and a distance to nothing is infinite.
    pub fn new(name: &str, help: &str, function: fn(&Scene<G>) -> f64) -> Self {
        Self::with_function(name, help, TermFunction::One(function))
    }

    /// A number for each of several things, which `function` appends to a list. The name is like
    /// `ghost.timer`, and terms that agree before the dot list the same things in the same order.
    pub fn each(name: &str, help: &str, function: fn(&Scene<G>, &mut Vec<f64>)) -> Self {
        Self::with_function(name, help, TermFunction::Each(function))
    }

    fn with_function(name: &str, help: &str, function: TermFunction<G>) -> Self {
        let is_list = matches!(function, TermFunction::Each(_));
        let info = TermInfo { name: name.into(), help: help.into(), is_list, is_distance: false };
        Self { info, function }
    }

    /// Marks a term that heeds [`Scene::by_maze`].
    pub fn by_either_distance(mut self) -> Self {
        self.info.is_distance = true;
        self
    }

    fn json(&self, scene: &Scene<G>) -> Json {
        match self.function {
            TermFunction::One(function) => shortest_json(function(scene)),
            TermFunction::Each(function) => {
                let mut values = Vec::new();
                function(scene, &mut values);
                values.into_iter().map(shortest_json).collect()
            }
        }
    }
}

// Deriving these would ask `G` to be `Clone`.
impl<G: Game> Clone for Term<G> {
    fn clone(&self) -> Self {
        Self { info: self.info.clone(), function: self.function }
    }
}

impl<G: Game> Clone for TermFunction<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for TermFunction<G> {}

/// A whole number goes without decimals.
fn shortest_json(value: f64) -> Json {
    let whole = value as i64;
    if whole as f64 == value { whole.into() } else { number_json(value) }
}

/// The value of every term in a position, each under the formula that gives it.
pub(crate) fn term_values<G: Game>(terms: &[Term<G>], game: &G, state: &G::State) -> Position {
    let scene = Scene::new(game, state, state, game.turn(state).unwrap_or(0));
    let mut values = Position::new();
    for term in terms {
        let name = &term.info.name;
        values.insert(name.clone(), term.json(&scene));
        if term.info.is_distance {
            values.insert(format!("maze({name})"), term.json(&Scene { by_maze: true, ..scene }));
        }
    }
    values
}
