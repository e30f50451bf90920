//! Finding paths by patterns such as `submissions/*/bot.py`.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf, is_separator};

pub use globset::escape;
use globset::{GlobBuilder, GlobSet};
use walkdir::{DirEntry, WalkDir};

use super::{InputError, paths};

/// Whether `text` has a wildcard.
pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether a file's name starts with a dot.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The paths that match `pattern`, which starts at `folder`, in sorted order.
///
/// Wildcards pass over hidden names, `**` stands for any number of folders, and a pattern that
/// ends in `/` matches only folders.
pub fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, InputError> {
    let mut found = vec![folder.to_owned()];
    for component in Path::new(pattern) {
        let component = component.to_string_lossy();
        found = if component == "**" {
            found.iter().flat_map(|folder| with_subfolders(folder)).collect()
        } else if is_pattern(&component) {
            let name = NamePattern::new(&component)?;
            found.iter().flat_map(|folder| name.matches_in(folder)).collect()
        } else {
            found.iter().map(|folder| folder.join(paths::from_text(&component))).collect()
        };
    }

    if pattern.ends_with(is_separator) {
        found.retain(|path| path.is_dir());
    } else {
        found.retain(|path| path.symlink_metadata().is_ok());
    }
    found.sort();
    found.dedup();
    Ok(found)
}

/// One component of a pattern.
struct NamePattern {
    glob: GlobSet,
    matches_hidden: bool,
}

impl NamePattern {
    fn new(text: &str) -> Result<Self, InputError> {
        // globset compares bytes, so such a class would match the wrong names.
        let mut classes = text.split('[').skip(1).filter_map(|rest| rest.split_once(']'));
        if classes.any(|(class, _)| !class.is_ascii()) {
            return Err(InputError::new("[...] takes only ASCII; list other letters as {é,è}*"));
        }

        let glob = GlobBuilder::new(text).backslash_escape(false).build();
        let glob = glob.and_then(|glob| GlobSet::new([glob]));
        Ok(Self {
            glob: glob.map_err(|error| InputError::new(error.kind().to_string()))?,
            matches_hidden: text.starts_with('.'),
        })
    }

    fn matches(&self, name: &OsStr) -> bool {
        (self.matches_hidden || !is_hidden(name))
            && self.glob.is_match(paths::to_text(name.as_ref()))
    }

    fn matches_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = walk(folder).min_depth(1).max_depth(1).into_iter().flatten();
        let matches = entries.filter(|entry| self.matches(entry.file_name()));
        matches.map(|entry| folder.join(entry.file_name())).collect()
    }
}

/// `folder` and the visible folders below it, each once, however many links lead to it.
fn with_subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut visited = HashSet::new();
    let is_new_folder = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && (entry.depth() == 0 || !is_hidden(entry.file_name()))
            && entry.path().canonicalize().is_ok_and(|real| visited.insert(real))
    };
    let entries = walk(folder).follow_links(true).sort_by_file_name().into_iter();
    let below_folder = |entry: DirEntry| {
        let relative = entry.path().strip_prefix(folder.join(".")).ok()?;
        Some(folder.components().chain(relative.components()).collect())
    };
    entries.filter_entry(is_new_folder).flatten().filter_map(below_folder).collect()
}

/// The dot makes an empty path mean the working folder.
fn walk(folder: &Path) -> WalkDir {
    WalkDir::new(folder.join("."))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            let path = folder.path().join(paths::from_text(name));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    fn names(folder: &Path, pattern: &str) -> Vec<String> {
        let found = matching(folder, pattern).unwrap();
        found.iter().map(|path| paths::to_text(path.strip_prefix(folder).unwrap())).collect()
    }

    #[test]
    fn matches_are_sorted_and_not_hidden() {
        let folder = folder_with(&["a/x.py", "a/b/y.py", "a/.z.py", "a b/x.py", "c.py", ".d/x.py"]);
        for (pattern, expected) in [
            ("*", &["a", "a b", "c.py"][..]),
            ("*/", &["a", "a b"]),
            ("*/x.py", &["a/x.py", "a b/x.py"]),
            ("**/*.py", &["a/b/y.py", "a/x.py", "a b/x.py", "c.py"]),
            ("a/**/?.py", &["a/b/y.py", "a/x.py"]),
            ("[ac]*", &["a", "a b", "c.py"]),
            (".*/x.py", &[".d/x.py"]),
            ("a/b", &["a/b"]),
            ("none/*", &[]),
        ] {
            assert_eq!(names(folder.path(), pattern), expected, "{pattern}");
        }
    }

    #[test]
    fn a_pattern_may_start_at_the_working_folder() {
        for pattern in ["src/text/gl*.rs", "**/text/glob.rs", "s*/text/glob.rs"] {
            assert_eq!(matching(Path::new(""), pattern).unwrap(), [Path::new("src/text/glob.rs")]);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_escaped_name_matches_itself() {
        let odd = ["a[1]{x,y}*?", "作业[一]", "not utf-8 \u{f7d5}", "back\\slash"];
        let folder = folder_with(&odd);
        for name in odd {
            assert_eq!(names(folder.path(), &format!("{}*", escape(name))), [name]);
        }
    }

    #[test]
    fn links_in_a_circle_are_followed_once() {
        let folder = folder_with(&["a/x.py", "b/y.py"]);
        for (target, link) in [("..", "a/up"), ("../b", "a/to_b"), ("../a", "b/to_a")] {
            std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
        }
        assert_eq!(names(folder.path(), "**/*.py").len(), 2);
    }

    #[test]
    fn a_pattern_that_cannot_work_is_refused() {
        for pattern in ["none/[a", "[张李]*"] {
            assert!(matching(Path::new(""), pattern).is_err(), "{pattern}");
        }
    }
}
