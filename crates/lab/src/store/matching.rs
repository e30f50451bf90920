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
use crate::spec::{Cell, Plan};

/// Gives the cells of `plan` the keys of their equals in the run that `folder` holds, if any.
pub fn match_saved_cells(plan: &mut Arc<Plan>, folder: &Path, game: &GameInfo, resumes: bool) {
    if let Ok(saved) = Manifest::read(folder) {
        match_cells(plan, &saved.plan, game);
        if resumes && plan.stop.is_some() && plan.stop == saved.plan.stop {
            Arc::make_mut(plan).stops_by_printed_widths = saved.plan.stops_by_printed_widths;
        }
    }
}

/// Whether two plans ask for the same games in the same rows, under whichever keys.
pub fn play_alike(a: &Arc<Plan>, b: &Plan, catalogue: &Catalogue) -> bool {
    let mut a = a.clone();
    if let Ok(game) = catalogue.game(&b.game) {
        match_cells(&mut a, b, game.info());
    }
    a.plays_as(b)
}

/// Gives the cells of `plan` the keys of their equals in `saved`.
fn match_cells(plan: &mut Arc<Plan>, saved: &Plan, game: &GameInfo) {
    if (&plan.game, plan.revision, plan.seed) != (&saved.game, saved.revision, saved.seed) {
        return;
    }

    let keys = |plan: &Plan| -> HashSet<_> { plan.cells.iter().map(|c| c.key.clone()).collect() };
    let own_keys = keys(plan);
    let saved_keys = keys(saved);
    let mut unclaimed: HashMap<String, VecDeque<&String>> = HashMap::new();
    for cell in saved.cells.iter().filter(|cell| !own_keys.contains(&cell.key)) {
        unclaimed.entry(what_decides(cell, game)).or_default().push_back(&cell.key);
    }
    if unclaimed.is_empty() {
        return;
    }

    let cells = Arc::make_mut(plan).cells.iter_mut();
    for cell in cells.filter(|cell| !saved_keys.contains(&cell.key)) {
        let equals = unclaimed.get_mut(&what_decides(cell, game));
        if let Some(key) = equals.and_then(VecDeque::pop_front) {
            cell.key.clone_from(key);
        }
    }
}

fn what_decides(cell: &Cell, game: &GameInfo) -> String {
    let mut parts = vec![deciding_values(&cell.setup, &game.setup)];
    for entrant in cell.entrants() {
        let declared = game.agent(&entrant.kind).map_or(&[][..], |agent| &agent.params);
        let values = deciding_values(&entrant.params, declared);
        parts.push(serde_json::json!([entrant.kind, entrant.revision, values]));
    }

    Json::from(parts).to_string()
}

/// A default is left out, as a release that lacked the parameter played by it. A file counts by
/// its contents and not by its name.
fn deciding_values(params: &Params, declared: &[Param]) -> Json {
    let values = params.values.iter().filter(|&(key, value)| {
        let param = declared.iter().find(|param| param.name == *key);
        let is_moot = |param: &Param| param.cosmetic || param.default.as_ref() == Some(value);
        !param.is_some_and(is_moot) && !params.attachments.contains_key(key)
    });
    let files = params.attachments.iter().map(|(key, file)| (key, &file.digest));

    serde_json::json!([values.collect::<Vec<_>>(), files.collect::<Vec<_>>(), params.watched])
}
