//! `arena train doudizhu`.

use std::path::PathBuf;

use clap::value_parser;

use crate::cli::console::Console;
use crate::cli::signals::Interrupt;
use crate::experiment::Listener;
use crate::games::doudizhu::Training;
use crate::model::Error;
use crate::store::AtomicFile;

/// Teach the network of `expert` by self-play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena train doudizhu -o three.txt               The bundled weights, in about nine CPU-minutes
  arena train doudizhu --players 4 -o four.txt    Those for four players, in about four
  arena train doudizhu --games 100000 -o quick.txt
  arena run s.toml --set agent.weights=quick.txt")]
pub(super) struct Args {
    /// Save the weights here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// 3 or 4
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(3..=4))]
    players: u8,
    /// Games of self-play [default: 4000000 for three players, and 600000 for four]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    games: Option<u64>,
    /// Seeds the first weights and the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn execute(self) -> Result<(), Error> {
        let Self { output, players, games, seed, quiet } = self;
        let games = games.unwrap_or(if players == 3 { 4_000_000 } else { 600_000 });
        let (interrupt, mut console) = (Interrupt::catch(), Console::new(quiet));
        let draft = AtomicFile::create(&output)?;
        let weights = Training { players: players.into(), games, seed }
            .run(interrupt.flag(), |done| console.progress(done, games, "training"))
            .ok_or(Error::Interrupted)?;
        console.clear();
        draft.write(|out| Ok(out.write_all(weights.into_text().as_bytes())?))?;
        console.note(&format!("saved the weights to {}", output.display()));
        Ok(())
    }
}
