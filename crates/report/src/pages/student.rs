//! One student's page. It shows nothing of the other students, and so not the spec either.

use std::collections::HashSet;
use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::grading::{Student, most_points};
use arena_lab::analysis::tables::gradebook;
use arena_lab::spec::Plan;

use super::replays::{self, Budget};
use super::{Page, Replayer};

/// Stands for a classmate whom it met in a match.
const SOMEONE: &str = "another agent";

pub fn student_page(
    student: &Student,
    replayer: &Replayer,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let grades: Vec<_> = student.grades.iter().flatten().collect();
    let most: usize = grades.iter().map(|grade| most_points(grade.results)).sum();
    let mut page = Page::new(&student.name);
    page.headline(&student.name, &format!("{} of {most} points in all", student.total()));

    let mut budget = Budget::new(replayer);
    for (index, grade) in grades.iter().enumerate() {
        let plan = &grade.results.plan;
        let points = format!("{} of {} points", grade.points(), most_points(grade.results));
        page.markup("<article>");
        page.headline(&format!("{}: {points}", plan.name), &plan.game);
        grade.reasons().iter().for_each(|reason| page.warning(reason));
        for (run, text) in &grade.problems.texts {
            let heading = run.map(|run| format!("What went wrong in run {run}"));
            page.code(heading.as_deref().unwrap_or("Why it could not play"), text);
        }

        if grade.row.runs > 0 {
            page.table(&gradebook::marks(grade))?;
            page.table(&gradebook::figures(grade))?;

            let mut cells: Vec<_> = grade.appearances.iter().map(|at| at.cell).collect();
            cells.retain(|&cell| grade.results.cells[cell].tally.games > 0);
            cells.dedup();
            let named = anonymous(&grade.results.plan, &student.name);
            let sharers = grades.len() - index;
            replays::add(grade.results, &cells, &named, &mut budget, sharers, &mut page);
        }
        page.markup("</article>");
    }

    page.write(out)
}

/// The plan without the names of classmates, or the parameters that would give them away.
fn anonymous(plan: &Plan, own: &str) -> Plan {
    let graded: HashSet<_> = plan.cells.iter().map(|cell| &cell.agent.label).collect();
    let mut masked = plan.clone();
    masked.shown.opponent.clear();
    masked.shown.agent.clear();

    for cell in &mut masked.cells {
        for entrant in std::iter::once(&mut cell.agent).chain(&mut cell.opponent) {
            if entrant.label != own && (plan.round_robin || graded.contains(&entrant.label)) {
                entrant.label = SOMEONE.to_owned();
            }
        }
    }
    masked
}
