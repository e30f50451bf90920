//! Reading the saved runs that a command names.

use std::path::{Path, PathBuf};

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::runner::Status;
use arena_lab::store::{Results, Shard};
use arena_lab::tasks::{CellChoice, Listener};

use super::console::{self, Console};

pub(super) fn load_all(folders: &[PathBuf]) -> Result<Vec<Results>, Error> {
    folders.iter().map(|folder| load(folder)).collect()
}

/// Reads a saved run, and says so if it is not whole.
pub(super) fn load(folder: &Path) -> Result<Results, Error> {
    let results = Results::load(folder)?;
    let folder = folder.display();

    let failed = results.cells_that_are(Status::Failed);
    if !failed.is_empty() {
        let cells = words::numbered("cell", &failed);
        console::say("warning", &format!("in {folder}, {cells} could not be played"));
    }

    if !results.cells_that_are(Status::Partial).is_empty() {
        let warning = format!("{folder} is partial; run its spec with --resume to finish it");
        console::say("warning", &warning);
    } else if results.shard != Shard::WHOLE {
        let shard = results.shard;
        let warning = format!("{folder} is only shard {shard}; `arena merge` joins shards");
        console::say("warning", &warning);
    }
    Ok(results)
}

/// The cell that `--cell` means.
pub(super) fn chosen_cell(
    cell: Option<CellChoice>,
    results: &Results,
    console: &mut Console,
) -> CellChoice {
    let cells = results.plan.cells.len();
    if cell.is_none() && cells > 1 {
        console.note(&format!("this is cell 0 of {cells}; --cell chooses another"));
    }
    cell.unwrap_or(CellChoice::Number(0))
}
