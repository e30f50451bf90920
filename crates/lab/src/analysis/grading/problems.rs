//! What went wrong in an agent's cells.

use arena_core::model::{Ending, Error};
use arena_core::text::words;

use super::Appearance;
use crate::runner::Status;
use crate::spec::Cell;
use crate::stats::FAULT_KINDS;
use crate::store::{Results, SavedFault};
use crate::table::distinct;

/// The endings by which arena cuts a game short, and the set-up's key for each.
const CAPS: [(&str, &str); 2] = [("capped", "max_steps"), ("starved", "max_hungry_steps")];
/// The most forfeits whose text is kept for one agent.
const MAX_TEXTS: usize = 5;
const MAX_REASON_CHARS: usize = 300;

#[derive(Default)]
pub struct Problems {
    /// Whether any of its cells failed through its own fault, or it has no game at all.
    pub could_not_play: bool,
    /// A line for each failure, and one for its forfeits.
    pub faults: Vec<String>,
    /// A line for each way in which arena cut its games short.
    pub caps: Vec<String>,
    /// Its own faults in full, each text once, with the first game that had it.
    pub texts: Vec<(Option<u64>, String)>,
}

impl Problems {
    pub fn of(results: &Results, appearances: &[Appearance], log: &[SavedFault]) -> Self {
        let mut problems = Self::default();
        problems.add_failures(results, appearances);
        problems.add_forfeits(results, appearances, log);
        problems.add_caps(results, appearances);
        problems
    }

    fn add_failures(&mut self, results: &Results, appearances: &[Appearance]) {
        let mut unplayed = 0;
        for &Appearance { cell, as_opponent } in appearances {
            let progress = &results.cells[cell];
            let own = progress
                .failure
                .as_deref()
                .and_then(|failure| own_failure(&results.plan.cells[cell], as_opponent, failure));
            match own {
                Some(text) => self.texts.push((None, text.to_owned())),
                None => unplayed += u64::from(progress.status() != Status::Done),
            }
        }

        self.texts = distinct(std::mem::take(&mut self.texts));
        self.faults = distinct(self.texts.iter().map(|(_, text)| reason(text)));
        let has_games = appearances.iter().any(|at| results.cells[at.cell].tally.games > 0);
        self.could_not_play = !self.texts.is_empty() || !has_games;
        if unplayed > 0 && self.texts.is_empty() {
            let cells = words::counted(unplayed, "cell");
            self.faults.push(format!("games are missing in {cells}, through no fault of its own"));
        }
    }

    fn add_forfeits(&mut self, results: &Results, appearances: &[Appearance], log: &[SavedFault]) {
        let mut counts = [0; FAULT_KINDS.len()];
        let mut texts: Vec<(Option<u64>, String)> = Vec::new();
        for &Appearance { cell, as_opponent } in appearances {
            let own = results.cells[cell].tally.faults[usize::from(as_opponent)];
            counts.iter_mut().zip(own).for_each(|(count, more)| *count += more);

            let from_cell = &log[log.partition_point(|fault| fault.cell < cell)..];
            for fault in from_cell.iter().take_while(|fault| fault.cell == cell) {
                let is_new = texts.iter().all(|known| known.1 != fault.text);
                if fault.by_opponent == as_opponent && is_new && texts.len() < MAX_TEXTS {
                    texts.push((Some(fault.run), fault.text.clone()));
                }
            }
        }

        let kinds = FAULT_KINDS.iter().zip(counts).filter(|(_, count)| *count > 0);
        let kinds = kinds.map(|(&(_, one, many), count)| {
            format!("{count} {}", if count == 1 { one } else { many }).replace('_', " ")
        });
        let kinds = kinds.collect::<Vec<_>>().join(", ");
        if !kinds.is_empty() {
            let first = texts.first().map(|(_, text)| format!(": {}", reason(text)));
            self.faults.push(kinds + &first.unwrap_or_default());
        }
        self.texts.extend(texts);
    }

    fn add_caps(&mut self, results: &Results, appearances: &[Appearance]) {
        for (name, ending) in results.plan.scoring.endings.iter().zip((0..).map(Ending)) {
            let Some((_, key)) = CAPS.iter().find(|cap| cap.0 == name) else { continue };
            let games = appearances.iter().map(|at| results.cells[at.cell].tally.count(ending));
            if let games @ 1.. = games.sum() {
                let games = words::counted(games, "game");
                self.caps.push(format!("`{key}` cut {games} short, which may have cost points"));
            }
        }
    }
}

/// Fails if every cell failed for one and the same reason, which is then not the students'. With
/// one agent that cannot be told, so its own fault stays a result.
pub fn check_playable(results: &Results) -> Result<(), Error> {
    let cells = results.plan.cells.iter().zip(&results.cells);
    let causes = cells.map(|(cell, progress)| {
        let failure = progress.failure.as_deref()?;
        let own = own_failure(cell, false, failure);
        Some((own.is_some(), reason(own.unwrap_or(failure))))
    });

    let has_rivals =
        results.plan.cells.iter().any(|cell| cell.agent.label != results.plan.cells[0].agent.label);
    match &distinct(causes)[..] {
        [Some((is_own, cause))] if has_rivals || !is_own => {
            Err(Error::Failed(format!("no agent can play {}: {cause}", results.plan.name)))
        }
        _ => Ok(()),
    }
}

/// The cause of a cell's failure, if it is the fault of this one of its entrants.
fn own_failure<'a>(cell: &Cell, as_opponent: bool, failure: &'a str) -> Option<&'a str> {
    let entrant = cell.entrants().nth(as_opponent.into())?;
    failure.strip_prefix(&entrant.label)?.strip_prefix(" cannot play: ")
}

/// A fault on one line: its first, and the last of any stderr, where most languages name the error.
fn reason(text: &str) -> String {
    let first = text.lines().next().unwrap_or_default();
    let line = match (first.strip_suffix("; its stderr ends:"), text.rsplit_once("\n  | ")) {
        (Some(first), Some((_, last))) => format!("{first}: {}", last.trim()),
        _ => first.to_owned(),
    };

    let more = line.chars().nth(MAX_REASON_CHARS).map(|_| '…');
    line.chars().take(MAX_REASON_CHARS).chain(more).collect()
}
