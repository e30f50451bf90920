//! Standard input as positions: a JSON object on each line, or a file of game records.

use std::io;

use arena_core::catalogue::AnyGame;
use arena_core::model::{Error, Position};
use arena_core::text::{InputError, LineReader};

/// The longest line, and the longest file of records. Parsing takes up to a hundred times as much.
const MAX_BYTES: u64 = 4 << 20;

/// Hands each position to `visit`, with the place that it came from, before it reads the next.
pub(super) fn for_each_position(
    game: &dyn AnyGame,
    mut visit: impl FnMut(&str, Result<Position, InputError>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut reader = LineReader::new(io::stdin().lock(), MAX_BYTES);
    let mut is_first = true;
    while let Some(line) = reader.next_line()? {
        if line.trim().is_empty() {
            continue;
        }

        if is_first && game.read_records(line.as_bytes()).is_some() {
            for (number, position) in (1..).zip(read_records(game, &reader.into_bytes()?)?) {
                visit(&format!("game {number}"), Ok(position))?;
            }
            break;
        }

        is_first = false;
        visit(&format!("line {}", reader.line_number()), parse(&line))?;
    }
    Ok(())
}

fn read_records(game: &dyn AnyGame, file: &[u8]) -> Result<Vec<Position>, InputError> {
    let no_record = || Err(InputError::new("this is neither a JSON object nor a game record"));
    game.read_records(file).unwrap_or_else(no_record)
}

/// A position with its keys in lower case.
fn parse(line: &str) -> Result<Position, InputError> {
    let position: Position = line.parse().map_err(|error| not_an_object(line, &error))?;
    Ok(position.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect())
}

fn not_an_object(line: &str, error: &serde_json::Error) -> InputError {
    let cause = if line.contains(['“', '”', '‘', '’', '\'']) {
        "JSON takes straight double quotes".to_owned()
    } else {
        // serde_json sees only this line, so its line number would mislead.
        error.to_string().replace(" line 1", "")
    };
    InputError::new(format!("this is not a JSON object ({cause}); write each position on one line"))
}
