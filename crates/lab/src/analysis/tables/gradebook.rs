//! The gradebook, and the tables of one student's page.

use arena_core::model::{Ending, Team, Value};
use arena_core::text::words;
use itertools::Itertools;

use crate::analysis::grading::{
    Assessment, Grade, Gradebook, OWN_COLUMNS, Student, bound_in_words, brief, brief_interval,
};
use crate::class::Receipt;
use crate::spec::{Figure, Measure};
use crate::table::number::{plain, readable};
use crate::table::{Column, ColumnKind, Datum, Report, Section, Table};

/// The column that flags a student for people.
const NOTE: &str = "note";
const CLOSE: &str = "Close: the threshold is inside the figure's 95% interval, so other games might \
                     give another mark.";

/// Every student's points. For people the remarks go below the table, where they have room.
pub fn gradebook(book: &Gradebook) -> Report<'static> {
    Report { data: table(book), sections: vec![section(book)] }
}

/// The columns that a gradebook may have besides those of its questions.
pub(crate) fn own_columns() -> Vec<Column> {
    OWN_COLUMNS.into_iter().chain([NOTE]).map(Column::text).collect()
}

/// The column for a figure of a question's games that give no points, if it is a main one.
pub(crate) fn strength_column(question: &str, figure: &Figure) -> Option<Column> {
    let is_main = matches!(figure.measure(), Some(Measure::Rate(Ending::WIN) | Measure::Score));
    let column = Column::new(format!("{question}_{}", figure.name()), figure.column.kind);
    is_main.then(|| column.headed(format!("{question} {}", figure.column.heading)))
}

/// A column that only some gradebooks have, with each student's value.
struct Extra {
    column: Column,
    values: Vec<Datum>,
}

fn table(book: &Gradebook) -> Table<'static> {
    let [agent, total, problem, close, ..] = OWN_COLUMNS;
    let mut columns = vec![Column::new(agent, ColumnKind::Name)];
    columns.extend(book.questions.iter().map(|question| Column::number(&question.name)));
    columns.extend([Column::number(total), Column::text(problem), Column::text(close)]);

    let row = |student: &Student| {
        let mut row = name_and_points(student);
        row.push(book.problem(student).map(Value::Text));
        row.push(book.close(student).map(Value::Text));
        row
    };
    let mut rows = book.students.iter().map(row).collect_vec();
    for Extra { column, values } in receipts(book).chain(strengths(book)) {
        columns.push(column);
        for (row, value) in rows.iter_mut().zip(values) {
            row.push(value);
        }
    }
    Table::from_rows(columns, rows)
}

/// What the platform says, as far as it says it of anyone.
fn receipts(book: &Gradebook) -> impl Iterator<Item = Extra> {
    let [.., id, late, handed_in] = OWN_COLUMNS;
    let extra = |column, value: fn(&Receipt) -> Datum| {
        let values = book.students.iter().map(|student| value(student.receipt.as_ref()?));
        Extra { column, values: values.collect() }
    };
    let extras = [
        extra(Column::text(id), |receipt| Some(receipt.id.as_str().into())),
        extra(Column::new(late, ColumnKind::Flag), |receipt| receipt.late.map(Value::Bool)),
        extra(Column::text(handed_in), |receipt| receipt.time.clone().map(Value::Text)),
    ];
    extras.into_iter().filter(|extra| extra.values.iter().any(Option::is_some))
}

/// The main figures of the games that give no points.
fn strengths(book: &Gradebook) -> Vec<Extra> {
    let mut extras = Vec::new();
    for (place, question) in book.questions.iter().enumerate() {
        let grades =
            book.students.iter().map(|student| student.marks[place].as_ref()?.games.as_ref());
        let Some(first) = grades.clone().flatten().find(|grade| !grade.gives_points()) else {
            continue;
        };
        for figure in &*first.figures {
            let Some(column) = strength_column(&question.name, figure) else { continue };
            let value = |grade: Option<&Grade>| {
                let place = grade?.figures.iter().position(|own| own == figure)?;
                grade?.row.estimates[place].value.map(Value::Float)
            };

            extras.push(Extra { column, values: grades.clone().map(value).collect() });
        }
    }
    extras
}

fn section(book: &Gradebook) -> Section<'static> {
    let out_of = |name: &str, most| Column::number(name).headed(format!("{name} /{}", plain(most)));
    let mut columns = vec![Column::name_of(Team::Agent)];
    columns.extend(book.questions.iter().map(|it| out_of(&it.name, it.max_points)));
    columns.push(out_of("total", book.max_points()));
    let strengths = strengths(book);
    columns.extend(strengths.iter().map(|extra| extra.column.clone()));
    columns.push(Column::text(NOTE));

    let mut rows = Vec::new();
    let mut problems = Vec::new();
    let mut close_calls = Vec::new();
    for (place, student) in book.students.iter().enumerate() {
        let mut flags = Vec::new();
        if student.receipt.as_ref().is_some_and(|receipt| receipt.late == Some(true)) {
            flags.push("late");
        }
        if let Some(text) = book.problem(student) {
            flags.push("problem");
            problems.push(format!("{}: {text}", student.name));
        }
        if let Some(text) = book.close(student) {
            flags.push("close");
            close_calls.push(format!("Close for {}: {text}", student.name));
        }

        let mut row = name_and_points(student);
        for Extra { column, values } in &strengths {
            row.push(match (column.kind, &values[place]) {
                (ColumnKind::Figure(kind), &Some(Value::Float(value))) => {
                    Some(readable(kind, value).into())
                }
                _ => None,
            });
        }
        row.push(Some(flags.join(", ").into()));
        rows.push(row);
    }

    let mut section = Section::new("Gradebook", Table::from_rows(columns, rows));
    section.notes = problems;
    section.notes.extend(with_explanation(close_calls));
    section
}

/// A student's name, the points for each question, and the total.
fn name_and_points(student: &Student) -> Vec<Datum> {
    let points = |points: f64| {
        if points.fract() == 0.0 { Value::Int(points as i64) } else { Value::Float(points) }
    };
    let mut row = vec![Some(student.name.as_str().into())];
    row.extend(student.marks.iter().map(|mark| Some(points(mark.as_ref()?.points))));
    row.push(student.has_marks().then(|| points(student.total())));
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
        interval.map(|interval| brief_interval(interval).into()),
    ]
}
