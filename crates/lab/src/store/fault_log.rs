//! `faults.log`: the full text of what went wrong, where the terminal shows only the gist.
//!
//! An entry is a line such as `cell 3, run 5, agent, key KEY: TITLE`, of which the part before the
//! colon is its place. Its text follows, indented, or else the place of an entry with the same text.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use arena_core::model::{Error, Team, digest};
use itertools::Itertools;

use super::file::cannot_write;
use super::layout::FAULT_LOG;
use super::{JournalReader, Results};
use crate::runner::ForfeitCause;
use crate::spec::Plan;
use crate::table::team_noun;

const INDENT: &str = "    ";
/// Stands for a text that an earlier entry has, before that entry's place.
const SAME_AS: &str = "  same as ";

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
    /// The cell's number.
    pub cell: usize,
    /// The game's number.
    pub run: u64,
    /// Who lost it.
    pub team: Team,
    /// The fault's full text.
    pub text: String,
}

impl FaultLog {
    /// The log of the run in `folder`.
    pub fn new(folder: &Path) -> Self {
        Self { path: folder.join(FAULT_LOG), places: HashMap::new(), pending: String::new() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a text about a cell.
    pub fn add(&mut self, plan: &Plan, cell: usize, text: &str) {
        let place = format!("cell {cell}, key {}", plan.cells[cell].key);
        self.add_entry(place, &plan.full_title(&plan.cells[cell]), text);
    }

    /// Adds the cause of a lost game.
    pub fn add_forfeit(&mut self, plan: &Plan, cell: usize, cause: &ForfeitCause) {
        let key = &plan.cells[cell].key;
        let place = format!("cell {cell}, run {}, {}, key {key}", cause.run, team_noun(cause.team));
        self.add_entry(place, &plan.full_title(&plan.cells[cell]), cause.fault.full_text());
    }

    /// Writes the entries that could not be written so far.
    pub fn flush(&mut self) -> Result<(), Error> {
        if !self.pending.is_empty() {
            append(&self.path, &self.pending).map_err(|error| cannot_write(&self.path, &error))?;
            self.pending.clear();
        }
        Ok(())
    }

    /// Adds the log of another folder, if it has one.
    pub(super) fn add_log_of(&mut self, folder: &Path) -> Result<(), Error> {
        self.pending += &read(&folder.join(FAULT_LOG));
        self.flush()
    }

    /// Adds the causes that the journal has and the log has lost, to a full disk or a kill.
    pub(super) fn restore(
        &mut self,
        results: &Results,
        journal: &JournalReader,
    ) -> Result<(), Error> {
        let plan = &results.plan;
        let logged = parse_faults(&read(&self.path), plan);
        let logged = logged.iter().into_group_map_by(|fault| &plan.cells[fault.cell].key);

        for (index, (cell, progress)) in plan.cells.iter().zip(&results.cells).enumerate() {
            if progress.tally.fault_count() == 0 {
                continue;
            }

            let logged = logged.get(&cell.key).map_or(&[][..], Vec::as_slice);
            for cause in journal.causes(cell.journal_key())? {
                if !logged.iter().any(|fault| fault.is_entry_of(&cause)) {
                    self.add_forfeit(plan, index, &cause);
                }
            }
        }
        self.flush()
    }

    fn add_entry(&mut self, place: String, title: &str, text: &str) {
        self.pending += &format!("{place}: {}\n", title.replace(char::is_control, " "));

        let digest = digest(text.as_bytes());
        if let Some(first) = self.places.get(&digest) {
            self.pending += &format!("{SAME_AS}{first}\n");
        } else {
            self.pending.extend(text.lines().map(|line| format!("{INDENT}{line}\n")));
            self.places.insert(digest, place);
        }

        // What fails now is tried again with the next entry.
        let _ = self.flush();
    }
}

impl SavedFault {
    /// The log does not keep a text's line ends as they were.
    fn is_entry_of(&self, cause: &ForfeitCause) -> bool {
        self.run == cause.run
            && self.text.split_whitespace().eq(cause.fault.full_text().split_whitespace())
    }
}

impl Results {
    /// The first games that each cell lost through faults, if the run was read from a folder.
    pub fn faults(&self) -> Vec<SavedFault> {
        let Some(folder) = &self.folder else { return Vec::new() };
        parse_faults(&read(&folder.join(FAULT_LOG)), &self.plan)
    }
}

/// Appends on a line of its own, also after an entry that was cut short.
fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    if file.metadata()?.len() > 0 {
        let mut last_byte = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last_byte)?;
        if last_byte != *b"\n" {
            file.write_all(b"\n")?;
        }
    }
    file.write_all(text.as_bytes())
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

/// The entries of lost games of the plan's cells, in the order of the games.
fn parse_faults(log: &str, plan: &Plan) -> Vec<SavedFault> {
    let cells: HashMap<_, _> = plan.cells.iter().map(|cell| &*cell.key).zip(0..).collect();
    let parse = |(place, text): (&str, String)| {
        let (_, run, team, key) = place.split(", ").collect_tuple()?;
        Some(SavedFault {
            cell: *cells.get(key.strip_prefix("key ")?)?,
            run: run.strip_prefix("run ")?.parse().ok()?,
            team: Team::BOTH.into_iter().find(|&known| team_noun(known) == team)?,
            text,
        })
    };

    let mut faults = parse_entries(log).into_iter().filter_map(parse).collect_vec();
    faults.sort_by_key(|fault| (fault.cell, fault.run));
    faults
}

/// The text of the last entry at each place. What has been damaged is passed over.
fn parse_entries(log: &str) -> HashMap<&str, String> {
    let mut texts = HashMap::<&str, String>::new();
    let mut place = "";
    for line in log.lines() {
        if let Some(line) = line.strip_prefix(INDENT) {
            let text = texts.entry(place).or_default();
            if !text.is_empty() {
                text.push('\n');
            }
            text.push_str(line);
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
        assert_eq!(parse_entries(first)["cell 0, run 1, agent, key a"], "it exited\n  | why");

        let mut rng = Rng::from_seed(6);
        for _ in 0..2000 {
            let mut bytes = first.as_bytes().to_vec();
            let at = rng.below(bytes.len() as u32) as usize;
            bytes.splice(at..=at, vec![rng.pick(b"\n :,\xff"); rng.below(6) as usize]);

            let log = String::from_utf8_lossy(&bytes) + rest;
            assert_eq!(parse_entries(&log)["cell 3, key c"], "x: y\n\nz");
        }
    }
}
