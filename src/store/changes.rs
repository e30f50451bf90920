//! Naming what has changed between a saved plan and the present one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::model::Params;
use crate::spec::{Cell, Plan};

/// Whether every game that `old` asks for is also one of `new`.
pub(super) fn is_extended_by(old: &Plan, new: &Plan) -> bool {
    let runs: HashMap<_, _> = new.cells.iter().map(|cell| (&cell.key, cell.runs)).collect();
    old.stop == new.stop
        && old.cells.iter().all(|cell| runs.get(&cell.key).is_some_and(|&runs| runs >= cell.runs))
}

/// Each change that makes saved games useless, with the new cells that it touches.
pub(super) fn describe(old: &Plan, new: &Plan) -> BTreeMap<String, Vec<usize>> {
    let keys = |plan: &Plan| plan.cells.iter().map(|cell| cell.key.clone()).collect::<HashSet<_>>();
    let (old_keys, new_keys) = (keys(old), keys(new));
    let mut dropped: HashMap<_, Vec<&Cell>> = HashMap::new();
    for cell in old.cells.iter().filter(|cell| !new_keys.contains(&cell.key)) {
        dropped.entry(cell.names()).or_default().push(cell);
    }

    let mut changes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, cell) in
        new.cells.iter().enumerate().filter(|(_, cell)| !old_keys.contains(&cell.key))
    {
        // The cell that it replaces is the likest of those that are gone.
        let candidates = dropped.get(&cell.names()).into_iter().flatten();
        let before = candidates.max_by_key(|before| {
            let same = |(a, b): (&Params, &Params)| {
                a.values.values().zip(b.values.values()).filter(|(a, b)| a == b).count()
            };
            before.params().zip(cell.params()).map(same).sum::<usize>()
        });
        let Some(before) = before else { continue };
        for reason in plan_changes(old, new).into_iter().chain(cell_changes(before, cell)) {
            changes.entry(reason).or_default().push(index);
        }
    }

    changes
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
    changes.into_iter().flatten().collect()
}

fn cell_changes(old: &Cell, new: &Cell) -> BTreeSet<String> {
    let mut changes = BTreeSet::new();
    for (old, new) in old.entrants().zip(new.entrants()) {
        changes.extend(changed(&format!("the type of {}", new.label), &old.kind, &new.kind));
        changes.extend(changed(
            &format!("the revision of {}", new.kind),
            old.revision,
            new.revision,
        ));
    }

    for (old, new) in old.params().zip(new.params()) {
        for key in old.values.keys().chain(new.values.keys()) {
            let [old, new] = [old, new]
                .map(|params| params.get(key).map_or("nothing".to_owned(), ToString::to_string));
            changes.extend(changed(&format!("`{key}`"), old, new));
        }
        for (key, file) in &new.attachments {
            if old.attachment(key).is_some_and(|before| before.digest != file.digest) {
                changes.insert(format!("the {key} file {} changed", file.name));
            }
        }
        let names = old.watched.keys().chain(new.watched.keys());
        let altered = names.filter(|name| old.watched.get(*name) != new.watched.get(*name));
        changes.extend(altered.map(|name| format!("the file {name} changed")));
    }

    changes
}
