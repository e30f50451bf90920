//! Naming what has changed between a saved plan and the present one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use arena_core::catalogue::GameInfo;
use arena_core::model::Params;

use crate::spec::{Cell, Plan};

/// The most changes that are named one by one.
const MAX_REASONS: usize = 8;
/// How far to either side a replaced cell is looked for.
const REACH: usize = 16;

/// Whether every game that `old` asks for is also one of `new`.
pub(super) fn is_extended_by(old: &Plan, new: &Plan) -> bool {
    let runs: HashMap<_, _> = new.cells.iter().map(|cell| (&cell.key, cell.runs)).collect();
    old.stop == new.stop
        && old.cells.iter().all(|cell| runs.get(&cell.key).is_some_and(|&runs| runs >= cell.runs))
}

/// Each change that makes saved games useless, with the new cells that it touches.
pub(super) fn describe(old: &Plan, new: &Plan, game: &GameInfo) -> BTreeMap<String, Vec<usize>> {
    let keys = |plan: &Plan| plan.cells.iter().map(|cell| cell.key.clone()).collect::<HashSet<_>>();
    let old_keys = keys(old);
    let new_keys = keys(new);
    let fresh = new.cells.iter().enumerate().filter(|(_, cell)| !old_keys.contains(&cell.key));

    let general = plan_changes(old, new);
    if !general.is_empty() {
        let cells: Vec<_> = fresh.map(|(index, _)| index).collect();
        return general.into_iter().map(|reason| (reason, cells.clone())).collect();
    }

    let dropped: Vec<_> = old.cells.iter().filter(|cell| !new_keys.contains(&cell.key)).collect();
    let mut namesakes: HashMap<_, Vec<&Cell>> = HashMap::new();
    dropped.iter().for_each(|&cell| namesakes.entry(cell.names()).or_default().push(cell));

    let mut changes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut seen: HashMap<_, usize> = HashMap::new();
    for (index, cell) in fresh {
        let position = *seen.entry(cell.names()).and_modify(|seen| *seen += 1).or_default();
        let reasons = match namesakes.get(&cell.names()) {
            Some(candidates) => cell_changes(likest(cell, candidates, position), cell, game),
            None if dropped.is_empty() => continue,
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
fn likest<'a>(cell: &Cell, candidates: &[&'a Cell], position: usize) -> &'a Cell {
    let middle = position.min(candidates.len() - 1);
    let near = &candidates[middle.saturating_sub(REACH)..candidates.len().min(middle + REACH)];
    let same = |(a, b): (&Params, &Params)| {
        a.values.iter().filter(|&(key, value)| b.get(key) == Some(value)).count()
    };

    let likeness = |before: &&&Cell| before.params().zip(cell.params()).map(same).sum::<usize>();
    near.iter().max_by_key(likeness).unwrap_or(&candidates[middle])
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

fn cell_changes(old: &Cell, new: &Cell, game: &GameInfo) -> BTreeSet<String> {
    let mut changes = BTreeSet::new();
    for (old, new) in old.entrants().zip(new.entrants()) {
        changes.extend(changed(&format!("the type of {}", new.label), &old.kind, &new.kind));
        changes.extend(changed(
            &format!("the revision of {}", new.kind),
            old.revision,
            new.revision,
        ));
    }

    let agents = new.entrants().filter_map(|entrant| game.agent(&entrant.kind).ok());
    let cosmetic = agents.flat_map(|agent| &agent.params).filter(|param| param.cosmetic);
    let cosmetic: Vec<_> = cosmetic.map(|param| param.name.as_str()).collect();
    for (old, new) in old.params().zip(new.params()) {
        // A default that one release lacks is no change.
        let has_both = |key: &&String| old.get(key).is_some() && new.get(key).is_some();
        let keys = new.values.keys().filter(has_both).chain(&old.given).chain(&new.given);
        for key in keys.filter(|key| !cosmetic.contains(&key.as_str())) {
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
