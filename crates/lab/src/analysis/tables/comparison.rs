//! The findings of `arena compare` as a table.

use arena_core::model::{Error, Value};
use arena_core::text::words;

use super::summary::heading;
use crate::analysis::compare::{self, Finding};
use crate::analysis::{RowOptions, Summary, filter};
use crate::stats::Difference;
use crate::table::section::{Column, Section, shorten_apart};
use crate::table::{Datum, Report, Sheet, distinct, number};

/// The sentences below the table give names in full.
const NAME_WIDTH: usize = 22;
/// A smaller p-value is written as this one, since 0 would claim certainty.
const LEAST_P: f64 = 1e-300;

const COLUMNS: [&str; 14] = [
    "cell_a",
    "a",
    "cell_b",
    "b",
    "figure",
    "games",
    "value_a",
    "value_b",
    "difference",
    "difference_lo",
    "difference_hi",
    "p_value",
    "p_adjusted",
    "verdict",
];

/// The findings about rows of `summaries`, cut as `--top` and `--columns` ask.
pub fn comparison(
    findings: &[Finding],
    summaries: &[Summary],
    options: &RowOptions,
) -> Result<Report<'static>, Error> {
    let title = format!(
        "Differences, paired by game; p is corrected for {} (Holm)",
        words::counted(compare::tested(findings) as u64, "comparison")
    );
    let findings =
        &findings[..options.top.map_or(usize::MAX, |top| top as usize).min(findings.len())];
    let data = filter::with_columns(sheet(findings, summaries), &options.columns)?;

    let mut section = if options.columns.is_empty() {
        readable(&title, findings, summaries.iter().any(|summary| summary.pooled))
    } else {
        Section::new(&title, data.clone())
    };
    let caveats = summaries.iter().enumerate().flat_map(|(run, summary)| {
        let sides =
            findings.iter().flat_map(|it| it.sides.iter().skip(run).step_by(summaries.len()));
        summary.caveats_of(&sides.flat_map(|side| side.group.cells()).collect())
    });
    section.notes.extend(distinct(caveats));
    Ok(Report { data, sections: vec![section] })
}

fn sheet(findings: &[Finding], summaries: &[Summary]) -> Sheet<'static> {
    let tags = |finding: &Finding| {
        let sides = finding.sides.iter().zip(summaries.iter().cycle());
        distinct(sides.flat_map(|(side, summary)| summary.caveat_tags(&side.group))).join(" ")
    };
    let has_caveats = findings.iter().any(|finding| !tags(finding).is_empty());

    let row = |finding: &Finding| -> Vec<Datum> {
        let Finding { sides: [a, b], figure, difference, adjusted, verdict, .. } = finding;
        let Difference { games, means, estimate, p_value } = *difference;
        let count = |count: usize| Value::Int(count as i64);
        let labels = [count(a.cell), (*a.name).into(), count(b.cell), (*b.name).into()];

        let is_exact = estimate.width() == Some(0.0);
        let p_values =
            [p_value, *adjusted].map(|p| p.map(|p| if is_exact { p } else { p.max(LEAST_P) }));
        // What is left of a difference of nothing after rounding.
        let figures = [means[0], means[1], estimate.value, estimate.lo, estimate.hi]
            .map(|value| value.map(|value| if value.abs() < 1e-15 { 0.0 } else { value }));
        let numbers = figures.into_iter().chain(p_values);

        let texts = labels.into_iter().chain([(**figure).into(), count(games as usize)]).map(Some);
        texts
            .chain(numbers.map(|value| value.map(|value| Value::Float(number::rounded(value)))))
            .chain([Some((**verdict).into())])
            .chain(has_caveats.then(|| Some(tags(finding).into())))
            .collect()
    };

    let columns = COLUMNS.into_iter().chain(has_caveats.then_some("caveats"));
    Sheet::new(columns.map(str::to_owned).collect(), findings.iter().map(row).collect())
}

fn readable(title: &str, findings: &[Finding], pooled: bool) -> Section<'static> {
    let column = |heading: &str, text: &dyn Fn(&Finding) -> Option<String>| -> Column {
        (heading.to_owned(), findings.iter().map(|it| text(it).unwrap_or_default()).collect())
    };
    let signed = |finding: &Finding, value: Option<f64>| Some(number::signed(finding.kind, value?));

    let sides = || findings.iter().flat_map(|finding| finding.sides);
    let names: Vec<_> = findings.iter().flat_map(what_differs).collect();
    let names = shorten_apart(&names, NAME_WIDTH);
    let names: Vec<_> =
        sides().zip(names).map(|(side, name)| format!("{}: {name}", side.cell)).collect();
    let side = |index: usize| {
        let heading = format!("{} {}", if pooled { "row" } else { "cell" }, ["a", "b"][index]);
        (heading, names.iter().skip(index).step_by(2).cloned().collect())
    };

    let key = [side(0), side(1), column("figure", &|finding| Some(heading(&finding.figure)))];
    let gap = column("a - b", &|finding| signed(finding, finding.difference.estimate.value));
    let interval = column("95% CI", &|finding| {
        let estimate = finding.difference.estimate;
        Some(format!("{} to {}", signed(finding, estimate.lo)?, signed(finding, estimate.hi)?))
    });
    let p = column("p", &|finding| {
        finding.adjusted.map(|p| if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") })
    });

    let mut section = Section::of_columns(title, &key, vec![vec![gap, interval], vec![p]]);
    let sentence = |Finding { sides: [a, b], verdict, .. }: &Finding| {
        format!("{} against {}: {verdict}", a.name, b.name)
    };
    section.notes = findings.iter().map(sentence).collect();
    section
}

/// The two names, without the parts that they share.
fn what_differs(finding: &Finding) -> [String; 2] {
    let [a, b] = finding.sides.each_ref().map(|side| side.name.split(", ").collect::<Vec<_>>());
    [(&a, &b), (&b, &a)].map(|(own, other)| {
        let rest: Vec<_> = own.iter().copied().filter(|part| !other.contains(part)).collect();
        if rest.is_empty() { own } else { &rest }.join(", ")
    })
}
