//! `arena review`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::spec::Override;
use arena_lab::store::Results;
use arena_lab::table::Report;
use arena_lab::tasks::Listener;
use arena_lab::tasks::review::{self, Review, Reviewed, Verdict};
use arena_report::export::Format;

use super::replay::chosen_cell;
use super::report;
use crate::cli::console::Console;
use crate::cli::output::{self, OutputArgs};
use crate::cli::signals::Interrupt;

/// Find the move at which each game that was not won turned
#[derive(clap::Args)]
#[command(after_help = "\
A judge takes each game over at earlier and earlier moves, and plays it out with fresh chance. The
turning point is the last move from which it mostly wins.

Examples:
  arena review results/pacman --cell 2 --games 10 -o review.html
  arena review results/tictactoe --judge perfect
  arena review results/gomoku --run 7 --set judge.budget=50000
  arena review results/snake --survive 100")]
#[command(mut_arg("format", output::with_page))]
pub(crate) struct Args {
    /// The folder of a saved run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The row of the table, from 0 [default: 0]
    #[arg(long, value_name = "C")]
    cell: Option<usize>,
    /// Only these games, as --per-game numbers them
    #[arg(long, value_name = "I", value_delimiter = ',')]
    run: Vec<u64>,
    /// Only the first N games that were not won
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The agent that takes over
    #[arg(long, value_name = "TYPE", default_value = review::JUDGE)]
    judge: String,
    /// Set a parameter of the judge, such as judge.budget=1000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The agent that the judge plays against [default: the cell's opponent]
    #[arg(long, value_name = "TYPE")]
    opponent: Option<String>,
    /// The most times that the judge plays one game out
    #[arg(long, value_name = "N", default_value_t = review::BUDGET, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,
    /// Count it as a win to last N moves longer than the game did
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
        let changes =
            self.set.iter().map(|text| judge_change(text)).collect::<Result<Vec<_>, _>>()?;
        let results = report::load(std::slice::from_ref(&self.folder))?.remove(0);
        let output = self.output.open_for_page()?;

        let mut console = Console::new(self.quiet);
        let interrupt = Interrupt::catch();
        let cell = chosen_cell(self.cell, &results, &mut console);
        let review = Review {
            runs: &self.run,
            limit: self.games.unwrap_or(u64::MAX),
            judge: (&self.judge, &changes),
            opponent: self.opponent.as_deref(),
            budget: self.budget,
            survive: self.survive.map(|moves| moves as usize),
            threads: self.threads.unwrap_or(0).into(),
            ..Review::new(catalogue, &results, cell, interrupt.flag())
        };
        let games = review.run(&mut console)?;
        let was_interrupted = interrupt.happened();
        console.clear();
        drop(interrupt);

        if games.is_empty() && !was_interrupted {
            console.note(&format!("cell {cell} has no game that was not won"));
        }
        let title =
            format!("Cell {cell} ({}), judged by {}", results.plan.titles()[cell], self.judge);
        let mut report = Report::of_sheet(&title, review::sheet(&results.plan, &games));
        report.sections[0].notes = notes(&results, cell, &games);
        match output.format {
            Format::Html => {
                let page = arena_report::pages::review::page(
                    catalogue,
                    &results,
                    cell,
                    &games,
                    &report.sections[0],
                )?;
                output.write_page(&page)?
            }
            _ => output.write(&report)?,
        }
        if was_interrupted { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// Reads `judge.KEY=VALUE`.
fn judge_change(text: &str) -> Result<Override, Error> {
    let change = text.split_once('.').filter(|(table, rest)| {
        ["judge", "agent"].contains(&&*table.trim().to_lowercase()) && rest.contains('=')
    });
    let (_, change) = change.ok_or_else(|| {
        Error::Usage(format!("--set {text}: write judge.KEY=VALUE, such as judge.budget=1000"))
    })?;
    Override::from_flag(&format!("--set {text}"), &format!("agent.{change}"))
}

/// What the verdicts mean, and how to see a turning point.
fn notes(results: &Results, cell: usize, games: &[Reviewed]) -> Vec<String> {
    let count = |verdict: Verdict| {
        let count = games.iter().filter(|game| game.verdict == verdict).count() as u64;
        let games = words::counted(count, "game");
        (count > 0).then(|| format!("{}, {games}: {}.", verdict.name(), verdict.meaning()))
    };
    let mut notes: Vec<_> = Verdict::ALL.into_iter().filter_map(count).collect();

    let example = games.iter().find_map(|game| Some((game.run, game.step?)));
    notes.extend(example.zip(results.folder.as_ref()).map(|((run, step), folder)| {
        let folder = folder.to_string_lossy();
        let folder = shell_words::quote(&folder);
        format!("To see one: arena replay {folder} --cell {cell} --run {run} --step {step}")
    }));
    notes
}
