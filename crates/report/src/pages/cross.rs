//! The cross table of agents against named opponents. A round robin has its own.

use arena_core::model::Ending;
use arena_lab::stats::FigureKind;
use arena_lab::store::Results;
use arena_lab::table::section::Column;
use arena_lab::table::{Section, distinct, number};

/// Sparse or huge grids would say less than the main table.
const MAX_FIELDS: usize = 2500;

pub(super) fn section(results: &Results) -> Option<Section<'static>> {
    let plan = &results.plan;
    if !plan.scoring.is_match() || plan.round_robin {
        return None;
    }

    let columns: Vec<_> = plan.label_columns().into_iter().zip(plan.varying()).collect();
    let mut meetings = Vec::new();
    for (cell, progress) in plan.cells.iter().zip(&results.cells) {
        let mut names = [cell.agent.label.clone(), format!("vs {}", cell.opponent.as_ref()?.label)];
        for ((column, varies), value) in columns.iter().zip(plan.labels(cell)).skip(2) {
            let (side, key) =
                column.strip_prefix("opponent_").map_or((0, &**column), |key| (1, key));
            names[side].extend(value.filter(|_| *varies).map(|value| format!(", {key}={value}")));
        }
        let tally = &progress.tally;
        let points = tally.count(Ending::WIN) as f64 + tally.count(Ending::DRAW) as f64 / 2.0;
        let share = || number::readable(FigureKind::Rate, points / tally.games as f64);
        meetings.push((names, (tally.games > 0).then(share)));
    }

    let [agents, opponents] =
        [0, 1].map(|side| distinct(meetings.iter().map(|(names, _)| &names[side])));
    if agents.len() * opponents.len() > MAX_FIELDS {
        return None;
    }

    let against = |opponent: &&String| -> Vec<Column> {
        let share = |agent: &&String| {
            let meeting =
                meetings.iter().find(|(names, _)| names.each_ref() == [*agent, *opponent]);
            meeting.and_then(|meeting| meeting.1.clone()).unwrap_or_default()
        };
        vec![((*opponent).clone(), agents.iter().map(share).collect())]
    };

    let key = [("agent".to_owned(), agents.iter().copied().cloned().collect())];
    let title = "Cross table: each agent's share of the points";
    Some(Section::of_columns(title, &key, opponents.iter().map(against).collect()))
}
