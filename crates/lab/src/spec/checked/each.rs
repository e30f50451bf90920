//! `each = "submissions/*"`: one agent for every path that matches.

use std::path::Path;

use arena_agents::process;
use arena_core::model::Value;
use arena_core::text::{glob, paths};

use super::size::Scale;
use super::{CheckedAgent, students, value};
use crate::spec::MAX_CELLS;
use crate::spec::error::Checked;
use crate::spec::node::Node;

/// A copy of `template` for each match, with `{path}` and `{name}` filled in. If its label has
/// `{student}`, one student's matches make one copy.
pub(super) fn expand<'a>(
    template: &CheckedAgent<'a>,
    pattern: &Node,
    folder: &Path,
    scale: &mut Scale,
) -> Checked<Vec<CheckedAgent<'a>>> {
    let fail = |message: String| pattern.place.error(message);
    let text = value::text("each", pattern)?.replace('\\', "/");
    let matches = glob::matching(folder, &text)
        .map_err(|error| fail(format!("`each` is not a valid pattern: {error}")))?;
    let paths: Vec<_> =
        matches.into_iter().filter(|path| !is_litter(path)).take(MAX_CELLS + 1).collect();
    if paths.is_empty() {
        return Err(fail(format!("nothing matches `{text}`; paths are relative to the spec")));
    }

    let paths: Vec<_> =
        paths.iter().map(|path| path.strip_prefix(folder).unwrap_or(path)).collect();
    // In `submissions/*/bot.py` it is the folder that tells the agents apart.
    let from_end = Path::new(&text)
        .iter()
        .rev()
        .position(|part| part.to_string_lossy().contains(['*', '?', '[']));
    let names: Vec<_> =
        paths.iter().map(|path| name(path, from_end.unwrap_or(0), folder)).collect();
    let paths: Vec<_> = paths
        .iter()
        .map(|path| paths::to_text(path).replace(std::path::MAIN_SEPARATOR, "/"))
        .collect();

    let longest = paths.iter().map(String::len).max().unwrap_or(0);
    scale.add(template.filled_bytes(longest).saturating_mul(paths.len()), &pattern.place)?;

    let groups = match template.label().contains("{student}") {
        true => students::group(&names),
        false => names.iter().cloned().zip((0..).map(|index| vec![index])).collect(),
    };
    let agent = |(student, matches): (String, Vec<usize>)| {
        let mut agent = template.clone();
        agent.label = agent.label.map(|label| label.replace("{student}", &student));
        let paths: Vec<_> = matches.iter().map(|&index| &*paths[index]).collect();
        fill(agent, &names[matches[0]], &paths)
    };
    Ok(groups.into_iter().map(agent).collect())
}

/// What Python and archivers leave beside people's files.
fn is_litter(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == "__pycache__" || name == "__MACOSX")
}

fn name(path: &Path, from_end: usize, folder: &Path) -> String {
    let named = path.ancestors().nth(from_end).unwrap_or(path);
    let name = if folder.join(named).is_dir() { named.file_name() } else { named.file_stem() };
    paths::to_text(name.unwrap_or_default().as_ref())
}

/// A word of the command or a pattern that has `{path}` is repeated for each of the `paths`.
fn fill<'a>(mut agent: CheckedAgent<'a>, name: &str, paths: &[&str]) -> CheckedAgent<'a> {
    let filled = |text: &str, escape: fn(&str) -> String| -> Vec<String> {
        let count = if text.contains("{path}") { paths.len() } else { 1 };
        let text = text.replace("{name}", &escape(name));
        paths[..count].iter().map(|path| text.replace("{path}", &escape(path))).collect()
    };
    let plain = |text: &str| filled(text, str::to_owned);
    agent.label = Some(paths::readable(&plain(agent.label.as_deref().unwrap_or("{name}"))[0]));

    for setting in &mut agent.section.settings {
        for value in &mut setting.values {
            match value {
                // A path with spaces must stay one word of the command.
                Value::Text(command) if setting.key == "command" => {
                    if let Ok(words) = process::split(command) {
                        *command = shell_words::join(words.iter().flat_map(|word| plain(word)));
                    }
                }
                Value::Text(text) => *text = plain(text).swap_remove(0),
                Value::List(globs) => {
                    let escaped = |glob: &String| filled(glob, glob::escape);
                    *globs = globs.iter().flat_map(escaped).collect();
                }
                _ => {}
            }
        }
    }

    agent
}
