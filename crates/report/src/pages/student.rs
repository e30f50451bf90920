//! One student's page. It shows nothing of the other students, and so not the spec either.

use std::collections::HashSet;
use std::io::Write;

use arena_core::model::Error;
use arena_lab::analysis::grading::{FaultText, Grade, Gradebook, Mark, Question, Student};
use arena_lab::analysis::tables::gradebook;
use arena_lab::spec::{Plan, ShownKeys};
use arena_lab::table::number::plain;
use itertools::Itertools;
use maud::{Markup, html};

use super::parts::{ShownCell, code, headline, note, replays, table, warning};
use super::player::Resources;
use super::replayer::ReplayBudget;
use super::{Page, Replayer};

/// Stands for a classmate whom the student met in a match.
const CLASSMATE: &str = "another agent";
/// Ends the line below a page's heading.
const IN_ALL: &str = "points in all";
const STRENGTH: &str = "These are fresh games. They show how strong the agent is, and are no part \
                        of the mark.";

/// Whether some HTML is what [`student_page`] writes.
pub fn is_student_page(html: &str) -> bool {
    html.contains(&format!(" {IN_ALL}</p><article>"))
}

/// Writes a student's marks, what went wrong, and replays.
pub fn student_page(
    book: &Gradebook,
    student: &Student,
    replayer: &Replayer,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let marks = book.questions.iter().zip(&student.marks);
    let marks = marks.filter_map(|(question, mark)| Some((question, mark.as_ref()?))).collect_vec();
    let max_points = marks.iter().map(|(question, _)| question.max_points).sum();
    let total = format!("{} of {} {IN_ALL}", plain(student.total()), plain(max_points));
    let mut budget = ReplayBudget::new(replayer);
    let mut resources = Resources::default();

    let content = html! {
        (headline(&student.name, &total))
        @for (index, (question, mark)) in marks.iter().enumerate() {
            article {
                @if index == 0 {
                    @for problem in &student.problems { (warning(problem)) }
                }
                (points_and_problems(question, mark))
                @if let Some(grade) = mark.games.as_ref().filter(|grade| grade.row.runs > 0) {
                    @let runs_left = marks[index..].iter().filter(|(_, it)| it.games.is_some()).count();
                    @if grade.gives_points() { (table(&gradebook::marks(grade))?) }
                    (table(&gradebook::figures(grade))?)
                    @if !grade.gives_points() { (note(STRENGTH)) }
                    (replays(grade.results, &shown_cells(grade, &student.name), &mut budget, runs_left, &mut resources))
                }
            }
        }
    };
    Page::new(&student.name, content, &resources).write(out)
}

fn points_and_problems(question: &Question, mark: &Mark) -> Markup {
    let title = format!(
        "{}: {} of {} points",
        question.name,
        plain(mark.points),
        plain(question.max_points)
    );
    let marked_games = mark.games.as_ref().filter(|grade| grade.gives_points());
    html! {
        (headline(&title, marked_games.map_or("", |grade| &grade.results.plan.game)))
        @for reason in &mark.reasons { (warning(reason)) }
        @if let Some(feedback) = mark.feedback.as_ref().filter(|text| !text.is_empty()) {
            (code("What the autograder says", feedback))
        }
        @for FaultText { run, text } in mark.games.iter().flat_map(|grade| &grade.problems.texts) {
            @match run {
                Some(run) => (code(&format!("What went wrong in run {run}"), text)),
                None => (code("Why it could not play", text)),
            }
        }
    }
}

/// The cells in which the student's agent has games, without the names of classmates, or the
/// parameters that would give them away.
fn shown_cells(grade: &Grade, student: &str) -> Vec<ShownCell> {
    let plan = &grade.results.plan;
    let played = grade.appearances.iter().filter(|at| grade.results.cells[at.cell].tally.games > 0);
    let played = played.unique_by(|at| at.cell).collect_vec();

    let graded: HashSet<_> = plan.cells.iter().map(|cell| &cell.agent.label).collect();
    let own_label = grade.name();
    let mut cells = played.iter().map(|at| plan.cells[at.cell].clone()).collect_vec();
    for agent in
        cells.iter_mut().flat_map(|cell| std::iter::once(&mut cell.agent).chain(&mut cell.opponent))
    {
        if agent.label == own_label {
            student.clone_into(&mut agent.label);
        } else if plan.round_robin || graded.contains(&agent.label) {
            CLASSMATE.clone_into(&mut agent.label);
        }
    }

    let from_own_side = played.iter().zip(&cells).map(|(at, cell)| {
        cell.swapped().filter(|_| at.as_opponent).unwrap_or_else(|| cell.clone())
    });
    let shown = ShownKeys { setup: plan.shown.setup.clone(), ..ShownKeys::default() };
    let titles = Plan { shown, ..plan.with_cells(from_own_side.collect()) }.titles();
    let show = |((at, cell), title)| ShownCell { member: at, cell, title };
    played.into_iter().copied().zip(cells).zip(titles).map(show).collect()
}
