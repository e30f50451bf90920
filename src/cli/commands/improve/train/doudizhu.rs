//! `arena train doudizhu`.

use std::path::PathBuf;

use arena_core::model::{Attachment, Error, Params};
use arena_core::text::input::read_text;
use arena_games::doudizhu::training_settings;
use arena_lab::spec::Override;
use arena_lab::tasks::{SpecOptions, TrainOptions};
use clap::value_parser;

use super::setting::IntSetting;
use super::{Request, weights_note};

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
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Option<PathBuf>,
    /// 3 or 4
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(3..=4))]
    players: u8,
    /// Keep the network of this weights file, and learn only to infer the hidden hands
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    #[arg(long, value_name = "N", help = setting("games").help())]
    #[arg(value_parser = setting("games").parser())]
    games: Option<i64>,
    /// Seeds the first weights and the games
    #[arg(long, value_name = "N", default_value_t = setting("training_seed").default().cast_unsigned())]
    seed: u64,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn request(self) -> Result<Request, Error> {
        let mut settings = Params::default().with("training_seed", self.seed.cast_signed());
        if let Some(games) = self.games {
            settings.set("games", games);
        }
        if let Some(path) = &self.network {
            settings.attach("network", Attachment::new(&path.to_string_lossy(), &read_text(path)?));
        }

        let overrides = vec![Override::parse(&format!("setup.players={}", self.players))?];
        let options = TrainOptions {
            game: "doudizhu".to_owned(),
            agent: "expert".to_owned(),
            changes: SpecOptions { overrides, ..SpecOptions::default() },
            settings,
            ..TrainOptions::default()
        };

        let output = self.output;
        Ok(Request { options, output, format: None, quiet: self.quiet, saved_note: weights_note })
    }
}

fn setting(name: &str) -> IntSetting {
    IntSetting::find(training_settings(), name)
}
