//! `--by`: one row for all the cells that agree in some columns.
//!
//! Cells meet the same deals, so their games are not independent. All the games of one deal
//! therefore count as one observation, which takes the games themselves and not just their sums.

use super::sheet::{Datum, distinct};
use super::summary::{Row, Summary, find_column};
use crate::model::{Error, Record};
use crate::stats::{self, Estimate, Figure, FigureKind, Measure, Ratio};
use crate::store::Results;

/// Deals that are held in memory at a time.
pub(crate) const CHUNK_DEALS: u64 = 32_768;

/// A cell's part in a pooled row.
#[derive(Clone, Copy)]
struct Member {
    cell: usize,
    /// In a round robin an agent is also the opponent of others, and those games count too.
    as_opponent: bool,
}

pub(crate) fn by<'a>(mut summary: Summary<'a>, typed: &[String]) -> Result<Summary<'a>, Error> {
    let kept = typed.iter().map(|name| find_column("--by", name, &summary.label_columns));
    let kept = distinct(kept.collect::<Result<Vec<_>, _>>()?);
    let plan = &summary.results.plan;

    let mut groups: Vec<(Vec<Datum>, Vec<Member>)> = Vec::new();
    for (index, cell) in plan.cells.iter().enumerate() {
        let swapped = cell.swapped().filter(|other| plan.round_robin && other != cell);
        for (seen, as_opponent) in [(Some(cell), false), (swapped.as_ref(), true)] {
            let Some(labels) = seen.map(|cell| plan.labels(cell)) else { continue };
            let key: Vec<_> = kept.iter().map(|&column| labels[column].clone()).collect();
            let member = Member { cell: index, as_opponent };
            match groups.iter_mut().find(|group| group.0 == key) {
                Some(group) => group.1.push(member),
                None => groups.push((key, vec![member])),
            }
        }
    }

    let rows = groups.into_iter().enumerate().map(|(index, (labels, members))| {
        Ok(Row { cell: index, labels, ..pooled_row(&summary, &members)? })
    });
    summary.rows = rows.collect::<Result<_, Error>>()?;
    summary.label_columns =
        kept.iter().map(|&column| summary.label_columns[column].clone()).collect();
    summary.varying = vec![true; kept.len()];
    summary.pooled = true;
    Ok(summary)
}

fn pooled_row(summary: &Summary, members: &[Member]) -> Result<Row, Error> {
    let scoring = &summary.results.plan.scoring;
    let rows = || members.iter().map(|member| &summary.rows[member.cell]);
    let first = &summary.rows[members[0].cell];
    let exact = rows().all(|row| row.exact);
    let measures: Vec<_> =
        stats::measures(scoring).into_iter().map(|(_, measure)| measure).collect();
    let ratios = ratios(summary.results, members, &measures)?;
    let ratio =
        |measure| measures.iter().position(|&known| known == measure).map(|index| ratios[index]);
    let mut figures = stats::figures(scoring, exact, |measure| ratio(measure).unwrap_or_default());
    let extras = first.figures.iter().filter(|figure| !figure.kind.has_interval());
    figures.extend(extras.map(|figure| pooled_extra(summary, members, figure)));

    Ok(Row {
        runs: rows().map(|row| row.runs).sum(),
        figures,
        exact,
        repeatable: rows().all(|row| row.repeatable),
        status: rows().map(|row| row.status).max().unwrap_or(first.status),
        decision: None,
        ..first.clone()
    })
}

/// Counts add up, and work is averaged over the games that report it.
fn pooled_extra(summary: &Summary, members: &[Member], model: &Figure) -> Figure {
    let Figure { name, kind, .. } = model.clone();
    let mirrored =
        name.strip_prefix("opponent_").map_or_else(|| format!("opponent_{name}"), str::to_owned);

    let (mut sum, mut games) = (0.0, 0.0);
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

fn ratios(
    results: &Results,
    members: &[Member],
    measures: &[Measure],
) -> Result<Vec<Ratio>, Error> {
    let plan = &results.plan;
    let per_deal = |member: &Member| plan.cells[member.cell].games_per_deal();
    let played = members.iter().filter(|member| results.cells[member.cell].tally.games > 0);
    let deals = played.map(|member| results.cells[member.cell].window.end / per_deal(member));
    let deals = deals.max().unwrap_or(0);

    let mut ratios = vec![Ratio::default(); measures.len()];
    for first in (0..deals).step_by(CHUNK_DEALS as usize) {
        let end = deals.min(first + CHUNK_DEALS);
        // For each deal and measure: the amount, and the games that it comes from.
        let mut sums = vec![(0, 0); (end - first) as usize * measures.len()];
        for member in members {
            let per_deal = per_deal(member);
            let games = first * per_deal..end * per_deal;
            results.for_games_in(member.cell, games, &mut |run, &Record { outcome, .. }, _| {
                let outcome = if member.as_opponent {
                    outcome.mirrored(plan.scoring.points)
                } else {
                    outcome
                };
                let deal = &mut sums[(run / per_deal - first) as usize * measures.len()..];
                for (sum, measure) in deal.iter_mut().zip(measures) {
                    if let Some(amount) = measure.observe(&outcome) {
                        *sum = (sum.0 + amount, sum.1 + 1);
                    }
                }
                Ok(())
            })?;
        }

        for (index, (amount, games)) in sums.into_iter().enumerate() {
            ratios[index % measures.len()].add(amount, games);
        }
    }

    Ok(ratios)
}
