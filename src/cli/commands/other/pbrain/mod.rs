//! `arena pbrain`: the engine's side of the Gomocup protocol.

mod engine;
mod filler;
mod limits;
mod protocol;
mod stones;

use std::ffi::OsString;
use std::io;
use std::path::Path;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use engine::Engine;

use crate::cli::flags::specs::parse_overrides;

/// Offer a Gomoku agent to a Gomocup manager, such as piskvork or c-gomoku-cli
#[derive(clap::Args)]
#[command(after_help = "\
The manager's clock and its limits on nodes, depth and memory apply where the agent has
`move_time`, `budget`, `depth` or `memory`. A copy of this program named pbrain-* acts as
`arena pbrain`.

Examples:
  arena pbrain
  arena pbrain --agent alphabeta --set agent.depth=6")]
pub(crate) struct Args {
    /// The agent that plays
    #[arg(long, value_name = "TYPE", default_value = "expert")]
    agent: String,
    /// Set a parameter, such as agent.budget=20000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Seeds the agent's random choices, anew in each game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let game = catalogue.game("gomoku")?;
        let overrides = parse_overrides(&self.set)?;
        let mut engine = Engine::new(game, &self.agent, overrides, self.seed)?;
        engine.serve(io::stdin().lock(), io::stdout().lock())
    }
}

/// A command line, with `pbrain` put in if the program's name implies it. Some managers start only
/// programs named so, and pass no arguments.
pub(crate) fn with_implied_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let name = arguments.first().and_then(|program| Path::new(program).file_name());
    if name.is_some_and(|name| name.as_encoded_bytes().starts_with(b"pbrain-")) {
        arguments.insert(1, "pbrain".into());
    }
    arguments
}
