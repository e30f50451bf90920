//! Standard input as positions: a JSON object on each line, or a file of game records.

use std::io::{self, BufRead, Cursor, Read};

use arena_core::catalogue::AnyGame;
use arena_core::model::{Error, Position};
use arena_core::text::input::{self, MAX_FILE_BYTES};

/// The longest line, and the longest file of records. Parsing takes up to a hundred times as much.
const MAX_BYTES: u64 = 4 << 20;

/// Hands each position to `visit`, with the place that it came from, before it reads the next.
pub(super) fn for_each_position(
    game: &dyn AnyGame,
    mut visit: impl FnMut(&str, Result<Position, String>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut input = open_stdin()?;
    let mut is_first = true;

    for number in 1_u64.. {
        let Some(line) = read_line(&mut input, number)? else { break };
        if line.trim().is_empty() {
            continue;
        }

        if std::mem::take(&mut is_first) && game.read_records(line.as_bytes()).is_some() {
            let start = line.replace('\r', "\n");
            let text = "\n".repeat(number as usize - 1) + &start + "\n" + &read_rest(&mut input)?;
            let positions = game
                .read_records(text.as_bytes())
                .unwrap_or_else(|| Err(NO_OBJECT.to_owned().into()));
            let mut games = (1..).zip(positions.map_err(Error::from)?);
            return games.try_for_each(|(nth, game)| visit(&format!("game {nth}"), Ok(game)));
        }

        let place = format!("line {number}");
        match parse(&line) {
            // Lines that end in CR alone arrive as one.
            Err(_) if line.contains('\r') => {
                (line.split('\r').filter(|part| !part.trim().is_empty()))
                    .try_for_each(|part| visit(&place, parse(part)))?
            }
            position => visit(&place, position)?,
        }
    }

    Ok(())
}

const NO_OBJECT: &str = "this is neither a JSON object nor a game record";

fn read_rest(input: &mut dyn BufRead) -> Result<String, Error> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::Usage(format!("records are limited to {limit} MiB; split the file")));
    }
    input::decode_loosely(&bytes).map_err(Error::from)
}

/// A position with its keys in lower case.
fn parse(line: &str) -> Result<Position, String> {
    let position: Position = line.parse().map_err(|error: serde_json::Error| {
        let cause = match line {
            _ if line.contains(['“', '”', '‘', '’', '\'']) => {
                "JSON takes straight double quotes".to_owned()
            }
            _ => format!("{error}").replace(" line 1", ""),
        };
        format!("this is not a JSON object ({cause}); write each position on one line")
    })?;
    Ok(position.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect())
}

/// Standard input as UTF-8. It is read as it comes, so that a program can ask and wait.
fn open_stdin() -> Result<Box<dyn BufRead>, Error> {
    let mut stdin = io::stdin().lock();
    if !matches!(stdin.fill_buf().map_err(unreadable)?, [0 | 0xFE | 0xFF, ..] | [_, 0, ..]) {
        return Ok(Box::new(stdin));
    }

    let mut bytes = Vec::new();
    stdin.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::Usage(format!(
            "UTF-16 input is limited to {} MiB; save it as UTF-8",
            MAX_FILE_BYTES >> 20
        )));
    }

    let text =
        input::decode(&bytes).map_err(|cause| Error::Usage(format!("standard input: {cause}")))?;
    Ok(Box::new(Cursor::new(text)))
}

fn read_line(input: &mut dyn BufRead, number: u64) -> Result<Option<String>, Error> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_until(b'\n', &mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::Usage(format!(
            "line {number} is over the limit of {limit} MiB; write one position a line"
        )));
    }

    let line = String::from_utf8_lossy(&bytes);
    Ok((!bytes.is_empty())
        .then(|| line.trim_matches(['\u{feff}', '\u{1a}', '\r', '\n']).to_owned()))
}

fn unreadable(error: io::Error) -> Error {
    Error::Usage(format!("cannot read standard input: {error}"))
}
