//! `arena init`.

use std::path::{Path, PathBuf};

use crate::catalogue::{Catalogue, GameInfo};
use crate::cli::output::print;
use crate::model::text::input::read_text;
use crate::model::text::names;
use crate::model::{Error, Param};
use crate::report::wrap_indented;
use crate::store::AtomicFile;

macro_rules! experiments {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../experiments/", $name, ".toml")))),*]
    };
}

/// The files of `experiments/` by name, without those that need a script from the checkout.
const EXPERIMENTS: &[(&str, &str)] = experiments![
    "doudizhu_expert",
    "doudizhu_four_players",
    "doudizhu_middle_card",
    "doudizhu_round_robin",
    "gomoku_depth",
    "gomoku_expert",
    "gomoku_rapfi",
    "gomoku_round_robin",
    "gomoku_wine",
    "pacman_depth",
    "pacman_expectimax",
    "pacman_expert_contest",
    "pacman_expert_medium",
    "pacman_expert_small",
    "pacman_layouts",
    "pacman_published",
    "pacman_reflex",
    "pacman_reflex_weights",
    "snake_10x10",
    "snake_9x9",
    "snake_expert_10x10",
    "snake_expert_30x30",
    "snake_expert_9x9",
    "snake_sizes",
    "tictactoe_learning_curve",
    "tictactoe_levels",
    "tictactoe_random",
];

/// Programs to start an agent from, by name.
const PROGRAMS: &[(&str, &str)] =
    &[("python-agent", include_str!("../../../examples/python_agent.py"))];

/// Print a bundled experiment, a commented starter for a game, or a Python agent
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena init                            List what there is
  arena init snake_10x10 -o snake.toml
  arena init gomoku -o mine.toml
  arena init python-agent -o bot.py")]
pub(crate) struct Args {
    /// An experiment, a game, or `python-agent`
    name: Option<String>,
    /// Write it to this new file, in UTF-8, which PowerShell's `>` does not
    #[arg(short, long, value_name = "FILE", requires = "name")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let files = || PROGRAMS.iter().chain(EXPERIMENTS);
        let games = catalogue.games().map(|game| game.facts.name);
        let all: Vec<_> = games.chain(files().map(|(name, _)| *name)).collect();
        let Some(typed) = self.name else { return print(&(all.join("\n") + "\n")) };
        let wanted = names::fold(typed.trim_end_matches(".toml"));
        if let Some((_, text)) = files().find(|(name, _)| names::fold(name) == wanted) {
            return deliver(text, self.output.as_deref());
        }

        let unknown = |_| {
            Error::Usage(format!("there is no starter `{typed}`; {}", names::advice(&typed, &all)))
        };
        deliver(&starter(catalogue.game(&wanted).map_err(unknown)?.info()), self.output.as_deref())
    }
}

/// A starter is meant to be edited, so it never replaces a file that differs from it.
fn deliver(text: &str, output: Option<&Path>) -> Result<(), Error> {
    let Some(path) = output.filter(|path| *path != Path::new("-")) else { return print(text) };
    let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if has_content && read_text(path).as_deref() != Ok(text) {
        let path = path.display();
        return Err(Error::Usage(format!("{path} exists; choose another name, or remove it")));
    }

    AtomicFile::create(path)?.write(|out| Ok(out.write_all(text.as_bytes())?))
}

/// A spec that runs as it is, and names the other choices in comments.
fn starter(game: &GameInfo) -> String {
    let name = game.facts.name;
    let agent = &game.agents[0];
    let types: Vec<_> = game.agents.iter().map(|agent| agent.name).collect();
    let mut lines = vec![
        comment(game.facts.summary),
        comment(&format!("Play it with `arena run FILE`. `arena list {name}` explains every key.")),
        comment("A list such as [1, 2] or a range such as { from = 1, to = 4 } sweeps a key."),
        format!("\ngame = \"{name}\"\nruns = 100 # games in each cell\nseed = 1\n\n[setup]"),
    ];
    lines.extend(game.setup.iter().map(optional_key));
    lines.push(format!(
        "\n{}",
        comment(&format!("One table for each agent. The types: {}.", types.join(", ")))
    ));
    lines.push(format!("[[agents]]\ntype = \"{}\"", agent.name));
    lines.extend(agent.params.iter().map(optional_key));
    lines.push(match game.facts.contest.is_match() {
        true => "\n# Without opponents, the agents play a round robin.\n[[opponents]]".to_owned(),
        false => "\n[[agents]]".to_owned(),
    });
    lines.join("\n") + "\ntype = \"random\"\n"
}

fn optional_key(param: &Param) -> String {
    let value = param
        .default
        .as_ref()
        .map_or("...".to_owned(), |value| serde_json::json!(value).to_string());
    format!("{}\n# {} = {value}", comment(&format!("{} ({})", param.help, param.kind)), param.name)
}

fn comment(text: &str) -> String {
    wrap_indented("# ", text).replace("\n  ", "\n# ")
}
