//! The findings of `arena compare` as a table.

use arena_core::model::{Error, Value};
use arena_core::text::words;
use itertools::Itertools;

use super::report::with_chosen_columns;
use crate::analysis::caveats::Sentences;
use crate::analysis::compare::{self, Finding};
use crate::analysis::{RowOptions, Summary};
use crate::table::text::shorten_apart;
use crate::table::{Column, Datum, Report, Section, Table, TextColumn, number};

/// The sentences below the table cut no name.
const NAME_WIDTH: usize = 22;
/// A smaller p-value is written as this one, since 0 would claim certainty.
const LEAST_P: f64 = 1e-300;

/// The findings about rows of `summaries`, cut as `--top` and `--columns` ask.
pub fn comparison(
    findings: &[Finding],
    summaries: &[Summary],
    options: &RowOptions,
) -> Result<Report<'static>, Error> {
    let tests = words::counted(compare::test_count(findings) as u64, "comparison");
    let title = format!("Differences, paired by game, and corrected for {tests} (Holm)");
    let findings = &findings[..options.row_limit().min(findings.len())];
    let data = with_chosen_columns(table(findings, summaries), options)?;

    let mut section = if options.columns.is_empty() {
        section(&title, findings, &summaries[0])
    } else {
        Section::new(&title, data.clone())
    };
    let caveats = summaries.iter().enumerate().flat_map(|(run, summary)| {
        // One run has both sides of a finding, and each of two runs has one.
        let sides = findings
            .iter()
            .flat_map(|finding| finding.sides.iter().skip(run).step_by(summaries.len()));
        summary.caveats_of(&sides.flat_map(|side| side.group.cells()).collect())
    });
    section.figures = findings.iter().map(|it| it.figure.column.clone()).collect();
    let mut report = Report { data, sections: vec![section] };
    Sentences::of(caveats).add_to(&mut report.sections);
    Ok(report.worded(&summaries[0].wording().without_title()))
}

/// The table for programs.
fn table(findings: &[Finding], summaries: &[Summary]) -> Table<'static> {
    let mut columns = Vec::new();
    let mut rows = vec![Vec::new(); findings.len()];
    let mut add = |column, value: &dyn Fn(&Finding) -> Datum| {
        columns.push(column);
        for (row, finding) in rows.iter_mut().zip(findings) {
            row.push(value(finding));
        }
    };

    add(Column::label("cell_a"), &|finding| Some(Value::Int(finding.sides[0].number as i64)));
    add(Column::label("a"), &|finding| Some(finding.sides[0].name.to_string().into()));
    add(Column::label("cell_b"), &|finding| Some(Value::Int(finding.sides[1].number as i64)));
    add(Column::label("b"), &|finding| Some(finding.sides[1].name.to_string().into()));
    add(Column::label("figure"), &|finding| Some(finding.figure.name().into()));
    add(Column::number("games"), &|finding| Some(Value::Int(finding.difference.games as i64)));
    add(Column::number("value_a"), &|finding| amount(finding.difference.means[0]));
    add(Column::number("value_b"), &|finding| amount(finding.difference.means[1]));
    add(Column::number("difference"), &|finding| amount(finding.difference.estimate.value));
    add(Column::number("difference_lo"), &|finding| amount(finding.difference.estimate.lo));
    add(Column::number("difference_hi"), &|finding| amount(finding.difference.estimate.hi));
    add(Column::number("p_value"), &|finding| p_value(finding, finding.difference.p_value));
    add(Column::number("p_adjusted"), &|finding| p_value(finding, finding.adjusted));
    add(Column::text("verdict"), &|finding| Some(finding.verdict().into()));

    let tags = |finding: &Finding| {
        let sides = finding.sides.iter().zip(summaries.iter().cycle());
        sides.flat_map(|(side, summary)| summary.caveat_tags(&side.group)).unique().join(" ")
    };
    if findings.iter().any(|finding| !tags(finding).is_empty()) {
        add(Column::text("caveats"), &|finding| Some(tags(finding).into()));
    }
    Table::from_rows(columns, rows)
}

fn amount(value: Option<f64>) -> Datum {
    let value = value?;
    // This much is left of a difference of nothing.
    let is_noise = value.abs() < 1e-15;
    Some(Value::Float(if is_noise { 0.0 } else { number::rounded(value) }))
}

fn p_value(finding: &Finding, p: Option<f64>) -> Datum {
    let is_exact = finding.difference.estimate.width() == Some(0.0);
    let p = if is_exact { p? } else { p?.max(LEAST_P) };
    Some(Value::Float(number::rounded(p)))
}

/// The table for people, with a line for each pair.
fn section(title: &str, findings: &[Finding], summary: &Summary) -> Section<'static> {
    let fill = |column, text: &dyn Fn(&Finding) -> Option<String>| {
        TextColumn::new(column, findings.iter().map(|finding| text(finding).unwrap_or_default()))
    };
    let signed =
        |finding: &Finding, value: Option<f64>| Some(number::signed(finding.figure.kind(), value?));

    let row_noun = if summary.has_players() { "agent" } else { summary.row_noun() };
    let names = side_names(findings, summary.has_players());
    let (a_names, b_names): (Vec<_>, Vec<_>) = names.into_iter().tuples().unzip();
    let key = vec![
        TextColumn::new(Column::label("a").headed(format!("{row_noun} a")), a_names),
        TextColumn::new(Column::label("b").headed(format!("{row_noun} b")), b_names),
        fill(Column::label("figure"), &|finding| Some(finding.figure.column.heading.clone())),
    ];
    let difference = fill(Column::number("difference").headed("a - b"), &|finding| {
        signed(finding, finding.difference.estimate.value)
    });
    let interval = fill(Column::interval(), &|finding| {
        let estimate = finding.difference.estimate;
        Some(format!("{} to {}", signed(finding, estimate.lo)?, signed(finding, estimate.hi)?))
    });
    let p = fill(Column::number("p_adjusted").headed("p"), &|finding| {
        finding.adjusted.map(|p| if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") })
    });

    let mut section = Section::from_columns(title, key, vec![vec![difference, interval], vec![p]]);
    section.notes = compare::sentences(findings);
    section
}

/// The two sides of each finding in turn, each by its number and what tells it from the other. No
/// other table numbers a round robin's agents, so they go by their whole names.
fn side_names(findings: &[Finding], are_players: bool) -> Vec<String> {
    let sides = findings.iter().flat_map(|finding| &finding.sides);
    if are_players {
        return shorten_apart(&sides.map(|side| side.name.to_string()).collect_vec(), NAME_WIDTH);
    }

    let names = findings.iter().flat_map(Finding::short_names).collect_vec();
    let names = shorten_apart(&names, NAME_WIDTH);
    sides.zip(names).map(|(side, name)| format!("{}: {name}", side.number)).collect()
}
