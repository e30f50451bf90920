//! Reading a `command` so that one spec serves Windows, macOS and Linux.

use std::env;
use std::path::{Path, PathBuf};

use arena_core::model::Problem;

/// What Python 3 is called on one system or another, the surest first. On Windows a virtual
/// environment has only `python`, so a `python3` would be some other program's.
const PYTHONS: [&str; 3] =
    if cfg!(windows) { ["python", "python3", "py"] } else { ["python3", "python", "py"] };

/// The words of a command: at least one.
pub fn split_command(command: &str) -> Result<Vec<String>, Problem> {
    let problem = |message| Err(Problem::new("command", message));
    match shell_words::split(&with_slashes(command, cfg!(windows))) {
        Err(_) => problem("the command has a quote that is never closed; close it"),
        Ok(words) if words.first().is_none_or(String::is_empty) => {
            problem("the command is empty; write one such as \"python3 bot.py\"")
        }
        Ok(words) => Ok(words),
    }
}

/// Turns the backslashes that separate folders into `/`, which every system takes. On Windows all do,
/// except one that escapes a `'`. Elsewhere those do that stand outside quotes before a name, where
/// an escape would mean nothing.
fn with_slashes(command: &str, on_windows: bool) -> String {
    let mut text = String::new();
    let mut quote = None;
    let mut chars = command.chars().peekable();

    while let Some(char) = chars.next() {
        let next = chars.peek().copied().unwrap_or(' ');
        let is_separator = match (on_windows, quote) {
            (true, _) => quote.is_some() || next != '\'',
            (false, None) => next.is_alphanumeric() || "_.{".contains(next),
            (false, Some(_)) => false,
        };

        match char {
            '\\' if is_separator => text.push('/'),
            '\\' if quote != Some('\'') => {
                text.push(char);
                text.extend(chars.next());
            }
            '\'' | '"' if quote.is_none_or(|open| open == char) => {
                quote = if quote.is_some() { None } else { Some(char) };
                text.push(char);
            }
            _ => text.push(char),
        }
    }

    text
}

/// Whether a command's first word is one of Python's names.
pub(super) fn is_python(name: &str) -> bool {
    PYTHONS.contains(&name)
}

/// Whether a program is some Python by its name, such as `.venv/bin/python3.12` or `py.exe`.
pub(in crate::process) fn is_any_python(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".exe");
    let is_of_version = |c: char| c.is_ascii_digit() || c == '.' || c == 't';
    name == "py" || matches!(name.trim_end_matches(is_of_version), "python" | "pypy")
}

/// The Python to run in place of `name`, if that is Python's name on another system. Those in
/// `WindowsApps` may only open Windows' store, so any other is preferred.
pub(in crate::process) fn substitute_python(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").filter(|_| is_python(name))?;
    let find = |name: &str| {
        let file = format!("{name}{}", env::consts::EXE_SUFFIX);
        env::split_paths(&path).map(move |folder| folder.join(&file)).filter(|file| file.is_file())
    };
    let is_real = |file: &PathBuf| !file.parent().is_some_and(|dir| dir.ends_with("WindowsApps"));

    let wanted = if name == "python3" { PYTHONS[0] } else { name };
    let python = [wanted].into_iter().chain(PYTHONS).flat_map(find).find(is_real)?;
    (find(name).next().as_ref() != Some(&python)).then_some(python)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pythons_are_known_by_their_names() {
        for name in ["python", ".venv/bin/python3.12", "python3.13t", "pypy3", "py.exe"] {
            assert!(is_any_python(Path::new(name)), "{name}");
        }
        for name in ["python-bot", "python/bot", "py2048", "node"] {
            assert!(!is_any_python(Path::new(name)), "{name}");
        }
    }

    #[test]
    fn backslashes_separate_folders_and_escapes_stay() {
        let words = |command, windows| shell_words::split(&with_slashes(command, windows)).unwrap();
        for windows in [false, true] {
            assert_eq!(
                words(r"py ..\subs\{name}\bot.py", windows),
                ["py", "../subs/{name}/bot.py"]
            );
            assert_eq!(words(r"py 'O'\''Neil/bot.py'", windows), ["py", "O'Neil/bot.py"]);
        }

        assert_eq!(words(r#""C:\My Bots\" \\host\a"#, true), ["C:/My Bots/", "//host/a"]);
        assert_eq!(words(r#"a\ b 'c\n' "d\"\e" f\\g"#, false), ["a b", r"c\n", r#"d"\e"#, r"f\g"]);
    }
}
