//! The journal: checksummed batches, appended in the order in which they finished.
//!
//! # Layout, version 2
//!
//! The file starts with the line `arena journal 2`. Each batch is a header of 36 bytes and a body.
//! A reader steps over whatever fails a checksum, and looks for the next header.
//!
//! | Bytes | Header field, little-endian |
//! |---|---|
//! | 2 | The marker `FF 61` |
//! | 1 | The version, 2 |
//! | 1 | The type: `g` games, `h` half a deal, `u` unrepeatable, `p` provenance, `r` recording |
//! | 8 | The cell's key |
//! | 8 | The number of the first game |
//! | 4 | The number of games |
//! | 4 | The length of the body |
//! | 4 | The CRC-32 of the body |
//! | 4 | The CRC-32 of the 32 bytes so far |
//!
//! - **Games** are consecutive games of one cell, in whole deals.
//! - **Half a deal** is one game of a deal whose others were cut off. It does not count, and
//!   is only spared from being played again: the whole deal follows later in a batch of games.
//! - **Unrepeatable** says that a new process played one of the cell's games differently. It has
//!   no games and no body.
//! - **Provenance** says what the cell's later games were played by, as the JSON of a
//!   [`Provenance`](super::versions::Provenance). It has no games.
//! - **A recording** has the pictures of one game in Python, as the deflated JSON of a `Recording`.
//!
//! In any other body, every number is LEB128, and a signed one is in zigzag order first. It holds the
//! length of the costs in bytes, that of the causes, and then three sections:
//!
//! | Section | Holds |
//! |---|---|
//! | Costs | Nothing, or for each game, of the agent and then of the opponent: moves, their nanoseconds, those of the slowest, and nodes |
//! | Causes | For each forfeit that was reported: the game's number, the forfeit's code, the message, and the full text if that is longer. A text is its length and its UTF-8 |
//! | Records | For each game a byte of flags, the signed score, the steps, and what the flags announce, in the order of their bits |
//!
//! | Bits | Flag |
//! |---|---|
//! | 0–2 | The ending. 7 means that its number follows |
//! | 3 | The agent had the second role |
//! | 4 | The game drew randomness |
//! | 5 | A forfeit's code follows: 2 × (0 crash, 1 time-out, 2 illegal move), plus 1 if it is the opponent's |
//! | 6 | The number of measures follows, then for each the agent's and the opponent's signed amount |
//! | 7 | The number of moves follows, then each move's code |
//!
//! The measures are the agents' counters, and then the spec's, in billionths. A 0 before their number
//! announces the agent's report and the opponent's. Each is twice its number of measures, plus 1 if
//! it is lost, and then each measure's name, as a text, and its signed amount in billionths.
//!
//! # Versions
//!
//! A journal is never rewritten. Resuming one of [version 1](v1) appends batches of version 2 to
//! it, so a kill at any moment leaves every game in place. Each header therefore names its own
//! version, and the first line only names that of the release that began the file. A journal is
//! refused if either is newer than this release.

mod codec;
mod header;
mod index;
mod reader;
#[cfg(test)]
mod tests;
mod v1;
mod writer;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use arena_core::model::Error;
pub use reader::JournalReader;
pub(super) use reader::Visit;
pub use writer::JournalWriter;

/// The version that is written. Every earlier one must stay readable.
const VERSION: u8 = 2;
/// The first line, up to the version.
const SIGNATURE: &str = "arena journal ";

/// Why a journal cannot be read.
#[derive(Debug, thiserror::Error)]
enum ReadError {
    #[error("{0}; run the spec with --resume to restore it")]
    Io(#[from] io::Error),
    #[error("it is in format version {0}, and this arena reads up to {VERSION}; use a newer arena")]
    Newer(u32),
    #[error("the reading was cancelled")]
    Cancelled,
}

impl ReadError {
    /// A batch has the right checksums, and yet cannot be decoded.
    fn invalid_data() -> Self {
        Self::Io(io::ErrorKind::InvalidData.into())
    }

    fn in_file(self, path: &Path) -> Error {
        let message = format!("cannot read {}: {self}", path.display());
        match self {
            Self::Io(_) => Error::Failed(message),
            Self::Newer(_) => Error::Usage(message),
            Self::Cancelled => Error::Interrupted,
        }
    }
}

/// Fails if the first line names a newer version. A damaged one costs no game, as the batches
/// identify themselves.
fn check_signature(file: &File) -> Result<(), ReadError> {
    let mut start = Vec::new();
    FileCursor { file, offset: 0 }.take(32).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    let first_line = start.split_once('\n').map_or("", |(line, _)| line);

    match first_line.strip_prefix(SIGNATURE).map(str::parse) {
        Some(Ok(version)) if version > u32::from(VERSION) => Err(ReadError::Newer(version)),
        _ => Ok(()),
    }
}

/// A file with a position of its own, where the handles of one file share theirs.
struct FileCursor<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FileCursor<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, bytes, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, bytes, self.offset)?;

        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for FileCursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.file.metadata()?.len().checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
