//! Making a cell of each combination of a grid, without repeats.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use arena_core::catalogue::AnyGame;
use arena_core::model::{DealCycle, Lookup, Value};
use arena_core::play::Seating;
use arena_core::text::words;

use super::{resolve, survey};
use crate::class;
use crate::spec::grid::Grid;
use crate::spec::plan::{Cell, Plan, distinct_starts};
use crate::spec::syntax::SpecResult;

/// What two cells must share for the second to be dropped.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    fingerprint: String,
    /// Each agent's name and labels.
    agents: Vec<(String, BTreeMap<String, Value>)>,
}

/// Gives `plan` its cells and its notes. Returns the index of the cell for each combination.
pub(super) fn add(
    plan: &mut Plan,
    game: &dyn AnyGame,
    grid: &Grid,
    folder: &Path,
    strict: bool,
) -> SpecResult<Vec<usize>> {
    let mut lookup = Lookup { strict, ..Lookup::default() };
    let mut cell_indices = Vec::new();
    let mut fingerprints = Vec::new();
    let mut known = HashMap::new();
    for cell in combinations(game, grid, folder, &mut lookup)? {
        let fingerprint = plan.fingerprint(&cell);
        let agents = cell.agents().map(|agent| (agent.label.clone(), agent.labels.clone()));
        let identity = Identity { fingerprint: fingerprint.clone(), agents: agents.collect() };
        let index = *known.entry(identity).or_insert(plan.cells.len());
        if index == plan.cells.len() {
            plan.cells.push(cell);
            fingerprints.push(fingerprint);
        }
        cell_indices.push(index);
    }
    plan.assign_keys_from(fingerprints);

    note_cells(&plan.cells, grid.runs, cell_indices.len(), &mut lookup);
    plan.notes = lookup.notes;
    Ok(cell_indices)
}

/// A cell without a key for each combination. The set-up changes slowest.
fn combinations(
    game: &dyn AnyGame,
    grid: &Grid,
    folder: &Path,
    lookup: &mut Lookup,
) -> SpecResult<Vec<Cell>> {
    let mut cells = Vec::new();
    for setup_grid in &grid.setups {
        for mut setup in setup_grid.combinations(folder) {
            lookup.stand_in = false;
            let rules = resolve::setup(game, setup_grid, &mut setup, lookup)?;
            let files = survey::of_setup(&*rules, setup_grid)?.map(|survey| survey.files);
            for (name, digest) in files.into_iter().flatten() {
                setup.watch(&name, digest);
            }
            let own_seat = rules.facts().scoring.sum.map(|_| rules.seating());
            let cycle = rules.deal_cycle();
            let starts = cycle.as_ref().map(|cycle| cycle.length);
            if let Some(deals) = starts {
                note_repeated_openings(deals, rules.seating(), grid.runs, lookup);
            }
            let has_symmetries = cycle.as_ref().is_some_and(|cycle| cycle.has_symmetries);
            let first_alike = cycle.and_then(|cycle| alike_starts(cycle, lookup));

            let agents = resolve::agents(&grid.agents, &*rules, folder, lookup)?;
            let opponents = resolve::agents(&grid.opponents, &*rules, folder, lookup)?;
            for pairing in grid.pairings(&agents, &opponents) {
                let mut cell = Cell {
                    key: String::new(),
                    runs: 0,
                    setup: setup.clone(),
                    agent: pairing.agent.clone(),
                    opponent: pairing.opponent.cloned(),
                    own_seat,
                    stand_in: lookup.stand_in,
                    starts,
                    first_alike: first_alike.clone(),
                    has_symmetries,
                    first_deal: 0,
                };
                cell.set_runs(grid.runs);
                cells.push(cell);
            }
        }
    }
    Ok(cells)
}

fn note_repeated_openings(deals: u64, seating: Seating, runs: u64, lookup: &mut Lookup) {
    let games = deals * seating.games_per_deal();
    if deals > 1 && games < runs {
        lookup.note(format!(
            "the openings start again after {games} games; agents without randomness then repeat \
             their games, which adds no evidence"
        ));
    }
}

/// The first deal that is like each one, with a note, if any two are alike.
fn alike_starts(cycle: DealCycle, lookup: &mut Lookup) -> Option<Arc<[u64]>> {
    let deals = cycle.first_alike.len() as u64;
    let distinct = distinct_starts(&cycle.first_alike);
    if distinct == deals {
        return None;
    }
    let positions = words::counted(distinct, "position");
    let how = if cycle.has_symmetries { ", turned or mirrored" } else { "" };
    lookup.note(format!("the {} openings come to only {positions}{how}", words::grouped(deals)));
    Some(cycle.first_alike.into())
}

/// Notes where the `cells` differ from what the spec seems to ask for.
fn note_cells(cells: &[Cell], runs: u64, combinations: usize, lookup: &mut Lookup) {
    if let Some(rounded) = cells.iter().find(|cell| cell.runs != runs) {
        let places = if rounded.games_per_deal() == 2 { "both sides" } else { "every seat" };
        let runs = rounded.runs;
        lookup
            .note(format!("`runs` is rounded up to {runs}, as each deal is played from {places}"));
    }
    match combinations - cells.len() {
        0 => {}
        1 => lookup.note("1 cell is dropped, as it would repeat another"),
        count => lookup.note(format!("{count} cells are dropped, as they would repeat others")),
    }
    let receipts = cells.iter().flat_map(Cell::agents).filter_map(|agent| agent.receipt.as_ref());
    if let Some(note) = class::note_on_platforms(receipts) {
        lookup.note(note);
    }
    if cells.iter().any(Cell::is_clocked) {
        lookup.note(Plan::CLOCK_NOTE);
    }
    for agent in cells.iter().flat_map(Cell::agents).filter(|agent| agent.unseeded) {
        let name = &agent.kind;
        lookup.note(format!("`{name}` does not follow the seed, so this run is not repeatable"));
    }
}
