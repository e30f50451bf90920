//! A run folder that is being written. Nothing that was in it is ever lost.

mod finish;
mod previous;
mod search;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::GameInfo;
use arena_core::model::{Error, Listener, digest};
use arena_core::text::words;
pub use finish::Summaries;
use previous::Transfer;

use super::file::cannot_write;
use super::layout::{self, COPIES, JOURNAL, LOCK, MANIFEST, SUMMARIES};
use super::manifest::{self, Manifest, ManifestError, SavedStops};
use super::{JournalReader, JournalWriter, Results, Shard, changes};
use crate::spec::Plan;

/// Sole use of a run folder, until it is dropped.
pub struct Folder {
    path: PathBuf,
    lock: File,
    /// Where a finished run of the same plan was moved. It is dropped if this run gives the same.
    possible_duplicate: Option<PathBuf>,
    /// The digests of the files that the earlier run wrote, by name.
    written: BTreeMap<String, String>,
    /// Those of the run that is resumed.
    stops: SavedStops,
}

impl Drop for Folder {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is starting holds a copy for a moment.
        let _ = self.lock.unlock();
    }
}

impl Folder {
    /// Creates the folder if need be, and fails if it cannot be written or is in use.
    pub fn lock(path: &Path) -> Result<Self, Error> {
        let open = || {
            fs::create_dir_all(path)?;
            tempfile::tempfile_in(path)?;
            File::options().write(true).create(true).truncate(false).open(path.join(LOCK))
        };
        let lock = open().map_err(|error| cannot_write(path, &error))?;

        // Some network file systems have no locks. A run there goes ahead without one.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Failed(format!(
                "another run is using {}; wait for it to end, or choose another folder with --out",
                path.display()
            )));
        }

        Ok(Self {
            path: path.to_owned(),
            lock,
            possible_duplicate: None,
            written: BTreeMap::new(),
            stops: SavedStops::new(),
        })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a run has begun in it.
    pub fn has_run(&self) -> bool {
        self.path.join(MANIFEST).exists()
    }

    /// The games that it holds, if they can be read.
    pub fn saved_games(&self) -> Option<JournalReader> {
        JournalReader::open(&self.path.join(JOURNAL)).ok()
    }

    /// Makes the folder that of `plan`, and returns its empty journal. An earlier run is set aside.
    pub fn begin(
        &mut self,
        plan: &Arc<Plan>,
        shard: Shard,
        listener: &mut dyn Listener,
    ) -> Result<JournalWriter, Error> {
        let earlier = self.read_earlier();
        let files = layout::run_files(&self.path);
        if !files.is_empty() {
            let place = self.set_aside(&files, Transfer::Move)?;
            match earlier {
                Ok(earlier) if !earlier.finished => listener.note(&format!(
                    "an unfinished earlier run moved to {}; next time, --resume goes on with such \
                     a run",
                    place.display()
                )),
                Ok(earlier) if earlier.shard == shard && earlier.plan.plays_as(plan) => {
                    self.possible_duplicate = Some(place);
                }
                _ => listener.note(&format!("the earlier run moved to {}", place.display())),
            }
        }

        self.open_journal(plan, shard)
    }

    /// Like [`Folder::begin`], but the journal keeps its games.
    pub fn resume(
        &mut self,
        plan: &Arc<Plan>,
        game: &GameInfo,
        shard: Shard,
        listener: &mut dyn Listener,
    ) -> Result<JournalWriter, Error> {
        match self.read_earlier() {
            Ok(earlier) => self.take_over(&earlier, plan, game, shard, listener)?,
            Err(newer @ ManifestError::Newer(_)) => return Err(newer.in_folder(&self.path)),
            Err(ManifestError::Missing) if layout::run_files(&self.path).is_empty() => {
                let path = self.path.display();
                listener.note(&format!("{path} has nothing to resume, so the run starts afresh"));
            }
            Err(_) => {
                listener.note(&format!("{MANIFEST} is missing or damaged, and is written anew"));
                self.back_up(listener)?;
            }
        }

        let mut edited_copies = layout::run_files(&self.path);
        edited_copies.retain(|name| name.starts_with(COPIES) && self.is_edited(&self.path, name));
        self.keep_edited(&edited_copies, listener)?;
        self.open_journal(plan, shard)
    }

    /// Like [`Results::recover`], for the folder's own journal.
    pub fn recover(
        &self,
        plan: Arc<Plan>,
        shard: Shard,
        journal: Option<JournalReader>,
        cancel: &AtomicBool,
    ) -> Result<Results, Error> {
        Results::recover_with_stops(plan, shard, journal, &self.stops, cancel)
    }

    fn read_earlier(&mut self) -> Result<Manifest, ManifestError> {
        self.written.clear();
        self.stops.clear();
        let earlier = Manifest::read(&self.path)?;
        self.written.clone_from(&earlier.written);
        Ok(earlier)
    }

    /// Games are found by their cell's key, so the journal can always stay. What the new plan
    /// would no longer show is kept as a copy.
    fn take_over(
        &mut self,
        earlier: &Manifest,
        plan: &Plan,
        game: &GameInfo,
        shard: Shard,
        listener: &mut dyn Listener,
    ) -> Result<(), Error> {
        let journal = self.path.join(JOURNAL);
        if earlier.plan.stop == plan.stop && journal.exists() {
            self.stops = earlier.stops(&JournalReader::open(&journal)?)?;
        }
        if earlier.shard == shard && changes::is_extended_by(&earlier.plan, plan) {
            return Ok(());
        }

        for (change, cells) in changes::describe(&earlier.plan, plan, game) {
            listener.note(&format!("{change}; playing anew: {}", words::numbered("cell", &cells)));
        }
        self.back_up(listener)
    }

    /// Copies the earlier run to `previous/`.
    fn back_up(&mut self, listener: &mut dyn Listener) -> Result<(), Error> {
        let place = self.set_aside(&layout::run_files(&self.path), Transfer::Copy)?;
        listener.note(&format!("a copy of the earlier run is in {}", place.display()));

        // That copy holds any edits, so the summaries need no second one.
        for name in SUMMARIES {
            if let Ok(bytes) = fs::read(self.path.join(name)) {
                self.written.insert(name.to_owned(), digest(&bytes));
            }
        }
        Ok(())
    }

    /// The manifest is in place before any batch is added, so its format covers the journal's.
    fn open_journal(&self, plan: &Arc<Plan>, shard: Shard) -> Result<JournalWriter, Error> {
        manifest::write_copies(plan, &self.path)?;
        let journal = JournalWriter::open(&self.path.join(JOURNAL))?;

        let mut manifest = Manifest::new(plan.clone(), shard, self.stops.clone());
        manifest.written.clone_from(&self.written);
        manifest.write(&self.path)?;
        Ok(journal)
    }

    /// Whether a file of the earlier run, now in `folder`, may not be as arena wrote it.
    fn is_edited(&self, folder: &Path, name: &Path) -> bool {
        let file_name = name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let written = self.written.get(file_name).map(String::as_str);
        let written = written.or(layout::digest_in_name(file_name));
        fs::read(folder.join(name)).is_ok_and(|bytes| written != Some(&digest(&bytes)))
    }
}
