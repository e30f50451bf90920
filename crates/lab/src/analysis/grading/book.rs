//! The gradebook: every student's points, whatever gave them.

use std::collections::HashMap;

use arena_core::model::{Error, Listener};
use itertools::Itertools;

use super::{Grade, grades, most_points};
use crate::class::{Due, Mismatch, Receipt, Roster};
use crate::store::Results;
use crate::table::group_in_order;
use crate::table::number::plain;

/// The gradebook's columns besides those of the questions, whose names no spec may take.
pub const OWN_COLUMNS: [&str; 7] =
    ["agent", "total", "problem", "close", "id", "late", "handed_in"];

/// Every student's marks.
#[derive(Clone)]
pub struct Gradebook<'a> {
    /// Its columns of points.
    pub questions: Vec<Question>,
    /// In the order in which they were found.
    pub students: Vec<Student<'a>>,
}

/// A spec, or a question of a course's autograder.
#[derive(Clone, Debug)]
pub struct Question {
    /// The name of its column.
    pub name: String,
    /// Its full marks.
    pub max_points: f64,
}

/// One row of the gradebook.
#[derive(Clone)]
pub struct Student<'a> {
    /// The name of the student, or of the agent.
    pub name: String,
    /// What a platform or a roster says of the student.
    pub receipt: Option<Receipt>,
    /// What is wrong with the work as a whole.
    pub problems: Vec<String>,
    /// By question. There is none under a spec that does not name the student.
    pub marks: Vec<Option<Mark<'a>>>,
}

/// One student's points for one question.
#[derive(Clone, Default)]
pub struct Mark<'a> {
    /// The points.
    pub points: f64,
    /// Why there may be fewer than the work deserves.
    pub reasons: Vec<String>,
    /// What an autograder printed.
    pub feedback: Option<String>,
    /// The games that gave the points, or beside an autograder's those that show the strength.
    pub games: Option<Grade<'a>>,
}

impl<'a> Gradebook<'a> {
    /// Marks every agent of the runs, each of which is a question.
    pub fn of_runs(runs: &'a [Results]) -> Result<Self, Error> {
        let mut students: Vec<Student> = Vec::new();
        let mut places = HashMap::new();
        for (question, results) in runs.iter().enumerate() {
            for grade in grades(results)? {
                let name = grade.name();
                let place = *places.entry(name.clone()).or_insert(students.len());
                if place == students.len() {
                    students.push(Student::without_marks(name, grade.receipt(), runs.len()));
                }
                students[place].marks[question] = Some(Mark {
                    points: grade.points() as f64,
                    reasons: grade.reasons(),
                    feedback: None,
                    games: Some(grade),
                });
            }
        }

        let question = |results: &Results| Question {
            name: results.plan.name.clone(),
            max_points: most_points(results) as f64,
        };
        Ok(Self { questions: runs.iter().map(question).collect(), students })
    }

    /// Puts the games of each run beside the marks of the question that has its name. `label` gives
    /// what the runs call a student.
    pub(crate) fn with_games(
        mut self,
        runs: &'a [Results],
        label: fn(&str) -> String,
    ) -> Result<Self, Error> {
        for (place, question) in self.questions.iter().enumerate() {
            let Some(results) = runs.iter().find(|run| run.plan.name == question.name) else {
                continue;
            };
            let mut grades: HashMap<_, _> =
                grades(results)?.into_iter().map(|it| (it.name(), it)).collect();
            for student in &mut self.students {
                if let Some(mark) = &mut student.marks[place] {
                    mark.games = grades.remove(&label(&student.name));
                }
            }
        }
        Ok(self)
    }

    /// The full marks of all questions.
    pub fn max_points(&self) -> f64 {
        self.questions.iter().map(|question| question.max_points).sum()
    }

