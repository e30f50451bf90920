//! `[[marks]]` applied to runs: each agent's points, and what a teacher should know about them.

mod problems;
mod verdict;

use std::collections::HashMap;

use arena_core::model::{Error, Value};
pub use problems::{Problems, check_playable};
pub use verdict::Verdict;

use super::summary::{Row, Summary};
use super::{RowOptions, arrange};
use crate::store::Results;
use crate::table::{Datum, Sheet, distinct};

/// The gradebook's columns besides those of the specs.
pub const OWN_COLUMNS: [&str; 4] = ["agent", "total", "problem", "close"];

/// A cell in which an agent plays.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub cell: usize,
    /// In a round robin an agent is also the opponent of others.
    pub as_opponent: bool,
}

/// One agent under one spec.
pub struct Grade<'a> {
    pub results: &'a Results,
    pub appearances: Vec<Appearance>,
    /// Its figures, over all of its cells.
    pub row: Row,
    pub verdicts: Vec<Verdict<'a>>,
    pub problems: Problems,
}

impl Grade<'_> {
    pub fn points(&self) -> usize {
        let counts = !self.problems.could_not_play && self.verdicts.iter().all(Verdict::passes);
        if counts { self.verdicts.iter().map(Verdict::points).sum() } else { 0 }
    }

    /// Why it may have fewer points than its play deserves, or none at all.
    pub fn reasons(&self) -> Vec<String> {
        let shortfalls = self.verdicts.iter().filter_map(Verdict::shortfall);
        let shortfalls = shortfalls.filter(|_| !self.problems.could_not_play);
        let caps = self.problems.caps.iter().filter(|_| self.points() < most_points(self.results));
        self.problems.faults.iter().chain(caps).cloned().chain(shortfalls).collect()
    }

    /// The thresholds that other games might have put on the other side.
    pub fn close_calls(&self) -> Vec<String> {
        // Nothing else matters while a requirement is clearly missed.
        let is_hopeless = |verdict: &Verdict| !verdict.passes() && !verdict.requirement_is_close();
        if self.problems.could_not_play || self.verdicts.iter().any(is_hopeless) {
            return Vec::new();
        }
        self.verdicts.iter().filter_map(Verdict::close_call).collect()
    }
}

pub fn most_points(results: &Results) -> usize {
    results.plan.marks.iter().map(|mark| mark.thresholds.len()).sum()
}

/// One agent under all the specs.
pub struct Student<'a> {
    pub name: String,
    /// By spec. It has none under a spec that does not name it.
    pub grades: Vec<Option<Grade<'a>>>,
}

impl Student<'_> {
    pub fn total(&self) -> usize {
        self.grades.iter().flatten().map(Grade::points).sum()
    }

    /// One line, in which the specs that have the same to say share it.
    fn remarks(&self, of: impl Fn(&Grade) -> Vec<String>) -> String {
        let all = self.grades.iter().flatten();
        let all: Vec<_> =
            all.map(|grade| (&*grade.results.plan.name, of(grade).join("; "))).collect();
        let line = |text: &String| {
            let specs = all.iter().filter(|other| other.1 == *text).map(|other| other.0);
            match self.grades.len() {
                1 => text.clone(),
                _ => format!("{}: {text}", specs.collect::<Vec<_>>().join(", ")),
            }
        };

        let texts = distinct(all.iter().map(|(_, text)| text).filter(|text| !text.is_empty()));
        texts.into_iter().map(line).collect::<Vec<_>>().join(" | ")
    }

    pub fn problem(&self) -> String {
        self.remarks(|grade| grade.reasons())
    }

    pub fn close(&self) -> String {
        self.remarks(|grade| grade.close_calls())
    }
}

/// Every agent's marks, in the order in which the specs name them.
pub struct Gradebook<'a> {
    pub runs: &'a [Results],
    pub students: Vec<Student<'a>>,
}

impl<'a> Gradebook<'a> {
    pub fn new(runs: &'a [Results]) -> Result<Self, Error> {
        let mut students: Vec<Student> = Vec::new();
        let mut places = HashMap::new();
        for (spec, results) in runs.iter().enumerate() {
            for (name, grade) in grades(results)? {
                let place = *places.entry(name.clone()).or_insert(students.len());
                if place == students.len() {
                    students.push(Student { name, grades: runs.iter().map(|_| None).collect() });
                }
                students[place].grades[spec] = Some(grade);
            }
        }

        Ok(Self { runs, students })
    }

    pub fn sheet(&self) -> Sheet<'static> {
        let mut columns = OWN_COLUMNS.map(str::to_owned).to_vec();
        columns.splice(1..1, self.runs.iter().map(|results| results.plan.name.clone()));

        let points = |points: usize| Value::Int(points as i64);
        let text = |text: String| (!text.is_empty()).then_some(Value::Text(text));
        let row = |student: &Student| -> Vec<Datum> {
            let by_spec = student.grades.iter().map(|grade| Some(points(grade.as_ref()?.points())));
            let rest =
                [Some(points(student.total())), text(student.problem()), text(student.close())];
            [text(student.name.clone())].into_iter().chain(by_spec).chain(rest).collect()
        };
        Sheet::new(columns, self.students.iter().map(row).collect())
    }
}

/// An agent that plays in several cells is marked on all of its games together.
fn grades(results: &Results) -> Result<Vec<(String, Grade<'_>)>, Error> {
    let plan = &results.plan;
    let mut appearances: HashMap<&str, Vec<Appearance>> = HashMap::new();
    for (index, cell) in plan.cells.iter().enumerate() {
        let graded = cell.entrants().take(if plan.round_robin { 2 } else { 1 });
        for (entrant, as_opponent) in graded.zip([false, true]) {
            let appearance = Appearance { cell: index, as_opponent };
            appearances.entry(&entrant.label).or_default().push(appearance);
        }
    }

    let summary = if plan.round_robin || appearances.len() < plan.cells.len() {
        let by_agent = RowOptions { by: vec!["agent".to_owned()], ..RowOptions::default() };
        arrange::summaries(std::slice::from_ref(results), &by_agent)?.remove(0)
    } else {
        Summary::new(results)
    };

    let log = results.faults();
    let grade = |row: &Row| {
        let name = row.labels[0].as_ref().map(Value::to_string).unwrap_or_default();
        let appearances = appearances.get(&*name).cloned().unwrap_or_default();
        let problems = Problems::of(results, &appearances, &log);
        let verdicts = plan.marks.iter().map(|mark| Verdict::new(mark, row)).collect();
        (name, Grade { results, appearances, row: row.clone(), verdicts, problems })
    };
    Ok(summary.rows.iter().map(grade).collect())
}
