//! Saved games of programs whose sources are not watched, and so may have changed since.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::time::SystemTime;

use arena_core::model::Value;
use arena_core::text::paths;

use crate::spec::Entrant;
use crate::store::Results;
use crate::tasks::Listener;

/// How many agents or files a message names.
const MAX_NAMED: usize = 3;
/// The endings of files that a program may load.
const SOURCE_ENDINGS: [&str; 15] = [
    "py", "js", "mjs", "ts", "rb", "lua", "jl", "sh", "class", "jar", "so", "npz", "pkl", "pt",
    "onnx",
];
/// How many names the search for changed ones looks at, as a spec may lie in a huge folder.
const MAX_SEARCHED: usize = 5000;

/// Says so if a run that was last played at `since` resumes with such games.
pub(super) fn warn_of_unwatched(kept: &Results, since: SystemTime, listener: &mut dyn Listener) {
    let is_unwatched = |entrant: &&Entrant| {
        let files = entrant.params.get("files");
        entrant.outside && !matches!(files, Some(Value::List(files)) if !files.is_empty())
    };
    let cells = kept.plan.cells.iter().zip(&kept.cells);
    let played = cells.filter(|(_, progress)| progress.tally.games > 0);
    let entrants: Vec<_> =
        played.flat_map(|(cell, _)| cell.entrants()).filter(is_unwatched).collect();
    let Some(first) = entrants.first() else { return };

    let all_entrants = kept.plan.cells.iter().flat_map(|cell| cell.entrants());
    let watched: BTreeSet<_> = all_entrants.flat_map(|it| it.params.watched.keys()).collect();
    let mut changed = changed_since(first.params.folder(), since);
    changed.retain(|name| !watched.contains(name));

    let agents = list(entrants.iter().map(|entrant| &entrant.label).collect());
    let fix = "list its sources, as in files = [\"*.py\"], or run without --resume";
    listener.warn(&match list(changed.iter().collect()).as_str() {
        "" => format!(
            "the saved games of {agents} are kept, but without `files` a change to what it imports \
             goes unnoticed; {fix}"
        ),
        changed => format!(
            "the saved games of {agents} are kept, though {changed} changed since, as `files` is \
             not set; {fix}"
        ),
    });
}

/// The sources in and below `folder` that were written after `time`.
fn changed_since(folder: &Path, time: SystemTime) -> Vec<String> {
    let mut open = VecDeque::from([folder.to_owned()]);
    let mut changed = Vec::new();
    let mut room = MAX_SEARCHED;
    while let Some(path) = open.pop_front() {
        let inside = paths::matching(&path, "*").unwrap_or_default();
        let count = inside.len().min(room);
        open.extend(inside.into_iter().take(count));
        room -= count;

        let is_source =
            path.extension().is_some_and(|own| SOURCE_ENDINGS.iter().any(|it| own == *it));
        if is_source && path.metadata().and_then(|it| it.modified()).is_ok_and(|at| at >= time) {
            let name = paths::to_text(path.strip_prefix(folder).unwrap_or(&path));
            changed.push(name.replace('\\', "/"));
        }
    }

    changed
}

fn list(names: BTreeSet<&String>) -> String {
    let named: Vec<_> = names.iter().take(MAX_NAMED).map(|name| name.as_str()).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        rest => format!("{} and {rest} more", named.join(", ")),
    }
}
