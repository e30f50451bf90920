//! A spec's measures of the final position, for any game.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::state::TypedState;
use super::{AnyState, Rules};
use crate::model::{
    FinalFormula, Game, Json, Measures, Problem, Scene, Seat, json_to_units, to_units,
};
use crate::play::{Conditions, MeasureFn, Measurer, TypedRules};

/// How a measure follows from the position in which a game has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MeasureSource {
    /// By a formula over the game's terms.
    Formula(String),
    /// By a function of the user's.
    Function(MeasureFunction),
}

/// A function of the final state. A saved run keeps only its version.
#[derive(Clone, Serialize, Deserialize)]
pub struct MeasureFunction {
    /// A digest of all that decides its values.
    pub version: String,
    /// What computes them, if this process has it.
    #[serde(skip)]
    pub code: Option<Arc<dyn MeasureCode>>,
}

/// Gives a seat's value in a final state, or says what went wrong.
pub type StateFunction = Box<dyn FnMut(Box<dyn AnyState>, Seat) -> Result<Json, String>>;

/// What is behind a [`MeasureFunction`].
pub trait MeasureCode: Send + Sync {
    /// The file from which another process can load it.
    fn path(&self) -> &str;

    /// One thread's copy of it, for states of these rules.
    fn prepare(&self, rules: &dyn Rules) -> StateFunction;
}

impl PartialEq for MeasureFunction {
    fn eq(&self, other: &Self) -> bool {
        self.version == other.version
    }
}

impl fmt::Debug for MeasureFunction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.version)
    }
}

/// What is measured at the end of each game of a cell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FinalMeasures {
    /// The position of the first among a record's measures. The agents' counters come before it.
    pub first_position: usize,
    /// Each one's name and source.
    pub sources: Vec<(String, MeasureSource)>,
}

/// One thread's copy of a cell's [`FinalMeasures`].
pub trait AnyMeasurer {
    /// Adds the measures of game number `run`, which has ended in `state`.
    fn measure(&mut self, state: &dyn AnyState, run: u64, measures: &mut Measures);
}

pub(super) struct TypedMeasurer<G: Game> {
    pub measurer: Measurer<G>,
    pub conditions: Conditions,
}

impl<G: Game> AnyMeasurer for TypedMeasurer<G> {
    fn measure(&mut self, state: &dyn AnyState, run: u64, measures: &mut Measures) {
        let TypedState::<G> { rules, state } =
            (state as &dyn Any).downcast_ref().expect("the state is of the measures' game");
        self.measurer.measure(rules, &self.conditions, run, state, measures);
    }
}

pub(super) fn compile<G: Game>(
    rules: &TypedRules<G>,
    name: &str,
    formula: &str,
) -> Result<Box<dyn FinalFormula<G>>, Problem> {
    let terms = rules.terms();
    let Some(compile) = rules.definition.formula_compiler.filter(|_| !terms.is_empty()) else {
        let game = &rules.facts().name;
        let fix = "have an agent report the measure, or give a function in a Python dict";
        return Err(Problem::new(name, format!("{game} has no terms for a formula; {fix}")));
    };
    compile(terms, name, formula)
}

/// A measure that cannot be prepared fails in the first game.
pub(super) fn measurer<G: Game>(
    rules: &Arc<TypedRules<G>>,
    measures: &FinalMeasures,
) -> Measurer<G> {
    let mut functions = Vec::new();
    let mut looks_back = false;
    for (name, source) in measures.sources.iter().cloned() {
        functions.push(match source {
            MeasureSource::Formula(text) => match compile(rules, &name, &text) {
                Ok(formula) => {
                    looks_back |= formula.looks_back();
                    of_formula(name, formula)
                }
                Err(problem) => failing(problem.message),
            },
            MeasureSource::Function(function) => match function.code {
                Some(code) => of_function(name, code.prepare(&**rules), rules.clone()),
                None => failing(format!("the function of the measure `{name}` is missing")),
            },
        });
    }
    Measurer { functions, first_position: measures.first_position, looks_back }
}

fn of_formula<G: Game>(name: String, mut formula: Box<dyn FinalFormula<G>>) -> MeasureFn<G> {
    Box::new(move |scene| {
        let value = formula.value(scene).map_err(|fault| fault.to_string())?;
        to_units(value).map_err(|cause| {
            let fix = "; bound a distance to what may not be there, as in min(distance, 99)";
            format!("the measure `{name}` {cause}{}", if value.is_infinite() { fix } else { "" })
        })
    })
}

fn of_function<G: Game>(
    name: String,
    mut function: StateFunction,
    rules: Arc<TypedRules<G>>,
) -> MeasureFn<G> {
    Box::new(move |scene: &Scene<G>| {
        let value = function(TypedState::boxed(rules.clone(), scene.state.clone()), scene.seat);
        let units = value.and_then(|value| json_to_units(&value).map_err(|it| it.to_string()));
        units.map_err(|cause| format!("the measure `{name}` {cause}"))
    })
}

fn failing<G: Game>(message: String) -> MeasureFn<G> {
    Box::new(move |_| Err(message.clone()))
}
