//! A game's named quantities. Each is declared once, and formulas, features, `arena list` and
//! `arena analyze` derive from that.

use super::{Game, Json, Seat};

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
#[derive(Clone, Copy, Debug)]
pub struct TermInfo {
    pub name: &'static str,
    pub help: &'static str,
    pub is_list: bool,
    pub is_distance: bool,
}

pub enum Measure<G: Game> {
    One(fn(&Scene<G>) -> f64),
    Each(fn(&Scene<G>, &mut Vec<f64>)),
}

/// A quantity that formulas can name.
pub struct Term<G: Game> {
    pub info: TermInfo,
    pub measure: Measure<G>,
}

impl<G: Game> Term<G> {
    /// A number. Yes and no are 1 and 0, and a distance to nothing is infinite.
    pub fn new(name: &'static str, help: &'static str, measure: fn(&Scene<G>) -> f64) -> Self {
        let info = TermInfo { name, help, is_list: false, is_distance: false };
        Self { info, measure: Measure::One(measure) }
    }

    /// A number for each of several things, which `measure` appends to a list. The name is like
    /// `ghost.timer`, and terms that agree before the dot list the same things in the same order.
    pub fn each(
        name: &'static str,
        help: &'static str,
        measure: fn(&Scene<G>, &mut Vec<f64>),
    ) -> Self {
        let info = TermInfo { name, help, is_list: true, is_distance: false };
        Self { info, measure: Measure::Each(measure) }
    }

    /// Marks a term that heeds [`Scene::by_maze`].
    pub fn by_either_distance(mut self) -> Self {
        self.info.is_distance = true;
        self
    }

    fn json(&self, scene: &Scene<G>) -> Json {
        let plain = |value: f64| match value as i64 {
            whole if whole as f64 == value => whole.into(),
            _ => number_json(value),
        };
        match self.measure {
            Measure::One(measure) => plain(measure(scene)),
            Measure::Each(measure) => {
                let mut values = Vec::new();
                measure(scene, &mut values);
                values.into_iter().map(plain).collect()
            }
        }
    }
}

/// The value of every term in a position, each under the formula that gives it.
pub fn terms_json<G: Game>(game: &G, state: &G::State) -> Option<Json> {
    let scene = Scene::new(game, state, state, game.turn(state).unwrap_or(0));
    let mut values = serde_json::Map::new();
    for term in G::terms() {
        let name = term.info.name;
        values.insert(name.to_owned(), term.json(&scene));
        if term.info.is_distance {
            values.insert(format!("maze({name})"), term.json(&Scene { by_maze: true, ..scene }));
        }
    }

    (!values.is_empty()).then(|| values.into())
}

/// A value for `arena analyze`. JSON has no infinity, so that is written as text.
pub fn number_json(value: f64) -> Json {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}
