//! The lines that a manager sends, and why a command is refused.

use std::io::BufRead;

use arena_core::model::Error;
use arena_core::text::InputError;

/// What is kept of a line. No command is longer, except `INFO folder`, which is not used.
const MAX_LINE_BYTES: usize = 256;

/// What follows `ERROR` in an answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("expected {shape}, not `{}`", text.escape_debug())]
    NotNumbers { shape: &'static str, text: String },
    #[error("there is no board yet; send START first")]
    NoBoard,
    #[error("the board must be square")]
    NotSquare,
    #[error("rule {0} is not supported; 0, 1 and 4 are")]
    UnknownRule(i64),
    #[error("there are too many stones")]
    TooManyStones,
    #[error("the owner in {0} must be 1 or 2")]
    UnknownOwner(String),
    #[error("BOARD must end with DONE")]
    UnfinishedBoard,
    #[error("there is no stone at {0},{1}")]
    NoStone(i64, i64),
    #[error("{0},{1} is off the board")]
    OffBoard(i64, i64),
    #[error("there are two stones at {0},{1}")]
    TwoStones(i64, i64),
    #[error("one side has too many stones for a game of this size")]
    Unbalanced,
    #[error("the game is over")]
    GameOver,
    #[error(transparent)]
    Position(#[from] InputError),
    #[error(transparent)]
    Agent(#[from] Error),
}

/// The lines that are not blank, trimmed and in upper case. They may end in CR, LF or both.
pub(super) fn lines(input: impl BufRead) -> impl Iterator<Item = String> {
    let mut bytes = input.bytes().map_while(Result::ok).peekable();
    let lines = std::iter::from_fn(move || {
        bytes.peek()?;
        let mut line = bytes.by_ref().take_while(|byte| !matches!(byte, b'\r' | b'\n')).fuse();
        let kept: Vec<_> = line.by_ref().take(MAX_LINE_BYTES).collect();
        line.for_each(drop);
        let text = String::from_utf8_lossy(&kept);
        Some(text.trim_start_matches('\u{feff}').trim().to_ascii_uppercase())
    });
    lines.filter(|line| !line.is_empty())
}

/// `N` whole numbers with commas between them.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[i64; N], Refusal> {
    let numbers: Option<Vec<_>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        let shape = ["a number", "x,y", "x,y,owner"][N - 1];
        Refusal::NotNumbers { shape, text: text.to_owned() }
    })
}
