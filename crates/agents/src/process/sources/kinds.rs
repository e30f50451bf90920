//! Telling a program's inputs from the other files that lie beside them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use arena_core::text::glob;

const CODE_ENDINGS: [&str; 18] = [
    "py", "sh", "bat", "ps1", "js", "mjs", "ts", "rb", "pl", "php", "lua", "jl", "r", "class",
    "jar", "so", "dll", "exe",
];
const REPORT_ENDINGS: [&str; 13] =
    ["log", "out", "err", "md", "html", "tex", "pdf", "svg", "png", "gif", "xlsx", "ipynb", "sgf"];
/// How the tables that arena writes as CSV, JSON and JSON lines begin.
const TABLE_STARTS: [&str; 6] =
    ["cell,", "agent,", "rank,", r#"{"cell":"#, r#"{"agent":"#, r#"{"rank":"#];
/// A folder with one of these holds a virtual environment or a build's cache.
const FOLDER_MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
const GENERATED_FOLDERS: [&str; 3] = ["results", "__pycache__", "node_modules"];

/// Whether a file is code by its ending, and so nothing that a program writes as it plays.
pub fn is_code(path: &Path) -> bool {
    CODE_ENDINGS.contains(&ending(path).as_str())
}

/// Whether a folder holds a run, also one that has only just begun.
pub(super) fn is_saved_run(folder: &Path) -> bool {
    ["run.json", "run.lock"].iter().any(|file| folder.join(file).exists())
}

/// Whether a file or a folder may be read by a program that lies beside it.
pub(super) fn may_be_input(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    if glob::is_hidden(name) {
        return false;
    }
    if path.is_dir() {
        return !GENERATED_FOLDERS.iter().any(|generated| name == *generated)
            && !FOLDER_MARKERS.iter().any(|marker| path.join(marker).exists())
            && !is_saved_run(path);
    }

    // A shell empties the file to which it redirects a report before the run begins.
    let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    has_contents && !is_report_or_spec(path)
}

fn is_report_or_spec(path: &Path) -> bool {
    match ending(path).as_str() {
        "csv" | "json" | "jsonl" => {
            let start = first_bytes(path);
            let start = start.trim_start_matches(['\u{feff}', '[', '\n']).replace(';', ",");
            TABLE_STARTS.iter().any(|table| start.starts_with(table))
        }
        "toml" => first_bytes(path).lines().any(sets_game),
        other => REPORT_ENDINGS.contains(&other),
    }
}

fn sets_game(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("game"))
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The start of a file, or nothing if it cannot be read.
fn first_bytes(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}
