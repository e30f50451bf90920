//! `arena review`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::spec::{HeadedColumns, Override};
use arena_lab::tasks::{self, CellChoice, Review, ReviewOptions, TaskContext};
use arena_report::pages::review_page;
use itertools::Itertools;

use crate::cli::console::{self, Console};
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::saved_runs;
use crate::cli::signals::Interrupt;

/// Find the move at which each game that was not won turned
#[derive(clap::Args)]
#[command(after_help = "\
A judge takes each game over at earlier and earlier moves, and plays it out with fresh chance. The
turning point is the last move from which it mostly wins, or in Snake and Pac-Man survives.

Examples:
  arena review results/pacman --cell 2 --games 10 -o review.html
  arena review results/tictactoe --judge perfect
  arena review results/gomoku --run 7 --set judge.budget=50000")]
#[command(mut_arg("format", output::with_page))]
pub(crate) struct Args {
    /// The folder of a saved run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The row of the table, from 0, or its agent's name [default: 0]
    #[arg(long, value_name = "C")]
    cell: Option<CellChoice>,
    /// Only these games, as --per-game numbers them
    #[arg(long, value_name = "I", value_delimiter = ',')]
    run: Vec<u64>,
    /// Only the first N games that were not won
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The agent that takes over
    #[arg(long, value_name = "TYPE", default_value = ReviewOptions::JUDGE)]
    judge: String,
    /// Set a parameter of the judge, such as judge.budget=1000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The agent that the judge plays against [default: the cell's opponent]
    #[arg(long, value_name = "TYPE")]
    opponent: Option<String>,
    /// The most times that the judge plays one game out
    #[arg(long, value_name = "N", default_value_t = ReviewOptions::BUDGET, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,
    /// Let the judge count as winning once it lasts N moves longer than the agent did
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    survive: Option<u32>,
    /// How many threads play [default: one for each core]
    #[arg(short = 'j', long, visible_alias = "jobs", value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: Option<u16>,
    /// Show no progress and no notes
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let judge_overrides = self.set.iter().map(|text| judge_override(text)).try_collect()?;
        let results = saved_runs::load(&self.folder)?;
        let output_options = self.output.options();
        let output = output_options.open_for_table_or_page()?;
        output.check_headings(HeadedColumns::of(&Review::columns()))?;

        let mut console = Console::new(self.quiet);
        let options = ReviewOptions {
            cell: saved_runs::chosen_cell(self.cell, &results, &mut console),
            runs: self.run,
            limit: self.games,
            judge: self.judge,
            judge_overrides,
            opponent: self.opponent,
            budget: self.budget,
            survive: self.survive.map(|moves| moves as usize),
        };
        let interrupt = Interrupt::catch();
        let mut context = TaskContext {
            catalogue,
            cancel: interrupt.flag(),
            listener: &mut console,
            threads: self.threads.unwrap_or(0).into(),
        };
        let review = tasks::review(&results, &options, &mut context)?;
        drop(interrupt);

        // Part of a review must not take the place of a whole one.
        if review.was_cancelled
            && let Some(path) = output_options.path.filter(|path| path.is_file())
        {
            console::say("interrupted", &format!("{} stays as it was", path.display()));
            return Err(Error::Interrupted);
        }
        output.write_report_or_page(&review.report(), |wording| {
            review_page(&review, catalogue, wording)
        })?;
        if review.was_cancelled { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// Reads `judge.KEY=VALUE`.
fn judge_override(text: &str) -> Result<Override, Error> {
    let change = text.split_once('.').filter(|(table, rest)| {
        ["judge", "agent"].contains(&&*table.trim().to_lowercase()) && rest.contains('=')
    });
    let (_, change) = change.ok_or_else(|| {
        Error::Usage(format!("--set {text}: write judge.KEY=VALUE, such as judge.budget=1000"))
    })?;
    Override::from_flag(&format!("--set {text}"), &format!("agent.{change}"))
}
