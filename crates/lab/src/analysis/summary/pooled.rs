//! `--by`, `--over` and `--ranking`: one row for several cells.

use arena_core::model::Error;
use itertools::Itertools;

use super::{LabelColumn, Summary, SummaryRow, estimates, figures_of};
use crate::analysis::pool::{self, LabelledGroup, Pooling};
use crate::analysis::{AnalysisError, RowOptions};
use crate::spec::{FigureSource, Plan};
use crate::store::Results;

impl<'a> Summary<'a> {
    /// One row for each group of cells that the options ask for.
    pub(super) fn pool(results: &'a Results, options: &RowOptions) -> Result<Self, Error> {
        let plan = &results.plan;
        let (pooling, groups) = pool::group_cells(plan, options)?;
        let standings = if pool::has_players(plan, &pooling) {
            pool::standings(results, &pooling, &groups)?
        } else if !options.ranking {
            Vec::new()
        } else if plan.round_robin {
            return Err(AnalysisError::RankingWithoutAgents.into());
        } else {
            return Err(AnalysisError::NotRoundRobin(plan.name.clone()).into());
        };

        let mut figures = figures_of(results);
        if options.ranking {
            figures.retain(|figure| figure.source == FigureSource::Elo);
        }
        let elo_place = figures.iter().position(|figure| figure.source == FigureSource::Elo);

        let mut standings = standings.into_iter();
        let mut rows = Vec::new();
        for LabelledGroup { labels, group } in groups {
            let mut row = SummaryRow::of_group(results, labels, group);
            match standings.next() {
                Some(standing) if options.ranking => {
                    row.estimates = vec![standing.elo];
                    row.runs = standing.total().games;
                    row.exact = standing.elo.width() == Some(0.0);
                    row.standing = Some(standing);
                }
                standing => {
                    row.estimates = estimates::of_group(results, &figures, &row.group)?;
                    // An agent's rating takes the place of the Elo that its score implies.
                    if let (Some(standing), Some(place)) = (standing, elo_place) {
                        row.estimates[place] = standing.elo;
                    }
                }
            }
            rows.push(row);
        }

        rows.sort_by_key(|row| {
            let standing = row.standing.as_ref()?;
            Some((standing.league, standing.rank.unwrap_or(usize::MAX)))
        });
        for (number, row) in rows.iter_mut().enumerate() {
            row.number = number;
        }

        let labels = kept_labels(plan, &pooling, options);
        let summary = Self::from_rows(results, labels, figures, rows);
        Ok(Self { pooling: Some(pooling), ..summary })
    }
}

fn kept_labels(plan: &Plan, pooling: &Pooling, options: &RowOptions) -> Vec<LabelColumn> {
    let columns = plan.label_schema();
    let varying = columns.iter().zip(plan.varying()).filter(|(_, varies)| *varies);
    let varying = varying.map(|(column, _)| column).collect_vec();

    // A constant is told by its agent's name, and so needs a column where the names are pooled.
    let mut names = columns.iter().filter(|column| column.is_name());
    let shows_all = !options.by.is_empty() || !names.all(|name| pooling.kept.contains(name));
    let label = |column| LabelColumn {
        varies: shows_all || varying.contains(&column),
        column: column.clone(),
    };
    pooling.kept.iter().map(label).collect()
}
