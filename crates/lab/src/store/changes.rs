//! Naming what has changed between a saved plan and the present one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use arena_core::catalogue::GameInfo;
use arena_core::model::Params;
use itertools::EitherOrBoth::{Both, Left, Right};
use itertools::Itertools;

use super::matching::cell_keys;
use crate::spec::{Cell, Plan};

/// The most changes that are named one by one.
const MAX_REASONS: usize = 8;
/// How far to either side a replaced cell is looked for.
const SEARCH_RADIUS: usize = 16;

/// Whether every game that `old` asks for is also one of `new`.
pub(super) fn is_extended_by(old: &Plan, new: &Plan) -> bool {
    let runs: HashMap<_, _> = new.cells.iter().map(|cell| (&cell.key, cell.runs)).collect();
    old.stop == new.stop
        && old.cells.iter().all(|cell| runs.get(&cell.key).is_some_and(|&runs| runs >= cell.runs))
}

/// Each change that makes saved games useless, with the new cells that it touches.
pub(super) fn describe(old: &Plan, new: &Plan, game: &GameInfo) -> BTreeMap<String, Vec<usize>> {
    let old_keys = cell_keys(old);
    let new_keys = cell_keys(new);
    let added = new.cells.iter().enumerate().filter(|(_, cell)| !old_keys.contains(&cell.key));

    let of_plan = plan_changes(old, new);
    if !of_plan.is_empty() {
        let cells: Vec<_> = added.map(|(index, _)| index).collect();
        return of_plan.into_iter().map(|reason| (reason, cells.clone())).collect();
    }

    let dropped = old.cells.iter().filter(|cell| !new_keys.contains(&cell.key));
    let dropped_by_names = dropped.into_group_map_by(|cell| cell.names());

    let mut changes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut seen: HashMap<_, usize> = HashMap::new();
    for (index, cell) in added {
        let position = *seen.entry(cell.names()).and_modify(|seen| *seen += 1).or_default();
        let reasons = match dropped_by_names.get(&cell.names()) {
            Some(candidates) => cell_changes(most_similar(cell, candidates, position), cell, game),
            None if dropped_by_names.is_empty() => continue,
            None => BTreeSet::from([format!("no saved cell is {}", cell.names().join(" vs "))]),
        };
        for reason in reasons {
            let is_listed = changes.len() < MAX_REASONS || changes.contains_key(&reason);
            let reason = if is_listed { reason } else { "yet more changed".to_owned() };
            let cells = changes.entry(reason).or_default();
            if cells.last() != Some(&index) {
                cells.push(index);
            }
        }
    }

    changes
}

/// The cell that `cell` replaces. Sweeps keep their order, so it lies near the same position.
fn most_similar<'a>(cell: &Cell, candidates: &[&'a Cell], position: usize) -> &'a Cell {
    let middle = position.min(candidates.len() - 1);
    let near = &candidates
        [middle.saturating_sub(SEARCH_RADIUS)..candidates.len().min(middle + SEARCH_RADIUS)];
    let equal_values = |(a, b): (&Params, &Params)| {
        a.values.iter().filter(|&(key, value)| b.get(key) == Some(value)).count()
    };

    let similarity =
        |before: &&&Cell| before.params().zip(cell.params()).map(equal_values).sum::<usize>();
    near.iter().max_by_key(similarity).unwrap_or(&candidates[middle])
}

fn changed<T: PartialEq + std::fmt::Display>(what: &str, old: T, new: T) -> Option<String> {
    (old != new).then(|| format!("{what} changed from {old} to {new}"))
}

fn plan_changes(old: &Plan, new: &Plan) -> Vec<String> {
    let revision = format!("the revision of {}", new.game);
    let changes = [
        changed("the game", &old.game, &new.game),
        changed("the seed", old.seed, new.seed),
        changed(&revision, old.revision, new.revision),
    ];
    changes.into_iter().flatten().chain(measure_changes(old, new)).collect()
}

/// Saved games hold the measures of their final positions by place, so a new name is no change.
fn measure_changes(old: &Plan, new: &Plan) -> Vec<String> {
    let pairs = old.measure_sources().zip_longest(new.measure_sources());
    let changes = pairs.filter_map(|pair| match pair {
        Both((_, before), (_, now)) if before == now => None,
        Both(_, (name, _)) => Some(format!("the measure `{name}` changed")),
        Left((name, _)) => Some(format!("the measure `{name}` is gone")),
        Right((name, _)) => Some(format!("the measure `{name}` is new")),
    });
    changes.take(MAX_REASONS).collect()
}

fn cell_changes(old: &Cell, new: &Cell, game: &GameInfo) -> BTreeSet<String> {
    let mut changes = BTreeSet::new();
    for (old, new) in old.agents().zip(new.agents()) {
        changes.extend(changed(&format!("the type of {}", new.label), &old.kind, &new.kind));
        changes.extend(changed(
            &format!("the revision of {}", new.kind),
            old.revision,
            new.revision,
        ));
    }

    // The version of an agent's own code is watched under its type.
    let describe = |name: &String| match new.agents().find(|agent| agent.kind == *name) {
        Some(agent) => format!("the program of {} changed", agent.label),
        None => format!("the file {name} changed"),
    };
    let types = new.agents().filter_map(|agent| game.agent(&agent.kind).ok());
    let cosmetic = types.flat_map(|info| &info.params).filter(|param| param.cosmetic);
    let cosmetic: Vec<_> = cosmetic.map(|param| param.name.as_str()).collect();
    for (old, new) in old.params().zip(new.params()) {
        // A default that one release lacks is no change.
        let has_both = |key: &&String| old.get(key).is_some() && new.get(key).is_some();
        let keys = new.values.keys().filter(has_both).chain(&old.given).chain(&new.given);
        for key in keys.filter(|key| !cosmetic.contains(&key.as_str())) {
            changes.extend(changed(
                &format!("`{key}`"),
                value_text(old, key),
                value_text(new, key),
            ));
        }
        for (key, file) in &new.attachments {
            if old.attachment(key).is_some_and(|before| before.digest != file.digest) {
                changes.insert(format!("the {key} file {} changed", file.name));
            }
        }
        let names = old.watched.keys().chain(new.watched.keys());
        let altered = names.filter(|name| old.watched.get(*name) != new.watched.get(*name));
        changes.extend(altered.map(describe));
    }

    changes
}

fn value_text(params: &Params, key: &str) -> String {
    params.get(key).map_or("nothing".to_owned(), ToString::to_string)
}
