//! `--per-move`: one row a decision, streamed from the games as they are brought back.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Record, Value};

use super::SavedCell;
use crate::analysis::per_game::{self, CellColumns};
use crate::store::Results;
use crate::table::Sheet;

const COLUMNS: [&str; 8] = ["run", "step", "seat", "state", "legal", "move", "outcome", "score"];

/// Every decision of every seat. `threads` bring the games back, and 0 means one for each core.
pub fn per_move<'a>(
    catalogue: &'a Catalogue,
    runs: &'a [Results],
    threads: usize,
    cancel: &'a AtomicBool,
) -> Sheet<'a> {
    let labels = CellColumns::of(runs);
    // A match's set-up has a `seat` too.
    let distinct = |name: &String| {
        if COLUMNS.contains(&&**name) { format!("cell_{name}") } else { name.clone() }
    };
    let columns = labels.names.iter().map(distinct).chain(COLUMNS.map(str::to_owned)).collect();

    Sheet::streamed(columns, move |visit| {
        for results in runs {
            let plan = &*results.plan;
            for index in 0..plan.cells.len() {
                let mut row = labels.values(plan, index);
                let cell = SavedCell::open(catalogue, results, index, cancel)?;
                cell.for_each_game(threads, cancel, &mut |run, record, playback| {
                    playback.for_each_moment(&mut |moment| {
                        let Some(seat) = moment.seat() else { return Ok(()) };
                        let record =
                            Record { outcome: playback.seat_outcome(seat), ..record.clone() };
                        row.truncate(labels.names.len());
                        row.push(Some(Value::Int(run as i64)));
                        row.push(Some(Value::Int(moment.step() as i64)));
                        row.push(Some(Value::Int(seat as i64)));
                        row.push(Some(Value::Json(moment.view_text())));
                        row.push(Some(Value::Json(moment.legal_text())));
                        row.push(Some(Value::Json(moment.move_text())));
                        row.push(Some(Value::from(per_game::outcome_name(plan, &record))));
                        row.push(Some(per_game::score(plan, &record)));
                        visit(&row)
                    })
                })?;
            }
        }
        Ok(())
    })
}
