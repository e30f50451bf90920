//! `arena compare`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::spec::HeadedColumns;
use arena_lab::tasks::{self, CellChoice, CompareOptions, Requirement, TaskContext};
use arena_report::pages::comparison_page;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::console::Console;
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::rows::SelectionArgs;
use crate::cli::outcome::ignore_closed_pipe;
use crate::cli::saved_runs;

/// Test whether agents, cells or two runs really differ, game by game
#[derive(clap::Args)]
#[command(after_help = "\
Within one run, it compares the cells that differ in just one of agent, opponent and set-up. In a \
round robin, it compares the agents. Between two runs, it compares the cells that match.

Examples:
  arena compare results/snake
  arena compare results/pacman --baseline reflex --value completion_rate
  arena compare results/learning --over training_seed
  arena compare results/versions --baseline v5 --cells v6 --require better
  arena compare results/before results/after --require not-worse")]
#[command(mut_arg("format", output::with_page))]
pub(crate) struct Args {
    /// One saved run, or two
    #[arg(value_name = "DIR", required = true, num_args = 1..=2)]
    folders: Vec<PathBuf>,
    /// Compare just these cells: numbers, or agents' names
    #[arg(long, value_name = "C,C", value_delimiter = ',')]
    cells: Vec<CellChoice>,
    /// Compare every other cell with this one of the first run: a number, or an agent's name
    #[arg(long, value_name = "C")]
    baseline: Option<CellChoice>,
    /// The figures to compare [default: the headline ones]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    value: Vec<String>,
    /// Exit with 1 unless the others are all shown to be better than the baseline or the first run,
    /// or with `not-worse` if any is shown to be worse
    #[arg(long, value_name = "WHAT", value_parser = requirement())]
    require: Option<Requirement>,
    /// Show no notes
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    rows: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let output = self.output.options().open_for_table_or_page()?;
        let runs = saved_runs::load_all(&self.folders)?;
        let options = CompareOptions {
            cells: self.cells,
            baseline: self.baseline,
            figures: self.value,
            require: self.require,
            rows: self.rows.options(),
        };

        let mut console = Console::new(self.quiet);
        let mut context = TaskContext::new(catalogue, &mut console);
        let compared = tasks::compare(&runs, &options, &mut context)?;
        output.check_headings(HeadedColumns::of(compared.report.columns()))?;
        let printed = output.write_report_or_page(&compared.report, |wording| {
            comparison_page(&compared, &runs, wording)
        });
        ignore_closed_pipe(printed)?;
        compared.check()
    }
}

fn requirement() -> impl TypedValueParser<Value = Requirement> {
    PossibleValuesParser::new(Requirement::ALL.map(Requirement::name)).try_map(|name| name.parse())
}
