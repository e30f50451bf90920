//! Saved games of programs whose sources are not watched, and so may have changed since.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::time::SystemTime;

use arena_core::model::Value;
use arena_core::text::{glob, paths};

use crate::spec::AgentConfig;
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

/// Warns if a run that was last played at `since` resumes with such games.
pub(super) fn warn_of_unwatched(kept: &Results, since: SystemTime, listener: &mut dyn Listener) {
    let is_unwatched = |entrant: &&AgentConfig| {
        let files = entrant.params.get("files");
        entrant.outside && !matches!(files, Some(Value::List(files)) if !files.is_empty())
    };
    let cells = kept.plan.cells.iter().zip(&kept.cells);
    let played = cells.filter(|(_, progress)| progress.tally.games > 0);
    let entrants: Vec<_> =
        played.flat_map(|(cell, _)| cell.agents()).filter(is_unwatched).collect();
    let Some(first) = entrants.first() else { return };

    let all_entrants = kept.plan.cells.iter().flat_map(|cell| cell.agents());
    let watched: BTreeSet<_> = all_entrants.flat_map(|it| it.params.watched.keys()).collect();
    let mut changed = changed_since(first.params.folder(), since);
    changed.retain(|name| !watched.contains(name));

    let agents = list(entrants.iter().map(|entrant| &entrant.label).collect());
    let fix = "list its sources, as in files = [\"*.py\"], or run without --resume";
    let risk = if changed.is_empty() {
        "but without `files` a change to what it imports goes unnoticed".to_owned()
    } else {
        format!("though {} changed since, as `files` is not set", list(changed.iter().collect()))
    };
    listener.warn(&format!("the saved games of {agents} are kept, {risk}; {fix}"));
}

/// The sources in and below `folder` that were written after `time`.
fn changed_since(folder: &Path, time: SystemTime) -> Vec<String> {
    let mut queue = VecDeque::from([folder.to_owned()]);
    let mut changed = Vec::new();
    let mut room = MAX_SEARCHED;
    while let Some(path) = queue.pop_front() {
        let inside = glob::matching(&path, "*").unwrap_or_default();
        let count = inside.len().min(room);
        queue.extend(inside.into_iter().take(count));
        room -= count;

        let ending = path.extension().and_then(|ending| ending.to_str());
        let is_source = ending.is_some_and(|ending| SOURCE_ENDINGS.contains(&ending));
        let modified = || path.metadata()?.modified();
        if is_source && modified().is_ok_and(|modified| modified >= time) {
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
