//! A run folder that is being written. Nothing that was in it is ever lost.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::GameInfo;
use arena_core::model::{Error, digest};
use arena_core::text::words;

use super::file::{cannot_write, write_run_file};
use super::manifest::{Manifest, Unreadable};
use super::{
    COPIES, FAULTS, JOURNAL, MANIFEST, Results, SHARDS, SUMMARIES, Shard, Writer, changes,
};
use crate::spec::Plan;

const LOCK: &str = "run.lock";
const PREVIOUS: &str = "previous";

/// Sole use of a run folder, until it is dropped.
pub struct Folder {
    path: PathBuf,
    lock: File,
    /// Where a finished run of the same plan waits to be confirmed by this one.
    twin: Option<PathBuf>,
    /// What the earlier run's manifest says that it wrote.
    written: BTreeMap<String, String>,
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

        Ok(Self { path: path.to_owned(), lock, twin: None, written: BTreeMap::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the folder that of `plan`, and returns its empty journal. An earlier run is set aside.
    pub fn begin(
        &mut self,
        plan: &Arc<Plan>,
        shard: Shard,
        note: &mut dyn FnMut(String),
    ) -> Result<Writer, Error> {
        let earlier = self.read_earlier();
        if !self.run_files().is_empty() {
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

        self.open_journal(plan, shard)
    }

    /// Like [`Folder::begin`], but the journal keeps its games.
    pub fn resume(
        &mut self,
        plan: &Arc<Plan>,
        game: &GameInfo,
        shard: Shard,
        note: &mut dyn FnMut(String),
    ) -> Result<Writer, Error> {
        let earlier = self.read_earlier();
        self.make_way_for_resume(&earlier, plan, game, shard, note)?;

        let mut copies = self.run_files();
        copies.retain(|name| name.starts_with(COPIES) && self.is_edited(&self.path, name));
        self.keep_edited(&copies, note)?;
        self.open_journal(plan, shard)
    }

    fn read_earlier(&mut self) -> Result<Manifest, Unreadable> {
        let earlier = Manifest::read(&self.path);
        self.written = earlier.as_ref().map(|it| it.written.clone()).unwrap_or_default();
        earlier
    }

    fn open_journal(&self, plan: &Arc<Plan>, shard: Shard) -> Result<Writer, Error> {
        let mut manifest = Manifest::new(plan.clone(), shard);
        manifest.written = self.written.clone();
        manifest.write_copies(&self.path)?;
        let journal = Writer::open(&self.path.join(JOURNAL))?;
        manifest.write(&self.path)?;
        Ok(journal)
    }

    /// Games are found by their cell's fingerprint, so the journal can always stay. What the new
    /// plan would no longer show is kept as a copy.
    fn make_way_for_resume(
        &mut self,
        earlier: &Result<Manifest, Unreadable>,
        plan: &Plan,
        game: &GameInfo,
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
                for (change, cells) in changes::describe(&earlier.plan, plan, game) {
                    note(format!("{change}; playing anew: {}", words::numbered("cell", &cells)));
                }
            }
            Err(_) => note(format!("{MANIFEST} is missing or damaged, and is written anew")),
        }

        let place = self.set_aside(|from, to| fs::copy(from, to).map(drop))?;
        note(format!("a copy of the earlier run is in {}", place.display()));

        // That copy holds any edits, so the summaries need no second one.
        for name in SUMMARIES {
            let bytes = fs::read(self.path.join(name)).ok();
            self.written.extend(bytes.map(|bytes| (name.to_owned(), digest(&bytes))));
        }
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
        // After an interrupt, the system's own writing back must do: this can take many seconds.
        if results.is_complete() {
            journal.sync()?;
        }

        let edited = SUMMARIES.iter().zip(summaries).filter(|(name, bytes)| {
            let differs = fs::read(self.path.join(name)).is_ok_and(|old| old != *bytes);
            differs && self.is_edited(&self.path, name.as_ref())
        });
        self.keep_edited(&edited.map(|(name, _)| name.into()).collect::<Vec<_>>(), note)?;

        let mut manifest = Manifest::new(results.plan.clone(), results.shard);
        for (name, bytes) in SUMMARIES.iter().zip(summaries) {
            let written = self.write_summary(name, bytes, note)?;
            manifest.written.extend(written.map(|digest| ((*name).to_owned(), digest)));
        }
        let log = fs::read(self.path.join(FAULTS)).ok();
        manifest.written.extend(log.map(|log| (FAULTS.to_owned(), digest(&log))));

        manifest.finished = results.is_complete();
        let failures = results.cells.iter().map(|progress| progress.failure.clone()).enumerate();
        manifest.failures = failures.filter_map(|(cell, failure)| Some((cell, failure?))).collect();
        manifest.write(&self.path)?;
        let Some(twin) = self.twin.take() else { return Ok(()) };

        let is_same =
            |name: &Path| fs::read(twin.join(name)).ok() == fs::read(self.path.join(name)).ok();
        let mut for_people = files_in(&twin);
        for_people.retain(|name| name != Path::new(JOURNAL) && name != Path::new(MANIFEST));
        let has_edits = for_people.iter().any(|name| !is_same(name) && self.is_edited(&twin, name));

        if is_same(SUMMARIES[0].as_ref()) && !has_edits {
            // Failing to tidy up a duplicate harms nothing.
            let _ =
                fs::remove_dir_all(twin).and_then(|()| fs::remove_dir(self.path.join(PREVIOUS)));
        } else {
            note(format!("the earlier run moved to {}", twin.display()));
        }

        Ok(())
    }

    /// Writes a table, beside its place if that cannot be replaced, as on Windows while Excel has it
    /// open. Returns the digest of what arena last wrote in the place itself.
    fn write_summary(
        &self,
        name: &str,
        bytes: &[u8],
        note: &mut dyn FnMut(String),
    ) -> Result<Option<String>, Error> {
        let path = self.path.join(name);
        let Err(error) = write_run_file(&path, bytes) else { return Ok(Some(digest(bytes))) };

        let (stem, ending) = name.split_once('.').unwrap_or((name, ""));
        let spare = |number: u32| self.path.join(format!("{stem}-{number}.{ending}"));
        let is_free =
            |spare: &PathBuf| !spare.exists() || fs::read(spare).is_ok_and(|it| it == bytes);
        let spare = (2..1000).map(spare).find(is_free).filter(|_| path.exists());
        let Some(spare) = spare.filter(|spare| write_run_file(spare, bytes).is_ok()) else {
            return Err(error);
        };

        let path = path.display();
        let spare = spare.display();
        note(format!("{path} cannot be replaced; is it open in a program? This run's is {spare}"));
        Ok(self.written.get(name).cloned())
    }

    fn run_files(&self) -> Vec<PathBuf> {
        files_in(&self.path)
    }

    /// Whether a file of the earlier run, now in `folder`, may not be as arena wrote it.
    fn is_edited(&self, folder: &Path, name: &Path) -> bool {
        let file_name = name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let written = self.written.get(file_name).map(String::as_str).or(digest_in(file_name));
        fs::read(folder.join(name)).is_ok_and(|bytes| written != Some(&digest(&bytes)))
    }

    /// Moves files that are about to be written anew to `previous/`.
    pub fn keep_edited(
        &self,
        names: &[PathBuf],
        note: &mut dyn FnMut(String),
    ) -> Result<(), Error> {
        if !names.is_empty() {
            let place = self.transfer(names, |from, to| fs::rename(from, to))?;
            let names: Vec<_> = names.iter().map(|name| name.to_string_lossy()).collect();
            let names = names.join(" and ");
            let place = place.display();
            // Release 0.1.0 kept no digests.
            let age = if self.written.is_empty() { " or be of an earlier release" } else { "" };
            note(format!("{names} may have been edited{age}, and moved to {place}"));
        }
        Ok(())
    }

    /// Moves the shards of an earlier run out of the way of new ones.
    pub fn set_shards_aside(&self, note: &mut dyn FnMut(String)) -> Result<(), Error> {
        let shards = self.path.join(SHARDS);
        let place = self.next_place();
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
        self.transfer(&self.run_files(), transfer)
    }

    fn transfer(
        &self,
        names: &[PathBuf],
        transfer: fn(&Path, &Path) -> io::Result<()>,
    ) -> Result<PathBuf, Error> {
        let place = self.next_place();
        for name in names {
            let target = place.join(name);
            let parent = fs::create_dir_all(target.parent().unwrap_or(&place));
            let source = self.path.join(name);
            let moved = parent.and_then(|()| transfer(&source, &target)).or_else(|error| {
                // A table that a program holds open can still be read.
                let is_table = SUMMARIES.iter().any(|table| name == Path::new(table));
                if is_table { fs::copy(&source, &target).map(drop) } else { Err(error) }
            });
            moved.map_err(|error| cannot_write(&target, &error))?;
        }

        Ok(place)
    }
}

/// The files of a run that are in a folder, relative to it, with the manifest last.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let copies = fs::read_dir(folder.join(COPIES)).into_iter().flatten().flatten();
    let copies = copies.map(|entry| entry.file_name());
    let copies = copies.filter(|name| name.to_str().and_then(digest_in).is_some());

    let named = SUMMARIES.iter().chain(&[FAULTS, JOURNAL, MANIFEST]).map(PathBuf::from);
    let all = copies.map(|name| Path::new(COPIES).join(name)).chain(named);
    all.filter(|name| folder.join(name).exists()).collect()
}

/// The digest of its contents that the name of a copy starts with.
fn digest_in(name: &str) -> Option<&str> {
    let (digest, _) = name.split_once('-')?;
    (digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok()).then_some(digest)
}
