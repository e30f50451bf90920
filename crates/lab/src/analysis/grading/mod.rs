//! `[[marks]]` applied to runs: each agent's points, and what a teacher should know about them.

mod assessment;
mod problems;

use std::collections::HashMap;
use std::sync::Arc;

use arena_core::model::{Error, Team, Value};
pub use assessment::Assessment;
pub(super) use assessment::{bound_in_words, brief};
use itertools::Itertools;
pub use problems::{FaultText, Problems, check_playable};

use super::pool::Member;
use super::{RowOptions, Summary, SummaryRow, arrange};
use crate::spec::{Figure, Plan};
use crate::store::Results;
use crate::table::{group_in_order, team_noun};

/// The gradebook's columns besides those of the specs, whose names no spec may take.
pub const OWN_COLUMNS: [&str; 4] = ["agent", "total", "problem", "close"];

/// One agent under one spec.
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
    /// Its points, which are none if it could not play or misses a requirement.
    pub fn points(&self) -> usize {
        if self.problems.could_not_play || !self.assessments.iter().all(Assessment::passes) {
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
        if !self.problems.could_not_play {
            reasons.extend(self.assessments.iter().filter_map(Assessment::shortfall));
        }
        reasons
    }

    /// The thresholds that other games might have put on the other side.
    pub fn close_calls(&self) -> Vec<String> {
        // Nothing else matters while a requirement is clearly missed.
        if self.problems.could_not_play || self.assessments.iter().any(Assessment::clearly_fails) {
            return Vec::new();
        }
        self.assessments.iter().filter_map(Assessment::close_call).collect()
    }
}

/// The points of an agent that reaches every threshold of a run.
pub fn most_points(results: &Results) -> usize {
    results.plan.marks.iter().map(|mark| mark.thresholds.len()).sum()
}

/// One agent under all the specs.
pub struct Student<'a> {
    /// The agent's name.
    pub name: String,
    /// By spec. It has none under a spec that does not name it.
    pub grades: Vec<Option<Grade<'a>>>,
}

impl Student<'_> {
    /// Its points under all specs.
    pub fn total(&self) -> usize {
        self.grades.iter().flatten().map(Grade::points).sum()
    }

    /// All its [reasons](Grade::reasons), on one line.
    pub fn problem(&self) -> Option<String> {
        self.remarks(|grade| grade.reasons())
    }

    /// All its [close calls](Grade::close_calls), on one line.
    pub fn close(&self) -> Option<String> {
        self.remarks(|grade| grade.close_calls())
    }

    /// One line, in which the specs that have the same to say share it.
    fn remarks<'s>(&'s self, of_grade: impl Fn(&Grade) -> Vec<String>) -> Option<String> {
        let remark = |grade: &'s Grade| (&grade.results.plan.name, of_grade(grade).join("; "));
        let remarks = self.grades.iter().flatten().map(remark).filter(|(_, text)| !text.is_empty());

        let mut parts = Vec::new();
        for same in group_in_order(remarks, |(_, text)| text.clone()) {
            let (_, text) = &same[0];
            let specs = same.iter().map(|(spec, _)| spec).join(", ");
            parts.push(if self.grades.len() == 1 {
                text.clone()
            } else {
                format!("{specs}: {text}")
            });
        }
        let line = parts.join(" | ");
        (!line.is_empty()).then_some(line)
    }
}

/// Every agent's marks.
pub struct Gradebook<'a> {
    /// The run of each spec.
    pub runs: &'a [Results],
    /// In the order in which the specs name them.
    pub students: Vec<Student<'a>>,
}

impl<'a> Gradebook<'a> {
    /// Marks every agent of the runs.
    pub fn new(runs: &'a [Results]) -> Result<Self, Error> {
        let mut students: Vec<Student> = Vec::new();
        let mut places = HashMap::new();
        for (spec, results) in runs.iter().enumerate() {
            for grade in grades(results)? {
                let name = agent_name(&grade.row);
                let place = *places.entry(name.clone()).or_insert(students.len());
                if place == students.len() {
                    students.push(Student { name, grades: runs.iter().map(|_| None).collect() });
                }
                students[place].grades[spec] = Some(grade);
            }
        }
        Ok(Self { runs, students })
    }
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
        Grade {
            results,
            figures: summary.figures.clone(),
            row: row.clone(),
            assessments: plan
                .marks
                .iter()
                .map(|mark| Assessment::new(mark, &summary, row))
                .collect(),
            problems: Problems::of(results, &appearances, &log),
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
