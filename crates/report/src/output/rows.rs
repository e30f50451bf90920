//! From the options that choose rows to the tables of a report.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::analysis::RowOptions;
use arena_lab::playback;
use arena_lab::store::Results;
use arena_lab::table::{Column, Report};

use crate::export::Exporter;

/// The tables that `rows` asks for. For one row a move, `threads` bring the games back as the
/// rows are read, until `cancel` is set.
pub fn report_on_runs<'a>(
    runs: &'a [Results],
    rows: &RowOptions,
    catalogue: &'a Catalogue,
    threads: usize,
    cancel: &'a AtomicBool,
) -> Result<Report<'a>, Error> {
    if rows.per_move {
        // A game that is missing must be found so before a heading is written.
        let has_games = |run: &&Results| run.cells.iter().any(|cell| cell.tally.games > 0);
        for run in runs.iter().filter(has_games).filter(|run| run.plan.in_python) {
            run.plan.find_game(catalogue)?;
        }
        Report::of_games(runs, playback::per_move(catalogue, runs, threads, cancel), rows)
    } else {
        Report::new(runs, rows)
    }
}

/// Fails if a report on these runs could not be written in a format. It reads none of their games.
pub fn check_report(runs: &[Results], rows: &RowOptions, format: &Exporter) -> Result<(), Error> {
    if rows.per_move {
        unplayed_columns(runs, rows)?;
    }
    format.check_runs(&unplayed(runs), rows)
}

/// The columns of a report on these runs, as far as they are known without the games.
pub(super) fn unplayed_columns(runs: &[Results], rows: &RowOptions) -> Result<Vec<Column>, Error> {
    let runs = unplayed(runs);
    // No game is brought back, so any catalogue will do.
    let catalogue = Catalogue::empty();
    let cancel = AtomicBool::new(false);
    Ok(report_on_runs(&runs, rows, &catalogue, 1, &cancel)?.columns().cloned().collect())
}

fn unplayed(runs: &[Results]) -> Vec<Results> {
    runs.iter().map(|run| Results::unplayed(run.plan.clone(), run.shard)).collect()
}

/// Fails if the options contradict each other, so that one would be ignored.
pub fn check_row_options(rows: &RowOptions) -> Result<(), Error> {
    let refuse = |message: &str| Err(Error::Usage(message.to_owned()));
    let arranges_cells = rows.pools() || rows.sort.is_some() || !rows.pivot.is_empty();
    if rows.per_game && rows.per_move {
        refuse("a row is either a game or a move; leave out --per-game or --per-move")
    } else if (rows.per_game || rows.per_move) && arranges_cells {
        let flag = if rows.per_game { "--per-game" } else { "--per-move" };
        refuse(&format!(
            "the rows of {flag} are not pooled or sorted; leave out --by, --over, --ranking, --sort \
             and --pivot"
        ))
    } else if rows.reverse && rows.sort.is_none() {
        refuse("--reverse turns a sorting round; add --sort")
    } else if !rows.pivot.is_empty() && !rows.columns.is_empty() {
        refuse("a grid has columns of its own; leave out --pivot or --columns")
    } else {
        Ok(())
    }
}
