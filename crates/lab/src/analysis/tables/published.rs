//! Published figures beside the measured ones.

use itertools::Itertools;

use super::summary::key_columns;
use crate::analysis::Summary;
use crate::spec::Published;
use crate::stats::{self, Verdict};
use crate::store::Results;
use crate::table::{Column, ColumnKind, FigureKind, Section, TextColumn, number};

const RULE: &str =
    "A figure differs if the gap is over 3 standard errors, counting the noise of both samples.";

/// One published figure of one cell, in words.
struct Line {
    cell: usize,
    figure: Column,
    published: String,
    measured: String,
    verdict: String,
}

/// The published figures of the cells that a summary shows, if there are any.
pub fn section(summary: &Summary, label_width: usize) -> Option<Section<'static>> {
    let results = summary.results;
    let is_shown =
        |published: &&Published| !summary.hidden.iter().any(|row| row.number == published.cell);
    let shown = results.plan.published.iter().filter(is_shown);
    let lines = shown.flat_map(|published| lines(results, published)).collect_vec();
    if lines.is_empty() {
        return None;
    }

    let mut key = Vec::new();
    for TextColumn { column, texts } in key_columns(&Summary::new(results), label_width) {
        if lines.iter().any(|line| !texts[line.cell].is_empty()) {
            key.push(TextColumn::new(column, lines.iter().map(|line| texts[line.cell].clone())));
        }
    }

    let fill = |column, text: fn(&Line) -> &String| {
        TextColumn::new(column, lines.iter().map(text).cloned())
    };
    key.push(fill(Column::figure_names(), |line| &line.figure.heading));
    let values = vec![
        fill(Column::number("published"), |line| &line.published),
        fill(Column::number("measured"), |line| &line.measured),
    ];
    let verdicts = vec![fill(Column::new("verdict", ColumnKind::Verdict), |line| &line.verdict)];

    let mut section =
        Section::from_columns("Published against measured", key, vec![values, verdicts]);
    let sources = results.plan.published.iter().filter_map(|published| published.source.as_ref());
    section.figures = lines.into_iter().map(|line| line.figure).collect();
    section.notes.push(RULE.to_owned());
    section.notes.extend(sources.unique().map(|source| format!("Source: {source}")));
    Some(section)
}

fn lines(results: &Results, published: &Published) -> Vec<Line> {
    let plan = &results.plan;
    let tally = &results.cells[published.cell].tally;
    let mut lines = Vec::new();
    for figure in plan.means() {
        let given = published.figures.iter().find(|(name, _)| name == figure.name());
        let Some(&(_, theirs)) = given else { continue };

        let kind = figure.kind();
        let estimator = figure.estimator(&plan.scoring);
        let ratio = results.ratio(published.cell, &figure);
        let ours = estimator.estimate(&ratio, false).value;
        lines.push(Line {
            cell: published.cell,
            figure: figure.column,
            published: match kind {
                FigureKind::Rate => number::readable(kind, theirs),
                _ => number::plain(theirs),
            },
            measured: ours.map(|ours| number::readable(kind, ours)).unwrap_or_default(),
            verdict: in_words(stats::compare_with_published(
                tally,
                &ratio,
                estimator,
                theirs,
                published.runs,
            )),
        });
    }
    lines
}

fn in_words(verdict: Verdict) -> String {
    match verdict {
        Verdict::Agrees => "agrees".to_owned(),
        Verdict::Differs(Some(errors)) => format!("differs ({errors:.1} s.e.)"),
        Verdict::Differs(None) => "differs".to_owned(),
        Verdict::Unknown => "too few games".to_owned(),
    }
}
