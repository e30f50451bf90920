//! Writing a file so that it is either whole or untouched.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::model::Error;

/// A file that takes the place of `path` only once it is complete.
pub(crate) struct AtomicFile {
    path: PathBuf,
    file: BufWriter<File>,
    /// `None` for a device or a pipe, which is written in place.
    temporary: Option<TempPath>,
}

impl AtomicFile {
    /// Fails now if the file could not be written later.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let open = || {
            if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                return Ok((path.to_owned(), File::options().write(true).open(path)?, None));
            }
            // Writing through a link keeps the link.
            let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let folder =
                path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            // Plain creation gives the usual permissions, where the default would be owner-only.
            let made = tempfile::Builder::new()
                .prefix(".draft")
                .make_in(folder, |path| File::create_new(path))?;
            let (file, temporary) = made.into_parts();
            Ok((path, file, Some(temporary)))
        };
        let (path, file, temporary) = open().map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, file: BufWriter::new(file), temporary })
    }

    pub fn is_terminal(&self) -> bool {
        self.file.get_ref().is_terminal()
    }

    /// Fills the file and puts it in place.
    pub fn write(
        mut self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let written = fill(&mut self.file).and_then(|()| {
            self.file.flush()?;
            if let Some(temporary) = self.temporary.take() {
                self.file.get_ref().sync_all()?;
                temporary.persist(&self.path).map_err(|failure| failure.error)?;
            }
            Ok(())
        });
        written.map_err(|error| match error {
            Error::Output(error) => cannot_write(&self.path, &error),
            other => other,
        })
    }
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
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
