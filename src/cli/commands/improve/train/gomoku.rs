//! `arena train gomoku`.

use std::path::PathBuf;

use arena_core::model::Error;
use arena_games::gomoku::Training;
use arena_lab::store::AtomicFile;
use arena_lab::tasks::Listener;
use clap::value_parser;

use crate::cli::console::Console;
use crate::cli::signals::Interrupt;

/// Fit the evaluation and the move policy of `expert` to its own games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena train gomoku -o weights.txt      The bundled weights, in about six CPU-minutes
  arena train gomoku --games 300 --budget 500 -o quick.txt
  arena run s.toml --set agent.weights=quick.txt")]
pub(super) struct Args {
    /// Save the weights here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Rounds of playing and fitting
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    rounds: u32,
    /// Games in the last round; earlier rounds have fewer
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u32).range(1..=20_000))]
    games: u32,
    /// Nodes for each move in the last round; earlier rounds have fewer
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    budget: u32,
    /// Seeds the first weights and the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn execute(self) -> Result<(), Error> {
        let Self { output, rounds, games, budget, seed, quiet } = self;
        let interrupt = Interrupt::catch();
        let mut console = Console::new(quiet);
        let draft = AtomicFile::create(&output)?;
        let weights = Training { rounds, games, budget, seed }
            .run(interrupt.flag(), |done, total| console.progress(done, total, "training"))
            .ok_or(Error::Interrupted)?;
        console.clear();
        draft.write(|out| Ok(out.write_all(weights.to_text().as_bytes())?))?;
        console.note(&format!("saved the weights to {}", output.display()));
        Ok(())
    }
}
