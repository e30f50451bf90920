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

pub use agent::agent_type;
use arena_core::model::{
    Fault, Game, Lookup, Param, Params, Problem, Scene, Term, TermInfo, Terms,
};
use program::{Inputs, Machine, Reading, Step};
use source::Compiled;
pub use tokens::one_line;

/// The key that holds an agent's formula.
pub const KEY: &str = "formula";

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

/// Checks an agent's `formula`, and puts it on one line for tables.
pub fn resolve<G: Terms>(params: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    resolve_all::<G>(&[KEY.to_owned()], params, lookup)
}

/// As [`resolve`], for the formulas under several keys.
pub fn resolve_all<G: Terms>(
    keys: &[String],
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    source::resolve(keys, params, &infos(&G::terms()), lookup)
}

fn infos<G: Game>(terms: &[Term<G>]) -> Vec<TermInfo> {
    terms.iter().map(|term| term.info.clone()).collect()
}

/// A compiled formula. A clone shares the code, and has working memory of its own.
pub struct Formula<G: Game> {
    compiled: Arc<Compiled>,
    terms: Arc<[Term<G>]>,
    machine: Machine,
}

impl<G: Terms> Formula<G> {
    /// Compiles an agent's `formula`, with its `params` and `distance`.
    pub fn new(params: &Params) -> Result<Self, Problem> {
        Self::of_keys(&[KEY.to_owned()], params)
    }

    /// Compiles the formulas under several keys together, so that they read each term once.
    pub fn of_keys(keys: &[String], params: &Params) -> Result<Self, Problem> {
        Self::over_terms(G::terms(), keys, params)
    }
}

impl<G: Game> Formula<G> {
    fn over_terms(terms: Vec<Term<G>>, keys: &[String], params: &Params) -> Result<Self, Problem> {
        let compiled = Compiled::new(keys, params, &infos(&terms))?;
        let machine = Machine::new(&compiled.program);
        Ok(Self { compiled: compiled.into(), terms: terms.into(), machine })
    }

    /// The formula's value, which may be infinite. NaN is a fault that names its cause.
    #[inline]
    pub fn value(&mut self, scene: &Scene<G>) -> Result<f64, Fault> {
        Ok(self.values(scene)?.next().unwrap_or_default())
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
        }
    }
}
