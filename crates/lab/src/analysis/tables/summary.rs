//! A summary as tables for people: the headline figures, and the parameters that vary.

use std::collections::HashMap;

use arena_core::text::words;

use super::{chosen, ranking};
use crate::analysis::summary::{Row, Summary};
use crate::runner::Status;
use crate::spec::Published;
use crate::stats::{self, Figure, FigureKind, Verdict};
use crate::store::Shard;
use crate::table;
use crate::table::section::{Column, shorten, shorten_apart};
use crate::table::{Section, number};

pub const LABEL_WIDTH: usize = 28;
/// A longer parameter gets no column if the agent's name already tells it.
const SHORT_VALUE: usize = 10;
/// A note spells out such a parameter for up to so many agents.
const FEW_VALUES: usize = 4;

/// The main table, then the published figures and a round robin's ranking.
pub fn sections(summary: &Summary) -> Vec<Section<'static>> {
    let mut sections = Vec::new();
    if !summary.is_ranking() || !summary.chosen_columns.is_empty() {
        sections.push(main_table(summary, LABEL_WIDTH));
    }
    if summary.chosen_columns.is_empty() {
        sections.extend(published(summary, LABEL_WIDTH).filter(|_| !summary.pooled));
        sections.extend(ranking::sections(summary, LABEL_WIDTH));
    }
    sections
}

/// The run's name and all that its rows have in common.
pub fn title(summary: &Summary) -> String {
    let results = summary.results;
    let plan = &results.plan;
    let mut title = format!("{}: {}", plan.name, plan.game);
    for (name, value, _) in constants(summary).filter(|(.., rows)| rows.len() == summary.rows.len())
    {
        title += &format!(", {name} {value}");
    }

    title.extend(summary.pooling_in_words().map(|words| format!(", {words}")));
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

/// The label column with the name of the agent whose parameter a column is, and the bare key.
fn owner<'a>(summary: &'a Summary<'_>, column: usize) -> (usize, &'a str) {
    let name = &summary.label_columns[column];
    name.strip_prefix("opponent_").map_or((0, name), |key| (1, key))
}

/// Whether a column is long and follows from an agent's name, as each student's `command` does.
fn is_clutter(summary: &Summary, column: usize) -> bool {
    let (team, key) = owner(summary, column);
    if summary.pooled || ["agent", "opponent"].contains(&key) || !summary.varying[column] {
        return false;
    }

    let mut values = HashMap::new();
    let follows = summary.rows.iter().all(|row| {
        let value = table::text(&row.labels[column]);
        *values.entry(table::text(&row.labels[team])).or_insert(value.clone()) == value
    });
    let is_long = values.values().any(|value| value.chars().count() > SHORT_VALUE);
    follows && (is_long || ["command", "files"].contains(&key))
}

/// The columns that say what each row is.
fn key_columns(summary: &Summary, label_width: usize) -> Vec<Column> {
    let label = |index: usize| {
        let heading = summary.label_columns[index].replace("opponent_", "opp. ");
        let (heading, texts) = column(summary, &heading, |row| table::text(&row.labels[index]));
        (shorten(&heading, label_width), shorten_apart(&texts, label_width))
    };

    let number = if summary.pooled { "row" } else { "cell" };
    let is_key =
        |&index: &usize| index == 0 || is_shown(summary, index) && !is_clutter(summary, index);
    let labels = (0..summary.label_columns.len()).filter(is_key).map(label);
    [column(summary, number, |row| row.cell.to_string())].into_iter().chain(labels).collect()
}

/// What stands in for the columns that would be clutter.
fn clutter_notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    let mut unlisted = Vec::new();
    for column in (0..summary.label_columns.len()).filter(|&column| is_clutter(summary, column)) {
        let (team, key) = owner(summary, column);
        let rows = summary.rows.iter().filter(|row| row.labels[column].is_some());
        let values = table::distinct(rows.map(|row| {
            let value = shorten(&table::text(&row.labels[column]), 3 * LABEL_WIDTH);
            format!("{value} ({})", table::text(&row.labels[team]))
        }));
        if values.len() <= FEW_VALUES && !summary.results.plan.round_robin {
            notes.push(format!("{key}: {}.", values.join("; ")))
        } else {
            unlisted.push(key)
        }
    }

    let unlisted = table::distinct(unlisted).join(" and ");
    notes.extend((!unlisted.is_empty()).then(|| format!("The CSV has each agent's {unlisted}.")));
    notes
}

/// Each parameter that has one value throughout: its column, that value, and the rows that have it.
fn constants<'a>(summary: &'a Summary) -> impl Iterator<Item = (&'a str, String, Vec<&'a Row>)> {
    let hidden = (0..summary.label_columns.len()).filter(|&column| !is_shown(summary, column));
    hidden.filter_map(|column| {
        let rows: Vec<_> = summary.rows.iter().filter(|row| row.labels[column].is_some()).collect();
        let value = shorten(&table::text(&rows.first()?.labels[column]), 2 * LABEL_WIDTH);
        Some((&*summary.label_columns[column], value, rows))
    })
}

