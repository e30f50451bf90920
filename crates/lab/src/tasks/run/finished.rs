//! What came of an experiment, as a library user sees it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Value};
use arena_core::text::words;

use crate::analysis::RowOptions;
use crate::playback::per_move;
use crate::runner::Status;
use crate::store::Results;
use crate::table::{Report, Table};
use crate::tasks::check_failure;

/// One row by the column names of the CSV output. Unknown values are left out.
pub type Row = BTreeMap<String, Value>;

/// The games of one spec, just played or read from a folder. They may not all be there:
/// [`Run::check`] says what went wrong.
pub struct Run {
    /// Its plan, its sums and any kept games.
    pub results: Results,
    /// What ended the run early, or kept it from being saved.
    pub failure: Option<Error>,
}

impl Run {
    /// Reads a saved run, finished or not.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { results: Results::load(folder.as_ref())?, failure: None })
    }

    /// Whether every cell has all of its games.
    pub fn is_complete(&self) -> bool {
        self.results.is_complete()
    }

    /// Fails where `arena run` would exit with an error: after a cancellation, a failure to save,
    /// a cell that could not be played, or an agent's fault.
    pub fn check(&self) -> Result<(), Error> {
        check_failure(self.failure.as_ref())?;
        check_faults(std::slice::from_ref(&self.results))
    }

    /// One row a cell.
    pub fn summary(&self) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        visit_rows(&self.table(&RowOptions::default())?, &mut |row| rows.push(row))?;
        Ok(rows)
    }

    /// Visits one row a game, as `--per-game` prints them. Only one is in memory at a time.
    pub fn for_each_game(&self, mut visit: impl FnMut(Row)) -> Result<(), Error> {
        self.check_games_kept()?;
        let options = RowOptions { per_game: true, ..RowOptions::default() };
        visit_rows(&self.table(&options)?, &mut visit)
    }

    /// Visits one row a decision, as `--per-move` prints them, until `visit` fails. `state`,
    /// `legal` and `move` are [`Value::Json`]. The games are brought back by `catalogue`'s rules.
    pub fn for_each_move(
        &self,
        catalogue: &Catalogue,
        mut visit: impl FnMut(Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.check_games_kept()?;
        let runs = std::slice::from_ref(&self.results);
        let cancel = AtomicBool::new(false);
        let table = per_move(catalogue, runs, 0, &cancel);
        table.for_each_row(&mut |row| visit(named_row(&table, row)))
    }

    fn check_games_kept(&self) -> Result<(), Error> {
        if self.results.journal.is_none() {
            let message = "the games were not kept; use `keep_games` or `save_to` before `run`";
            return Err(Error::Usage(message.to_owned()));
        }
        Ok(())
    }

    fn table(&self, options: &RowOptions) -> Result<Table<'_>, Error> {
        Ok(Report::new(std::slice::from_ref(&self.results), options)?.data)
    }
}

fn visit_rows(table: &Table, visit: &mut dyn FnMut(Row)) -> Result<(), Error> {
    table.for_each_row(&mut |row| {
        visit(named_row(table, row));
        Ok(())
    })
}

fn named_row(table: &Table, row: &[Option<Value>]) -> Row {
    let fields = table.columns().iter().zip(row);
    fields.filter_map(|(column, datum)| Some((column.name.clone(), datum.clone()?))).collect()
}

/// Fails if a cell could not be played, a game panicked, or an agent lost through a fault.
pub fn check_faults(runs: &[Results]) -> Result<(), Error> {
    let mut faults = Vec::new();
    for results in runs {
        let name = &results.plan.name;
        let failed = results.cells_that_are(Status::Failed);
        if !failed.is_empty() {
            let cells = words::numbered("cell", &failed);
            faults.push(format!("{name}: {cells} could not be played"));
        }

        // In a run that was not stopped, that is due to a panic or to an agent's server.
        let partial = results.cells_that_are(Status::Partial);
        if !partial.is_empty() {
            let cells = words::numbered("cell", &partial);
            faults.push(format!("{name}: games are missing in {cells}"));
        }

        let forfeits = results.cells.iter().map(|progress| progress.tally.fault_count()).sum();
        if forfeits > 0 {
            let games = words::counted(forfeits, "game");
            faults.push(format!("{name}: agents lost {games} through faults"));
        }
    }

    if faults.is_empty() { Ok(()) } else { Err(Error::Failed(faults.join("; "))) }
}
