//! The run folder: the journal of games, the manifest, resuming and merging.
//!
//! `docs/results.md` describes the formats.

mod atomic;
mod changes;
mod codec;
mod costs;
mod faults;
mod folder;
mod journal;
mod manifest;
mod matching;
mod merge;
mod results;
mod search;
mod shard;

pub use atomic::{AtomicFile, write_file};
pub use faults::{FaultLog, SavedFault};
pub use folder::Folder;
pub use journal::{Reader, Writer};
pub use manifest::playable_plan;
pub use matching::{match_saved_cells, play_alike};
pub use merge::Shards;
pub use results::{Pick, Results};
pub use search::{has_run, search_journal};
pub use shard::{SHARDS, Shard};

const MANIFEST: &str = "run.json";
const JOURNAL: &str = "journal.bin";
const FAULTS: &str = "faults.log";
/// Holds the mazes, openings and policies that a run used.
const COPIES: &str = "copies";
/// The summaries, in the order in which [`Folder::finish`] takes them.
const SUMMARIES: [&str; 2] = ["summary.csv", "summary.md"];

/// Whether a file is one that a saved run cannot do without.
pub fn is_part_of_run(path: &std::path::Path) -> bool {
    [MANIFEST, JOURNAL].iter().all(|name| path.with_file_name(name).exists())
        && [MANIFEST, JOURNAL].iter().any(|name| path.ends_with(name))
}

/// The folder that `path` means, if it is a folder or a saved run's manifest, and so no spec.
pub fn run_folder(path: &std::path::Path) -> Option<&std::path::Path> {
    match path.parent().filter(|_| path.ends_with(MANIFEST)) {
        Some(parent) if parent.as_os_str().is_empty() => Some(".".as_ref()),
        Some(parent) => Some(parent),
        None => path.is_dir().then_some(path),
    }
}
