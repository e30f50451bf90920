//! Decodes a file by the character set that each of its games names in `CA`.
//!
//! It matters even though names and comments are not read: in Shift_JIS, Big5 and GBK, the second
//! byte of a character can be that of `\` or `]`.

use arena_core::text::{InputError, input};
use encoding_rs::{Encoding, UTF_8};

use super::is_sgf;

/// Longer than the name of any character set.
const MAX_LABEL_BYTES: usize = 40;

/// Decodes any text file, and an SGF file by its `CA`. A file that is valid UTF-8 is read as that,
/// since editors convert a file without changing its `CA`.
pub(crate) fn decode(file: &[u8]) -> Result<String, InputError> {
    if !is_sgf(file) || str::from_utf8(file).is_ok() {
        return input::decode_loosely(file);
    }

    let mut text = String::new();
    let mut encoding = UTF_8;
    let mut decoded = 0;
    let mut game_start = 0;
    for index in 0..file.len() {
        let rest = &file[index..];
        if rest[0] == b'(' && is_sgf(rest) {
            game_start = index;
        } else if let Some(named) = named_encoding(rest) {
            // Properties before `CA` are in its character set too.
            text += &encoding.decode_without_bom_handling(&file[decoded..game_start]).0;
            decoded = game_start;
            encoding = named;
        }
    }
    text += &encoding.decode_without_bom_handling(&file[decoded..]).0;
    input::decode_loosely(text.as_bytes())
}

/// The encoding, if the bytes start with a `CA` that names one in which SGF's signs are ASCII.
fn named_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let value = bytes.strip_prefix(b"CA[")?;
    let length = value.iter().take(MAX_LABEL_BYTES).position(|&byte| byte == b']')?;
    let label = value[..length].to_ascii_lowercase();
    // Windows' code pages, which the web's list of names lacks.
    let encoding = match label.trim_ascii() {
        b"cp932" => encoding_rs::SHIFT_JIS,
        b"cp936" => encoding_rs::GBK,
        b"cp950" => encoding_rs::BIG5,
        label => Encoding::for_label(label)?,
    };
    encoding.is_ascii_compatible().then_some(encoding)
}
