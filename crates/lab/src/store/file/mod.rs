//! The one way to write a file: whole or not at all, and never over one that cannot be had again.

mod atomic;
mod draft;
mod guard;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind};
use std::path::Path;

use arena_core::model::Error;
pub use atomic::{AtomicFile, write_file};
pub(super) use draft::write_run_file;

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

/// Puts the file's name into an error of writing it.
fn with_path(error: Error, path: &Path) -> Error {
    match error {
        Error::Output(error) => cannot_write(path, &error),
        other => other,
    }
}
