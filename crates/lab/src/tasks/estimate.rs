//! A rough time for each cell, from a short probe.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;

use crate::runner::{self, CellProgress, Incident, Job, Observer};
use crate::spec::{Cell, Plan};

/// The longest that all probes of one spec take together.
const BUDGET: Duration = Duration::from_secs(6);
/// Most cells finish a game in the first, and the others get the second once those are through.
const SLICES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(1500)];

/// The seconds that a cell would take on one thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forecast {
    About(f64),
    /// The probe ended before a game did.
    Over(f64),
    /// The cell runs an outside program, or the probes' time was up.
    NotProbed,
}

struct Silence;

impl Observer for Silence {
    fn progress(&mut self, _: u64, _: u64, _: &str) {}
    fn incident(&mut self, _: usize, _: Incident) {}
}

pub fn estimate(catalogue: &Catalogue, plan: &Plan) -> Result<Vec<Forecast>, Error> {
    let start = Instant::now();
    let mut forecasts = vec![Forecast::NotProbed; plan.cells.len()];
    let empty = Plan { cells: Vec::new(), stop: None, ..plan.clone() };

    for slice in SLICES {
        for (cell, forecast) in plan.cells.iter().zip(&mut forecasts) {
            let is_open = !cell.is_outside() && !matches!(forecast, Forecast::About(_));
            if is_open && start.elapsed() + slice < BUDGET {
                *forecast = probe(catalogue, &empty, cell, slice)?;
            }
        }
    }

    Ok(forecasts)
}

fn probe(
    catalogue: &Catalogue,
    empty: &Plan,
    cell: &Cell,
    slice: Duration,
) -> Result<Forecast, Error> {
    let start = Instant::now();
    let job = Job {
        plan: Arc::new(Plan { cells: vec![cell.clone()], ..empty.clone() }),
        game: catalogue.game(&empty.game)?,
        cells: vec![CellProgress::new(empty, cell, 0..cell.runs)],
        preparations: Arc::default(),
        will_replay: false,
        sink: None,
        threads: 1,
        interrupt: &AtomicBool::new(false),
        time_limit: Some(slice),
    };

    let finish = runner::run(job, &mut Silence)?;
    let played = finish.cells[0].tally.games;
    let seconds = finish.seconds[0];
    Ok(match played {
        0 if finish.cells[0].failure.is_some() => Forecast::NotProbed,
        0 => Forecast::Over(slice.as_secs_f64() * (cell.runs / cell.games_per_deal()) as f64),
        // What went into anything but finished games, such as training, is counted once.
        _ => Forecast::About(
            start.elapsed().as_secs_f64() + seconds * (cell.runs - played) as f64 / played as f64,
        ),
    })
}
