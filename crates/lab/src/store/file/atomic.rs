//! A file that a user has named for some output.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena_core::model::Error;

use super::guard::{self, Contents, Refusal};
use super::{cannot_write, draft, with_path};

/// The files that an [`AtomicFile`] is going to write.
static RESERVED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn reserved() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    RESERVED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that takes its place only once it is complete, and with the old one's permissions.
///
/// It never replaces a spec, a program, any part of a saved run or a read-only file. Create it
/// before the work starts, so that a bad path costs nothing.
pub struct AtomicFile {
    /// As the user wrote it.
    path: PathBuf,
    target: Target,
    contents: Contents,
}

enum Target {
    /// A file, by its path without links, so that writing through a link keeps the link.
    File(PathBuf),
    /// A device or a pipe, which is written in place.
    Stream(File),
}

impl AtomicFile {
    /// Fails now if the file could not be written later. Until then nothing lies in its folder.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::new(path, Contents::Data)
    }

    /// The same for a spec or a program. It may replace another, so the caller must have decided
    /// that the old one can go.
    pub fn create_source(path: &Path) -> Result<Self, Error> {
        Self::new(path, Contents::Source)
    }

    fn new(path: &Path, contents: Contents) -> Result<Self, Error> {
        let failed = |error| cannot_write(path, &error);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            let stream = File::options().write(true).open(path).map_err(failed)?;
            return Ok(Self { path: path.to_owned(), target: Target::Stream(stream), contents });
        }

        let target = resolve(path).map_err(failed)?;
        guard::check(&target, contents).map_err(|refusal| refused(path, refusal))?;
        draft::check_writable(&target).map_err(failed)?;
        if !reserved().insert(target.clone()) {
            return Err(refused(path, Refusal::NamedTwice));
        }
        Ok(Self { path: path.to_owned(), target: Target::File(target), contents })
    }

    /// Whether a person would see what is written as it is.
    pub fn is_terminal(&self) -> bool {
        matches!(&self.target, Target::Stream(stream) if stream.is_terminal())
    }

    /// Fills the file and puts it in place. After any error, the old file is as it was.
    pub fn write(
        self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let written = match &self.target {
            Target::Stream(stream) => draft::write_buffered(stream, fill),
            Target::File(target) => {
                // The work since its creation may have saved a run there.
                guard::check(target, self.contents)
                    .map_err(|refusal| refused(&self.path, refusal))?;
                draft::replace(target, fill)
            }
        };
        written.map_err(|error| with_path(error, &self.path))
    }

    /// Removes every unfinished file, and lets no other begin, as the process is about to end.
    pub fn discard_all() {
        draft::discard_all();
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Target::File(target) = &self.target {
            reserved().remove(target);
        }
    }
}

/// Writes an [`AtomicFile`] at once.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    AtomicFile::create(path)?.write(|out| Ok(out.write_all(bytes)?))
}

/// The absolute path without links. The folder is created if need be.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;

    // Its folders may not exist yet, and are not made before there is something to write.
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
        if matches!(part, Component::Normal(_)) && resolved.exists() {
            resolved = resolved.canonicalize()?;
        }
    }
    Ok(resolved)
}

fn refused(path: &Path, refusal: Refusal) -> Error {
    Error::Usage(format!("{} {refusal}; write to another file", path.display()))
}
