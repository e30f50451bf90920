//! `previous/N/`: where files go that would otherwise be replaced.

use std::path::{Path, PathBuf};
use std::{fs, io};

use arena_core::model::{Error, Listener};
use itertools::Itertools;

use super::Folder;
use crate::store::file::cannot_write;
use crate::store::layout::{self, PREVIOUS, SHARDS, SUMMARIES};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    Move,
    Copy,
}

impl Folder {
    /// Moves files that are about to be written anew to `previous/`.
    pub fn keep_edited(&self, names: &[PathBuf], listener: &mut dyn Listener) -> Result<(), Error> {
        if names.is_empty() {
            return Ok(());
        }

        let place = self.set_aside(names, Transfer::Move)?;
        let place = place.display();
        let names = names.iter().map(|name| name.display()).join(" and ");
        // Release 0.1.0 kept no digests.
        let or_old = if self.written.is_empty() { " or be of an earlier release" } else { "" };
        listener.note(&format!("{names} may have been edited{or_old}, and moved to {place}"));
        Ok(())
    }

    /// Moves the shards of an earlier run out of the way of new ones.
    pub fn set_shards_aside(&self, listener: &mut dyn Listener) -> Result<(), Error> {
        if layout::entries(&self.path.join(SHARDS)).any(|entry| entry.path().is_dir()) {
            let place = self.set_aside(&[SHARDS.into()], Transfer::Move)?;
            listener.note(&format!("the earlier shards moved to {}", place.display()));
        }
        Ok(())
    }

    /// Moves or copies some of the folder's files to a new place in `previous/`, and returns it.
    pub(super) fn set_aside(
        &self,
        names: &[PathBuf],
        transfer: Transfer,
    ) -> Result<PathBuf, Error> {
        let place = self.next_place();
        for name in names {
            let target = place.join(name);
            self.transfer(name, &target, transfer)
                .map_err(|error| cannot_write(&target, &error))?;
        }
        Ok(place)
    }

    fn transfer(&self, name: &Path, target: &Path, transfer: Transfer) -> io::Result<()> {
        let source = self.path.join(name);
        if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)?;
        }

        if transfer == Transfer::Move {
            // A table that a program holds open may not move, but can still be read.
            let is_table = SUMMARIES.iter().any(|table| name == Path::new(table));
            let moved = fs::rename(&source, target);
            if moved.is_ok() || !is_table {
                return moved;
            }
        }
        fs::copy(&source, target).map(drop)
    }

    /// The next free `previous/N`.
    fn next_place(&self) -> PathBuf {
        let previous = self.path.join(PREVIOUS);
        let number = |entry: fs::DirEntry| entry.file_name().to_str()?.parse::<u32>().ok();
        let last = layout::entries(&previous).filter_map(number).max().unwrap_or(0);
        previous.join((u64::from(last) + 1).to_string())
    }
}
