//! `arena openings`.

use std::path::PathBuf;

use arena_core::model::{Error, Listener};
use arena_games::gomoku::balanced::{Balancing, SIDE};
use arena_games::gomoku::{MAX_SIZE, Rule};
use arena_report::output::Destination;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use crate::cli::console::Console;
use crate::cli::flags::output::file_path;
use crate::cli::signals::Interrupt;

/// Make Gomoku openings from which neither colour is ahead
#[derive(clap::Args)]
#[command(after_help = "\
It draws 3 to 6 stones near the centre, and keeps them if `expert` rates both colours from 40% to 60%.

Examples:
  arena openings -o balanced.txt      300 like those of openings = \"balanced\"
  arena openings --rule renju --count 50 -o renju.txt")]
pub(crate) struct Args {
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many openings
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Points along a side of the board
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u8).range(SIDE as i64..=MAX_SIZE as i64))]
    size: u8,
    /// What counts as a win
    #[arg(long, default_value = "freestyle", value_parser = rule_parser())]
    rule: Rule,
    /// Nodes of the search that judges an opening
    #[arg(long, value_name = "N", default_value_t = 25_000, value_parser = value_parser!(u64).range(5000..=1_000_000_000))]
    budget: u64,
    /// Seeds the stones
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(Rule::NAMES).try_map(|name| {
        Rule::ALL.into_iter().find(|rule| rule.name() == name).ok_or("no such rule")
    })
}

impl Args {
    pub fn execute(self) -> Result<(), Error> {
        let Self { output, count, size, rule, budget, seed, quiet } = self;
        let interrupt = Interrupt::catch();
        let mut console = Console::new(quiet);
        let destination = Destination::file_or_stdout(file_path(&output))?;

        let search = Balancing { count: count as usize, size: size.into(), rule, budget, seed };
        let progress = |found: usize| console.progress(found as u64, count.into(), "openings");
        let lines = search.run(interrupt.flag(), progress);
        console.clear();
        if interrupt.happened() {
            return Err(Error::Interrupted);
        }
        if lines.len() < search.count {
            let found = lines.len();
            return Err(Error::Failed(format!(
                "only {found} openings are balanced; lower --count"
            )));
        }

        let rule = rule.name();
        let flags =
            format!("--count {count} --size {size} --rule {rule} --budget {budget} --seed {seed}");
        destination.write_text(&format!("# arena openings {flags}\n{}\n", lines.join("\n")))
    }
}
