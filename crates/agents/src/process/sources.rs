//! Noticing a change to a program's files, so that games of two versions are never mixed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use arena_core::model::{Lookup, Params, Problem, digest};
use arena_core::text::paths;
use sha2::{Digest, Sha256};

/// Watches the files that match `files`, and those that the command's `words` name.
pub(super) fn watch(
    words: &[String],
    params: &mut Params,
    lookup: &mut Lookup,
) -> Result<(), Problem> {
    let folder = std::path::absolute(params.folder()).unwrap_or_else(|_| params.folder().into());
    // A word with a full path is a tool of this machine, which may differ on the next.
    let named = words.iter().map(|word| PathBuf::from(paths::from_text(word)));
    let named = named.filter(|word| word.is_relative() && !is_litter(word));

    for file in named.map(|word| folder.join(word)).filter(|path| path.is_file()) {
        // A program can be executable without being readable.
        let _ = watch_file(&file, &folder, params);
    }

    for pattern in params.list("files").to_vec() {
        let files = matches(&pattern, &folder)?;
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
fn matches(pattern: &str, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    // A plain path may hold characters that mean something in a pattern.
    let plain = folder.join(paths::from_text(pattern));
    if plain.exists() {
        collect(plain, &mut files);
        return Ok(files);
    }

    let found = paths::matching(folder, pattern).map_err(|error| {
        let message = format!("`{pattern}` is not a valid pattern ({}); try \"*.py\"", error.msg);
        Problem::new("files", message)
    })?;

    for path in found {
        if !is_litter(path.strip_prefix(folder).unwrap_or(&path)) {
            collect(path, &mut files);
        }
    }
    Ok(files)
}

fn collect(path: PathBuf, files: &mut Vec<PathBuf>) {
    if path.is_file() {
        return files.push(path);
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let path = entry.path();
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        let may_loop = path.is_symlink() && path.is_dir();
        let is_saved_run = path.join("run.json").exists();
        if !(is_hidden || may_loop || is_saved_run || is_litter(Path::new(&name))) {
            collect(path, files);
        }
    }
}

/// Whether running a program is what makes such a file.
fn is_litter(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "log")
        || path.iter().any(|part| part == "__pycache__")
}

fn watch_file(path: &Path, folder: &Path, params: &mut Params) -> io::Result<()> {
    // In pieces, as a network's weights can be larger than memory.
    let mut file = File::open(path)?;
    let mut hash = Sha256::new();
    let mut piece = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut piece)? {
        hash.update(&piece[..count]);
    }

    let name = paths::to_text(path.strip_prefix(folder).unwrap_or(path)).replace('\\', "/");
    params.watch(&name, digest(&hash.finalize()));
    Ok(())
}

#[cfg(test)]
mod tests {
    use arena_core::model::Value;

    use super::*;

    #[test]
    fn sources_are_watched_and_litter_is_not() {
        let folder = tempfile::Builder::new().prefix("a [b]").tempdir().unwrap();
        let litter = ["out.log", "lib/__pycache__/a.pyc", "lib/.git/index", "other.py"];
        for name in ["bot.py", "lib/a.py", "lib/deep/b.py", "w1.bin"].iter().chain(&litter) {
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
