//! `arena init`.

mod cs188;

use std::path::{Path, PathBuf};

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{Error, Param};
use arena_core::text::input::read_text;
use arena_core::text::names;
use arena_lab::store::AtomicFile;
use arena_lab::table::section::wrap_indented;

use crate::cli::console;
use crate::cli::stdout::print;

macro_rules! experiments {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../../experiments/", $name, ".toml")))),*]
    };
}

/// The files of `experiments/` by name, without those that need an adapter beside them.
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
    "pacman_across_mazes",
    "pacman_depth",
    "pacman_expectimax",
    "pacman_expert_contest",
    "pacman_expert_medium",
    "pacman_expert_small",
    "pacman_features",
    "pacman_hunter",
    "pacman_layouts",
    "pacman_learning_curve",
    "pacman_optimum",
    "pacman_published",
    "pacman_reflex",
    "pacman_reflex_weights",
    "snake_10x10",
    "snake_9x9",
    "snake_expert_10x10",
    "snake_expert_30x30",
    "snake_expert_9x9",
    "snake_learning_curve",
    "snake_sizes",
    "tictactoe_learning_curve",
    "tictactoe_levels",
    "tictactoe_random",
];

const RLCARD_EXPERIMENTS: &[(&str, &str)] =
    experiments!["doudizhu_rlcard", "doudizhu_expert_rlcard"];

const CS188_ADAPTER: &str = include_str!("../../../../../scripts/cs188_agent.py");
const RLCARD_ADAPTER: &str = include_str!("../../../../../scripts/rlcard_agent.py");

/// Programs to start an agent from, and adapters, by name.
const PROGRAMS: &[(&str, &str)] = &[
    ("python-agent", include_str!("../../../../../examples/python_agent.py")),
    ("learning-agent", include_str!("../../../../../examples/python_learner.py")),
    ("cs188-agent", CS188_ADAPTER),
    ("rlcard-agent", RLCARD_ADAPTER),
];

/// Print a bundled experiment, a starter for a game or a Python agent, or set up a course
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena init                            List what there is
  arena init snake_10x10 -o snake.toml
  arena init gomoku -o mine.toml
  arena init python-agent -o bot.py
  arena init cs188                      Write the adapter for CS188 homework, and specs with marks
  arena init rlcard                     Write the adapter for RLCard's agent, and its experiments")]
pub(crate) struct Args {
    /// An experiment, a game, `python-agent`, `learning-agent`, `cs188` or `rlcard`
    name: Option<String>,
    /// Write it to this new file, in UTF-8, which PowerShell's `>` does not; for `cs188` and
    /// `rlcard`, into this folder
    #[arg(short, long, value_name = "FILE", requires = "name")]
    output: Option<PathBuf>,
    #[command(flatten)]
    course: cs188::CourseArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let files = || PROGRAMS.iter().chain(EXPERIMENTS).chain(RLCARD_EXPERIMENTS);
        let games = catalogue.games().map(|game| game.facts.name.as_str());
        let all = games.chain(["cs188", "rlcard"]).chain(files().map(|(name, _)| *name));
        let all: Vec<_> = all.collect();
        let Some(typed) = self.name else { return print(&(all.join("\n") + "\n")) };
        let wanted = names::fold(typed.trim_end_matches(".toml"));
        let is_wanted = |(name, _): &&(&str, &str)| names::fold(name) == wanted;
        let output = self.output.as_deref();

        if wanted == "cs188" {
            return self.course.kit(output.is_some())?.deliver(output);
        } else if self.course.is_given() {
            let message = "--course and --submissions go with `arena init cs188`";
            return Err(Error::Usage(message.to_owned()));
        }
        if wanted == "rlcard" {
            return Kit::rlcard().deliver(output);
        }
        if let Some((_, text)) = RLCARD_EXPERIMENTS.iter().find(is_wanted) {
            console::say("note", "it needs rlcard_agent.py, which `arena init rlcard` writes");
            return deliver(&with_adapter_beside(text), output);
        }
        if let Some((_, text)) = files().find(is_wanted) {
            return deliver(text, output);
        }

        let unknown = |_| {
            Error::Usage(format!("there is no starter `{typed}`; {}", names::advice(&typed, &all)))
        };
        deliver(&starter(catalogue.game(&wanted).map_err(unknown)?.info()), output)
    }
}

/// Files that belong together, and what to do next.
struct Kit {
    /// Names and texts.
    files: Vec<(String, String)>,
    advice: Vec<String>,
}

impl Kit {
    fn rlcard() -> Self {
        let beside =
            |(name, text): &(&str, &str)| (format!("{name}.toml"), with_adapter_beside(text));
        let mut files = vec![("rlcard_agent.py".to_owned(), RLCARD_ADAPTER.to_owned())];
        files.extend(RLCARD_EXPERIMENTS.iter().map(beside));

        let advice = ["pip install rlcard", "arena run doudizhu_rlcard.toml"];
        Self { files, advice: advice.map(str::to_owned).to_vec() }
    }

    /// Writes all of the files, or none if one is in the way.
    fn deliver(self, folder: Option<&Path>) -> Result<(), Error> {
        let path = |name: &str| folder.unwrap_or(Path::new("")).join(name);
        self.files.iter().try_for_each(|(name, text)| check_free(&path(name), text))?;
        self.files.iter().try_for_each(|(name, text)| deliver(text, Some(&path(name))))?;

        let names: Vec<_> = self.files.iter().map(|(name, _)| name.as_str()).collect();
        let place = folder.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
        let advice = self.advice.join("\n  ");
        print(&format!("Wrote {}. Next{place}:\n  {advice}\n", names.join(", ")))
    }
}

fn with_adapter_beside(experiment: &str) -> String {
    experiment.replace("../scripts/", "")
}

fn deliver(text: &str, output: Option<&Path>) -> Result<(), Error> {
    let Some(path) = output.filter(|path| *path != Path::new("-")) else { return print(text) };
    check_free(path, text)?;
    AtomicFile::create(path)?.write(|out| Ok(out.write_all(text.as_bytes())?))
}

/// A starter is meant to be edited, so it never replaces a file that differs from it.
fn check_free(path: &Path, text: &str) -> Result<(), Error> {
    let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if has_content && read_text(path).as_deref() != Ok(text) {
        let path = path.display();
        return Err(Error::Usage(format!("{path} exists; write elsewhere with -o, or remove it")));
    }
    Ok(())
}

/// A spec that runs as it is, and names the other choices in comments.
fn starter(game: &GameInfo) -> String {
    let name = game.facts.name.as_str();
    let agent = &game.agents[0];
    let types: Vec<_> = game.agents.iter().map(|agent| agent.name.as_str()).collect();
    let mut lines = vec![
        comment(&game.facts.summary),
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
    lines.push(if game.facts.scoring.is_match() {
        "\n# Without opponents, the agents play a round robin.\n[[opponents]]".to_owned()
    } else {
        "\n[[agents]]".to_owned()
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
