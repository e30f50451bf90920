//! The names of the files in a run folder.

use std::path::{Path, PathBuf};

pub(super) const MANIFEST: &str = "run.json";
pub(super) const JOURNAL: &str = "journal.bin";
pub(super) const FAULT_LOG: &str = "faults.log";
pub(super) const SUMMARY_CSV: &str = "summary.csv";
pub(super) const SUMMARY_MARKDOWN: &str = "summary.md";
pub(super) const SUMMARIES: [&str; 2] = [SUMMARY_CSV, SUMMARY_MARKDOWN];
pub(super) const LOCK: &str = "run.lock";
/// The journal of a search by `arena tune`, and of the one before.
pub(super) const SEARCH: &str = "search.bin";
pub(super) const PREVIOUS_SEARCH: &str = "search.previous.bin";
/// Holds the mazes, openings and policies that a run used.
pub(super) const COPIES: &str = "copies";
/// Holds earlier runs, each under a number.
pub(super) const PREVIOUS: &str = "previous";
/// The subfolder of a run that holds its shards by default.
pub const SHARDS: &str = "shards";

/// The files of a run besides its copies, with the manifest last.
const RUN_FILES: [&str; 5] = [SUMMARY_CSV, SUMMARY_MARKDOWN, FAULT_LOG, JOURNAL, MANIFEST];

/// The folder that `path` means, if it is a folder or a saved run's manifest, and so no spec.
pub fn run_folder(path: &Path) -> Option<&Path> {
    match path.parent().filter(|_| path.ends_with(MANIFEST)) {
        Some(parent) if parent.as_os_str().is_empty() => Some(".".as_ref()),
        Some(parent) => Some(parent),
        None => path.is_dir().then_some(path),
    }
}

/// Whether a saved run or search has a file at `path`, or may write one there.
pub(super) fn is_part_of_run(path: &Path) -> bool {
    let Some(folder) = path.parent() else { return false };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let holds_run = |folder: &Path| folder.join(JOURNAL).exists();

    if name == SEARCH || name == PREVIOUS_SEARCH {
        path.exists()
    } else if name == LOCK || RUN_FILES.contains(&&*name) {
        holds_run(folder)
    } else {
        let is_copy = folder.ends_with(COPIES) && digest_in_name(&name).is_some();
        is_copy && folder.parent().is_some_and(holds_run)
    }
}

/// The files of a run that are in `folder`, relative to it, with the manifest last.
pub(super) fn run_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in entries(&folder.join(COPIES)) {
        let name = entry.file_name();
        if name.to_str().and_then(digest_in_name).is_some() {
            files.push(Path::new(COPIES).join(name));
        }
    }

    files.extend(RUN_FILES.map(PathBuf::from));
    files.retain(|name| folder.join(name).exists());
    files
}

/// The digest of its contents that the name of a copy starts with.
pub(super) fn digest_in_name(name: &str) -> Option<&str> {
    let (digest, _) = name.split_once('-')?;
    (digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok()).then_some(digest)
}

/// What a folder holds, or nothing if it cannot be listed.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten()
}
