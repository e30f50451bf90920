//! `arena check`.

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Listener, Value};
use arena_core::text::words;
use arena_lab::analysis::per_game::CellColumns;
use arena_lab::spec::{HeadedColumns, Plan, Tuning};
use arena_lab::table::{Column, Datum, Report, Table};
use arena_lab::tasks::{self, Forecast, TaskContext};
use itertools::Itertools;

use crate::cli::console::Console;
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::specs::SpecArgs;

/// Check specs and list their cells, without running any agent's program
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
        self.check_tuning(catalogue, &mut console)?;
        let output = self.output.options().open_for_table()?;

        let labels = CellColumns::new(specs.iter().map(|spec| &*spec.plan));
        let mut columns = vec![Column::number("runs")];
        if self.estimate {
            columns.push(Column::number("estimated_seconds"));
            columns.push(Column::text("estimate"));
        }
        let columns = labels.followed_by(columns);
        output.check_headings(HeadedColumns::of(&columns))?;

        let mut rows = Vec::new();
        for plan in specs.iter().map(|spec| &spec.plan) {
            let forecasts = if self.estimate {
                tasks::estimate(plan, &mut TaskContext::new(catalogue, &mut console))?
            } else {
                Vec::new()
            };
            for (index, cell) in plan.cells.iter().enumerate() {
                let mut row = labels.values(plan, index);
                row.push(Some(Value::Int(cell.runs as i64)));
                if let Some(&forecast) = forecasts.get(index) {
                    row.extend(forecast_values(forecast));
                }
                rows.push(row);
            }
            note_validity(plan, &mut console);
        }

        // Standard error hides similar notes, and these may hold figures, such as optima.
        let mut report = Report::from_table("", Table::from_rows(columns, rows));
        let notes = specs.iter().flat_map(|spec| &spec.plan.notes).unique();
        report.add_advice(notes.map(|note| format!("Note: {note}.")));
        output.write_report(&report)
    }

    /// Warns of a `[tune]` table that is wrong, which `arena run` would pass over.
    fn check_tuning(&self, catalogue: &Catalogue, console: &mut Console) -> Result<(), Error> {
        let changes = self.specs.options()?;
        for source in self.specs.sources() {
            if source.saved_run().is_none()
                && Tuning::is_in(&source.read()?)
                && let Err(error) = tasks::plan_tuning(catalogue, &source, &changes, None, &mut ())
            {
                console.warn(&format!("`arena tune` would refuse: {error}"));
            }
        }
        Ok(())
    }
}

fn note_validity(plan: &Plan, console: &mut Console) {
    let cells = words::counted(plan.cells.len() as u64, "cell");
    let games = words::counted(plan.cells.iter().map(|cell| cell.runs).sum(), "game");
    console.note(&format!("{} is valid: {cells}, {games}", plan.name));
    if plan.cells.iter().any(|cell| cell.is_outside()) {
        console
            .note("`arena run` will start the programs in the `command` column; read them first");
    }
}

/// The seconds, and the same in words.
fn forecast_values(forecast: Forecast) -> [Datum; 2] {
    match forecast {
        Forecast::About(seconds) => {
            let rounded_up = Value::Float((seconds * 1e3).ceil() / 1e3);
            [Some(rounded_up), Some(format!("about {}", duration(seconds)).into())]
        }
        Forecast::Over(seconds) => {
            let words = format!("over {}: no game ended in the probe", duration(seconds));
            [None, Some(words.into())]
        }
        Forecast::NotProbed => [None, Some("not probed".into())],
    }
}

fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    match units.into_iter().find(|(size, _)| seconds >= 2.0 * size) {
        Some((size, unit)) => format!("{:.0} {unit}", seconds / size),
        None => format!("{:.1} s", seconds.max(0.1)),
    }
}
