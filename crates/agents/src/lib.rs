//! The agents that play any game: searches, formulas, learners and outside programs.

mod foresight;
pub mod formula;
pub mod learn;
pub mod named;
pub mod process;
pub mod search;

use arena_core::model::{AgentType, Definition, Game};
pub use foresight::Foresight;

/// Adds the agents that need nothing of a game but its rules: `random`, `command` and `python`.
/// Each of the others names, in its bounds, the capability that it needs. It also lets the formulas
/// of `[measures]` be compiled.
pub fn with_common_agents<G: Game>(definition: Definition<G>) -> Definition<G> {
    definition
        .agents([AgentType::random(), process::command(), process::python()])
        .formula_compiler(formula::measure::compile)
}
