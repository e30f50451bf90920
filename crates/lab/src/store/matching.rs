//! Finding a plan's cells among those of a saved run, by what decides their play.
//!
//! A cell's key is made from all of its values, so it also changes with some that cannot matter.
//! Such a cell takes over the key under which its games were saved.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{Json, Param, Params};

use super::manifest::Manifest;
use crate::spec::{Cell, Plan, Stop, params_identity};

/// Gives the cells of `plan` the keys of their equals in the run that `folder` holds, if any.
pub fn match_saved_cells(plan: &mut Arc<Plan>, folder: &Path, game: &GameInfo) {
    if let Ok(saved) = Manifest::read(folder) {
        match_cells(plan, &saved.plan, game);
    }
}

/// Turns round each pair of a round robin that the run in `folder` has played the other way round.
/// That is as fair where each deal is played from both sides, and no test or published
/// figure is about the first agent. Returns the numbers of those cells.
pub fn keep_saved_sides(plan: &mut Arc<Plan>, folder: &Path) -> Vec<usize> {
    let is_one_sided = matches!(plan.stop, Some(Stop::Sprt(_))) || !plan.published.is_empty();
    if !plan.round_robin || is_one_sided {
        return Vec::new();
    }
    let Ok(saved) = Manifest::read(folder) else { return Vec::new() };

    // Labels and shown values also find the pair of an agent whose files have changed.
    let saved_labels: HashSet<_> = saved.plan.cells.iter().map(|cell| plan.labels(cell)).collect();
    let is_saved = |cell: &Cell| saved_labels.contains(&plan.labels(cell));
    let turned = |cell: &Cell| {
        let is_new = cell.games_per_deal() == 2 && !is_saved(cell);
        cell.swapped().filter(|swapped| is_new && is_saved(swapped))
    };
    let cells = plan.cells.iter().enumerate();
    let cells: Vec<_> = cells.filter_map(|(number, cell)| Some((number, turned(cell)?))).collect();
    let numbers = cells.iter().map(|(number, _)| *number).collect();
    if !cells.is_empty() {
        let plan = Arc::make_mut(plan);
        for (number, cell) in cells {
            plan.cells[number] = cell;
        }
        plan.assign_keys();
    }
    numbers
}

/// Whether two plans ask for the same games in the same rows, under whichever keys.
pub fn play_alike(a: &Arc<Plan>, b: &Plan, catalogue: &Catalogue) -> bool {
    let mut a = a.clone();
    if let Ok(game) = b.find_game(catalogue) {
        match_cells(&mut a, b, game.info());
    }
    a.plays_as(b)
}

/// Gives the cells of `plan` the keys of their equals in `saved`.
fn match_cells(plan: &mut Arc<Plan>, saved: &Plan, game: &GameInfo) {
    if (&plan.game, plan.revision, plan.seed) != (&saved.game, saved.revision, saved.seed) {
        return;
    }

    let own_keys = cell_keys(plan);
    let saved_keys = cell_keys(saved);
    let mut unclaimed: HashMap<String, VecDeque<&String>> = HashMap::new();
    for cell in saved.cells.iter().filter(|cell| !own_keys.contains(&cell.key)) {
        unclaimed.entry(identity(saved, cell, game)).or_default().push_back(&cell.key);
    }
    if unclaimed.is_empty() {
        return;
    }

    let plan = Arc::make_mut(plan);
    for index in 0..plan.cells.len() {
        let cell = &plan.cells[index];
        if !saved_keys.contains(&cell.key)
            && let Some(equals) = unclaimed.get_mut(&identity(plan, cell, game))
            && let Some(key) = equals.pop_front()
        {
            plan.cells[index].key.clone_from(key);
        }
    }
}

pub(super) fn cell_keys(plan: &Plan) -> HashSet<String> {
    plan.cells.iter().map(|cell| cell.key.clone()).collect()
}

/// All that decides a cell's games, as text.
fn identity(plan: &Plan, cell: &Cell, game: &GameInfo) -> String {
    let mut parts = vec![deciding_values(&cell.setup, &game.setup)];
    for agent in cell.agents() {
        let declared = game.agent(&agent.kind).map_or(&[][..], |info| &info.params);
        let values = deciding_values(&agent.params, declared);
        parts.push(serde_json::json!([agent.kind, agent.revision, values]));
    }
    parts.extend(plan.measure_identity(cell));

    Json::from(parts).to_string()
}

fn deciding_values(params: &Params, declared: &[Param]) -> Json {
    let mut params = params.clone();
    remove_irrelevant(&mut params, declared);
    params_identity(&params)
}

/// A default is removed, as a release that lacked the parameter played by it. A file counts by
/// its contents and not by its name.
pub(super) fn remove_irrelevant(params: &mut Params, declared: &[Param]) {
    params.values.retain(|key, value| {
        let param = declared.iter().find(|param| param.name == *key);
        let is_irrelevant = |param: &Param| param.cosmetic || param.default.as_ref() == Some(value);
        !param.is_some_and(is_irrelevant) && !params.attachments.contains_key(key)
    });
}
