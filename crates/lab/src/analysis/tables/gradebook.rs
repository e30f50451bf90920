//! The gradebook, and the tables of one student's page.

use arena_core::model::Value;

use crate::analysis::grading::{Grade, Gradebook, Student, Verdict, most_points};
use crate::table::section::Section;
use crate::table::{Report, Sheet};

/// For people the remarks go below the table, where they have room.
pub fn gradebook(book: &Gradebook) -> Report<'static> {
    let data = book.sheet();
    let most: Vec<_> = book.runs.iter().map(most_points).collect();
    let headings =
        book.runs.iter().zip(&most).map(|(run, most)| format!("{} /{most}", run.plan.name));
    let total = format!("total /{}", most.iter().sum::<usize>());
    let columns =
        ["agent".to_owned()].into_iter().chain(headings).chain([total, "note".to_owned()]);

    let row = |student: &Student| {
        let points = |grade: &Option<Grade>| grade.as_ref().map(|grade| grade.points().to_string());
        let flags = [("problem", student.problem()), ("close", student.close())];
        let flags: Vec<_> =
            flags.iter().filter(|flag| !flag.1.is_empty()).map(|flag| flag.0).collect();
        let texts = student.grades.iter().map(|grade| points(grade).unwrap_or_default());
        let texts = [student.name.clone()].into_iter().chain(texts);
        texts.chain([student.total().to_string(), flags.join(", ")]).collect()
    };
    let mut section = of_texts("Gradebook", columns.collect(), book.students.iter().map(row));

    for student in &book.students {
        let problem = Some(student.problem()).filter(|text| !text.is_empty());
        section.notes.extend(problem.map(|text| format!("{}: {text}", student.name)));
    }
    for student in &book.students {
        let close = Some(student.close()).filter(|text| !text.is_empty());
        section.notes.extend(close.map(|text| format!("Close for {}: {text}", student.name)));
    }
    if book.students.iter().any(|student| !student.close().is_empty()) {
        section.notes.push(CLOSE.to_owned());
    }

    Report { data, sections: vec![section] }
}

const CLOSE: &str = "Close: the threshold is inside the figure's 95% interval, so other games might \
                     give another mark.";

/// How one agent came by its points under one spec.
pub fn marks(grade: &Grade) -> Section<'static> {
    let row = |verdict: &Verdict| {
        let mark = verdict.mark;
        let bound = if mark.at_most { "at most" } else { "at least" };
        let thresholds: Vec<_> = mark.thresholds.iter().map(f64::to_string).collect();
        let interval = verdict.interval.map(|(lo, hi)| [lo, hi].map(Verdict::shown).join(" to "));
        vec![
            mark.figure.clone(),
            verdict.value.map(Verdict::shown).unwrap_or_default(),
            interval.unwrap_or_default(),
            mark.required.map(|required| format!("{bound} {required}")).unwrap_or_default(),
            if thresholds.is_empty() {
                String::new()
            } else {
                format!("{bound} {}", thresholds.join(", "))
            },
            format!("{} of {}", verdict.points(), thresholds.len()),
        ]
    };

    let columns = ["figure", "yours", "95% CI", "required", "a point for each of", "reached"];
    let mut section =
        of_texts("Marks", columns.map(str::to_owned).to_vec(), grade.verdicts.iter().map(row));
    section.notes = grade.close_calls();
    section.notes.extend((!section.notes.is_empty()).then(|| CLOSE.to_owned()));
    section
}

/// All of an agent's own figures.
pub fn figures(grade: &Grade) -> Section<'static> {
    let own = grade.row.figures.iter().filter(|figure| !figure.name.starts_with("opponent_"));
    let rows = own.filter_map(|figure| {
        let estimate = figure.estimate;
        let interval = estimate.lo.zip(estimate.hi).filter(|(lo, hi)| lo < hi);
        let interval = interval.map(|(lo, hi)| [lo, hi].map(Verdict::shown).join(" to "));
        Some(vec![
            figure.name.clone(),
            Verdict::shown(estimate.value?),
            interval.unwrap_or_default(),
        ])
    });

    let title = format!("Results of {}", arena_core::text::words::counted(grade.row.runs, "game"));
    of_texts(&title, ["figure", "yours", "95% CI"].map(str::to_owned).to_vec(), rows)
}

fn of_texts(
    title: &str,
    columns: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Section<'static> {
    let rows = rows.map(|row| row.into_iter().map(|text| Some(Value::Text(text))).collect());
    Section::new(title, Sheet::new(columns, rows.collect()))
}
