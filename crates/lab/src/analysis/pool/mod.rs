//! `--by` and `--over`: one row for several cells.
//!
//! Cells meet the same deals, so their games are not independent. All the games of one deal
//! therefore count as one observation, which takes the games themselves and not just their sums.

mod groups;
mod member;

use arena_core::model::Error;
pub use groups::{Group, Part, Pooling, Split, parts_of_columns};
pub use member::{Member, Quantity, Repeated};
pub(super) use member::{add_deals, chunks, ratios, samples};

use super::RowOptions;
use super::ranking::{self, Standing};
use super::summary::{Row, Summary};
use crate::stats::{self, Estimate, Figure, FigureKind};
use crate::store::Results;

/// Pools a summary that has one row a cell, in their order.
pub(super) fn pooled<'a>(
    mut summary: Summary<'a>,
    options: &RowOptions,
) -> Result<Summary<'a>, Error> {
    let results = summary.results;
    let plan = &summary.results.plan;
    let (pooling, groups) = groups::find(plan, options)?;
    let standings = match ranking::has_players(results, &pooling) {
        true => ranking::standings(results, &pooling, &groups)?,
        false if options.ranking => return Err(no_ranking(results)),
        false => Vec::new(),
    };

    let mut standings = standings.into_iter();
    let rows = groups.into_iter().map(|(labels, group)| {
        let mut row = Row { labels, ..bare_row(&summary, group) };
        if !options.ranking {
            row.figures = figures(&summary, &row)?;
        }
        if let Some(standing) = standings.next() {
            rate(&mut row, standing, options.ranking);
        }
        Ok(row)
    });

    let mut rows = rows.collect::<Result<Vec<_>, Error>>()?;
    rows.sort_by_key(|row| {
        row.standing.as_ref().map(|it| (it.league, it.rank.unwrap_or(usize::MAX)))
    });
    rows.iter_mut().enumerate().for_each(|(index, row)| row.cell = index);
    summary.rows = rows;

    // Constants go into the title, where they are told by their agent's name.
    let parts = parts_of_columns(plan);
    let has_names = (0..parts.len())
        .take_while(|&at| at < 2 && parts[at] != Part::Setup)
        .all(|at| pooling.kept.contains(&at));
    let is_shown = |&at: &usize| summary.varying[at] || !options.by.is_empty() || !has_names;
    summary.varying = pooling.kept.iter().map(is_shown).collect();
    summary.label_columns =
        pooling.kept.iter().map(|&at| summary.label_columns[at].clone()).collect();
    summary.pooled = true;
    summary.pooling = Some(pooling);
    Ok(summary)
}

fn no_ranking(results: &Results) -> Error {
    Error::Usage(if results.plan.round_robin {
        "--ranking has a row for each agent; keep `agent` apart, and no column of the opponent"
            .into()
    } else {
        format!(
            "--ranking rates a round robin, and {} is none: that is a match without `opponents`; here use --sort",
            results.plan.name
        )
    })
}

/// An agent's rating takes the place of the Elo that its score implies.
fn rate(row: &mut Row, standing: Standing, is_ranking: bool) {
    let figure = Figure { name: "elo".to_owned(), kind: FigureKind::Elo, estimate: standing.elo };
    match row.figures.iter_mut().find(|known| known.kind == FigureKind::Elo) {
        Some(known) => *known = figure,
        None => row.figures.push(figure),
    }

    if is_ranking {
        row.runs = standing.total().games;
        row.exact = standing.elo.width() == Some(0.0);
        row.standing = Some(standing);
    }
}

/// A pooled row without its labels and figures.
fn bare_row(summary: &Summary, group: Group) -> Row {
    let rows = || group.cells().map(|cell| &summary.rows[cell]);
    Row {
        runs: rows().map(|row| row.runs).sum(),
        distinct: rows()
            .any(|row| row.distinct.is_some())
            .then(|| rows().map(|row| row.distinct.unwrap_or(row.runs)).sum()),
        figures: Vec::new(),
        exact: rows().all(|row| row.exact) && group.splits.is_empty(),
        repeatable: rows().all(|row| row.repeatable),
        status: group.status(summary.results),
        decision: None,
        group: group.clone(),
        ..summary.rows[group.members[0].cell].clone()
    }
}

fn figures(summary: &Summary, Row { group, .. }: &Row) -> Result<Vec<Figure>, Error> {
    let results = summary.results;
    let members = &group.members;
    let scoring = &results.plan.scoring;
    let first = &summary.rows[members[0].cell];
    let exact = group.cells().all(|cell| summary.rows[cell].exact);

    let measures: Vec<_> = stats::measures(scoring).into_iter().map(|named| named.1).collect();
    let quantities: Vec<_> = measures.iter().copied().map(Quantity::Measure).collect();
    let whole = ratios(results, members, &quantities)?;
    let by_split = group.splits.iter().map(|split| samples(results, split, &quantities));
    let by_split = by_split.collect::<Result<Vec<_>, _>>()?;

    let mut figures = stats::figures(scoring, |measure| {
        let at = measures.iter().position(|&known| known == measure).unwrap_or_default();
        let samples: Vec<_> = by_split.iter().map(|samples| samples[at]).collect();
        measure.estimate_over(&whole[at], &samples, scoring, exact)
    });
    let extras =
        first.figures.iter().filter(|it| matches!(it.kind, FigureKind::Work | FigureKind::Count));
    figures.extend(extras.map(|figure| pooled_extra(summary, members, figure)));

    let sides: Vec<_> = members.iter().map(|member| (member.cell, member.as_opponent)).collect();
    figures.extend(super::cost::figures(results, &sides));
    Ok(figures)
}

/// Counts add up, and work is averaged over the games that report it.
fn pooled_extra(summary: &Summary, members: &[Member], model: &Figure) -> Figure {
    let Figure { name, kind, .. } = model.clone();
    let mirrored =
        name.strip_prefix("opponent_").map_or_else(|| format!("opponent_{name}"), str::to_owned);

    let mut sum = 0.0;
    let mut games = 0.0;
    for member in members {
        let row = &summary.rows[member.cell];
        let figure = row.figure(if member.as_opponent { &mirrored } else { &name });
        if let Some(value) = figure.and_then(|figure| figure.estimate.value) {
            sum += if kind == FigureKind::Work { value * row.runs as f64 } else { value };
            games += row.runs as f64;
        }
    }

    let value = (games > 0.0).then(|| if kind == FigureKind::Work { sum / games } else { sum });
    Figure { name, kind, estimate: Estimate::point(value) }
}
