//! One row a decision, streamed from the games as they are brought back.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::{Catalogue, Playback};
use arena_core::model::{Error, Record, Value};

use super::SavedCell;
use crate::analysis::per_game::{self, CellColumns};
use crate::spec::Plan;
use crate::store::Results;
use crate::table::{Column, Datum, Table};

/// Every decision of every seat. `threads` bring the games back, and 0 means one for each core.
pub fn per_move<'a>(
    catalogue: &'a Catalogue,
    runs: &'a [Results],
    threads: usize,
    cancel: &'a AtomicBool,
) -> Table<'a> {
    let labels = CellColumns::new(runs.iter().map(|results| &*results.plan));
    Table::from_stream(columns(&labels), move |visit| {
        for results in runs {
            let plan = &*results.plan;
            for index in 0..plan.cells.len() {
                let mut row = labels.values(plan, index);
                let cell = SavedCell::open(catalogue, results, index, cancel)?;
                cell.for_each_game(threads, cancel, &mut |run, record, playback| {
                    visit_moves(plan, run, record, playback, &mut row, visit)
                })?;
            }
        }
        Ok(())
    })
}

fn columns(labels: &CellColumns) -> Vec<Column> {
    labels.followed_by(vec![
        Column::label("run"),
        Column::label("step"),
        Column::label("seat"),
        Column::json("state"),
        Column::json("legal"),
        Column::json("move"),
        Column::text("outcome"),
        Column::number("score"),
    ])
}

/// Visits a game's rows. `row` holds the cell's labels, before and afterwards.
fn visit_moves(
    plan: &Plan,
    run: u64,
    record: &Record,
    playback: &dyn Playback,
    row: &mut Vec<Datum>,
    visit: &mut dyn FnMut(&[Datum]) -> Result<(), Error>,
) -> Result<(), Error> {
    let label_count = row.len();
    let mut record = record.clone();
    playback.for_each_moment(&mut |moment| {
        let Some(seat) = moment.seat() else { return Ok(()) };
        record.outcome = playback.seat_outcome(seat);
        row.push(Some(Value::Int(run as i64)));
        row.push(Some(Value::Int(moment.step() as i64)));
        row.push(Some(Value::Int(seat as i64)));
        row.push(Some(Value::Json(moment.view_text())));
        row.push(Some(Value::Json(moment.legal_text())));
        row.push(Some(Value::Json(moment.move_text())));
        row.push(Some(Value::from(per_game::outcome_name(plan, &record))));
        row.push(Some(per_game::score(plan, &record)));

        let visited = visit(row);
        row.truncate(label_count);
        visited
    })
}
