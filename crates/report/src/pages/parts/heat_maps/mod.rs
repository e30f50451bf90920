//! Heat maps of each cell of a board game: where its agent went, and where it lost.

mod counts;
mod figure;

use std::collections::BTreeMap;
use std::time::Instant;

use arena_core::model::Scoring;
use arena_core::text::words;
use arena_lab::store::Results;
use counts::CellCounts;
use figure::figure;
use itertools::Itertools;
use maud::{Markup, html};

use super::text::{cell_heading, note};
use crate::pages::replayer::{ReplayBudget, cheapest_first};

const MAX_CELLS: usize = 60;
/// The steps and nodes that the cells of a run share, for each kind of map.
const MAX_WORK: u128 = 20_000_000;
/// What the maps of one run may take.
const MAX_BYTES: usize = 600_000;

/// The maps, or nothing if the game has no board. `runs_left` runs, this one included, share what
/// is left of the budget.
pub fn heat_maps(
    results: &Results,
    cells: &[usize],
    budget: &mut ReplayBudget,
    runs_left: usize,
) -> Markup {
    let start = Instant::now();
    let deadline = start + budget.time / runs_left as u32;
    let queue = cheapest_first(results, &cells[..cells.len().min(MAX_CELLS)]);
    let work = MAX_WORK / queue.len().max(1) as u128;

    let titles = results.plan.titles();
    let mut maps = BTreeMap::new();
    let mut bytes = 0;
    for cell in queue {
        let counts = match CellCounts::collect(results, cell, work, budget.replayer, deadline) {
            Ok(Some(counts)) => counts,
            Ok(None) => break,
            // The replays have said why a cell cannot be played again.
            Err(_) => continue,
        };
        let markup = cell_maps(&counts, &results.plan.scoring, cell, &titles[cell]);
        bytes += markup.0.len();
        if bytes <= MAX_BYTES {
            maps.insert(cell, markup);
        }
    }
    budget.spend_time_since(start);

    let missing: Vec<_> = cells.iter().copied().filter(|cell| !maps.contains_key(cell)).collect();
    html! {
        @if !maps.is_empty() {
            h2 { "Where" }
            div.maps {
                @for markup in cells.iter().filter_map(|cell| maps.get(cell)) { (markup) }
            }
            (note("A darker tile counted more often. Each map takes the cell's first games of its kind."))
            @if !missing.is_empty() {
                @let cells = words::numbered("cell", &missing);
                (note(&format!("There are no maps of {cells}, for want of time, room or replays.")))
            }
        }
    }
}

fn cell_maps(counts: &CellCounts, scoring: &Scoring, cell: usize, title: &str) -> Markup {
    let moves_name = if scoring.is_match() { "where it played" } else { "where it went" };
    html! {
        div.map data-cell=(cell) {
            (cell_heading(cell, title))
            (figure(counts, &counts.moves, moves_name))
            (figure(counts, &counts.losses, &losses_name(counts, scoring)))
        }
    }
}

fn losses_name(counts: &CellCounts, scoring: &Scoring) -> String {
    if scoring.is_match() {
        return "the last move of a loss".to_owned();
    }

    let endings = counts.loss_endings.iter().filter_map(|&ending| scoring.endings.get(ending));
    let endings = endings.map(|name| name.replace('_', " ")).join(" or ");
    if endings.is_empty() {
        "where it failed".to_owned()
    } else {
        format!("where it failed: {endings}")
    }
}
