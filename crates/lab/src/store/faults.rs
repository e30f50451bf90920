//! `faults.log`: the full text of what went wrong, where the terminal shows only the gist.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use arena_core::model::{Error, Team};

use super::file::cannot_write;
use super::{FAULTS, Results};
use crate::spec::Plan;

const INDENT: &str = "    ";
/// Stands for a text that an earlier entry has, before that entry's place.
const SAME_AS: &str = "  same as ";
const SIDES: [&str; 2] = ["agent", "opponent"];

/// Adds entries to a run's log, which exists only once it has one.
pub struct FaultLog {
    path: PathBuf,
    /// By a text's digest, the place of the first entry with it.
    places: HashMap<String, String>,
    /// What could not be written yet, as when arena is short of open files.
    pending: String,
}

/// What an agent lost a game by.
#[derive(Debug, PartialEq)]
pub struct SavedFault {
    pub cell: usize,
    pub run: u64,
    pub by_opponent: bool,
    pub team: Team,
    pub text: String,
}

impl FaultLog {
    pub fn new(folder: &Path) -> Self {
        Self { path: folder.join(FAULTS), places: HashMap::new(), pending: String::new() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a text about a cell. A lost game has its number, and whether the opponent lost it.
    pub fn add(&mut self, plan: &Plan, cell: usize, lost: Option<(u64, bool)>, text: &str) {
        let game = lost.map_or(String::new(), |(run, by_opponent)| {
            format!(", run {run}, {}", SIDES[usize::from(by_opponent)])
        });
        let place = format!("cell {cell}{game}, key {}", plan.cells[cell].key);
        let title = plan.full_title(&plan.cells[cell]).replace(char::is_control, " ");
        self.pending += &format!("{place}: {title}\n");

        let digest = arena_core::model::digest(text.as_bytes());
        match self.places.get(&digest) {
            Some(first) => self.pending += &format!("{SAME_AS}{first}\n"),
            None => self.pending.extend(text.lines().map(|line| format!("{INDENT}{line}\n"))),
        }
        self.places.entry(digest).or_insert(place);
        let _ = self.flush();
    }

    /// Adds the log of another folder, if it has one.
    pub(super) fn add_all_of(&mut self, folder: &Path) -> Result<(), Error> {
        self.pending += &read(folder);
        self.flush()
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        if !self.pending.is_empty() {
            let file = File::options().append(true).create(true).open(&self.path);
            let written = file.and_then(|mut file| file.write_all(self.pending.as_bytes()));
            written.map_err(|error| cannot_write(&self.path, &error))?;
            self.pending.clear();
        }
        Ok(())
    }
}

fn read(folder: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(folder.join(FAULTS)).unwrap_or_default()).into_owned()
}

impl Results {
    /// The first games that each cell lost through faults, if the run was read from a folder.
    pub fn faults(&self) -> Vec<SavedFault> {
        let log = self.folder.as_deref().map(read).unwrap_or_default();
        let cells: HashMap<_, _> = self.plan.cells.iter().map(|cell| &*cell.key).zip(0..).collect();

        let fault = |(place, text): (&str, String)| {
            let [_, run, side, key] = place.split(", ").collect::<Vec<_>>()[..] else {
                return None;
            };
            let cell = *cells.get(key.strip_prefix("key ")?)?;
            let run = run.strip_prefix("run ")?.parse().ok()?;
            Some(SavedFault {
                cell,
                run,
                by_opponent: side == SIDES[1],
                team: Team::BOTH[usize::from(side == SIDES[1])],
                text,
            })
        };
        let mut faults: Vec<_> = entries(&log).into_iter().filter_map(fault).collect();
        faults.sort_by_key(|fault| (fault.cell, fault.run));
        faults
    }
}

/// Each entry's text by its place. What has been damaged is passed over.
fn entries(log: &str) -> HashMap<&str, String> {
    let (mut texts, mut place) = (HashMap::<&str, String>::new(), "");
    for line in log.lines() {
        if let Some(line) = line.strip_prefix(INDENT) {
            let text = texts.entry(place).or_default();
            text.extend([if text.is_empty() { "" } else { "\n" }, line]);
        } else if let Some(first) = line.strip_prefix(SAME_AS) {
            texts.insert(place, texts.get(first).cloned().unwrap_or_default());
        } else {
            place = line.split_once(": ").map_or("", |(place, _)| place);
            texts.insert(place, String::new());
        }
    }

    texts
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn damage_to_one_entry_leaves_the_later_ones_whole() {
        let first = "cell 0, run 1, agent, key a: 蛇\n    it exited\n      | why\n";
        let rest = "\ncell 2, key b: t\n    x: y\n    \n    z\ncell 3, key c: t\n  same as cell 2, key b\n";
        assert_eq!(entries(first)["cell 0, run 1, agent, key a"], "it exited\n  | why");

        let mut rng = Rng::from_seed(6);
        for _ in 0..2000 {
            let mut bytes = first.as_bytes().to_vec();
            let at = rng.below(bytes.len() as u32) as usize;
            bytes.splice(at..=at, vec![rng.pick(b"\n :,\xff"); rng.below(6) as usize]);

            let log = String::from_utf8_lossy(&bytes) + rest;
            assert_eq!(entries(&log)["cell 3, key c"], "x: y\n\nz");
        }
    }
}
