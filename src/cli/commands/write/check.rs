//! `arena check`.

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Value};
use arena_core::text::words;
use arena_lab::spec::Tuning;
use arena_lab::table::{Report, Sheet, distinct};
use arena_lab::tasks::{self, Forecast, Listener, SpecSource, TaskContext};
use arena_lab::{analysis, store};

use crate::cli::console::Console;
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::specs::SpecArgs;

/// Check specs and list their cells, without running any program that they name
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena check pacman.toml             List the cells
  arena check pacman.toml --estimate  Add a rough time for each")]
#[command(mut_arg("format", output::without_charts))]
pub(crate) struct Args {
    #[command(flatten)]
    specs: SpecArgs,
    /// Play each cell for a moment, and estimate its time on one thread
    #[arg(long)]
    estimate: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let mut console = Console::new(false);
        let specs = self.specs.plan(catalogue, &mut console)?;
        let plans: Vec<_> = specs.into_iter().map(|spec| spec.plan).collect();
        for path in self.specs.paths.iter().filter(|path| store::run_folder(path).is_none()) {
            let source = SpecSource::Path(path.clone());
            if Tuning::is_in(&source.read()?)
                && let Err(error) =
                    tasks::plan_tuning(catalogue, &source, &self.specs.options()?, None, &mut ())
            {
                console.warn(&format!("`arena tune` would refuse: {error}"));
            }
        }
        let output = self.output.options().open_for_table()?;

        let mut rows = Vec::new();
        for plan in &plans {
            let forecasts = self
                .estimate
                .then(|| tasks::estimate(plan, &mut TaskContext::new(catalogue, &mut console)))
                .transpose()?;
            for (index, cell) in plan.cells.iter().enumerate() {
                let mut figures = vec![("runs".to_owned(), Some(Value::Int(cell.runs as i64)))];
                figures.extend(
                    forecasts.iter().flat_map(|forecasts| forecast_fields(forecasts[index])),
                );
                rows.push([analysis::cell_fields(plan, index, plans.len() > 1), figures]);
            }

            let cells = plan.cells.len() as u64;
            let games = plan.cells.iter().map(|cell| cell.runs).sum();
            let size =
                format!("{}, {}", words::counted(cells, "cell"), words::counted(games, "game"));
            console.note(&format!("{} is valid: {size}", plan.name));

            if plan.cells.iter().any(|cell| cell.is_outside()) {
                console.note(
                    "`arena run` will start the programs in the `command` column; read them first",
                );
            }
        }

        // Standard error folds like notes into one, and these may hold figures, such as optima.
        let mut report = Report::of_sheet("", Sheet::of_fields(&rows));
        let notes = distinct(plans.iter().flat_map(|plan| &plan.notes));
        report.sections[0].notes = notes.iter().map(|note| format!("Note: {note}.")).collect();
        output.write_report(&report)
    }
}

fn forecast_fields(forecast: Forecast) -> [(String, Option<Value>); 2] {
    let (seconds, words) = match forecast {
        Forecast::About(seconds) => (Some(seconds), format!("about {}", duration(seconds))),
        Forecast::Over(seconds) => {
            (None, format!("over {}: no game ended in the probe", duration(seconds)))
        }
        Forecast::NotProbed => (None, "not probed".to_owned()),
    };
    let seconds = seconds.map(|seconds| Value::Float((seconds * 1e3).ceil() / 1e3));
    [("estimated_seconds".to_owned(), seconds), ("estimate".to_owned(), Some(words.into()))]
}

fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    match units.into_iter().find(|(size, _)| seconds >= 2.0 * size) {
        Some((size, unit)) => format!("{:.0} {unit}", seconds / size),
        None => format!("{:.1} s", seconds.max(0.1)),
    }
}
