//! Reading text as people save it. Every file that a user writes comes through here.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::InputError;

/// The largest text file that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// What stands for bytes that are not UTF-8 in text that was read loosely, and what to say where
/// that matters.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;
pub const NOT_UTF8: &str = "this is not UTF-8 text; save the file with the encoding UTF-8";

/// Reads a text file, as [`decode_loosely`] does. An error names the file, the cause and the fix.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    read_loosely_within(path, MAX_FILE_BYTES)
}

/// Like [`read_text`], for a kind of file that has a smaller limit.
pub fn read_loosely_within(path: &Path, limit: u64) -> Result<String, InputError> {
    decode_loosely(&read(path, limit)?).map_err(|cause| cause.at(path.display()))
}

/// Reads a file in which every character counts, as [`decode`] does.
pub fn read_text_within(path: &Path, limit: u64) -> Result<String, InputError> {
    decode(&read(path, limit)?).map_err(|cause| cause.at(path.display()))
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let name = path.display();
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => format!("there is no file {name}; check the path"),
        ErrorKind::IsADirectory => format!("{name} is a folder; name a file in it"),
        _ => format!("cannot read {name}: {error}"),
    };

    let too_large =
        || format!("{name} is over the limit of {} KiB; is it the right file?", limit >> 10);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large().into());
    }

    // A pipe or a device has no length, so the read is bounded as well.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large().into());
    }

    Ok(bytes)
}

/// Like [`decode_loosely`], but all of it must be Unicode.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let text = decode_loosely(bytes)?;
    match text.find(UNREADABLE).filter(|_| !is_utf16(bytes) && str::from_utf8(bytes).is_err()) {
        Some(at) => Err(format!(
            "line {} is not UTF-8 text; save the file with the encoding UTF-8",
            1 + text[..at].matches('\n').count()
        )
        .into()),
        None => Ok(text),
    }
}

/// Whether text starts as UTF-16 does, with a BOM or an ASCII character.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, ..] | [0, 1..=0x7F, ..])
}

/// Decodes UTF-8 or UTF-16, with or without a BOM, and makes every line end `\n`. Other bytes become
/// [`UNREADABLE`], as comments and players' names are often in an older encoding.
pub fn decode_loosely(bytes: &[u8]) -> Result<String, InputError> {
    let text = match bytes {
        [0xFE | 0, ..] if is_utf16(bytes) => utf16(bytes, u16::from_be_bytes)?,
        _ if is_utf16(bytes) => utf16(bytes, u16::from_le_bytes)?,
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    if text.contains('\0') && text.contains(UNREADABLE) {
        return Err("this is not a text file; save it as plain text, in UTF-8".into());
    }

    // Old DOS tools end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().map(|pair| unit(*pair))).collect();
    match text {
        Ok(text) if rest.is_empty() => Ok(text),
        _ => Err("this is damaged UTF-16 text; save the file with the encoding UTF-8".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let saved = "\u{feff}name = \"蛇\"\r\nruns = 1\r";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &little, &big, &little[2..], &big[2..]] {
            assert_eq!(decode(bytes).unwrap(), "name = \"蛇\"\nruns = 1\n");
        }
    }

    #[test]
    fn a_legacy_encoding_is_named_by_line() {
        assert!(
            decode(b"a = 1\nname = \"\xc9\xdf\"").unwrap_err().to_string().starts_with("line 2 ")
        );
    }
}