/// The constant parameters that only some agents have, such as `depth 4 (alphabeta)`.
fn own_constants(summary: &Summary) -> Vec<String> {
    let partial = constants(summary).filter(|(.., rows)| rows.len() < summary.rows.len());
    table::distinct(partial.map(|(name, value, rows)| {
        let (key, team) = name.strip_prefix("opponent_").map_or((name, 0), |key| (key, 1));
        let owners = table::distinct(rows.iter().map(|row| table::text(&row.labels[team])));
        format!("{key} {value} ({})", owners.join(", "))
    }))
}

fn column(summary: &Summary, heading: &str, text: impl Fn(&Row) -> String) -> Column {
    (heading.to_owned(), summary.rows.iter().map(text).collect())
}

pub fn main_table(summary: &Summary, label_width: usize) -> Section<'static> {
    if !summary.chosen_columns.is_empty() {
        return chosen::table(summary, label_width);
    }

    let rows = &summary.rows;
    let key = key_columns(summary, label_width);
    let mut groups = Vec::new();
    if common_runs(summary).is_none() {
        groups.push(vec![column(summary, "runs", |row| words::grouped(row.runs))]);
    }
    if rows.iter().any(|row| row.status != Status::Done) {
        groups.push(vec![column(summary, "status", |row| row.status.name().to_owned())]);
    }
    if summary.results.plan.stop.is_some() && !summary.pooled {
        groups.push(vec![column(summary, "stopped by", |row| row.stop_reason().to_owned())]);
    }
    let evidence =
        |row: &Row| summary.log_likelihood_ratio(row).map(|ratio| format!("{ratio:+.2}"));
    if rows.iter().any(|row| evidence(row).is_some()) {
        groups.push(vec![column(summary, "LLR", |row| evidence(row).unwrap_or_default())]);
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
    let names = if summary.results.plan.scoring.is_match() {
        ["win_rate", "avg_score", "elo"]
    } else {
        ["completion_rate", "avg_score", "avg_steps"]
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

    let value = |row: &Row| match (estimate(row).value, estimate(row).unbounded()) {
        (Some(value), _) => number::readable(*kind, value),
        (None, Some(end)) => if end > 0.0 { "+∞" } else { "-∞" }.to_owned(),
        (None, None) => String::new(),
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
pub fn heading(name: &str) -> String {
    let name = name
        .replace("max_ms_per_move", "max ms")
        .replace("_per_move", "/move")
        .replace("opponent_", "opp. ")
        .replace("_rate_", " as ")
        .replace("avg_score_", "score as ");
    if name == "elo" { "Elo".to_owned() } else { name.replace("_rate", "").replace('_', " ") }
}

fn notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    let own = own_constants(summary);
    notes.extend((!own.is_empty()).then(|| format!("Fixed: {}.", own.join("; "))));
    notes.extend(clutter_notes(summary));
    if !summary.results.plan.scoring.is_match() {
        notes.push("Average steps counts completed games only.".to_owned());
    }

    notes.extend(summary.caveats());
    notes
}

pub fn published(summary: &Summary, label_width: usize) -> Option<Section<'static>> {
    let results = summary.results;
    let plan = &results.plan;
    let is_shown =
        |published: &&Published| !summary.hidden.iter().any(|row| row.cell == published.cell);
    let shown: Vec<_> = plan.published.iter().filter(is_shown).collect();
    if shown.is_empty() {
        return None;
    }

    let names = key_columns(&Summary::new(results), label_width);
    let mut key: Vec<Column> = names.iter().map(|name| (name.0.clone(), Vec::new())).collect();
    let headings = ["figure", "published", "measured", "verdict"];
    let mut columns = headings.map(|heading| (heading.to_owned(), Vec::new()));
    for Published { cell, runs, figures, .. } in shown {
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
            let texts = [heading(&name), theirs, ours, verdict];
            key.iter_mut().zip(&names).for_each(|(own, all)| own.1.push(all.1[*cell].clone()));
            columns.iter_mut().zip(texts).for_each(|(column, text)| column.1.push(text));
        }
    }

    let [figure, theirs, ours, verdict] = columns;
    key.retain(|(_, texts)| texts.iter().any(|text| !text.is_empty()));
    key.push(figure);
    let groups = vec![vec![theirs, ours], vec![verdict]];
    let mut section = Section::of_columns("Published against measured", &key, groups);
    let rule = "A figure differs if the gap is over 3 standard errors, counting the noise of both samples.";
    let sources =
        table::distinct(plan.published.iter().filter_map(|published| published.source.clone()));
    section.notes.push(rule.to_owned());
    section.notes.extend(sources.iter().map(|source| format!("Source: {source}")));
    Some(section)
}
