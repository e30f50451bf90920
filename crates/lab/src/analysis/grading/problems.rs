//! What went wrong in an agent's cells.

use arena_agents::process::on_one_line;
use arena_core::model::{Error, Team};
use arena_core::text::words;
use itertools::Itertools;

use crate::analysis::caveats::step_limits;
use crate::analysis::pool::Member;
use crate::runner::Status;
use crate::spec::{FORFEIT_KINDS, ForfeitKind};
use crate::store::{Results, SavedFault};
use crate::table::text::in_words;

/// The most forfeits whose text is kept for one agent.
const MAX_TEXTS: usize = 5;
const MAX_REASON_CHARS: usize = 300;

/// What went wrong for one agent under one spec.
#[derive(Clone, Default)]
pub struct Problems {
    /// Whether any of its cells failed through its own fault, or it has no game at all.
    pub could_not_play: bool,
    /// The games that it lost through a fault.
    pub forfeits: u64,
    /// A line for each failure, and one for its forfeits.
    pub faults: Vec<String>,
    /// A line for each way in which arena cut its games short.
    pub caps: Vec<String>,
    /// Its own faults in full, each text once.
    pub texts: Vec<FaultText>,
}

/// All that is known of a fault.
#[derive(Clone)]
pub struct FaultText {
    /// The first game that had it. A failure of the whole cell has none.
    pub run: Option<u64>,
    /// Its message, with any stderr.
    pub text: String,
}

impl Problems {
    pub(super) fn of(results: &Results, appearances: &[Member], log: &[SavedFault]) -> Self {
        let mut problems = Self::default();
        problems.add_failures(results, appearances);
        problems.add_forfeits(results, appearances, log);
        problems.add_caps(results, appearances);
        problems
    }

    fn add_failures(&mut self, results: &Results, appearances: &[Member]) {
        let failures = appearances.iter().filter_map(|at| at.failure_of(results, Team::Agent));
        let failures = failures.map(|failure| failure.message.as_str()).unique().collect_vec();
        self.texts
            .extend(failures.iter().map(|&text| FaultText { run: None, text: text.to_owned() }));
        self.faults.extend(failures.iter().map(|text| one_line_reason(text)).unique());

        let has_games = appearances.iter().any(|at| at.games(results) > 0);
        self.could_not_play = !failures.is_empty() || !has_games;

        let is_unfinished = |at: &&Member| results.cells[at.cell].status() != Status::Done;
        let unfinished = appearances.iter().filter(is_unfinished).count();
        if unfinished > 0 && failures.is_empty() {
            let cells = words::counted(unfinished as u64, "cell");
            self.faults.push(format!("games are missing in {cells}, through no fault of its own"));
        }
    }

    fn add_forfeits(&mut self, results: &Results, appearances: &[Member], log: &[SavedFault]) {
        let own_faults = appearances.iter().flat_map(|at| logged_faults(log, *at));
        let examples = own_faults.unique_by(|fault| &fault.text).take(MAX_TEXTS).collect_vec();

        let mut counts = Vec::new();
        for ForfeitKind { kind, name, plural } in FORFEIT_KINDS {
            let in_cell = |at: &Member| at.tally(results).forfeits(at.map_team(Team::Agent), kind);
            let count = appearances.iter().map(in_cell).sum::<u64>();
            self.forfeits += count;
            match count {
                0 => {}
                1 => counts.push(format!("1 {}", in_words(name))),
                count => counts.push(format!("{count} {}", in_words(plural))),
            }
        }

        if !counts.is_empty() {
            let mut line = counts.join(", ");
            if let Some(first) = examples.first() {
                line += &format!(": {}", one_line_reason(&first.text));
            }
            self.faults.push(line);
        }
        self.texts.extend(
            examples
                .iter()
                .map(|fault| FaultText { run: Some(fault.run), text: fault.text.clone() }),
        );
    }

    fn add_caps(&mut self, results: &Results, appearances: &[Member]) {
        for limit in step_limits(&results.plan.scoring) {
            let games = appearances.iter().map(|at| at.tally(results).count(limit.ending)).sum();
            if games > 0 {
                let games = words::counted(games, "game");
                let key = limit.key;
                self.caps.push(format!("`{key}` cut {games} short, which may have cost points"));
            }
        }
    }
}

/// A member's own faults in a log, which is sorted by cell.
fn logged_faults(log: &[SavedFault], member: Member) -> impl Iterator<Item = &SavedFault> {
    let start = log.partition_point(|fault| fault.cell < member.cell);
    let of_cell = log[start..].iter().take_while(move |fault| fault.cell == member.cell);
    of_cell.filter(move |fault| fault.team == member.map_team(Team::Agent))
}

/// Why a cell failed.
#[derive(PartialEq)]
struct Cause {
    is_agents_fault: bool,
    reason: String,
}

/// Fails if every cell failed for one and the same reason, which is then not the students'. With
/// one agent that cannot be told, so its own fault stays a result.
pub fn check_playable(results: &Results) -> Result<(), Error> {
    let cause = |cell: usize| {
        let failure = results.cells[cell].failure()?;
        let is_agents_fault = failure.blames(Team::Agent);
        let text = if is_agents_fault {
            &failure.message
        } else {
            &failure.describe(&results.plan.cells[cell])
        };
        Some(Cause { is_agents_fault, reason: one_line_reason(text) })
    };
    let Ok(Some(common)) = (0..results.cells.len()).map(cause).all_equal_value() else {
        return Ok(());
    };

    let plan = &results.plan;
    let has_one_agent = plan.cells.iter().map(|cell| &cell.agent.label).all_equal();
    if has_one_agent && common.is_agents_fault {
        return Ok(());
    }
    Err(Error::Failed(format!("no agent can play {}: {}", plan.name, common.reason)))
}

/// A fault, short enough for a cell of the gradebook.
pub(crate) fn one_line_reason(text: &str) -> String {
    words::truncated(&on_one_line(text), MAX_REASON_CHARS)
}
