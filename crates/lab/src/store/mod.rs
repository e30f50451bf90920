//! The run folder: the journal of games, the manifest, resuming and merging.
//!
//! `docs/results.md` describes the formats.

mod changes;
mod codec;
mod costs;
mod faults;
mod file;
mod folder;
mod journal;
mod layout;
mod manifest;
mod matching;
mod merge;
mod results;
mod search;
mod shard;

pub use faults::{FaultLog, SavedFault};
pub use file::{AtomicFile, write_file};
pub use folder::Folder;
pub use journal::{Reader, Writer};
pub use layout::{is_part_of_run, run_folder};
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
