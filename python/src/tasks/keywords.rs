//! The library's messages name the command's flags. Here they come to name Python's keywords.

use arena::Error;
use pyo3::PyErr;

use crate::convert;

/// Advice that may stand in any message. It is replaced as a whole, as a note may also quote a
/// user's own command, with flags that are not arena's.
const PHRASES: [(&str, &str); 14] = [
    ("--resume goes on", "resume=True goes on"),
    ("--resume plays", "resume=True plays"),
    ("with --resume to", "with resume=True to"),
    ("A run without --resume", "A run without resume=True"),
    ("see --baseline", "see `baseline`"),
    ("--opponent names", "`opponent` names"),
    ("--over counts", "`over` counts"),
    ("--heading:", "`headings`:"),
    ("its --budget", "its `budget`"),
    ("try --pick worst", "try pick=\"worst\""),
    ("--pivot depth,ghosts", "pivot=\"depth,ghosts\""),
    ("--per-game -o games.csv", "write(\"games.csv\", per_game=True)"),
    ("without --run,", "without `run`,"),
    ("that --set changes", "that a keyword changes"),
];

/// The keywords that stand for a flag of their name, with `_` for `-`.
const KEYWORDS: &str = "baseline budget by cell cells columns font format network opponent out over \
                        per_game per_move pivot ranking require resume reverse runs seed sort \
                        submissions timeout value where x";

/// The exception for a task's error.
pub fn exception(error: Error) -> PyErr {
    convert::exception(match error {
        Error::Usage(message) => Error::Usage(in_error(&message)),
        Error::Failed(message) => Error::Failed(in_note(&message)),
        other => other,
    })
}

/// A note or a warning in Python's words.
pub fn in_note(note: &str) -> String {
    PHRASES.iter().fold(note.to_owned(), |note, (flags, keywords)| note.replace(flags, keywords))
}

/// What a user wrote stands in backticks, or on the lines below the first, and stays as it is.
fn in_error(message: &str) -> String {
    let (first_line, quoted) = message.split_at(message.find('\n').unwrap_or(message.len()));
    let mut parts: Vec<_> = first_line.split('`').map(str::to_owned).collect();
    for part in parts.iter_mut().step_by(2) {
        *part = in_note(part).split_inclusive(' ').map(as_keyword).collect();
    }
    parts.join("`") + quoted
}

/// A word with its punctuation, changed if it is a flag.
fn as_keyword(word: &str) -> String {
    let (flag, punctuation) = word.split_at(word.trim_end_matches([' ', ',', ';', ':']).len());
    match flag.strip_prefix("--").map(|name| name.replace('-', "_")) {
        Some(name) if KEYWORDS.split(' ').any(|keyword| keyword == name) => {
            format!("`{name}`{punctuation}")
        }
        _ => word.to_owned(),
    }
}
