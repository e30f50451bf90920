//! The games of a search by `arena tune`. They are kept only so that it can be resumed.
//!
//! The search is the same each time, so it finds its own games in the journal, and needs no
//! manifest.

use arena_core::model::{Error, Listener};

use super::Folder;
use crate::store::JournalWriter;
use crate::store::file::cannot_write;
use crate::store::layout::{PREVIOUS_SEARCH, SEARCH};

impl Folder {
    /// The journal of a search: with its games if `resume`, and otherwise empty.
    pub fn search_journal(
        &self,
        resume: bool,
        listener: &mut dyn Listener,
    ) -> Result<JournalWriter, Error> {
        let path = self.path.join(SEARCH);
        if !path.exists() {
            return JournalWriter::open(&path);
        }

        if resume {
            let journal = JournalWriter::open(&path)?;
            listener.note("resuming the search; games that it saved are not played again");
            return Ok(journal);
        }

        let previous = self.path.join(PREVIOUS_SEARCH);
        std::fs::rename(&path, &previous).map_err(|error| cannot_write(&previous, &error))?;
        let previous = previous.display();
        listener
            .note(&format!("the earlier search moved to {previous}; --resume goes on with one"));
        JournalWriter::open(&path)
    }
}
