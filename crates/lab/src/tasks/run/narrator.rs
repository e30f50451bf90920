//! Puts the runner's incidents into words, and keeps them few.
//!
//! The first of a topic is told whole, and the next few that differ get a line each. The rest are
//! counted in one line at the end. The run's log has them all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use arena_core::model::Fault;
use arena_core::text::words;

use crate::runner::{CellProgress, Incident, Observer};
use crate::spec::Plan;
use crate::stats::FAULT_KINDS;
use crate::store::FaultLog;
use crate::tasks::Listener;

/// How many incidents of a topic are told.
const MAX_TOLD: usize = 5;
/// How many agents the count of a kind of fault names.
const MAX_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Forfeit,
    Failure,
    Panic,
    Unrepeatable,
    Warning,
    NoHeadway,
}

#[derive(Default)]
struct Tale {
    /// What set each incident that was told apart from the others.
    told: Vec<String>,
    /// The cell of each that was not.
    untold: Vec<usize>,
}

pub(super) struct Narrator<'a> {
    plan: &'a Plan,
    /// The folder and its log, if the run is saved.
    saved: Option<(&'a Path, FaultLog)>,
    listener: &'a mut dyn Listener,
    tales: BTreeMap<Topic, Tale>,
}

impl<'a> Narrator<'a> {
    pub fn new(plan: &'a Plan, folder: Option<&'a Path>, listener: &'a mut dyn Listener) -> Self {
        let saved = folder.map(|folder| (folder, FaultLog::new(folder)));
        Self { plan, saved, listener, tales: BTreeMap::new() }
    }

    /// Counts what was not told.
    pub fn conclude(mut self, cells: &[CellProgress]) {
        let log = match self.saved.as_mut().map(|(_, log)| log.flush().map(|()| log.path())) {
            Some(Ok(path)) => format!("the messages are in {}", path.display()),
            Some(Err(error)) => error.to_string(),
            None => "a saved run keeps the messages".to_owned(),
        };

        for (topic, Tale { untold, .. }) in &self.tales {
            let places = Vec::from_iter(BTreeSet::from_iter(untold));
            let more = |noun| words::counted(untold.len() as u64, &format!("more {noun}"));
            let count = match topic {
                _ if untold.is_empty() => continue,
                Topic::NoHeadway => {
                    self.listener.note(&format!("{} had such a pause", more("cell")));
                    continue;
                }
                Topic::Forfeit => {
                    self.listener.fault(&format!("{}; {log}", forfeits(self.plan, cells)));
                    continue;
                }
                Topic::Failure => format!("{} failed", more("cell")),
                Topic::Panic => format!("{} panicked", more("game")),
                Topic::Unrepeatable => format!("{} did not repeat", more("cell")),
                Topic::Warning => more("warning"),
            };
            let message = format!("{count} ({}); {log}", words::numbered("cell", &places));
            match topic {
                Topic::Failure => self.listener.fault(&message),
                _ => self.listener.warn(&message),
            }
        }
    }

    /// Tells `text` of a cell, unless enough has been told, or something with the same `gist`.
    fn tell(&mut self, topic: Topic, cell: usize, gist: &str, text: &str, advice: &str) {
        let tale = self.tales.entry(topic).or_default();
        if tale.told.len() == MAX_TOLD || tale.told.iter().any(|told| told == gist) {
            return tale.untold.push(cell);
        }

        let subject = format!("cell {cell} ({})", self.plan.full_title(&self.plan.cells[cell]));
        let message = match (tale.told.is_empty(), text.split_once('\n')) {
            (true, _) => format!("{subject}{text}{advice}"),
            (false, None) => format!("{subject}{text}"),
            // A program's last line mostly names the cause.
            (false, Some((first, rest))) => {
                let last = rest.lines().next_back().unwrap_or_default();
                format!("{subject}{first} {}", last.trim_start_matches([' ', '|']))
            }
        };

        tale.told.push(gist.to_owned());
        match topic {
            Topic::NoHeadway => self.listener.note(&message),
            Topic::Forfeit | Topic::Failure => self.listener.fault(&message),
            _ => self.listener.warn(&message),
        }
    }

