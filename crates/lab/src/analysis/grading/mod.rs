//! `[[marks]]` applied to runs: each agent's points, and what a teacher should know about them.

mod assessment;
mod book;
mod problems;

use std::collections::HashMap;
use std::sync::Arc;

use arena_core::model::{Error, Team, Value};
pub use assessment::Assessment;
pub(super) use assessment::{bound_in_words, brief, brief_interval};
pub use book::{Gradebook, Mark, OWN_COLUMNS, Question, Student};
pub(crate) use problems::one_line_reason;
pub use problems::{FaultText, Problems, check_playable};

use super::pool::Member;
use super::{RowOptions, Summary, SummaryRow, arrange};
use crate::class::Receipt;
use crate::spec::{Figure, Plan};
use crate::store::Results;
use crate::table::team_noun;

/// One agent under one spec.
#[derive(Clone)]
pub struct Grade<'a> {
    /// The spec's run.
    pub results: &'a Results,
    /// The cells in which it plays.
    pub appearances: Vec<Member>,
    /// What its row has estimates of.
    pub figures: Arc<[Figure]>,
    /// Its row, over all of its cells.
    pub row: SummaryRow,
    /// One for each of the spec's marks.
    pub assessments: Vec<Assessment<'a>>,
    /// What went wrong in its cells.
    pub problems: Problems,
}

impl Grade<'_> {
    /// What the run calls the agent.
    pub fn name(&self) -> String {
        agent_name(&self.row)
    }

    fn receipt(&self) -> Option<Receipt> {
        self.appearances.first()?.agent(self.results, Team::Agent)?.receipt.clone()
    }

    /// Whether its spec has marks.
    pub fn gives_points(&self) -> bool {
        !self.assessments.is_empty()
    }

    /// Whether it could not play, or forfeited every game.
    fn has_no_result(&self) -> bool {
        self.problems.could_not_play || self.problems.forfeits >= self.row.runs
    }

    /// Its points, which are none if it has no result or misses a requirement.
    pub fn points(&self) -> usize {
        if self.has_no_result() || !self.assessments.iter().all(Assessment::passes) {
            return 0;
        }
        self.assessments.iter().map(Assessment::points).sum()
    }

    /// Why it may have fewer points than its play deserves, or none at all.
    pub fn reasons(&self) -> Vec<String> {
        let mut reasons = self.problems.faults.clone();
        if self.points() < most_points(self.results) {
            reasons.extend(self.problems.caps.iter().cloned());
        }
        if !self.has_no_result() {
            reasons.extend(self.assessments.iter().filter_map(Assessment::shortfall));
        }
        reasons
    }

    /// The thresholds that other games might have put on the other side.
    pub fn close_calls(&self) -> Vec<String> {
        // Nothing else matters while a requirement is clearly missed.
        if self.has_no_result() || self.assessments.iter().any(Assessment::clearly_fails) {
            return Vec::new();
        }
        self.assessments.iter().filter_map(Assessment::close_call).collect()
    }
}

/// The points of an agent that reaches every threshold of a run.
fn most_points(results: &Results) -> usize {
    results.plan.marks.iter().map(|mark| mark.thresholds.len()).sum()
}

/// An agent that plays in several cells is marked on all of its games together.
fn grades(results: &Results) -> Result<Vec<Grade<'_>>, Error> {
    let plan = &results.plan;
    let appearances = appearances_by_name(plan);
    let summary = if plan.round_robin || appearances.len() < plan.cells.len() {
        let by = vec![team_noun(Team::Agent).to_owned()];
        arrange::summaries(
            std::slice::from_ref(results),
            &RowOptions { by, ..RowOptions::default() },
        )?
        .remove(0)
    } else {
        Summary::new(results)
    };

    let log = results.faults();
    let grade = |row: &SummaryRow| {
        let appearances = appearances.get(&*agent_name(row)).cloned().unwrap_or_default();
        let problems = Problems::of(results, &appearances, &log);
        Grade {
            results,
            figures: summary.figures.clone(),
            row: row.clone(),
            assessments: plan
                .marks
                .iter()
                .map(|mark| Assessment::new(mark, &summary, row, problems.forfeits))
                .collect(),
            problems,
            appearances,
        }
    };
    Ok(summary.rows.iter().map(grade).collect())
}

fn agent_name(row: &SummaryRow) -> String {
    row.labels[0].as_ref().map(Value::to_string).unwrap_or_default()
}

fn appearances_by_name(plan: &Plan) -> HashMap<&str, Vec<Member>> {
    let mut appearances: HashMap<&str, Vec<Member>> = HashMap::new();
    for (index, cell) in plan.cells.iter().enumerate() {
        appearances.entry(&cell.agent.label).or_default().push(Member::of_agent(index));
        if plan.round_robin
            && let Some(opponent) = &cell.opponent
        {
            let member = Member { cell: index, as_opponent: true };
            appearances.entry(&opponent.label).or_default().push(member);
        }
    }
    appearances
}
