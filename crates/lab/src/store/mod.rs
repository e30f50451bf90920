//! The run folder: the journal of games, the manifest, resuming and merging.
//!
//! `README.md` in this folder describes the formats.

mod changes;
mod checkpoint;
mod fault_log;
mod file;
mod folder;
mod journal;
mod layout;
mod manifest;
mod matching;
mod merge;
mod results;
mod shard;
mod versions;

pub use checkpoint::CheckpointFile;
pub use fault_log::{FaultLog, SavedFault};
pub use file::{AtomicFile, write_file};
pub use folder::{Folder, Summaries};
pub use journal::{JournalReader, JournalWriter};
pub use layout::{SHARDS, run_folder};
pub use manifest::playable_plan;
pub use matching::{keep_saved_sides, match_saved_cells, play_alike};
pub use merge::Shards;
pub use results::{Pick, Results};
pub use shard::{ParseShardError, Shard};
pub use versions::{Changes, Outdated, Tracker, is_up_to_date, select_keys};
