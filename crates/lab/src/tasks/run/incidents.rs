//! Puts the runner's incidents into words, and keeps them few.
//!
//! The first of a kind is reported in full, and the next few that differ get a line each. The rest
//! are counted in one line at the end. The run's fault log has them all.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use arena_core::model::{Listener, Team};
use arena_core::text::{shell, words};
use itertools::Itertools;

use crate::runner::{CellProgress, Failure, ForfeitCause, Incident, IncidentListener};
use crate::spec::Plan;
use crate::stats::FORFEIT_KINDS;
use crate::store::FaultLog;
use crate::table::text::in_words;

/// How many incidents of a kind are reported.
const MAX_REPORTED: usize = 5;
/// How many agents the count of a kind of fault names.
const MAX_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Forfeit,
    Failure,
    Panic,
    Postponed,
    Unrepeatable,
    Warning,
    Stalled,
}

/// The incidents of one kind so far.
#[derive(Default)]
struct IncidentLog {
    /// The key of each that was reported.
    reported: Vec<String>,
    /// The cell of each that was not.
    suppressed_cells: Vec<usize>,
}

/// An incident in words.
#[derive(Default)]
struct Description<'a> {
    /// Of the incidents with one key, only the first is reported.
    key: &'a str,
    /// Follows the cell's name.
    text: &'a str,
    /// Follows the text, for the first of a kind.
    advice: &'a str,
}

/// Passes a run's progress and incidents on to its listener.
pub(super) struct IncidentReporter<'a> {
    plan: &'a Plan,
    /// The run's folder, if it is saved.
    folder: Option<&'a Path>,
    fault_log: Option<FaultLog>,
    listener: &'a mut dyn Listener,
    logs: BTreeMap<Kind, IncidentLog>,
}

impl<'a> IncidentReporter<'a> {
    pub fn new(plan: &'a Plan, folder: Option<&'a Path>, listener: &'a mut dyn Listener) -> Self {
        let fault_log = folder.map(FaultLog::new);
        Self { plan, folder, fault_log, listener, logs: BTreeMap::new() }
    }

    /// Counts the incidents that were not reported.
    pub fn finish(mut self, cells: &[CellProgress]) {
        let log_note = self.flush_fault_log();
        for (kind, log) in std::mem::take(&mut self.logs) {
            let suppressed = &log.suppressed_cells;
            if suppressed.is_empty() {
                continue;
            }

            let more = |noun| words::counted(suppressed.len() as u64, &format!("more {noun}"));
            let places: Vec<_> = suppressed.iter().sorted().dedup().collect();
            let details = format!("({}); {log_note}", words::numbered("cell", &places));
            let message = match kind {
                Kind::Stalled => format!("{} had such a pause", more("cell")),
                Kind::Forfeit => format!("{}; {log_note}", count_forfeits(self.plan, cells)),
                Kind::Failure => format!("{} failed {details}", more("cell")),
                Kind::Panic => format!("{} panicked {details}", more("game")),
                Kind::Postponed => format!("{} stayed unplayed {details}", more("game")),
                Kind::Unrepeatable => format!("{} did not repeat {details}", more("cell")),
                Kind::Warning => format!("{} {details}", more("warning")),
            };
            self.send(kind, &message);
        }
    }

    /// Returns a clause that says where the messages are.
    fn flush_fault_log(&mut self) -> String {
        let Some(log) = &mut self.fault_log else {
            return "a saved run keeps the messages".to_owned();
        };
        match log.flush() {
            Ok(()) => format!("the messages are in {}", log.path().display()),
            Err(error) => error.to_string(),
        }
    }

    /// Reports an incident, unless enough of its kind have been, or one with the same key.
    fn report(&mut self, kind: Kind, cell: usize, description: Description) {
        let Description { key, text, advice } = description;
        let log = self.logs.entry(kind).or_default();
        if log.reported.len() == MAX_REPORTED || log.reported.iter().any(|other| other == key) {
            log.suppressed_cells.push(cell);
            return;
        }

        let subject = format!("cell {cell} ({})", self.plan.full_title(&self.plan.cells[cell]));
        let message = if log.reported.is_empty() {
            format!("{subject}{text}{advice}")
        } else {
            format!("{subject}{}", first_and_last_line(text))
        };
        log.reported.push(key.to_owned());
        self.send(kind, &message);
    }

    fn send(&mut self, kind: Kind, message: &str) {
        match kind {
            Kind::Stalled => self.listener.note(message),
            Kind::Forfeit | Kind::Failure => self.listener.fault(message),
            Kind::Panic | Kind::Postponed | Kind::Unrepeatable | Kind::Warning => {
                self.listener.warn(message);
            }
        }
    }

    fn log(&mut self, cell: usize, text: &str) {
        if let Some(log) = &mut self.fault_log {
            log.add(self.plan, cell, text);
        }
    }

