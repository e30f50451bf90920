//! `each = "submissions/*"`: one agent for every path that matches.

use std::path::Path;

use super::{CheckedAgent, value};
use crate::model::Value;
use crate::model::text::paths;
use crate::spec::MAX_CELLS;
use crate::spec::error::Checked;
use crate::spec::node::Node;

/// A copy of `template` for each match, with `{path}` and `{name}` filled in.
pub(crate) fn expand<'a>(
    template: &CheckedAgent<'a>,
    pattern: &Node,
    folder: &Path,
) -> Checked<Vec<CheckedAgent<'a>>> {
    let fail = |message: String| pattern.place.error(message);
    let text = value::text("each", pattern)?;
    let matches = paths::matching(folder, &text)
        .map_err(|error| fail(format!("`each` is not a valid pattern: {}", error.msg)))?;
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
    Ok(paths.iter().map(|path| fill(template, path, from_end.unwrap_or(0), folder)).collect())
}

/// What Python and archivers leave beside people's files.
fn is_litter(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == "__pycache__" || name == "__MACOSX")
}

fn fill<'a>(
    template: &CheckedAgent<'a>,
    path: &Path,
    from_end: usize,
    folder: &Path,
) -> CheckedAgent<'a> {
    let named = path.ancestors().nth(from_end).unwrap_or(path);
    let name = if folder.join(named).is_dir() { named.file_name() } else { named.file_stem() };
    let name = paths::to_text(name.unwrap_or_default().as_ref());
    let path = paths::to_text(path).replace(std::path::MAIN_SEPARATOR, "/");
    let plain = |text: &str| text.replace("{name}", &name).replace("{path}", &path);
    let mut agent = template.clone();
    agent.label = Some(paths::readable(&plain(agent.label.as_deref().unwrap_or("{name}"))));

    for setting in &mut agent.section.settings {
        for value in &mut setting.values {
            match value {
                // A path with spaces must stay one word of the command.
                Value::Text(command) if setting.key == "command" => {
                    if let Ok(words) = shell_words::split(command) {
                        *command = shell_words::join(words.iter().map(|word| plain(word)));
                    }
                }
                Value::Text(text) => *text = plain(text),
                Value::List(globs) => {
                    let [name, path] = [&*name, &*path].map(glob::Pattern::escape);
                    for glob in globs {
                        *glob = glob.replace("{name}", &name).replace("{path}", &path);
                    }
                }
                _ => {}
            }
        }
    }

    agent
}
