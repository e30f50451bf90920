//! Writing a file so that it is either whole or untouched.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena_core::model::Error;
use tempfile::NamedTempFile;

/// The drafts that are being written. `None` once the process is ending.
static DRAFTS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

fn drafts() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that takes the place of `path` only once it is complete.
pub struct AtomicFile {
    path: PathBuf,
    /// A device or a pipe, which is written in place.
    stream: Option<File>,
}

impl AtomicFile {
    /// Fails now if the file could not be written later. Until then nothing lies in its folder.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let open = || {
            if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                let stream = Some(File::options().write(true).open(path)?);
                return Ok(Self { path: path.to_owned(), stream });
            }

            // Writing through a link keeps the link.
            let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            with_draft(&path, drop)?;
            Ok(Self { path, stream: None })
        };
        open().map_err(|error| cannot_write(path, &error))
    }

    pub fn is_terminal(&self) -> bool {
        self.stream.as_ref().is_some_and(File::is_terminal)
    }

    /// Fills the file and puts it in place.
    pub fn write(
        self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let fill = |file: &File| -> Result<(), Error> {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        };

        let written = match &self.stream {
            Some(stream) => fill(stream),
            None => with_draft(&self.path, |draft| {
                fill(draft.as_file())?;
                draft.as_file().sync_all()?;
                Ok(draft.into_temp_path().persist(&self.path).map_err(|failure| failure.error)?)
            })
            .unwrap_or_else(|error| Err(error.into())),
        };
        written.map_err(|error| match error {
            Error::Output(error) => cannot_write(&self.path, &error),
            other => other,
        })
    }

    /// Removes every draft, and lets no other begin, as the process is about to end.
    pub fn discard_all() {
        let mut drafts = drafts();
        for draft in drafts.take().into_iter().flatten() {
            let _ = std::fs::remove_file(draft);
        }
    }
}

/// Hands `work` a new file beside `path`, which vanishes unless it is persisted.
fn with_draft<T>(path: &Path, work: impl FnOnce(NamedTempFile) -> T) -> io::Result<T> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;

    let mut locked = drafts();
    let list = locked.as_mut().ok_or(ErrorKind::Interrupted)?;
    // Plain creation gives the usual permissions, where the default would be owner-only.
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".draft").make_in(folder, create)?;
    let name = draft.path().to_owned();
    list.push(name.clone());
    drop(locked);

    let result = work(draft);
    drafts().iter_mut().for_each(|list| list.retain(|draft| *draft != name));
    Ok(result)
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    AtomicFile::create(path)?.write(|out| Ok(out.write_all(bytes)?))
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let fix = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "free some space"
        }
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            "a file is in the way, so choose another place"
        }
        _ => "choose a place that you may write to",
    };
    Error::Failed(format!("cannot write {}: {error}; {fix}", path.display()))
}
