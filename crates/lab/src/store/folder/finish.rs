//! The end of a run: its summaries, and the manifest that says how it ended.

use std::fs;
use std::path::{Path, PathBuf};

use arena_core::model::{Error, Listener, digest};
use arena_core::text::words;

use super::Folder;
use crate::runner::{CellProgress, Status};
use crate::store::file::write_run_file;
use crate::store::layout::{
    self, FAULT_LOG, JOURNAL, MANIFEST, PREVIOUS, SUMMARY_CSV, SUMMARY_MARKDOWN,
};
use crate::store::manifest::Manifest;
use crate::store::{FaultLog, JournalWriter, Results};

/// The highest number in a name such as `summary-2.csv`.
const MAX_ALTERNATIVE: u32 = 999;

/// A run's table, in the formats in which it is saved.
#[derive(Clone, Copy)]
pub struct Summaries<'a> {
    /// For `summary.csv`.
    pub csv: &'a [u8],
    /// For `summary.md`.
    pub markdown: &'a [u8],
}

impl Folder {
    /// Saves the summaries, and records whether the run is finished.
    pub fn finish(
        &mut self,
        results: &Results,
        journal: &JournalWriter,
        summaries: Summaries,
        listener: &mut dyn Listener,
    ) -> Result<(), Error> {
        // These two can take many seconds, which an interrupt must not wait for.
        if results.is_complete() {
            journal.sync()?;
        }
        if results.cells_that_are(Status::Partial).is_empty() {
            FaultLog::new(&self.path).restore(results, &journal.reader()?)?;
        }

        let tables = [(SUMMARY_CSV, summaries.csv), (SUMMARY_MARKDOWN, summaries.markdown)];
        let mut edited = Vec::new();
        for (name, bytes) in tables {
            let differs = fs::read(self.path.join(name)).is_ok_and(|old| old != bytes);
            if differs && self.is_edited(&self.path, name.as_ref()) {
                edited.push(name.into());
            }
        }
        self.keep_edited(&edited, listener)?;

        let mut manifest = Manifest::new(results.plan.clone(), results.shard, self.stops.clone());
        manifest.finished = results.is_complete();
        manifest.failures = results.failures();
        for (name, bytes) in tables {
            if let Some(digest) = self.write_summary(name, bytes, listener)? {
                manifest.written.insert(name.to_owned(), digest);
            }
        }
        if let Ok(log) = fs::read(self.path.join(FAULT_LOG)) {
            manifest.written.insert(FAULT_LOG.to_owned(), digest(&log));
        }
        manifest.write(&self.path)?;
        note_unpaired_games(results, listener);

        if let Some(earlier) = self.possible_duplicate.take() {
            self.drop_if_duplicate(&earlier, listener);
        }
        Ok(())
    }

    /// Writes a table, beside its place if that cannot be replaced, as on Windows while Excel has it
    /// open. Returns the digest of what arena last wrote in the place itself.
    fn write_summary(
        &self,
        name: &str,
        bytes: &[u8],
        listener: &mut dyn Listener,
    ) -> Result<Option<String>, Error> {
        let path = self.path.join(name);
        let Err(error) = write_run_file(&path, bytes) else { return Ok(Some(digest(bytes))) };

        if path.exists()
            && let Some(alternative) = self.alternative_path(name, bytes)
            && write_run_file(&alternative, bytes).is_ok()
        {
            listener.note(&format!(
                "{} cannot be replaced; is it open in a program? This run's is {}",
                path.display(),
                alternative.display()
            ));
            return Ok(self.written.get(name).cloned());
        }
        Err(error)
    }

    /// The first numbered name that is free, or already holds `bytes`.
    fn alternative_path(&self, name: &str, bytes: &[u8]) -> Option<PathBuf> {
        let (stem, ending) = name.split_once('.')?;
        let numbered = |number| self.path.join(format!("{stem}-{number}.{ending}"));
        let is_free =
            |path: &PathBuf| !path.exists() || fs::read(path).is_ok_and(|old| old == bytes);
        (2..=MAX_ALTERNATIVE).map(numbered).find(is_free)
    }

    /// Removes the run in `earlier` if this one gave the same table, and nobody has edited it.
    fn drop_if_duplicate(&self, earlier: &Path, listener: &mut dyn Listener) {
        let is_same =
            |name: &Path| fs::read(earlier.join(name)).ok() == fs::read(self.path.join(name)).ok();
        let mut editable = layout::run_files(earlier);
        editable.retain(|name| name != Path::new(JOURNAL) && name != Path::new(MANIFEST));
        let has_edits = editable.iter().any(|name| !is_same(name) && self.is_edited(earlier, name));

        if is_same(SUMMARY_CSV.as_ref()) && !has_edits {
            // Failing to tidy up a duplicate harms nothing.
            let _ = fs::remove_dir_all(earlier);
            let _ = fs::remove_dir(self.path.join(PREVIOUS));
        } else {
            listener.note(&format!("the earlier run moved to {}", earlier.display()));
        }
    }
}

fn note_unpaired_games(results: &Results, listener: &mut dyn Listener) {
    let count = results.cells.iter().map(CellProgress::unpaired_games).sum();
    if count > 0 {
        listener.note(&format!(
            "saved {}, to be counted once the other game of each pair is played",
            words::counted(count, "more game")
        ));
    }
}
