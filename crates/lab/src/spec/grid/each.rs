//! `each = "submissions/*"`: one agent for every path that matches.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use arena_agents::process::sources::{FileState, is_code};
use arena_agents::process::{python_code, split_command};
use arena_core::model::{Submission, Value};
use arena_core::text::{InputError, glob, paths};
use itertools::Itertools;

use super::AgentGrid;
use super::limits::{self, ByteBudget};
use crate::class;
use crate::spec::plan::MAX_CELLS;
use crate::spec::syntax::{Node, SpecResult, value};

/// A path that the pattern matches.
struct Match {
    /// From the spec's folder, with `/` on every system.
    path: String,
    /// The path itself, or the folder above it that tells it from the others.
    named: String,
    /// That folder's name, or that file's stem.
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
    let label = template.label.as_deref().unwrap_or("{name}");
    let is_by_student = label.contains("{student}");
    let refuse = |error: InputError| pattern.place.error(error);
    let mut text = value::text("each", pattern)?.replace('\\', "/");
    if is_by_student && class::is_zip(&folder.join(&text)) {
        text = unpack_beside(&text, folder).map_err(refuse)?;
    }

    let matches = find_matches(&text, folder).map_err(refuse)?;
    let longest = matches.iter().map(|found| found.path.len()).max().unwrap_or(0);
    budget.spend(template.filled_bytes(longest).saturating_mul(matches.len()), &pattern.place)?;
    let agent = |label: &str, matches: &[&Match]| {
        let paths = matches.iter().map(|found| found.named.clone()).unique().collect();
        let class = named_part(&text);
        let shared = shared_patterns(template, matches[0]);
        let submission = Some(Box::new(Submission { paths, class, shared, sandboxed: true }));
        AgentGrid { submission, ..fill_agent(template, label, matches) }
    };

    let mut agents = Vec::new();
    if is_by_student {
        let on_disk = |found: &Match| folder.join(paths::from_text(&found.named));
        let by_path = matches.iter().into_group_map_by(|found| on_disk(found));
        let entries = matches.iter().map(on_disk).unique().collect_vec();
        for student in class::students(&entries).map_err(refuse)? {
            let mut own =
                student.uploads.iter().flat_map(|it| &by_path[&it.path]).copied().collect_vec();
            // `python3 {path}` runs the first.
            own.sort_by_key(|found| !is_code(found.path.as_ref()));
            let agent = agent(&label.replace("{student}", &student.name), &own);
            agents.push(AgentGrid { receipt: student.receipt, ..agent });
        }
    } else {
        agents.extend(matches.iter().map(|found| agent(label, &[found])));
    }

    for agent in &agents {
        limits::check_length("name", agent.label(), &pattern.place)?;
    }
    Ok(agents)
}

/// Unpacks the zip of a class into a hidden folder beside it, unless that holds this very zip.
/// Returns the pattern for what it holds.
fn unpack_beside(zip: &str, folder: &Path) -> Result<String, InputError> {
    let name = Path::new(zip).file_name().unwrap_or_default().to_string_lossy();
    let unpacked = Path::new(zip).with_file_name(format!(".{name}.unpacked"));
    let zip = folder.join(zip);
    let target = folder.join(&unpacked);
    let stamp = target.join(format!(".{}", FileState::read(&zip).version));
    if !stamp.exists() {
        let _ = fs::remove_dir_all(&target);
        class::unpack_class(&zip, &target)?;
        // Without it, the zip is only unpacked again.
        let _ = fs::write(stamp, "");
    }
    Ok(format!("{}/*", glob::escape(&to_text(&unpacked))))
}

fn find_matches(pattern: &str, folder: &Path) -> Result<Vec<Match>, InputError> {
    let mut found = glob::matching(folder, pattern)
        .map_err(|error| error.at("`each` is not a valid pattern"))?;
    found.retain(|path| !path.file_name().is_some_and(class::is_litter));
    // One more than the limit is enough to be refused.
    found.truncate(MAX_CELLS + 1);
    if found.is_empty() {
        let message = format!("nothing matches `{pattern}`; paths are relative to the spec");
        return Err(InputError::new(message));
    }

    let to_match = |path: &Path| {
        let path = path.strip_prefix(folder).unwrap_or(path);
        let named = path.ancestors().nth(levels_up(pattern)).unwrap_or(path);
        let name = if folder.join(named).is_dir() { named.file_name() } else { named.file_stem() };
        Match {
            path: to_text(path),
            named: to_text(named),
            name: to_text(name.unwrap_or_default().as_ref()),
        }
    };
    Ok(found.iter().map(|path| to_match(path)).collect())
}

/// How many parts follow the last wildcard. In `submissions/*/bot.py` it is the folder that tells
/// the agents apart.
fn levels_up(pattern: &str) -> usize {
    let mut parts = Path::new(pattern).iter().rev();
    parts.position(|part| glob::is_pattern(&part.to_string_lossy())).unwrap_or(0)
}

/// The pattern without those parts. It matches only folders if there were any.
fn named_part(pattern: &str) -> String {
    let levels_up = levels_up(pattern);
    match Path::new(pattern).ancestors().nth(levels_up) {
        Some(folders) if levels_up > 0 => format!("{}/", to_text(folders)),
        _ => pattern.to_owned(),
    }
}

fn to_text(path: &Path) -> String {
    paths::to_text(path).replace(MAIN_SEPARATOR, "/")
}

/// Patterns for all that the template may name besides the submission. They are taken before it is
/// filled in, or a student could ask for a file by handing in one of that name.
fn shared_patterns(template: &AgentGrid, found: &Match) -> Vec<String> {
    let mut words = Vec::new();
    let mut patterns = Vec::new();
    for sweep in &template.params.sweeps {
        for value in &sweep.values {
            match (&*sweep.key, value) {
                ("command", Value::Text(command)) => {
                    words.extend(split_command(command).into_iter().flatten())
                }
                ("dir" | python_code::KEY, Value::Text(path)) => {
                    words.push(path.replace('\\', "/"))
                }
                ("files", Value::List(files)) => patterns.extend(files.iter().cloned()),
                _ => {}
            }
        }
    }

    // A name is harmless within a folder that the spec gives, as in `keys/{name}.txt`.
    let is_safe = |text: &&str| {
        let names_folder = |before: &str| before.trim_start_matches(['.', '/']).contains('/');
        !text.contains("{path}") && text.split_once("{name}").is_none_or(|it| names_folder(it.0))
    };
    // Paths also stand in `--book=book.txt`, `-cp lib.jar:classes` and `bot.py:Bot`.
    let parts =
        words.iter().flat_map(|word| word.split(['=', ':']).chain([&**word])).filter(is_safe);
    let parts = parts.map(|part| glob::escape(&part.replace("{name}", &found.name)));
    let patterns = patterns.iter().map(String::as_str).filter(is_safe);
    parts
        .chain(patterns.flat_map(|pattern| fill(pattern, &[found], glob::escape)))
        .unique()
        .collect()
}

/// The agent for some matches. A word of the command or a pattern that has `{path}` is repeated
/// for each of them, and any other text gets the first.
fn fill_agent<'a>(template: &AgentGrid<'a>, label: &str, matches: &[&Match]) -> AgentGrid<'a> {
    let plain = |text: &str| fill(text, matches, str::to_owned);
    let mut agent = template.clone();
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
