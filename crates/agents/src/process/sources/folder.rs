//! The files of a program's folder, which stand in for those that it reads.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use arena_core::model::Params;
use arena_core::text::paths;
use itertools::Itertools;

use super::kinds::may_be_input;
use crate::process::program::{command_words, dir, is_any_python};
use crate::process::sandbox::Files;

/// How many files and folders count for one program, as it may lie in a huge folder.
const MAX_ENTRIES: usize = 1000;
/// How many names are looked at to find those.
const MAX_NAMES: usize = 10_000;
/// Where installed tools lie, which may differ from machine to machine.
const SYSTEM_FOLDERS: [&str; 5] = ["/bin", "/usr/bin", "/usr/local/bin", "/nix", "C:/Windows"];
/// With one of these options, Python does not load the hook that reports its files.
const ISOLATING_OPTIONS: [char; 3] = ['E', 'I', 'S'];

/// Whether a program is a Python process that will report to a [`Trace`](super::Trace).
pub fn is_traced(params: &Params) -> bool {
    let words = words(params);
    let Some((program, arguments)) = words.split_first() else { return false };
    let is_script = program.extension().is_some_and(|ending| ending == "py");

    let arguments = arguments.iter().filter_map(|word| word.to_str());
    let mut options = arguments.take_while(|word| word.starts_with('-'));
    let loads_hook =
        is_script || is_any_python(program) && !options.any(|it| it.contains(ISOLATING_OPTIONS));
    loads_hook && !params.is_sandboxed()
}

/// The files that a program may read, the nearest first: those beside and below what its command
/// names, and those in the folder where it runs. `spec_folder` is absolute.
pub fn folder_files(params: &Params, spec_folder: &Path) -> Vec<PathBuf> {
    if let Some(files) = Files::of(params, spec_folder) {
        return sandbox_files(&files);
    }

    let own_folder = dir(params).map(|dir| spec_folder.join(dir));
    let working_folder = own_folder.as_deref().unwrap_or(spec_folder);

    let mut named = words(params);
    if is_traced(params) {
        // A full path is then the interpreter, or a script that reports itself.
        named.retain(|word| word.is_relative());
    }
    let locate = |word: &PathBuf| {
        [working_folder.join(word), spec_folder.join(word)].into_iter().find(|path| path.exists())
    };
    let mut named: Vec<_> = named.iter().filter_map(locate).collect();
    named.retain(|path| !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)));

    let (mut files, mut roots): (Vec<_>, Vec<_>) = named.into_iter().partition(|it| it.is_file());
    roots.extend(files.iter().filter_map(|file| file.parent()).map(Path::to_owned));
    if roots.is_empty() || own_folder.is_some() {
        roots.push(working_folder.to_owned());
    }

    // Other folders in the spec's may hold other agents.
    let beside = inputs_in(working_folder).into_iter().filter(|path| path.is_file());
    files.retain(|path| may_be_input(path));
    files.extend(files_below(roots));
    files.extend(beside);
    files.into_iter().unique().collect()
}

/// All that a program in a sandbox can read. Its own folders count too, for the names in them.
fn sandbox_files(files: &Files) -> Vec<PathBuf> {
    let mut found = files.own.clone();
    found.extend(files_below(files.own.clone()));
    found.extend(files.shared.iter().filter(|path| path.is_file()).cloned());
    found.extend(files_below(files.shared.clone()));
    found
}

/// What may be an input among a folder's own entries, by name.
pub(super) fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let paths = entries_of(folder).into_iter();
    paths.filter(|path| may_be_input(path)).take(MAX_ENTRIES).collect()
}

/// Searches breadth first. Links to folders are not followed.
fn files_below(roots: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut queue: VecDeque<_> = roots.iter().unique().flat_map(|root| entries_of(root)).collect();
    let mut names = queue.len();
    let mut inputs = 0;
    let mut files = Vec::new();
    while inputs < MAX_ENTRIES
        && let Some(path) = queue.pop_front()
    {
        if !may_be_input(&path) {
            continue;
        }
        inputs += 1;
        if path.is_file() {
            files.push(path);
        } else if names < MAX_NAMES && !path.is_symlink() {
            let entries = entries_of(&path);
            names += entries.len();
            queue.extend(entries);
        }
    }
    files
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.take(MAX_NAMES).map(|entry| entry.path()).sorted().collect()
}

fn words(params: &Params) -> Vec<PathBuf> {
    let words = command_words(params).unwrap_or_default();
    words.iter().map(|word| paths::from_text(word).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files_of(command: &str, folder: &Path) -> Vec<String> {
        let params = Params::default().with("command", command);
        let files = folder_files(&params, folder);
        let name = |path: &PathBuf| paths::to_text(path.strip_prefix(folder).unwrap());
        files.iter().map(|path| name(path).replace('\\', "/")).sorted().collect()
    }

    #[test]
    fn a_folder_counts_without_reports_specs_and_other_agents() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("ada/bot.sh", "1"),
            ("ada/lib/weights.csv", "1,2"),
            ("ada/settings.toml", "depth = 2"),
            ("ada/.git/index", "1"),
            ("ada/games.log", "1"),
            ("bo/bot.sh", "1"),
            ("book.txt", "1"),
            ("empty.txt", ""),
            ("s.toml", "# a spec\ngame = 'snake'"),
            ("table.csv", "cell,game"),
            ("table.json", "[\n{\"cell\":0}]"),
            ("saved/run.json", "{}"),
        ] {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }

        let own = ["ada/bot.sh", "ada/lib/weights.csv", "ada/settings.toml", "book.txt"];
        assert_eq!(files_of("sh ada/bot.sh", folder.path()), own);
        assert_eq!(files_of("java Bot", folder.path()).len(), own.len() + 1);
    }

    #[test]
    fn a_huge_folder_counts_in_part() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..MAX_ENTRIES + 50 {
            fs::write(folder.path().join(number.to_string()), "1").unwrap();
        }
        assert_eq!(files_of("java Bot", folder.path()).len(), MAX_ENTRIES);
    }
}
