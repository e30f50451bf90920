//! `arena init`.

mod bundled;
mod cs188;
mod kit;
mod listing;
mod starter;

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::names;
use bundled::{Bundled, EXPERIMENTS, PROGRAMS, PYTHON_GAME, RLCARD_ADAPTER, RLCARD_EXPERIMENTS};
use kit::{Kit, KitFile, write_or_print};

use crate::cli::console;
use crate::cli::flags::output::file_path;
use crate::cli::stdout::print;

/// Print a spec or a Python agent to start from, or set up a course or a game of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena init                            List what there is
  arena init snake_10x10 -o snake.toml
  arena init gomoku -o mine.toml
  arena init python-agent -o bot.py
  arena init python-game                Write a game of your own, Connect Four, with a spec
  arena init cs188                      Write the adapter for CS188 homework, and specs with marks
  arena init rlcard                     Write the adapter for RLCard's agent, and its experiments")]
pub(crate) struct Args {
    /// A bundled experiment, a game, `python-agent`, `learning-agent`, `llm-agent`, `python-game`,
    /// `cs188` or `rlcard`
    name: Option<String>,
    /// Write it to this new file, in UTF-8, which PowerShell's `>` does not; for `python-game`,
    /// `cs188` and `rlcard`, into this folder
    #[arg(short, long, value_name = "FILE", requires = "name")]
    output: Option<PathBuf>,
    #[command(flatten)]
    course: cs188::CourseArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let Some(typed) = self.name else {
            return print(&listing::text(catalogue));
        };
        let wanted = names::fold(typed.trim_end_matches(".toml"));

        let folder = self.output.as_deref();
        if wanted == "cs188" {
            return self.course.kit(folder.is_some())?.write(folder);
        }
        if self.course.is_given() {
            let message = "--course and --submissions go with `arena init cs188`";
            return Err(Error::Usage(message.to_owned()));
        }
        if wanted == "rlcard" {
            return rlcard_kit().write(folder);
        }
        if wanted == names::fold("python-game") {
            return python_game_kit().write(folder);
        }

        let text = if let Some(text) = find(RLCARD_EXPERIMENTS, &wanted) {
            console::say("note", "it needs rlcard_agent.py, which `arena init rlcard` writes");
            with_adapter_beside(text)
        } else if let Some(text) = find(PROGRAMS, &wanted).or(find(EXPERIMENTS, &wanted)) {
            text.to_owned()
        } else if typed.contains(':') {
            // A game in Python has errors of its own.
            starter::spec(catalogue.game(&typed)?.info())
        } else if let Ok(game) = catalogue.game(&wanted) {
            starter::spec(game.info())
        } else {
            let advice = names::advice(&typed, &listing::names(catalogue));
            return Err(Error::Usage(format!("there is no starter `{typed}`; {advice}")));
        };
        write_or_print(&text, file_path(&self.output))
    }
}

/// The text of the file whose folded name is `wanted`.
fn find(files: &[Bundled], wanted: &str) -> Option<&'static str> {
    files.iter().find(|file| names::fold(file.name) == wanted).map(|file| file.text)
}

fn rlcard_kit() -> Kit {
    let mut files = vec![KitFile::new("rlcard_agent.py", RLCARD_ADAPTER)];
    for Bundled { name, text, .. } in RLCARD_EXPERIMENTS {
        files.push(KitFile::new(format!("{name}.toml"), with_adapter_beside(text)));
    }
    let next_steps = vec!["pip install rlcard".into(), "arena run doudizhu_rlcard.toml".into()];
    Kit { files, next_steps }
}

fn python_game_kit() -> Kit {
    let files = PYTHON_GAME.iter().map(|&(name, text)| KitFile::new(name, text)).collect();
    Kit { files, next_steps: vec!["arena run connect4.toml".into()] }
}

fn with_adapter_beside(experiment: &str) -> String {
    experiment.replace("../scripts/", "")
}