    /// Decides who is late among those whose time is known.
    pub(crate) fn set_deadline(&mut self, due: &Due) {
        for receipt in self.students.iter_mut().filter_map(|student| student.receipt.as_mut()) {
            if let Some(time) = &receipt.time {
                receipt.late = Some(due.is_missed_at(time));
            }
        }
    }

    /// Writes the totals into the roster, and adds a row for each student who handed in nothing.
    pub fn enter_into(&mut self, roster: &mut Roster, listener: &mut dyn Listener) {
        let find = |student: &Student| roster.find(&student.name, student.receipt.as_ref());
        let rows = self.students.iter().map(find).collect_vec();
        let claims = rows.iter().flatten().copied().counts();
        for (student, row) in self.students.iter_mut().zip(rows) {
            match row.and_then(|row| if claims[&row] > 1 { Err(Mismatch::Taken) } else { Ok(row) })
            {
                Ok(row) => {
                    roster.set_mark(row, student.total());
                    student.add_receipt(roster.receipt(row));
                }
                Err(mismatch) => {
                    listener.warn(&format!("{} {mismatch}; enter that mark by hand", student.name));
                    student.problems.push(mismatch.to_string());
                }
            }
        }

        for row in roster.students().filter(|row| !claims.contains_key(row)) {
            let mut student =
                Student::without_marks(roster.name(row), roster.receipt(row), self.questions.len());
            student.problems.push("handed in nothing".to_owned());
            self.students.push(student);
        }

        let ours = self.max_points();
        let theirs = roster.settle_max_points(ours).filter(|&theirs| theirs != ours);
        let heading = roster.heading();
        listener.note(&format!("the roster takes the marks in its column `{heading}`"));
        if let Some(theirs) = theirs {
            listener.warn(&format!(
                "`{heading}` is out of {}, and these marks are out of {}; change its points before \
                 you import them",
                plain(theirs),
                plain(ours)
            ));
        }
    }

    /// All of a student's problems and reasons, on one line.
    pub fn problem(&self, student: &Student) -> Option<String> {
        self.line(student.problems.clone(), student, |mark| mark.reasons.clone())
    }

    /// All of a student's [close calls](Grade::close_calls), on one line.
    pub fn close(&self, student: &Student) -> Option<String> {
        self.line(Vec::new(), student, |mark| {
            mark.games.iter().flat_map(Grade::close_calls).collect()
        })
    }

    /// `parts` and then the remarks, which the questions that have the same to say share.
    fn line(
        &self,
        mut parts: Vec<String>,
        student: &Student,
        remarks: impl Fn(&Mark) -> Vec<String>,
    ) -> Option<String> {
        let marks = self.questions.iter().zip(&student.marks);
        let texts =
            marks.filter_map(|(it, mark)| Some((&it.name, remarks(mark.as_ref()?).join("; "))));
        for same in group_in_order(texts.filter(|(_, text)| !text.is_empty()), |it| it.1.clone()) {
            let (_, text) = &same[0];
            let names = same.iter().map(|(name, _)| name).join(", ");
            parts.push(if self.questions.len() == 1 {
                text.clone()
            } else {
                format!("{names}: {text}")
            });
        }
        (!parts.is_empty()).then(|| parts.join(" | "))
    }
}

impl Student<'_> {
    fn without_marks(name: String, receipt: Option<Receipt>, questions: usize) -> Self {
        Self { name, receipt, problems: Vec::new(), marks: vec![None; questions] }
    }

    /// Whether any work of the student's was marked.
    pub fn has_marks(&self) -> bool {
        self.marks.iter().any(Option::is_some)
    }

    /// The points for all questions.
    pub fn total(&self) -> f64 {
        self.marks.iter().flatten().fold(0.0, |total, mark| total + mark.points)
    }

    fn add_receipt(&mut self, listed: Option<Receipt>) {
        let Some(listed) = listed else { return };
        let own = self.receipt.get_or_insert(listed.clone());
        own.late = own.late.or(listed.late);
    }
}
