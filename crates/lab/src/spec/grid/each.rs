//! `each = "submissions/*"`: one agent for every path that matches.

use std::path::{MAIN_SEPARATOR, Path};

use arena_agents::process::split_command;
use arena_core::model::Value;
use arena_core::text::{glob, paths};

use super::limits::{self, ByteBudget};
use super::{AgentGrid, students};
use crate::spec::plan::MAX_CELLS;
use crate::spec::syntax::{Node, SpecResult, value};

/// A path that the pattern matches.
struct Match {
    /// From the spec's folder, with `/` on every system.
    path: String,
    /// The folder's name or the file's stem that tells it from the others.
    name: String,
}

/// A copy of `template` for each match, with `{path}` and `{name}` filled in. If its label has
/// `{student}`, one student's matches make one copy.
pub(super) fn expand<'a>(
    template: &AgentGrid<'a>,
    pattern: &Node,
    folder: &Path,
    budget: &mut ByteBudget,
) -> SpecResult<Vec<AgentGrid<'a>>> {
    let matches = find_matches(pattern, folder)?;
    let longest = matches.iter().map(|found| found.path.len()).max().unwrap_or(0);
    budget.spend(template.filled_bytes(longest).saturating_mul(matches.len()), &pattern.place)?;

    let label = template.label.as_deref().unwrap_or("{name}");
    let mut agents = Vec::new();
    if label.contains("{student}") {
        let names: Vec<_> = matches.iter().map(|found| &*found.name).collect();
        for student in students::group(&names) {
            let uploads: Vec<_> = student.uploads.iter().map(|&index| &matches[index]).collect();
            agents.push(fill_agent(template, &label.replace("{student}", &student.name), &uploads));
        }
    } else {
        agents.extend(matches.iter().map(|found| fill_agent(template, label, &[found])));
    }

    for agent in &agents {
        limits::check_length("name", agent.label(), &pattern.place)?;
    }
    Ok(agents)
}

fn find_matches(pattern: &Node, folder: &Path) -> SpecResult<Vec<Match>> {
    let text = value::text("each", pattern)?.replace('\\', "/");
    let mut found = glob::matching(folder, &text)
        .map_err(|error| pattern.place.error(error.at("`each` is not a valid pattern")))?;
    found.retain(|path| !is_generated(path));
    // One more than the limit is enough to be refused.
    found.truncate(MAX_CELLS + 1);
    if found.is_empty() {
        let message = format!("nothing matches `{text}`; paths are relative to the spec");
        return Err(pattern.place.error(message));
    }

    // In `submissions/*/bot.py` it is the folder that tells the agents apart.
    let mut components = Path::new(&text).iter().rev();
    let levels_up = components.position(|part| glob::is_pattern(&part.to_string_lossy()));
    let to_match = |path: &Path| {
        let path = path.strip_prefix(folder).unwrap_or(path);
        let named = path.ancestors().nth(levels_up.unwrap_or(0)).unwrap_or(path);
        let name = if folder.join(named).is_dir() { named.file_name() } else { named.file_stem() };
        Match {
            path: paths::to_text(path).replace(MAIN_SEPARATOR, "/"),
            name: paths::to_text(name.unwrap_or_default().as_ref()),
        }
    };
    Ok(found.iter().map(|path| to_match(path)).collect())
}

/// What Python and archivers leave beside people's files.
fn is_generated(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == "__pycache__" || name == "__MACOSX")
}

/// The agent for some matches. A word of the command or a pattern that has `{path}` is repeated
/// for each of them, and any other text gets the first.
fn fill_agent<'a>(template: &AgentGrid<'a>, label: &str, matches: &[&Match]) -> AgentGrid<'a> {
    let plain = |text: &str| fill(text, matches, str::to_owned);
    let mut agent = template.clone();
    agent.submitted = true;
    agent.label = Some(paths::readable(&plain(label)[0]));

    for label in &mut agent.labels {
        if let Value::Text(text) = &mut label.value {
            *text = paths::readable(&plain(text)[0]);
        }
    }

    for sweep in &mut agent.params.sweeps {
        for value in &mut sweep.values {
            match value {
                // A path with spaces must stay one word of the command.
                Value::Text(command) if sweep.key == "command" => {
                    if let Ok(words) = split_command(command) {
                        *command = shell_words::join(words.iter().flat_map(|word| plain(word)));
                    }
                }
                Value::Text(text) => *text = plain(text).swap_remove(0),
                Value::List(patterns) => {
                    let filled = patterns.iter().flat_map(|text| fill(text, matches, glob::escape));
                    *patterns = filled.collect();
                }
                _ => {}
            }
        }
    }
    agent
}

/// One text for each match if `text` has `{path}`, and else a single one.
fn fill(text: &str, matches: &[&Match], escape: fn(&str) -> String) -> Vec<String> {
    let count = if text.contains("{path}") { matches.len() } else { 1 };
    let text = text.replace("{name}", &escape(&matches[0].name));
    matches[..count].iter().map(|found| text.replace("{path}", &escape(&found.path))).collect()
}
