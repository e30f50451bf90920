//! `arena train doudizhu`.

use std::path::PathBuf;

use arena_core::model::Error;
use arena_core::text::input::read_text;
use arena_games::doudizhu::Training;
use arena_lab::store::AtomicFile;
use arena_lab::tasks::Listener;
use clap::value_parser;

use crate::cli::console::Console;
use crate::cli::signals::Interrupt;

/// Teach `expert` by games against itself and the heuristic agents
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena train doudizhu -o three.txt      The bundled weights, in about ten CPU-minutes
  arena train doudizhu --network three.txt -o new.txt
  arena train doudizhu --games 100000 -o quick.txt
  arena run s.toml --set agent.weights=quick.txt")]
pub(super) struct Args {
    /// Save the weights here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// 3 or 4
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(3..=4))]
    players: u8,
    /// Keep the network of this weights file, and learn only to infer the hidden hands
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Games to learn from [default: 2400000 for three players, 600000 for four, and 20000 with
    /// --network]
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
        let Self { output, players, network, games, seed, quiet } = self;
        let games = games.unwrap_or(match (&network, players) {
            (Some(_), _) => 20_000,
            (None, 3) => 2_400_000,
            (None, _) => 600_000,
        });

        let mut training = Training::new(players.into(), games, seed);
        if let Some(path) = network {
            let text = read_text(&path).map_err(Error::from)?;
            training = training.keeping_network(&text).map_err(|cause| {
                let fix = format!("give --network a file of weights for {players} players");
                Error::Usage(format!("{}: {cause}; {fix}", path.display()))
            })?;
        }

        let interrupt = Interrupt::catch();
        let mut console = Console::new(quiet);
        let draft = AtomicFile::create(&output)?;
        let weights = training
            .run(interrupt.flag(), |done, total| console.progress(done, total, "training"))
            .ok_or(Error::Interrupted)?;
        console.clear();
        draft.write(|out| Ok(out.write_all(weights.to_text().as_bytes())?))?;
        console.note(&format!("saved the weights to {}", output.display()));
        Ok(())
    }
}