    fn log(&mut self, cell: usize, lost: Option<(u64, bool)>, text: &str) {
        if let Some((_, log)) = &mut self.saved {
            log.add(self.plan, cell, lost, text);
        }
    }

    fn forfeit(&mut self, cell: usize, run: u64, by_opponent: bool, fault: &Fault) {
        self.log(cell, Some((run, by_opponent)), fault.full_text());
        let loser = self.plan.cells[cell].names()[usize::from(by_opponent)];
        let advice = self.saved.as_ref().map_or(String::new(), |(folder, _)| {
            let folder = folder.to_string_lossy();
            let folder = shell_words::quote(&folder);
            format!("\n  to see it: arena replay {folder} --cell {cell} --run {run}")
        });

        let text = format!(", run {run}: {loser} lost the game: {fault}");
        self.tell(Topic::Forfeit, cell, &format!("{loser} {:?}", fault.kind()), &text, &advice);
    }
}

impl Observer for Narrator<'_> {
    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.listener.progress(done, total, task);
    }

    fn incident(&mut self, cell: usize, incident: Incident) {
        let names = self.plan.cells[cell].names().join(" ");
        match incident {
            Incident::Forfeit { run, by_opponent, fault } => {
                self.forfeit(cell, run, by_opponent, &fault);
            }
            Incident::Panic { run, message } => {
                let text = format!("run {run}: the game panicked and is left out: {message}");
                self.log(cell, None, &text);
                self.tell(Topic::Panic, cell, &(names + &message), &format!(", {text}"), "");
            }
            Incident::Failure(fault) => {
                self.log(cell, None, fault.full_text());
                self.tell(
                    Topic::Failure,
                    cell,
                    &fault.to_string(),
                    &format!(" failed: {fault}"),
                    "",
                );
            }
            Incident::Unrepeatable { run } => {
                let text = format!("is not repeatable: a new process played run {run} differently");
                let advice = ". A program must draw its randomness from `seed`, not watch the \
                              clock, and carry nothing from game to game; one that learns needs \
                              `episodes`";
                self.log(cell, None, &format!("it {text}"));
                self.tell(Topic::Unrepeatable, cell, &names, &format!(" {text}"), advice);
            }
            Incident::Warning(text) => {
                self.log(cell, None, &text);
                self.tell(Topic::Warning, cell, &text, &format!(": {text}"), "");
            }
            Incident::NoHeadway => {
                let text = " is making no headway: no game has ended for several seconds. If that \
                            is not intended, check its parameters; Ctrl-C keeps the finished games";
                self.tell(Topic::NoHeadway, cell, "", text, "");
            }
        }
    }

    fn shortage(&mut self, lacking: &str, threads: usize) {
        self.listener.warn(&format!(
            "the machine seems short of {lacking}; the games that this hit are not counted, and \
             the run goes on with {}",
            words::counted(threads as u64, "thread")
        ));
    }
}

/// All the games that were lost through faults, by kind and by agent.
fn forfeits(plan: &Plan, cells: &[CellProgress]) -> String {
    let mut kinds = Vec::new();
    for (kind, (_, _, column)) in FAULT_KINDS.iter().enumerate() {
        let mut counts = BTreeMap::<&str, u64>::new();
        for (cell, progress) in plan.cells.iter().zip(cells) {
            for (name, faults) in cell.names().into_iter().zip(progress.tally.faults) {
                *counts.entry(name).or_default() += faults[kind];
            }
        }

        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let named = counts.iter().take(MAX_NAMED);
        let mut named: Vec<_> =
            named.map(|&(name, count)| format!("{} by {name}", words::grouped(count))).collect();
        if let Some(rest @ 1..) = counts.len().checked_sub(MAX_NAMED) {
            named.push(format!("more by {}", words::counted(rest as u64, "other agent")));
        }
        if !named.is_empty() {
            kinds.push(format!("{} in all: {}", column.replace('_', " "), named.join(", ")));
        }
    }

    kinds.join("; ")
}
