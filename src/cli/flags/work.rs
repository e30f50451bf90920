//! The flags of the commands that play many games and save them.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_lab::tasks::{SaveTo, TaskContext};

use crate::cli::console::Console;
use crate::cli::signals::Interrupt;

/// How the games are played and kept. Each command has an `--out` of its own.
#[derive(clap::Args)]
pub(crate) struct WorkArgs {
    /// How many threads play [default: one for each core]
    #[arg(short = 'j', long, visible_alias = "jobs", value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: Option<u16>,
    /// Save nothing
    #[arg(long, conflicts_with_all = ["out", "resume"])]
    pub no_save: bool,
    /// Keep the folder's saved games, and play only what is missing
    #[arg(long)]
    pub resume: bool,
    /// Show no progress and no notes
    #[arg(short, long)]
    pub quiet: bool,
}

impl WorkArgs {
    /// The number of threads, or 0 for one for each core.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or(0).into()
    }

    /// Where the games go, given the command's `--out`.
    pub fn save_to(&self, out: Option<PathBuf>) -> SaveTo {
        match out {
            _ if self.no_save => SaveTo::Nowhere,
            Some(folder) => SaveTo::Folder(folder),
            None => SaveTo::Results,
        }
    }

    pub fn context<'a>(
        &self,
        catalogue: &'a Catalogue,
        console: &'a mut Console,
        interrupt: &Interrupt,
    ) -> TaskContext<'a> {
        let threads = self.threads();
        TaskContext { catalogue, cancel: interrupt.flag(), listener: console, threads }
    }
}
