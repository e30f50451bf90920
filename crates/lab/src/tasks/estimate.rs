//! The `estimate` task: a rough time for each cell, from a short probe.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::model::Error;

use super::TaskContext;
use crate::runner::{self, CellProgress, RunRequest};
use crate::spec::{Cell, Plan};

/// The longest that all probes of one spec take together.
const BUDGET: Duration = Duration::from_secs(6);
/// Most cells finish a game in the first time. The others then get the second.
const PROBE_TIMES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(1500)];

/// The seconds that a cell would take on one thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forecast {
    /// It would take about this long.
    About(f64),
    /// It would take longer than this: the probe ended before a game did.
    Over(f64),
    /// The cell runs an outside program, or the probes' time was up.
    NotProbed,
}

/// Plays each cell for a moment, on one thread. It starts no outside program.
pub fn estimate(plan: &Plan, context: &mut TaskContext) -> Result<Vec<Forecast>, Error> {
    let start = Instant::now();
    let mut forecasts = vec![Forecast::NotProbed; plan.cells.len()];
    let template = Plan { cells: Vec::new(), stop: None, ..plan.clone() };

    for time in PROBE_TIMES {
        for (cell, forecast) in plan.cells.iter().zip(&mut forecasts) {
            let needs_probe = !cell.is_outside() && !matches!(forecast, Forecast::About(_));
            if needs_probe && start.elapsed() + time < BUDGET {
                *forecast = probe(&template, cell, time, context)?;
            }
        }
    }

    Ok(forecasts)
}

/// Plays `cell` as the only one of the plan `template`.
fn probe(
    template: &Plan,
    cell: &Cell,
    time: Duration,
    context: &TaskContext,
) -> Result<Forecast, Error> {
    let start = Instant::now();
    let request = RunRequest {
        plan: Arc::new(Plan { cells: vec![cell.clone()], ..template.clone() }),
        game: template.find_game(context.catalogue)?,
        cells: vec![CellProgress::new(template, cell, 0..cell.runs)],
        preparations: Arc::default(),
        will_replay: false,
        sink: None,
        threads: 1,
        interrupt: context.cancel,
        time_limit: Some(time),
    };
    let report = runner::run(request, &mut ())?;
    if context.is_cancelled() {
        return Err(Error::Interrupted);
    }

    let progress = &report.cells[0];
    let played = progress.tally.games;
    if played > 0 {
        // What went into anything but finished games, such as training, is counted once.
        let remaining = report.seconds[0] * (cell.runs - played) as f64 / played as f64;
        Ok(Forecast::About(start.elapsed().as_secs_f64() + remaining))
    } else if progress.failure().is_some() {
        Ok(Forecast::NotProbed)
    } else {
        let deals = cell.runs / cell.games_per_deal();
        Ok(Forecast::Over(time.as_secs_f64() * deals as f64))
    }
}
