//! Heat maps of a board game: where an agent went, and where it lost.

mod counts;
mod figure;

use std::collections::BTreeMap;
use std::time::Instant;

use arena_core::model::{Error, Scoring};
use arena_core::text::words;
use arena_lab::analysis::arrange;
use arena_lab::analysis::pool::Member;
use arena_lab::store::Results;
use counts::AgentCounts;
use figure::figure;
use itertools::Itertools;
use maud::{Markup, html};

use super::text::{cell_heading, note};
use crate::pages::replayer::{ReplayBudget, replay_cost};

const MAX_SUBJECTS: usize = 60;
/// The steps and nodes that the cells of a run share, for each kind of map.
const MAX_WORK: u128 = 20_000_000;
/// What the maps of one run may take.
const MAX_BYTES: usize = 600_000;

/// Whose maps they are: a cell's agent, or an agent of a round robin in all its cells.
struct Subject {
    /// The number, if it is a cell.
    cell: Option<usize>,
    title: String,
    members: Vec<Member>,
}

/// The maps, or nothing if the game has no board. `runs_left` runs, this one included, share what
/// is left of the budget.
pub fn heat_maps(
    results: &Results,
    cells: &[usize],
    budget: &mut ReplayBudget,
    runs_left: usize,
) -> Result<Markup, Error> {
    let start = Instant::now();
    let deadline = start + budget.time / runs_left as u32;
    let subjects = subjects(results, cells)?;
    let mapped = &subjects[..subjects.len().min(MAX_SUBJECTS)];
    let work = MAX_WORK / mapped.iter().map(|it| it.members.len() as u128).sum::<u128>().max(1);

    // A slow agent must not use up the time of quick ones.
    let cost = |subject: &Subject| -> u128 {
        subject.members.iter().map(|member| replay_cost(results, member.cell)).sum()
    };
    let mut maps = BTreeMap::new();
    let mut bytes = 0;
    for (place, subject) in mapped.iter().enumerate().sorted_by_key(|(_, subject)| cost(subject)) {
        let counts =
            AgentCounts::collect(results, &subject.members, work, budget.replayer, deadline);
        let markup = match counts {
            Ok(Some(counts)) => subject_maps(results, subject, &counts),
            Ok(None) => break,
            // The replays have said why a cell cannot be played again.
            Err(_) => continue,
        };
        bytes += markup.0.len();
        if bytes <= MAX_BYTES {
            maps.insert(place, markup);
        }
    }
    budget.spend_time_since(start);

    let missing = subjects.iter().enumerate().filter(|(place, _)| !maps.contains_key(place));
    let missing = missing.map(|(_, it)| it.cell.map_or(it.title.clone(), |cell| cell.to_string()));
    let missing = missing.collect_vec();
    let noun = if results.plan.has_rivals() { "agent" } else { "cell" };
    Ok(html! {
        @if !maps.is_empty() {
            h2 { "Where" }
            div.maps { @for markup in maps.values() { (markup) } }
            (note("Each map takes the first games of its kind."))
            @if !missing.is_empty() {
                @let missing = words::numbered(noun, &missing);
                (note(&format!("There are no maps of {missing}, for want of time, room or replays.")))
            }
        }
    })
}

fn subjects(results: &Results, cells: &[usize]) -> Result<Vec<Subject>, Error> {
    if !results.plan.has_rivals() {
        let titles = results.plan.titles();
        let of_cell = |&cell: &usize| Subject {
            cell: Some(cell),
            title: titles[cell].clone(),
            members: vec![Member::of_agent(cell)],
        };
        return Ok(cells.iter().map(of_cell).collect());
    }

    let players = arrange::ranking(results)?;
    let mut subjects = Vec::new();
    for (row, title) in players.rows.iter().zip(players.titles()) {
        let mut members = row.group.members.clone();
        members.retain(|member| cells.contains(&member.cell));
        if !members.is_empty() {
            subjects.push(Subject { cell: None, title, members });
        }
    }
    Ok(subjects)
}

fn subject_maps(results: &Results, subject: &Subject, counts: &AgentCounts) -> Markup {
    let scoring = &results.plan.scoring;
    let moves_name = if scoring.is_match() { "where it played" } else { "where it went" };
    let faults = subject.members.iter().map(|it| results.cells[it.cell].tally.fault_count()).sum();
    html! {
        div.map {
            @match subject.cell {
                Some(cell) => (cell_heading(cell, &subject.title)),
                None => h3 { (subject.title) },
            }
            @if !counts.moves.tiles.is_empty() { (figure(&counts.board, &counts.moves, moves_name)) }
            @for (&ending, losses) in &counts.losses {
                (figure(&counts.board, losses, &losses_name(ending, scoring)))
            }
            @if faults > 0 {
                p { "A fault ended " (words::counted(faults, "game")) ", and has no place on the board." }
            } @else if counts.losses.is_empty() {
                p { "It lost none of these games." }
            }
        }
    }
}

fn losses_name(ending: usize, scoring: &Scoring) -> String {
    match scoring.endings.get(ending).filter(|_| !scoring.is_match()) {
        Some(name) => format!("where it ended: {}", name.replace('_', " ")),
        None => "the last move of a loss".to_owned(),
    }
}
