//! A run folder that is being written. Nothing that was in it is ever lost.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::atomic::cannot_write;
use super::manifest::{Manifest, Unreadable};
use super::{
    COPIES, JOURNAL, MANIFEST, Results, SHARDS, SUMMARIES, Shard, Writer, changes, write_file,
};
use crate::model::Error;
use crate::model::text::words;
use crate::spec::Plan;

const LOCK: &str = "run.lock";
const PREVIOUS: &str = "previous";

/// Sole use of a run folder, until it is dropped.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
    /// Where a finished run of the same plan waits to be confirmed by this one.
    twin: Option<PathBuf>,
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

        Ok(Self { path: path.to_owned(), _lock: lock, twin: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the folder that of `plan`, and returns its journal. With `resume` the journal keeps
    /// its games; otherwise an earlier run is set aside.
    pub fn begin(
        &mut self,
        plan: &Arc<Plan>,
        shard: Shard,
        resume: bool,
        note: &mut dyn FnMut(String),
    ) -> Result<Writer, Error> {
        let earlier = Manifest::read(&self.path);
        if resume {
            self.make_way_for_resume(&earlier, plan, shard, note)?;
        } else if !self.run_files().is_empty() {
            let place = self.set_aside(|from, to| fs::rename(from, to))?;
            match earlier {
                Ok(earlier) if !earlier.finished => note(format!(
                    "an unfinished earlier run moved to {}; next time, --resume goes on with such a run",
                    place.display()
                )),
                Ok(earlier) if earlier.shard == shard && earlier.plan.plays_as(plan) => {
                    self.twin = Some(place)
                }
                _ => note(format!("the earlier run moved to {}", place.display())),
            }
        }

        let manifest = Manifest::new(plan.clone(), shard);
        manifest.write_copies(&self.path)?;
        let journal = Writer::open(&self.path.join(JOURNAL))?;
        manifest.write(&self.path)?;
        Ok(journal)
    }

    /// Games are found by their cell's fingerprint, so the journal can always stay. What the new
    /// plan would no longer show is kept as a copy.
    fn make_way_for_resume(
        &self,
        earlier: &Result<Manifest, Unreadable>,
        plan: &Plan,
        shard: Shard,
        note: &mut dyn FnMut(String),
    ) -> Result<(), Error> {
        match earlier {
            Err(newer @ Unreadable::Newer(_)) => return Err(newer.error(&self.path)),
            Err(Unreadable::Missing) if self.run_files().is_empty() => {
                note(format!(
                    "{} has nothing to resume, so the run starts afresh",
                    self.path.display()
                ));
                return Ok(());
            }
            Ok(earlier)
                if earlier.shard == shard && changes::is_extended_by(&earlier.plan, plan) =>
            {
                return Ok(());
            }
            Ok(earlier) => {
                for (change, cells) in changes::describe(&earlier.plan, plan) {
                    note(format!("{change}; playing anew: {}", words::numbered("cell", &cells)));
                }
            }
            Err(_) => note(format!("{MANIFEST} is missing or damaged, and is written anew")),
        }

        let place = self.set_aside(|from, to| fs::copy(from, to).map(drop))?;
        note(format!("a copy of the earlier run is in {}", place.display()));
        Ok(())
    }

    /// Saves the summaries, as CSV and as Markdown, and records whether the run is finished.
    pub fn finish(
        &mut self,
        results: &Results,
        journal: &Writer,
        summaries: [&[u8]; 2],
        note: &mut dyn FnMut(String),
    ) -> Result<(), Error> {
        journal.sync()?;
        for (name, bytes) in SUMMARIES.iter().zip(summaries) {
            write_file(&self.path.join(name), bytes)?;
        }

        let mut manifest = Manifest::new(results.plan.clone(), results.shard);
        manifest.finished = results.is_complete();
        let failures = results.cells.iter().map(|progress| progress.failure.clone()).enumerate();
        manifest.failures = failures.filter_map(|(cell, failure)| Some((cell, failure?))).collect();
        manifest.write(&self.path)?;
        let Some(twin) = self.twin.take() else { return Ok(()) };

        if fs::read(twin.join(SUMMARIES[0])).is_ok_and(|earlier| earlier == summaries[0]) {
            // Failing to tidy up a duplicate harms nothing.
            let _ =
                fs::remove_dir_all(twin).and_then(|()| fs::remove_dir(self.path.join(PREVIOUS)));
        } else {
            note(format!("the earlier run moved to {}", twin.display()));
        }

        Ok(())
    }

    /// The files of a run that are here, relative to the folder, with the manifest last.
    fn run_files(&self) -> Vec<PathBuf> {
        let is_copy = |name: &str| {
            name.split_once('-').is_some_and(|(digest, _)| {
                digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok()
            })
        };
        let copies = fs::read_dir(self.path.join(COPIES)).into_iter().flatten().flatten();
        let copies =
            copies.map(|entry| entry.file_name()).filter(|name| name.to_str().is_some_and(is_copy));
        let named = SUMMARIES.iter().chain(&[JOURNAL, MANIFEST]).map(PathBuf::from);
        let all = copies.map(|name| Path::new(COPIES).join(name)).chain(named);
        all.filter(|name| self.path.join(name).exists()).collect()
    }

    /// Moves the shards of an earlier run out of the way of new ones.
    pub fn set_shards_aside(&self, note: &mut dyn FnMut(String)) -> Result<(), Error> {
        let (shards, place) = (self.path.join(SHARDS), self.next_place());
        let mut entries = fs::read_dir(&shards).into_iter().flatten().flatten();
        if entries.any(|entry| entry.path().is_dir()) {
            let moved =
                fs::create_dir_all(&place).and_then(|()| fs::rename(shards, place.join(SHARDS)));
            moved.map_err(|error| cannot_write(&place, &error))?;
            note(format!("the earlier shards moved to {}", place.display()));
        }

        Ok(())
    }

    /// The next free `previous/N`.
    fn next_place(&self) -> PathBuf {
        let previous = self.path.join(PREVIOUS);
        let taken = fs::read_dir(&previous).into_iter().flatten().flatten();
        let last = taken.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).max();
        previous.join((u64::from(last.unwrap_or(0)) + 1).to_string())
    }

    /// Moves or copies the run's files to a new place in `previous/`.
    fn set_aside(&self, transfer: fn(&Path, &Path) -> io::Result<()>) -> Result<PathBuf, Error> {
        let place = self.next_place();
        for name in self.run_files() {
            let target = place.join(&name);
            let parent = fs::create_dir_all(target.parent().unwrap_or(&place));
            let moved = parent.and_then(|()| transfer(&self.path.join(name), &target));
            moved.map_err(|error| cannot_write(&target, &error))?;
        }

        Ok(place)
    }
}
