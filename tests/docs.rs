//! The docs' examples run, and their links lead somewhere.
//!
//! A `toml` block with a `game` key must pass `arena check`. The `$` lines of a page's `console`
//! blocks run in order, in one empty folder, and must succeed. A `toml` block that starts with
//! `# NAME.toml` is saved there under that name when its turn comes.

use std::path::PathBuf;

use crate::common::{Scratch, project};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([project("README.md")]);
    paths
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace('\r', "")))
        .collect()
}

fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn specs_are_valid() {
    let mut checked = 0;
    for (path, text) in pages() {
        // A game in Python has a colon in its name.
        let is_built_in = |line: &str| line.starts_with("game =") && !line.contains(':');
        for spec in blocks(&text, "toml").filter(|block| block.lines().any(is_built_in)) {
            let scratch = Scratch::with_spec(spec);
            scratch.write("submissions/ada/multiAgents.py", "");
            let output = scratch.arena("check s.toml");
            assert_eq!(output.code, Some(0), "{}: {}", path.display(), output.stderr);
            checked += 1;
        }
    }

    assert!(checked >= 10);
}

#[cfg(unix)]
#[test]
fn commands_succeed() {
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_arena"));
    let search_path =
        format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());

    let mut ran = 0;
    for (path, text) in pages() {
        let scratch = Scratch::new();
        for block in text.split("```").skip(1).step_by(2) {
            let first_line = block.strip_prefix("toml\n# ").and_then(|rest| rest.lines().next());
            if let Some(name) = first_line.filter(|name| name.ends_with(".toml")) {
                scratch.write(name, &block["toml\n".len()..]);
            }

            let commands = block.strip_prefix("console\n").unwrap_or_default().lines();
            for line in commands.filter_map(|line| line.strip_prefix("$ ")) {
                let mut shell = std::process::Command::new("sh");
                shell.args(["-c", line]).current_dir(scratch.path("")).env("PATH", &search_path);
                let output = crate::common::Output::of(
                    shell.env("HOME", scratch.path("")).env_remove("XDG_DATA_HOME"),
                    "",
                );
                assert_eq!(output.code, Some(0), "{}: {line}\n{}", path.display(), output.stderr);
                ran += 1;
            }
        }
    }

    assert!(ran >= 10);
}

#[test]
fn links_resolve() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = |page: String| {
                page.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            let resolves = target.exists()
                && (wanted.is_empty() || std::fs::read_to_string(&target).is_ok_and(has_anchor));
            assert!(resolves, "{}: {link}", path.display());
        }
    }
}
