//! The gradebook, and the tables of one student's page.

use arena_core::model::{Team, Value};
use arena_core::text::words;
use itertools::Itertools;

use crate::analysis::grading::{
    Assessment, Grade, Gradebook, OWN_COLUMNS, Student, bound_in_words, brief, most_points,
};
use crate::table::{Column, ColumnKind, Datum, Report, Section, Table};

const CLOSE: &str = "Close: the threshold is inside the figure's 95% interval, so other games might \
                     give another mark.";

/// Every student's points. For people the remarks go below the table, where they have room.
pub fn gradebook(book: &Gradebook) -> Report<'static> {
    Report { data: table(book), sections: vec![section(book)] }
}

fn table(book: &Gradebook) -> Table<'static> {
    let [agent, total, problem, close] = OWN_COLUMNS;
    let mut columns = vec![Column::new(agent, ColumnKind::Name)];
    columns.extend(book.runs.iter().map(|results| Column::number(&results.plan.name)));
    columns.extend([Column::number(total), Column::text(problem), Column::text(close)]);

    let row = |student: &Student| {
        let mut row = name_and_points(student);
        row.push(student.problem().map(Value::Text));
        row.push(student.close().map(Value::Text));
        row
    };
    Table::from_rows(columns, book.students.iter().map(row).collect())
}

fn section(book: &Gradebook) -> Section<'static> {
    let out_of = |name: &str, most: usize| Column::number(name).headed(format!("{name} /{most}"));
    let mut columns = vec![Column::name_of(Team::Agent)];
    columns
        .extend(book.runs.iter().map(|results| out_of(&results.plan.name, most_points(results))));
    columns.push(out_of("total", book.runs.iter().map(most_points).sum()));
    columns.push(Column::text("note"));

    let mut rows = Vec::new();
    let mut problems = Vec::new();
    let mut close_calls = Vec::new();
    for student in &book.students {
        let mut flags = Vec::new();
        if let Some(text) = student.problem() {
            flags.push("problem");
            problems.push(format!("{}: {text}", student.name));
        }
        if let Some(text) = student.close() {
            flags.push("close");
            close_calls.push(format!("Close for {}: {text}", student.name));
        }

        let mut row = name_and_points(student);
        row.push(Some(flags.join(", ").into()));
        rows.push(row);
    }

    let mut section = Section::new("Gradebook", Table::from_rows(columns, rows));
    section.notes = problems;
    section.notes.extend(with_explanation(close_calls));
    section
}

/// A student's name, its points under each spec, and its total.
fn name_and_points(student: &Student) -> Vec<Datum> {
    let points = |points: usize| Value::Int(points as i64);
    let mut row = vec![Some(student.name.as_str().into())];
    row.extend(student.grades.iter().map(|grade| Some(points(grade.as_ref()?.points()))));
    row.push(Some(points(student.total())));
    row
}

fn with_explanation(mut close_calls: Vec<String>) -> Vec<String> {
    if !close_calls.is_empty() {
        close_calls.push(CLOSE.to_owned());
    }
    close_calls
}

/// How one agent came by its points under one spec.
pub fn marks(grade: &Grade) -> Section<'static> {
    let row = |assessment: &Assessment| {
        let mark = assessment.mark;
        let bound = bound_in_words(mark);
        let thresholds = mark.thresholds.iter().join(", ");
        let mut row = figure_row(&mark.figure, assessment.value, assessment.interval);
        row.push(mark.required.map(|required| format!("{bound} {required}").into()));
        row.push((!thresholds.is_empty()).then(|| format!("{bound} {thresholds}").into()));
        row.push(Some(format!("{} of {}", assessment.points(), mark.thresholds.len()).into()));
        row
    };

    let mut columns = figure_columns();
    columns.extend(["required", "a point for each of", "reached"].map(Column::text));
    let table = Table::from_rows(columns, grade.assessments.iter().map(row).collect());
    let mut section = Section::new("Marks", table);
    section.notes = with_explanation(grade.close_calls());
    section
}

/// All of an agent's own figures.
pub fn figures(grade: &Grade) -> Section<'static> {
    let mut rows = Vec::new();
    for (figure, estimate) in grade.figures.iter().zip(&grade.row.estimates) {
        if figure.team() == Team::Agent && estimate.value.is_some() {
            let interval = estimate.lo.zip(estimate.hi).filter(|(lo, hi)| lo < hi);
            rows.push(figure_row(figure.name(), estimate.value, interval));
        }
    }

    let title = format!("Results of {}", words::counted(grade.row.runs, "game"));
    Section::new(&title, Table::from_rows(figure_columns(), rows))
}

fn figure_columns() -> Vec<Column> {
    vec![Column::label("figure"), Column::number("yours"), Column::interval()]
}

fn figure_row(name: &str, value: Option<f64>, interval: Option<(f64, f64)>) -> Vec<Datum> {
    vec![
        Some(name.into()),
        value.map(|value| brief(value).into()),
        interval.map(|(lo, hi)| format!("{} to {}", brief(lo), brief(hi)).into()),
    ]
}