    fn forfeit(&mut self, cell: usize, cause: &ForfeitCause) {
        if let Some(log) = &mut self.fault_log {
            log.add_forfeit(self.plan, cell, cause);
        }

        let ForfeitCause { run, team, fault } = cause;
        let loser = self.plan.cells[cell].names()[team.index()];
        let key = &format!("{loser} {:?}", fault.kind());
        let text = &format!(", run {run}: {loser} lost the game: {fault}");
        let advice = &self.folder.map_or(String::new(), |folder| {
            let folder = folder.to_string_lossy();
            let folder = shell::quote(&folder);
            format!("\n  to see it: arena replay {folder} --cell {cell} --run {run}")
        });
        self.report(Kind::Forfeit, cell, Description { key, text, advice });
    }
}

impl Listener for IncidentReporter<'_> {
    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.listener.progress(done, total, task);
    }

    fn time_left(&mut self, time: Duration) {
        self.listener.time_left(time);
    }

    fn warn(&mut self, warning: &str) {
        self.listener.warn(warning);
    }
}

impl IncidentListener for IncidentReporter<'_> {
    fn incident(&mut self, cell: usize, incident: Incident) {
        let names = self.plan.cells[cell].names().join(" ");
        match incident {
            Incident::Forfeit(cause) => self.forfeit(cell, &cause),
            Incident::Panic { run, message } => {
                let cause = format!("run {run}: the game panicked and is left out: {message}");
                self.log(cell, &cause);
                let key = &(names + &message);
                let text = &format!(", {cause}");
                self.report(Kind::Panic, cell, Description { key, text, advice: "" });
            }
            Incident::Postponed { run, team, message } => {
                let agent = self.plan.cells[cell].names()[team.index()];
                let cause =
                    format!("run {run} stays unplayed, and is no loss for {agent}: {message}");
                self.log(cell, &cause);
                let text = &format!(", {cause}");
                let advice = if self.folder.is_some() { ". Resume the run to play it" } else { "" };
                self.report(Kind::Postponed, cell, Description { key: agent, text, advice });
            }
            Incident::Failure { failure, full_message } => {
                let key = &failure.describe(&self.plan.cells[cell]);
                let in_full = Failure { message: full_message, ..failure };
                self.log(cell, &in_full.describe(&self.plan.cells[cell]));
                let text = &format!(" failed: {key}");
                self.report(Kind::Failure, cell, Description { key, text, advice: "" });
            }
            Incident::Unrepeatable { run } => {
                let text =
                    &format!(" is not repeatable: a new process played run {run} differently");
                let advice = ". A program must draw its randomness from `seed`, not watch the \
                              clock, and carry nothing from game to game; one that learns needs \
                              `episodes`";
                self.log(cell, &format!("it{text}"));
                self.report(Kind::Unrepeatable, cell, Description { key: &names, text, advice });
            }
            Incident::Warning(warning) => {
                self.log(cell, &warning);
                let text = &format!(": {warning}");
                self.report(Kind::Warning, cell, Description { key: &warning, text, advice: "" });
            }
            Incident::Stalled => {
                let text = " is making no headway: no game has ended for several seconds. If that \
                            is not intended, check its parameters; Ctrl-C keeps the finished games";
                self.report(Kind::Stalled, cell, Description { text, ..Description::default() });
            }
        }
    }
}

/// A program's last line mostly names the cause.
fn first_and_last_line(text: &str) -> String {
    let Some((first, rest)) = text.split_once('\n') else { return text.to_owned() };
    let last = rest.lines().next_back().unwrap_or_default();
    format!("{first} {}", last.trim_start_matches([' ', '|']))
}

/// All the games that were lost through faults, by kind and by agent.
fn count_forfeits(plan: &Plan, cells: &[CellProgress]) -> String {
    let mut kinds = Vec::new();
    for forfeit in FORFEIT_KINDS {
        let mut counts = BTreeMap::<&str, u64>::new();
        for (cell, progress) in plan.cells.iter().zip(cells) {
            for (name, team) in cell.names().into_iter().zip(Team::BOTH) {
                *counts.entry(name).or_default() += progress.tally.forfeits(team, forfeit.kind);
            }
        }

        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let mut named = Vec::new();
        for &(name, count) in counts.iter().take(MAX_NAMED) {
            named.push(format!("{} by {name}", words::grouped(count)));
        }
        if counts.len() > MAX_NAMED {
            let others = words::counted((counts.len() - MAX_NAMED) as u64, "other agent");
            named.push(format!("more by {others}"));
        }
        if !named.is_empty() {
            kinds.push(format!("{} in all: {}", in_words(forfeit.plural), named.join(", ")));
        }
    }

    kinds.join("; ")
}
