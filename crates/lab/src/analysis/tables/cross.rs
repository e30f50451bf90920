//! The cross table of agents against named opponents. A round robin has its own, in `ranking`.

use std::collections::HashMap;

use arena_core::model::{Ending, Team};
use itertools::Itertools;

use crate::analysis::summary::LabelColumn;
use crate::analysis::{Summary, SummaryRow};
use crate::table::{Column, FigureKind, Section, TextColumn, number, text};

/// A larger grid would say less than the main table.
const MAX_FIELDS: usize = 2500;

/// One row, by the line and the column that it falls in.
struct Meeting {
    agent: String,
    opponent: String,
    share: Option<String>,
}

/// Each agent's share of the points against each opponent, if the rows are such matches.
pub fn section(summary: &Summary) -> Option<Section<'static>> {
    if summary.results.plan.round_robin || summary.rows.is_empty() {
        return None;
    }

    let meetings = meetings(summary)?;
    let agents = meetings.iter().map(|meeting| &meeting.agent).unique().collect_vec();
    let opponents = meetings.iter().map(|meeting| &meeting.opponent).unique().collect_vec();
    if agents.len() * opponents.len() > MAX_FIELDS {
        return None;
    }

    let mut shares = HashMap::new();
    for Meeting { agent, opponent, share } in &meetings {
        shares.entry((agent, opponent)).or_insert(share);
    }
    let against = |opponent: &String| {
        let share = |&agent: &&String| {
            shares.get(&(agent, opponent)).and_then(|&share| share.clone()).unwrap_or_default()
        };
        vec![TextColumn::new(Column::number(format!("vs {opponent}")), agents.iter().map(share))]
    };

    let key = TextColumn::new(Column::name_of(Team::Agent), agents.iter().copied().cloned());
    let title = "Cross table: each agent's share of the points";
    Some(Section::from_columns(title, vec![key], opponents.into_iter().map(against).collect()))
}

/// Each side is named with its parameters that vary, and the agent also with those of the set-up.
fn meetings(summary: &Summary) -> Option<Vec<Meeting>> {
    let place_of = |team| summary.labels.iter().position(|it| it.column == Column::name_of(team));
    let agent_place = place_of(Team::Agent)?;
    let opponent_place = place_of(Team::Opponent)?;
    let mut meetings = Vec::new();
    for row in &summary.rows {
        let mut agent = text::plain(&row.labels[agent_place]);
        let mut opponent = text::plain(&row.labels[opponent_place]);
        for (LabelColumn { column, varies }, datum) in summary.labels.iter().zip(&row.labels) {
            if let Some(value) = datum
                && *varies
                && !column.is_name()
            {
                let name = if column.is_of_opponent() { &mut opponent } else { &mut agent };
                *name += &format!(", {}={value}", column.key());
            }
        }
        meetings.push(Meeting { agent, opponent, share: share(summary, row) });
    }
    Some(meetings)
}

fn share(summary: &Summary, row: &SummaryRow) -> Option<String> {
    let mut points = 0.0;
    let mut games = 0;
    for tally in row.group.members.iter().map(|member| member.tally(summary.results)) {
        points += tally.count(Ending::WIN) as f64 + tally.count(Ending::DRAW) as f64 / 2.0;
        games += tally.games;
    }
    (games > 0).then(|| number::readable(FigureKind::Rate, points / games as f64))
}
