//! The formulas of a spec's `[measures]`, in any game that has terms.

use arena_core::model::{Fault, FinalFormula, Game, Params, Problem, Scene, Term};

use super::Formula;

/// See [`FormulaCompiler`](arena_core::model::FormulaCompiler).
pub(crate) fn compile<G: Game>(
    terms: &[Term<G>],
    name: &str,
    text: &str,
) -> Result<Box<dyn FinalFormula<G>>, Problem> {
    let key = format!("measures.{name}");
    let params = Params::default().with(&key, text);
    Ok(Box::new(Formula::over(terms.to_vec(), &[key], &params)?))
}

impl<G: Game> FinalFormula<G> for Formula<G> {
    fn looks_back(&self) -> bool {
        Formula::looks_back(self)
    }

    fn value(&mut self, scene: &Scene<G>) -> Result<f64, Fault> {
        Formula::value(self, scene)
    }
}
