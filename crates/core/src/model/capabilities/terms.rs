//! A game's named quantities. Each is declared once, and formulas, features, `arena list` and
//! `arena analyze` derive from that.

use std::any::Any;
use std::sync::Arc;

use crate::model::{Game, InputError, Position, Rng, Seat, shortest_json};

/// A game with quantities that formulas can name.
pub trait Terms: Game {
    /// Words for what mistakes may have in common, with the most telling first. A review names
    /// any other term as formulas do.
    const PHRASES: &[Phrase] = &[];

    /// The quantities.
    fn terms() -> Vec<Term<Self>>;

    /// The quantities under this set-up. Override it if their names are known only at run time.
    fn terms_in_setup(&self) -> Vec<Term<Self>> {
        Self::terms()
    }

    /// Narrows the legal `moves` to those that formulas and learners weigh: at least one, chosen
    /// by what the seat to move may see.
    #[inline]
    fn shortlist(&self, _state: &Self::State, _moves: &mut Vec<Self::Move>) {}

    /// Makes `after` the position that a formula rates for a legal move. By default that is after
    /// [`Game::play`] with made-up chance; override it to stop before chance acts.
    fn preview(&self, state: &Self::State, mv: Self::Move, after: &mut Self::State) {
        after.clone_from(state);
        self.play(after, mv, &mut Rng::from_seed(0));
    }
}

/// How a term after a move compares with the same term after some other legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// Another move leaves it lower.
    Higher,
    /// Another move leaves it higher.
    Lower,
}

/// What a review says of moves that leave a term higher, or lower, than another move would.
#[derive(Clone, Copy, Debug)]
pub struct Phrase {
    /// The term, as `arena analyze` names it.
    pub term: &'static str,
    /// Which way.
    pub extent: Extent,
    /// What follows "9 of 12 mistakes", such as `were passes`.
    pub words: &'static str,
}

impl Phrase {
    /// For moves that leave `term` higher than another would.
    pub const fn higher(term: &'static str, words: &'static str) -> Self {
        Self { term, extent: Extent::Higher, words }
    }

    /// For moves that leave `term` lower than another would.
    pub const fn lower(term: &'static str, words: &'static str) -> Self {
        Self { term, extent: Extent::Lower, words }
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
    /// What a search already knows about `state`, for terms that can use it.
    pub memo: Option<&'a dyn Any>,
}

impl<'a, G: Game> Scene<'a, G> {
    /// `state`, as the agent in `seat` foresees it from `before`.
    #[inline]
    pub fn new(game: &'a G, before: &'a G::State, state: &'a G::State, seat: Seat) -> Self {
        Self { game, state, before, seat, by_maze: false, memo: None }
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
    /// If it takes a pattern in quotes, the patterns for which `arena analyze` gives its value.
    pub patterns: Option<Vec<String>>,
}

/// A term's function that holds data of its own.
pub type TermClosure<G> = Arc<dyn Fn(&Scene<G>) -> f64 + Send + Sync>;

/// What computes a term.
pub enum TermFunction<G: Game> {
    /// Returns one number.
    One(fn(&Scene<G>) -> f64),
    /// Appends a number for each of several things.
    Each(fn(&Scene<G>, &mut Vec<f64>)),
    /// Returns one number, at the price of a second call.
    Closure(TermClosure<G>),
    /// Makes the function for a pattern, or says what is wrong with the pattern.
    OfPattern(fn(&str) -> Result<TermClosure<G>, InputError>),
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

    /// As [`Term::new`], for a function that holds data of its own.
    pub fn from_closure(name: &str, help: &str, function: TermClosure<G>) -> Self {
        Self::with_function(name, help, TermFunction::Closure(function))
    }

    /// A number that depends on a pattern, written as in `mine(".XXX.")`. `arena analyze` gives
    /// it for the `shown` patterns, of which the first serves as an example in messages.
    pub fn of_pattern(
        name: &str,
        help: &str,
        shown: &[&str],
        make: fn(&str) -> Result<TermClosure<G>, InputError>,
    ) -> Self {
        let mut term = Self::with_function(name, help, TermFunction::OfPattern(make));
        term.info.patterns = Some(shown.iter().map(|&pattern| pattern.to_owned()).collect());
        term
    }

    fn with_function(name: &str, help: &str, function: TermFunction<G>) -> Self {
        let is_list = matches!(function, TermFunction::Each(_));
        let info = TermInfo {
            name: name.into(),
            help: help.into(),
            is_list,
            is_distance: false,
            patterns: None,
        };
        Self { info, function }
    }

    /// Marks a term that heeds [`Scene::by_maze`].
    pub fn by_either_distance(mut self) -> Self {
        self.info.is_distance = true;
        self
    }

    /// Adds its value under the formula that gives it.
    fn show(&self, formula: String, scene: &Scene<G>, values: &mut Position) {
        let value = match &self.function {
            TermFunction::One(function) => shortest_json(function(scene)),
            TermFunction::Closure(function) => shortest_json(function(scene)),
            TermFunction::Each(function) => {
                let mut list = Vec::new();
                function(scene, &mut list);
                list.into_iter().map(shortest_json).collect()
            }
            TermFunction::OfPattern(make) => {
                for pattern in self.info.patterns.iter().flatten() {
                    let value = make(pattern).map(|function| shortest_json(function(scene)));
                    values.insert(format!("{formula}('{pattern}')"), value.unwrap_or_default());
                }
                return;
            }
        };
        values.insert(formula, value);
    }
}

// Deriving these would ask `G` to be `Clone`.
impl<G: Game> Clone for Term<G> {
    fn clone(&self) -> Self {
        Self { info: self.info.clone(), function: self.function.clone() }
    }
}

impl<G: Game> Clone for TermFunction<G> {
    fn clone(&self) -> Self {
        match self {
            Self::One(function) => Self::One(*function),
            Self::Each(function) => Self::Each(*function),
            Self::Closure(function) => Self::Closure(function.clone()),
            Self::OfPattern(make) => Self::OfPattern(*make),
        }
    }
}

/// The value of every term for a seat, each under the formula that gives it.
pub(crate) fn term_values<G: Game>(terms: &[Term<G>], scene: Scene<G>) -> Position {
    let mut values = Position::new();
    for term in terms {
        let name = &term.info.name;
        term.show(name.clone(), &scene, &mut values);
        if term.info.is_distance {
            term.show(format!("maze({name})"), &Scene { by_maze: true, ..scene }, &mut values);
        }
    }
    values
}
