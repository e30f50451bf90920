//! Drafts: a file is written beside its place, and renamed once it is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena_core::model::Error;
use tempfile::NamedTempFile;

use super::with_path;

/// The drafts that are being written. `None` once the process is ending.
static DRAFTS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

fn drafts() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every draft, and lets no other begin.
pub(super) fn discard_all() {
    let mut drafts = drafts();
    for draft in drafts.take().unwrap_or_default() {
        let _ = fs::remove_file(draft);
    }
}

/// Fails if no draft can be made for `path`. It leaves nothing behind, not even a folder.
pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    let first_missing = path.ancestors().find(|part| folder_of(part).exists());
    with_draft(first_missing.unwrap_or(path), |_| Ok(()))
}

/// Puts what `fill` writes in the place of `path`, with the old file's permissions. After any
/// error, the old file is as it was.
pub(super) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    with_draft(path, |draft| {
        // This comes first, so that nobody reads the draft of a private file. Some file systems
        // have no permissions to set.
        if let Ok(old) = path.metadata() {
            let _ = draft.as_file().set_permissions(old.permissions());
        }

        write_buffered(draft.as_file(), fill)?;
        draft.as_file().sync_all()?;
        draft.into_temp_path().persist(path).map_err(|failure| failure.error)?;
        Ok(())
    })
}

pub(super) fn write_buffered(
    file: &File,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    Ok(out.flush()?)
}

/// Writes one of a run folder's own files, which the guards keep everything else from doing.
pub(in crate::store) fn write_run_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    replace(&target, |out| Ok(out.write_all(bytes)?)).map_err(|error| with_path(error, path))
}

/// The folder that holds `path`.
pub(super) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Hands `work` a new file beside `path`, which vanishes unless it is persisted.
fn with_draft<E: From<io::Error>>(
    path: &Path,
    work: impl FnOnce(NamedTempFile) -> Result<(), E>,
) -> Result<(), E> {
    let draft = create_in(folder_of(path))?;
    let draft_path = draft.path().to_owned();
    let result = work(draft);

    if let Some(drafts) = drafts().as_mut() {
        drafts.retain(|other| *other != draft_path);
    }
    result
}

fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;

    let mut drafts = drafts();
    let drafts = drafts.as_mut().ok_or(ErrorKind::Interrupted)?;
    // Plain creation gives the usual permissions, where the default would be owner-only.
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".draft").make_in(folder, create)?;
    drafts.push(draft.path().to_owned());
    Ok(draft)
}
