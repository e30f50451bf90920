//! One student's page. It shows nothing of the other students, and so not the spec either.

use std::collections::HashSet;
use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::grading::{FaultText, Grade, Student, most_points};
use arena_lab::analysis::tables::gradebook;
use arena_lab::spec::Plan;
use maud::{Markup, html};

use super::parts::{code, headline, replays, table, warning};
use super::player::Resources;
use super::replayer::ReplayBudget;
use super::{Page, Replayer};

/// Stands for a classmate whom the student met in a match.
const CLASSMATE: &str = "another agent";

/// Writes a student's marks, what went wrong, and replays.
pub fn student_page(
    student: &Student,
    replayer: &Replayer,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let grades: Vec<_> = student.grades.iter().flatten().collect();
    let max_points: usize = grades.iter().map(|grade| most_points(grade.results)).sum();
    let mut budget = ReplayBudget::new(replayer);
    let mut resources = Resources::default();

    let content = html! {
        (headline(&student.name, &format!("{} of {max_points} points in all", student.total())))
        @for (index, grade) in grades.iter().enumerate() {
            article {
                (points_and_problems(grade))
                @if grade.row.runs > 0 {
                    @let plan = anonymised(&grade.results.plan, &student.name);
                    @let runs_left = grades.len() - index;
                    (table(&gradebook::marks(grade))?)
                    (table(&gradebook::figures(grade))?)
                    (replays(grade.results, &played_cells(grade), &plan, &mut budget, runs_left, &mut resources))
                }
            }
        }
    };
    Page::new(&student.name, content, &resources).write(out)
}

fn points_and_problems(grade: &Grade) -> Markup {
    let plan = &grade.results.plan;
    let title =
        format!("{}: {} of {} points", plan.name, grade.points(), most_points(grade.results));
    html! {
        (headline(&title, &plan.game))
        @for reason in grade.reasons() { (warning(&reason)) }
        @for FaultText { run, text } in &grade.problems.texts {
            @match run {
                Some(run) => (code(&format!("What went wrong in run {run}"), text)),
                None => (code("Why it could not play", text)),
            }
        }
    }
}

/// The cells in which the student's agent has games.
fn played_cells(grade: &Grade) -> Vec<usize> {
    let mut cells: Vec<_> = grade.appearances.iter().map(|appearance| appearance.cell).collect();
    cells.retain(|&cell| grade.results.cells[cell].tally.games > 0);
    cells.dedup();
    cells
}

/// The plan without the names of classmates, or the parameters that would give them away.
fn anonymised(plan: &Plan, student: &str) -> Plan {
    let graded: HashSet<_> = plan.cells.iter().map(|cell| &cell.agent.label).collect();
    let mut anonymised = plan.clone();
    anonymised.shown.opponent.clear();
    anonymised.shown.agent.clear();

    for cell in &mut anonymised.cells {
        for agent in std::iter::once(&mut cell.agent).chain(&mut cell.opponent) {
            if agent.label != student && (plan.round_robin || graded.contains(&agent.label)) {
                CLASSMATE.clone_into(&mut agent.label);
            }
        }
    }
    anonymised
}
