//! Formulas over a game's [terms](arena_core::model::Term), as specs write them.
//!
//! A game that declares [`Terms`] can list [`agent_type`] among its agents. An agent of your
//! own takes a formula by declaring [`params`], calling [`resolve`], and rating positions with a
//! [`Formula`].

mod agent;
mod compile;
pub(crate) mod measure;
mod operator;
mod parse;
mod program;
mod source;
mod tokens;

use std::sync::Arc;

pub use agent::{agent_type, imagining_agent_type};
use arena_core::model::{
    Fault, Game, Lookup, Param, Params, Problem, Scene, Term, TermInfo, Terms,
};
use program::{Inputs, Machine, Reading, Step};
use source::Compiled;
pub use tokens::one_line;

/// The key that holds an agent's formula.
pub const KEY: &str = "formula";

/// What a search counts a formula's `inf` as, so that a mean of it and `-inf` is not NaN.
pub const MAX_VALUE: f64 = 1e300;

/// Bytes of a formula's text.
type Span = std::ops::Range<usize>;

/// What is wrong with a part of a formula.
#[derive(Debug)]
struct FormulaError {
    span: Span,
    message: String,
}

impl FormulaError {
    fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}

/// Declares `formula` and `params`.
pub fn params() -> [Param; 2] {
    [Param::text(KEY, "What a position is worth, written in the game's terms"), values_param()]
}

/// Declares `params`.
pub fn values_param() -> Param {
    Param::table("params", "Numbers that formulas use by name; a list is swept")
}

/// Declares `distance`, for a game with terms that go by either distance.
pub fn distance_param() -> Param {
    let help = "Whether distances ignore walls or go round them";
    Param::choice("distance", &["manhattan", "maze"], help).default("manhattan")
}

/// Whether `distance` has distances go round walls.
pub fn is_by_maze(params: &Params) -> bool {
    params.get("distance") == Some(&"maze".into())
}

/// Checks an agent's `formula`, and puts it on one line for tables.
pub fn resolve<G: Terms>(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    resolve_all(G::terms(), &[KEY.to_owned()], params, lookup)
}

/// As [`resolve`], for the formulas under several keys, over these terms.
pub fn resolve_all<G: Game>(
    terms: Vec<Term<G>>,
    keys: &[String],
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    let formula = Formula::over(terms, keys, params)?;
    source::resolve(&formula.compiled, params, &infos(&formula.terms), lookup);
    Ok(())
}

/// As [`resolve`], for an agent that has an evaluation of its own unless a formula is given.
pub fn resolve_optional<G: Terms>(
    game: &G,
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    if params.get(KEY).is_some() {
        return resolve_all(game.terms_in_setup(), &[KEY.to_owned()], params, lookup);
    }
    if params.table("params").next().is_some() {
        lookup.note("`params` has no effect without a `formula`");
    }
    Ok(())
}

fn infos<G: Game>(terms: &[Term<G>]) -> Vec<TermInfo> {
    terms.iter().map(|term| term.info.clone()).collect()
}

/// A compiled formula. A clone shares the code, and has working memory of its own.
pub struct Formula<G: Game> {
    compiled: Arc<Compiled>,
    terms: Arc<[Term<G>]>,
    machine: Machine,
    /// The first fault of the search in progress.
    fault: Option<Fault>,
}

impl<G: Terms> Formula<G> {
    /// Compiles an agent's `formula`, with its `params` and `distance`.
    pub fn new(params: &Params) -> Result<Self, Problem> {
        Self::of_keys(&[KEY.to_owned()], params)
    }

    /// Compiles the formulas under several keys together, so that they read each term once.
    pub fn of_keys(keys: &[String], params: &Params) -> Result<Self, Problem> {
        Self::over(G::terms(), keys, params)
    }

    /// Compiles an agent's `formula`, if it has one, over the terms of the game's set-up.
    pub fn if_given(game: &G, params: &Params) -> Result<Option<Self>, Problem> {
        let compile = |_| Self::over(game.terms_in_setup(), &[KEY.to_owned()], params);
        params.get(KEY).map(compile).transpose()
    }
}

impl<G: Game> Formula<G> {
    /// As [`Formula::of_keys`], over these terms.
    pub fn over(terms: Vec<Term<G>>, keys: &[String], params: &Params) -> Result<Self, Problem> {
        let compiled = Compiled::new(keys, params, &infos(&terms))?;
        let terms = compiled.with_patterns(terms)?.into();
        let machine = Machine::new(&compiled.program);
        Ok(Self { compiled: compiled.into(), terms, machine, fault: None })
    }

    /// The formula's value, which may be infinite. NaN is a fault that names its cause.
    #[inline]
    pub fn value(&mut self, scene: &Scene<G>) -> Result<f64, Fault> {
        Ok(self.values(scene)?.next().unwrap_or_default())
    }

    /// The value of a search's leaf, at most [`MAX_VALUE`]. After a fault every leaf is `-inf`,
    /// until [`Formula::check`] reports it.
    #[inline(never)]
    pub fn rate(&mut self, scene: &Scene<G>) -> f64 {
        if self.fault.is_none() {
            match self.value(scene) {
                Ok(value) => return value.min(MAX_VALUE),
                Err(fault) => self.fault = Some(fault),
            }
        }
        f64::NEG_INFINITY
    }

    /// Ends a search. It fails if a leaf could not be rated.
    pub fn check(&mut self) -> Result<(), Fault> {
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Whether it reads any term within `before(…)`.
    pub fn looks_back(&self) -> bool {
        let program = &self.compiled.program;
        let mut lists = program.folds.iter().flat_map(|fold| &fold.lists);
        let is_back = |step: &Step| matches!(step, Step::Read { reading, .. } if reading.is_before);
        program.steps.iter().any(is_back) || lists.any(|(reading, _)| reading.is_before)
    }

    /// Whether it names a term that has one value.
    pub fn reads(&self, term: &str) -> bool {
        let is_that = |reading: &Reading| self.terms[usize::from(reading.term)].info.name == term;
        let mut steps = self.compiled.program.steps.iter();
        steps.any(|step| matches!(step, Step::Read { reading, .. } if is_that(reading)))
    }

    /// The value of each formula, in the order of the keys.
    #[inline]
    pub fn values(&mut self, scene: &Scene<G>) -> Result<impl Iterator<Item = f64>, Fault> {
        let program = &self.compiled.program;
        let inputs = Inputs { folds: &program.folds, terms: &self.terms, scene };
        match self.machine.run(&program.steps, &inputs) {
            Ok(()) => Ok(program.results.iter().map(|&register| self.machine.get(register))),
            Err(nan_origin) => Err(self.compiled.fault(&nan_origin)),
        }
    }
}

impl<G: Game> Clone for Formula<G> {
    fn clone(&self) -> Self {
        Self {
            compiled: self.compiled.clone(),
            terms: self.terms.clone(),
            machine: self.machine.clone(),
            fault: None,
        }
    }
}
