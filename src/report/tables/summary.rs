//! A summary as tables for people: the headline figures, and the parameters that vary.

use super::ranking;
use super::section::{Column, shorten};
use crate::analysis::sheet;
use crate::analysis::summary::{Row, Summary};
use crate::model::text::words;
use crate::report::{Section, number};
use crate::runner::Status;
use crate::spec::Published;
use crate::stats::{self, Figure, FigureKind, Verdict};
use crate::store::Shard;

pub(crate) const LABEL_WIDTH: usize = 28;

/// The main table, then the published figures and a round robin's ranking.
pub(crate) fn sections(summary: &Summary) -> Vec<Section<'static>> {
    let mut sections = vec![main_table(summary, LABEL_WIDTH)];
    if !summary.pooled {
        sections.extend(published(summary, LABEL_WIDTH));
        sections.extend(ranking::sections(summary.results, LABEL_WIDTH));
    }
    sections
}

/// The run's name and all that its rows have in common.
pub(crate) fn title(summary: &Summary) -> String {
    let results = summary.results;
    let plan = &results.plan;
    let mut title = format!("{}: {}", plan.name, plan.game);
    for (name, value, _) in constants(summary).filter(|(.., rows)| rows.len() == summary.rows.len())
    {
        title += &format!(", {name} {value}");
    }

    if summary.pooled {
        title += &format!(", pooled by {}", summary.label_columns.join(" and "));
    }
    if let Some(runs) = common_runs(summary) {
        title += &format!(", {} a row", words::counted(runs, "game"));
    }

    title += &format!(", seed {}", plan.seed);
    if results.shard != Shard::WHOLE {
        title += &format!(", shard {} only", results.shard);
    }
    if summary.rows.iter().any(|row| row.status == Status::Partial) {
        title += " (partial)";
    }

    title
}

fn common_runs(summary: &Summary) -> Option<u64> {
    let runs = summary.rows.first()?.runs;
    summary.rows.iter().all(|row| row.runs == runs).then_some(runs)
}

fn is_shown(summary: &Summary, column: usize) -> bool {
    summary.varying[column] || ["agent", "opponent"].contains(&&*summary.label_columns[column])
}

/// Each parameter that has one value throughout: its column, that value, and the rows that have it.
fn constants<'a>(summary: &'a Summary) -> impl Iterator<Item = (&'a str, String, Vec<&'a Row>)> {
    let hidden = (0..summary.label_columns.len()).filter(|&column| !is_shown(summary, column));
    hidden.filter_map(|column| {
        let rows: Vec<_> = summary.rows.iter().filter(|row| row.labels[column].is_some()).collect();
        let value = shorten(&sheet::text(&rows.first()?.labels[column]), 2 * LABEL_WIDTH);
        Some((&*summary.label_columns[column], value, rows))
    })
}

/// The constant parameters that only some agents have, such as `depth 4 (alphabeta)`.
fn own_constants(summary: &Summary) -> Vec<String> {
    let partial = constants(summary).filter(|(.., rows)| rows.len() < summary.rows.len());
    sheet::distinct(partial.map(|(name, value, rows)| {
        let (key, team) = name.strip_prefix("opponent_").map_or((name, 0), |key| (key, 1));
        let owners = sheet::distinct(rows.iter().map(|row| sheet::text(&row.labels[team])));
        format!("{key} {value} ({})", owners.join(", "))
    }))
}

fn column(summary: &Summary, heading: &str, text: impl Fn(&Row) -> String) -> Column {
    (heading.to_owned(), summary.rows.iter().map(text).collect())
}

pub(crate) fn main_table(summary: &Summary, label_width: usize) -> Section<'static> {
    let rows = &summary.rows;
    let label = |index: usize| {
        let heading =
            shorten(&summary.label_columns[index].replace("opponent_", "opp. "), label_width);
        column(summary, &heading, |row| shorten(&sheet::text(&row.labels[index]), label_width))
    };

    let number = if summary.pooled { "row" } else { "cell" };
    let key = [column(summary, number, |row| row.cell.to_string()), label(0)];
    let others = (1..summary.label_columns.len()).filter(|&index| is_shown(summary, index));
    let mut groups: Vec<_> = others.map(|index| vec![label(index)]).collect();
    if common_runs(summary).is_none() {
        groups.push(vec![column(summary, "runs", |row| words::grouped(row.runs))]);
    }
    if rows.iter().any(|row| row.status != Status::Done) {
        groups.push(vec![column(summary, "status", |row| row.status.name().to_owned())]);
    }
    if summary.results.plan.stop.is_some() && !summary.pooled {
        groups.push(vec![column(summary, "stopped by", |row| row.stop_reason().to_owned())]);
    }

    let mut figures: Vec<_> = rows.iter().take(1).flat_map(|row| &row.figures).collect();
    // In a match, Elo belongs beside the score and before the details.
    figures.sort_by_key(|figure| {
        !is_headline(summary, figure) && !["draw_rate", "loss_rate"].contains(&&*figure.name)
    });
    groups.extend(figures.into_iter().filter_map(|figure| figure_columns(summary, figure)));

    let mut section = Section::of_columns(&title(summary), &key, groups);
    section.notes = notes(summary);
    section
}

