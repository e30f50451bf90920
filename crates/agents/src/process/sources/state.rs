//! What a file holds at one moment, and whether it has changed since.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use arena_core::model::digest;
use arena_core::text::paths;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::folder::inputs_in;

/// The versions of files that have no digest.
const MISSING: &str = "missing";
const UNREADABLE: &str = "unreadable";
/// Begins a version that is a file's size and time.
const SKIMMED: &str = "size ";
/// A file that is younger could be written again within one tick of its file system's clock.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// Each file's latest state, as a search asks for the same weights hundreds of times.
static KNOWN: Mutex<BTreeMap<PathBuf, FileState>> = Mutex::new(BTreeMap::new());

/// A file, a folder's list of names, or the lack of either.
#[derive(Clone, Debug)]
pub struct FileState {
    /// Differs whenever the contents do.
    pub version: String,
    stamp: Option<Stamp>,
}

/// What the system says of a file without its being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    size: u64,
    /// In nanoseconds since 1970.
    modified: u128,
    /// Unlike `modified`, this cannot be set back.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self::from(&metadata))
    }

    fn is_settled(&self) -> bool {
        self.modified + SETTLING_TIME.as_nanos() < nanoseconds(SystemTime::now())
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            size: metadata.len(),
            modified: metadata.modified().map_or(0, nanoseconds),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl FileState {
    /// By the file's contents.
    pub fn read(path: &Path) -> Self {
        let version = |version: &str| Self { version: version.to_owned(), stamp: Stamp::of(path) };
        if path.is_dir() {
            let stamp = Stamp::of(path);
            return Self { version: digest_of_names(path), stamp };
        }
        if !path.is_file() {
            return version(MISSING);
        }
        Self::try_read(path).unwrap_or_else(|_| version(UNREADABLE))
    }

    /// By the file's size and time, for one that would take too long to read.
    pub fn skim(path: &Path) -> Self {
        let stamp = Stamp::of(path);
        let version = match stamp {
            Some(Stamp { size, modified, .. }) => format!("{SKIMMED}{size} at {modified}"),
            None => MISSING.to_owned(),
        };
        Self { version, stamp }
    }

    /// The state now, found in the way that `version` was, so that the two can be compared.
    pub fn read_like(path: &Path, version: &str) -> Self {
        if version.starts_with(SKIMMED) { Self::skim(path) } else { Self::read(path) }
    }

    pub(super) fn try_read(path: &Path) -> io::Result<Self> {
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = Stamp::from(&path.metadata()?);
        if let Some(state) = known().get(path).filter(|state| state.stamp == Some(stamp)) {
            return Ok(state.clone());
        }

        let is_settled = stamp.is_settled();
        let state = Self { version: digest_of_start(path, u64::MAX)?, stamp: Some(stamp) };
        if is_settled {
            known().insert(path.to_owned(), state.clone());
        }
        Ok(state)
    }

    /// When it was last written, in nanoseconds since 1970.
    pub fn modified(&self) -> Option<u128> {
        self.stamp.map(|stamp| stamp.modified)
    }

    /// Whether this is only the size and the time that the file still has.
    pub fn is_skimmed_as(&self, path: &Path) -> bool {
        self.version.starts_with(SKIMMED) && Stamp::of(path) == self.stamp
    }

    /// Whether the file still holds the same. It is read only if it has been written.
    pub fn is_current(&mut self, path: &Path) -> bool {
        if Stamp::of(path) == self.stamp {
            return true;
        }
        let now = Self::read_like(path, &self.version);
        let is_same = now.version == self.version;
        if is_same {
            *self = now;
        }
        is_same
    }

    /// Whether the file has only grown at its end, as a log does.
    pub fn has_been_appended_to(&self, path: &Path) -> bool {
        let (Some(before), Some(now)) = (self.stamp, Stamp::of(path)) else { return false };
        now.size > before.size
            && digest_of_start(path, before.size).is_ok_and(|start| start == self.version)
    }
}

fn nanoseconds(time: SystemTime) -> u128 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
}

fn digest_of_start(path: &Path, length: u64) -> io::Result<String> {
    // In chunks, as a network's weights can be larger than memory.
    let mut file = File::open(path)?.take(length);
    let mut hash = Sha256::new();
    let mut chunk = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut chunk)? {
        hash.update(&chunk[..count]);
    }
    Ok(digest(&hash.finalize()))
}

fn digest_of_names(folder: &Path) -> String {
    let inputs = inputs_in(folder);
    let names = inputs.iter().filter_map(|path| path.file_name());
    digest(names.map(|name| paths::to_text(name.as_ref())).join("/").as_bytes())
}
