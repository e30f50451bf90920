//! The games of a search by `arena tune`. They are kept only so that it can be resumed.

use arena_core::model::Error;

use super::file::cannot_write;
use super::{Folder, MANIFEST, Writer};

/// A journal like a run's. The search is the same each time, so it finds its own games in it.
const SEARCH: &str = "search.bin";
const EARLIER_SEARCH: &str = "search.previous.bin";

/// The folder's journal of a search: with its games if `resume`, and otherwise empty.
pub fn search_journal(
    folder: &Folder,
    resume: bool,
    note: &mut dyn FnMut(String),
) -> Result<Writer, Error> {
    let path = folder.path().join(SEARCH);
    let aside = folder.path().join(EARLIER_SEARCH);
    if path.exists() && resume {
        note("resuming the search; games that it saved are not played again".to_owned());
    } else if path.exists() {
        std::fs::rename(&path, &aside).map_err(|error| cannot_write(&aside, &error))?;
        note(format!("the earlier search moved to {}; --resume goes on with one", aside.display()));
    }

    Writer::open(&path)
}

/// Whether a run has begun in the folder.
pub fn has_run(folder: &Folder) -> bool {
    folder.path().join(MANIFEST).exists()
}
