//! The files that a spec names for a program, which are known before it plays.

use std::io;
use std::path::{Path, PathBuf};

use arena_core::model::{Lookup, Params, Problem};
use arena_core::text::{glob, paths};
use walkdir::{DirEntry, WalkDir};

use super::FileState;
use super::kinds::is_saved_run;

/// Watches the files that match `files`, and those that the command's `words` name.
pub(in crate::process) fn watch(
    words: &[String],
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    let folder = std::path::absolute(params.folder()).unwrap_or_else(|_| params.folder().into());
    // A word with a full path is a tool of this machine, which may differ on the next.
    let named = words.iter().map(|word| PathBuf::from(paths::from_text(word)));
    let named = named.filter(|word| word.is_relative() && !is_generated(word));

    for file in named.map(|word| folder.join(word)).filter(|path| path.is_file()) {
        // A program can be executable without being readable.
        let _ = watch_file(&file, &folder, params);
    }

    for pattern in params.list("files").to_vec() {
        let files = matching_files(&pattern, &folder)?;
        if files.is_empty() {
            lookup.note(format!("no file matches `{pattern}` in `files`, so it watches nothing"));
        }
        for file in files {
            watch_file(&file, &folder, params).map_err(|error| {
                Problem::new("files", format!("cannot read {}: {error}", file.display()))
            })?;
        }
    }

    Ok(())
}

/// The files that a pattern matches, and those in the folders that it matches.
fn matching_files(pattern: &str, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    // A plain path may hold characters that mean something in a pattern.
    let plain = folder.join(paths::from_text(pattern));
    if plain.exists() {
        return Ok(files_under(&plain));
    }

    let mut found = glob::matching(folder, pattern).map_err(|error| {
        let message = format!("`{pattern}` is not a valid pattern ({error}); try \"*.py\"");
        Problem::new("files", message)
    })?;
    found.retain(|path| !is_generated(path.strip_prefix(folder).unwrap_or(path)));
    Ok(found.iter().flat_map(|path| files_under(path)).collect())
}

/// The file `path`, or the sources in that folder and below it. Links to folders are not followed.
fn files_under(path: &Path) -> Vec<PathBuf> {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0
            || !(glob::is_hidden(name) || is_saved_run(entry.path()) || is_generated(name.as_ref()))
    };
    let entries = WalkDir::new(path).into_iter().filter_entry(is_source).flatten();
    entries.map(DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// Whether running a program is what makes such a file.
fn is_generated(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "log")
        || path.iter().any(|part| part == "__pycache__")
}

fn watch_file(path: &Path, folder: &Path, params: &mut Params) -> io::Result<()> {
    let name = paths::to_text(path.strip_prefix(folder).unwrap_or(path)).replace('\\', "/");
    params.watch(&name, FileState::try_read(path)?.version);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use arena_core::model::Value;

    use super::*;

    #[test]
    fn sources_are_watched_and_generated_files_are_not() {
        let folder = tempfile::Builder::new().prefix("a [b]").tempdir().unwrap();
        let ignored = ["out.log", "lib/__pycache__/a.pyc", "lib/.git/index", "other.py"];
        for name in ["bot.py", "lib/a.py", "lib/deep/b.py", "w1.bin"].iter().chain(&ignored) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, name).unwrap();
        }

        let patterns = ["lib/*", "w?.bin", "none*"].map(String::from).to_vec();
        let mut params = Params::default().with("files", Value::List(patterns));
        params.folder = folder.path().into();

        let words = ["python3", "./bot.py", "out.log", "lib"].map(String::from);
        let mut lookup = Lookup::default();
        watch(&words, &mut params, &mut lookup).unwrap();

        let watched: Vec<_> = params.watched.keys().collect();
        assert_eq!(watched, ["bot.py", "lib/a.py", "lib/deep/b.py", "w1.bin"]);
        assert!(lookup.notes[0].contains("`none*`"));
    }
}
