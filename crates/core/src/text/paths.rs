//! Paths as text and by pattern, whatever the encoding of their names.
//!
//! An archive from another system can leave names that are not UTF-8. In text, each stray byte is
//! a character of Unicode's private area, from which [`from_text`] gets the byte back.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, PatternError};

/// A stray byte is this character plus its value, which is at least 0x80.
const STRAY_BYTES: u32 = 0xF700;

/// A path as text that loses nothing.
pub fn to_text(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        let stand_in = |&byte: &u8| char::from_u32(STRAY_BYTES + u32::from(byte));
        text.extend(chunk.valid().chars().chain(chunk.invalid().iter().filter_map(stand_in)));
    }
    text
}

/// The path or argument that [`to_text`] made this text of.
pub fn from_text(text: &str) -> OsString {
    #[cfg(unix)]
    {
        let mut bytes = Vec::new();
        for c in text.chars() {
            match stray_byte(c) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        std::os::unix::ffi::OsStringExt::from_vec(bytes)
    }

    #[cfg(not(unix))]
    text.into()
}

/// The same text for people, with a stray byte as `%D5`, so that different names stay different.
pub fn readable(text: &str) -> String {
    let spell = |c| stray_byte(c).map_or_else(|| c.to_string(), |byte| format!("%{byte:02X}"));
    text.chars().map(spell).collect()
}

fn stray_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(STRAY_BYTES)?).ok().filter(|byte| !byte.is_ascii())
}

/// The paths that match a pattern from `folder`, in order. Wildcards pass over hidden names.
pub fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, PatternError> {
    Pattern::new(pattern)?;
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };

    let mut found = vec![folder.to_owned()];
    for part in Path::new(pattern).iter().map(|part| part.to_string_lossy()) {
        found = if part == "**" {
            found.into_iter().flat_map(with_subfolders).collect()
        } else if part.contains(['*', '?', '[']) {
            let part = Pattern::new(&part)?;
            let fits = |name: &OsString| part.matches_with(&to_text(name.as_ref()), options);
            let within = |folder: &PathBuf| -> Vec<_> {
                names(folder).filter(fits).map(|name| folder.join(name)).collect()
            };
            found.iter().flat_map(within).collect()
        } else {
            found.iter().map(|folder| folder.join(from_text(&part))).collect()
        };
    }

    let wants_folders = pattern.ends_with(std::path::is_separator);
    found
        .retain(|path| if wants_folders { path.is_dir() } else { path.symlink_metadata().is_ok() });
    found.sort();
    found.dedup();
    Ok(found)
}

fn names(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    let folder = if folder == Path::new("") { Path::new(".") } else { folder };
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name())
}

/// A folder and those below it. A link that leads back up is not followed.
fn with_subfolders(folder: PathBuf) -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    let mut open = vec![folder];
    let mut folders = Vec::new();
    while let Some(folder) = open.pop() {
        if folder.join(".").canonicalize().is_ok_and(|real| real.is_dir() && seen.insert(real)) {
            let visible = names(&folder).filter(|name| !name.as_encoded_bytes().starts_with(b"."));
            open.extend(visible.map(|name| folder.join(name)));
            folders.push(folder);
        }
    }

    folders
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::ffi::OsStringExt;

    use super::*;
    use crate::model::Rng;

    #[test]
    fn any_bytes_survive_being_text() {
        let mut rng = Rng::from_seed(5);
        for _ in 0..2000 {
            let bytes = (0..8).map(|_| rng.pick(b"a/\xd5\xc5\xe8\x9b\x87\xff")).collect();
            let name = OsString::from_vec(bytes);
            assert_eq!(from_text(&to_text(name.as_ref())), name);
        }
    }

    #[test]
    fn patterns_match_as_in_the_glob_crate() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a/x.py", "a/b/y.py", "a/.z.py", "a b/x.py", "c.py", ".d/x.py"] {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }

        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        for pattern in ["*", "*/", "*/x.py", "**/*.py", "a/**/?.py", "[ac]*", "a/b", "none/*"] {
            let whole = folder.path().join(pattern);
            let expected = glob::glob_with(whole.to_str().unwrap(), options).unwrap();
            let mut expected: Vec<_> = expected.flatten().collect();
            expected.sort();
            assert_eq!(matching(folder.path(), pattern).unwrap(), expected, "{pattern}");
        }
    }
}
