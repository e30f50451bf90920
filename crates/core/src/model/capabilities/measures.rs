//! What a spec's `[measures]` need of a game: formulas over its terms, which a crate above compiles.

use crate::model::{Fault, Game, Problem, Scene, Term};

/// Compiles the formula of a measure, given the game's terms, the measure's name and the text.
pub type FormulaCompiler<G> =
    fn(&[Term<G>], &str, &str) -> Result<Box<dyn FinalFormula<G>>, Problem>;

/// A compiled formula over the position in which a game has ended.
pub trait FinalFormula<G: Game> {
    /// Whether it asks for [`Scene::before`], which is then the game's first position.
    fn looks_back(&self) -> bool;

    /// Its value, which may be infinite.
    fn value(&mut self, scene: &Scene<G>) -> Result<f64, Fault>;
}