/// Whether a figure is shown with its interval.
fn is_headline(summary: &Summary, figure: &Figure) -> bool {
    let names = match summary.results.plan.scoring.is_match() {
        true => ["win_rate", "avg_score", "elo"],
        false => ["completion_rate", "avg_score", "avg_steps"],
    };
    names.contains(&&*figure.name)
}

/// A figure's column and that of its interval, unless the figure says nothing new.
fn figure_columns(summary: &Summary, model: &Figure) -> Option<Vec<Column>> {
    let Figure { name, kind, .. } = model;
    let estimate = |row: &Row| row.figure(name).map(|figure| figure.estimate).unwrap_or_default();
    let is_blank =
        summary.rows.iter().all(|row| estimate(row).value.is_none_or(|value| value == 0.0));
    let is_headline = is_headline(summary, model);
    let scoring = &summary.results.plan.scoring;
    let is_by_role = name.starts_with("win_rate_") || name.starts_with("avg_score_");
    let is_repeat = name == "avg_steps_all"
        || name.starts_with("opponent_avg_") && summary.results.plan.round_robin
        || !scoring.is_match() && scoring.endings.first() == Some(name)
        || is_by_role && !summary.rows.iter().any(has_both_roles);

    let may_be_zero = is_headline || name == "loss_rate" || is_by_role;
    if is_repeat || is_blank && !may_be_zero {
        return None;
    }

    let value = |row: &Row| {
        estimate(row).value.map(|value| number::readable(*kind, value)).unwrap_or_default()
    };
    let mut columns = vec![column(summary, &heading(name), value)];
    if is_headline {
        columns.push(column(summary, "95% CI", |row| match row.exact {
            true if estimate(row).value.is_some() => "exact".to_owned(),
            _ => number::interval(*kind, &estimate(row)),
        }));
    }

    Some(columns)
}

fn has_both_roles(row: &Row) -> bool {
    let by_role = row.figures.iter().filter(|figure| figure.name.starts_with("win_rate_"));
    by_role.filter(|figure| figure.estimate.value.is_some()).count() == 2
}

/// A figure's name in words, such as `win as first` for `win_rate_first`.
pub(crate) fn heading(name: &str) -> String {
    let name = name
        .replace("opponent_", "opp. ")
        .replace("_rate_", " as ")
        .replace("avg_score_", "score as ");
    if name == "elo" { "Elo".to_owned() } else { name.replace("_rate", "").replace('_', " ") }
}

fn notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    let own = own_constants(summary);
    notes.extend((!own.is_empty()).then(|| format!("Fixed: {}.", own.join("; "))));
    if !summary.results.plan.scoring.is_match() {
        notes.push("Average steps counts completed games only.".to_owned());
    }

    let clocked: Vec<_> =
        summary.rows.iter().filter(|row| !row.repeatable).map(|row| row.cell).collect();
    if !clocked.is_empty() {
        notes.push(format!(
            "Limited by a clock, and so not repeatable: {}.",
            words::numbered("cell", &clocked)
        ));
    }

    notes
}

pub(crate) fn published(summary: &Summary, label_width: usize) -> Option<Section<'static>> {
    let results = summary.results;
    let plan = &results.plan;
    if plan.published.is_empty() {
        return None;
    }

    let titles = plan.titles();
    let headings = ["cell", "agent", "figure", "published", "measured", "verdict"];
    let mut columns = headings.map(|heading| (heading.to_owned(), Vec::new()));
    for Published { cell, runs, figures, .. } in &plan.published {
        let tally = &results.cells[*cell].tally;
        for (name, measure) in stats::measures(&plan.scoring) {
            let Some(&(_, theirs)) = figures.iter().find(|figure| figure.0 == name) else {
                continue;
            };

            let kind = measure.kind(&plan.scoring);
            let ours = measure.estimate(&tally.ratio(measure), &plan.scoring, false).value;
            let verdict = match stats::judge(tally, &plan.scoring, measure, theirs, *runs) {
                Verdict::Agrees => "agrees".to_owned(),
                Verdict::Differs(Some(errors)) => format!("differs ({errors:.1} s.e.)"),
                Verdict::Differs(None) => "differs".to_owned(),
                Verdict::Unknown => "too few games".to_owned(),
            };

            let theirs = if kind == FigureKind::Rate {
                number::readable(kind, theirs)
            } else {
                number::plain(theirs)
            };
            let ours = ours.map(|ours| number::readable(kind, ours)).unwrap_or_default();
            let texts = [
                cell.to_string(),
                shorten(&titles[*cell], label_width + 4),
                heading(&name),
                theirs,
                ours,
                verdict,
            ];
            columns.iter_mut().zip(texts).for_each(|(column, text)| column.1.push(text));
        }
    }

    let mut section = Section::of_columns("Published against measured", &columns, Vec::new());
    let rule = "A figure differs if the gap is over 3 standard errors, counting the noise of both samples.";
    let sources =
        sheet::distinct(plan.published.iter().filter_map(|published| published.source.clone()));
    section.notes.push(rule.to_owned());
    section.notes.extend(sources.iter().map(|source| format!("Source: {source}")));
    Some(section)
}
