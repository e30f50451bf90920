//! Reading text files as people save them. Every file that a user writes comes through here.
//!
//! Text is UTF-8, unless a byte order mark (BOM) says that it is UTF-16.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::InputError;
use super::cleanup::{normalize_line_ends, refuse_nul};

/// The largest text file that is read.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// How much of a larger one is searched for a signature.
const HEADER_BYTES: usize = 1 << 10;

/// What [`decode_loosely`] puts in place of invalid bytes.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;
/// The message for an [`UNREADABLE`] outside a comment.
pub const NOT_UTF8: &str = "this is not UTF-8 text; save the file with the encoding UTF-8";

/// Reads a text file, as [`decode_loosely`] does. An error names the file, the cause and the fix.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    read_loosely_within(path, MAX_FILE_BYTES)
}

/// Turns a file's bytes into text with `\n` line ends.
pub type Decoder = fn(&[u8]) -> Result<String, InputError>;

/// Like [`read_text`], for a format that names its own encoding. A file that has `signature` near
/// its start may be of any size.
pub(crate) fn read_text_with(
    path: &Path,
    decoder: Decoder,
    signature: Option<&str>,
) -> Result<String, InputError> {
    decoder(&read_bytes(path, MAX_FILE_BYTES, signature)?).map_err(|error| error.at(path.display()))
}

/// Like [`read_text`], for a kind of file that has a smaller limit.
pub fn read_loosely_within(path: &Path, limit: u64) -> Result<String, InputError> {
    decode_loosely(&read_bytes(path, limit, None)?).map_err(|error| error.at(path.display()))
}

/// Reads a file in which every character counts, as [`decode`] does.
pub fn read_strictly_within(path: &Path, limit: u64) -> Result<String, InputError> {
    decode(&read_bytes(path, limit, None)?).map_err(|error| error.at(path.display()))
}

fn read_bytes(path: &Path, limit: u64, signature: Option<&str>) -> Result<Vec<u8>, InputError> {
    let name = path.display();
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => format!("there is no file {name}; check the path"),
        ErrorKind::IsADirectory => format!("{name} is a folder; name a file in it"),
        _ => format!("cannot read {name}: {error}"),
    };

    let mut bytes = Vec::new();
    let mut file = File::open(path).map_err(unreadable)?;
    (&file).take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 <= limit {
        return Ok(bytes);
    }

    let header = String::from_utf8_lossy(&bytes[..HEADER_BYTES.min(bytes.len())]);
    if !signature.is_some_and(|signature| header.contains(signature)) {
        let kib = limit >> 10;
        return Err(format!("{name} is over the limit of {kib} KiB; is it the right file?").into());
    }
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Decodes text, and makes every line end `\n`. An invalid byte is an error.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, has_invalid_bytes) = UTF_8.decode(bytes);
    refuse_nul(&text)?;
    let text = normalize_line_ends(&text);
    if has_invalid_bytes {
        let line = 1 + text.lines().take_while(|line| !line.contains(UNREADABLE)).count();
        return Err(InputError::new(format!(
            "line {line} is not UTF-8 text; save the file with the encoding UTF-8"
        )));
    }
    Ok(text.into_owned())
}

/// Like [`decode`], but an invalid byte becomes [`UNREADABLE`], as comments and players' names are
/// often in an older encoding. The caller refuses it wherever it would matter.
pub fn decode_loosely(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, _) = UTF_8.decode(bytes);
    refuse_nul(&text)?;
    Ok(normalize_line_ends(&text).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAVED: &str = "\u{feff}name = \"蛇\"\r\nruns = 1\r";

    fn utf16() -> [Vec<u8>; 2] {
        [
            SAVED.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            SAVED.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ]
    }

    #[test]
    fn encodings_and_line_ends_read_alike() {
        for bytes in utf16().into_iter().chain([SAVED.into()]) {
            assert_eq!(decode(&bytes).unwrap(), "name = \"蛇\"\nruns = 1\n");
        }
    }

    #[test]
    fn utf16_without_a_bom_is_refused_by_name() {
        for bytes in utf16() {
            assert!(decode_loosely(&bytes[2..]).unwrap_err().to_string().contains("UTF-16"));
        }
    }

    #[test]
    fn a_legacy_encoding_is_named_by_line() {
        let error = decode(b"a = 1\nname = \"\xc9\xdf\"").unwrap_err();
        assert!(error.to_string().starts_with("line 2 "));
    }
}
