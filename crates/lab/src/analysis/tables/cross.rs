//! The cross table of agents against named opponents. A round robin has its own, in `ranking`.

use std::collections::HashMap;

use arena_core::model::{Ending, Team};
use itertools::Itertools;

use crate::stats::Tally;
use crate::store::Results;
use crate::table::{Column, FigureKind, Section, TextColumn, number};

/// A larger grid would say less than the main table.
const MAX_FIELDS: usize = 2500;

/// One cell, by the line and the column that it falls in.
struct Meeting<'a> {
    agent: String,
    opponent: String,
    tally: &'a Tally,
}

/// Each agent's share of the points against each opponent, if the run is such a match.
pub fn section(results: &Results) -> Option<Section<'static>> {
    if results.plan.round_robin {
        return None;
    }

    let meetings = meetings(results)?;
    let agents = meetings.iter().map(|meeting| &meeting.agent).unique().collect_vec();
    let opponents = meetings.iter().map(|meeting| &meeting.opponent).unique().collect_vec();
    if agents.len() * opponents.len() > MAX_FIELDS {
        return None;
    }

    let mut tallies = HashMap::new();
    for Meeting { agent, opponent, tally } in &meetings {
        tallies.entry((agent, opponent)).or_insert(*tally);
    }
    let against = |opponent: &String| {
        let share = |&agent: &&String| {
            tallies.get(&(agent, opponent)).and_then(|tally| share(tally)).unwrap_or_default()
        };
        vec![TextColumn::new(Column::number(format!("vs {opponent}")), agents.iter().map(share))]
    };

    let key = TextColumn::new(Column::name_of(Team::Agent), agents.iter().copied().cloned());
    let title = "Cross table: each agent's share of the points";
    Some(Section::from_columns(title, vec![key], opponents.into_iter().map(against).collect()))
}

/// Each side is named with its parameters that vary, and the agent also with those of the set-up.
fn meetings(results: &Results) -> Option<Vec<Meeting<'_>>> {
    let plan = &results.plan;
    let columns = plan.label_schema();
    let varying = plan.varying();
    let mut meetings = Vec::new();
    for (cell, progress) in plan.cells.iter().zip(&results.cells) {
        let mut agent = cell.agent.label.clone();
        let mut opponent = cell.opponent.as_ref()?.label.clone();
        for (column, &varies, datum) in itertools::izip!(&columns, &varying, plan.labels(cell)) {
            if let Some(value) = datum
                && varies
                && !column.is_name()
            {
                let name = if column.is_of_opponent() { &mut opponent } else { &mut agent };
                *name += &format!(", {}={value}", column.key());
            }
        }
        meetings.push(Meeting { agent, opponent, tally: &progress.tally });
    }
    Some(meetings)
}

fn share(tally: &Tally) -> Option<String> {
    let points = tally.count(Ending::WIN) as f64 + tally.count(Ending::DRAW) as f64 / 2.0;
    (tally.games > 0).then(|| number::readable(FigureKind::Rate, points / tally.games as f64))
}
