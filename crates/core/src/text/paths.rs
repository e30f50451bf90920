//! Paths as text, whatever the encoding of their names.
//!
//! An archive from another system can leave names that are not UTF-8. In text, each invalid byte is
//! a character of Unicode's private use area, from which [`from_text`] gets the byte back.

use std::ffi::OsString;
use std::path::Path;

/// An invalid byte becomes this character plus its value, which is at least 0x80.
const ESCAPE_BASE: u32 = 0xF700;

/// A path as text that loses nothing.
pub fn to_text(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| escape_byte(byte)));
    }
    text
}

/// The path or argument that [`to_text`] made this text of.
pub fn from_text(text: &str) -> OsString {
    #[cfg(unix)]
    {
        let mut bytes = Vec::new();
        for c in text.chars() {
            match escaped_byte(c) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        std::os::unix::ffi::OsStringExt::from_vec(bytes)
    }

    #[cfg(not(unix))]
    text.into()
}

/// The same text for people, with an invalid byte as `%D5`, so that different names stay different.
pub fn readable(text: &str) -> String {
    let spell = |c| escaped_byte(c).map_or_else(|| c.to_string(), |byte| format!("%{byte:02X}"));
    text.chars().map(spell).collect()
}

fn escape_byte(byte: u8) -> char {
    char::from_u32(ESCAPE_BASE + u32::from(byte)).expect("the private use area holds characters")
}

/// The byte that `c` stands for, if [`escape_byte`] made it.
fn escaped_byte(c: char) -> Option<u8> {
    let offset = u32::from(c).checked_sub(ESCAPE_BASE)?;
    u8::try_from(offset).ok().filter(|byte| !byte.is_ascii())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::ffi::OsStringExt;

    use super::*;
    use crate::model::Rng;

    #[test]
    fn any_bytes_survive_being_text() {
        let mut rng = Rng::from_seed(5);
        for _ in 0..2000 {
            let bytes = (0..8).map(|_| rng.pick(b"a/\xd5\xc5\xe8\x9b\x87\xff")).collect();
            let name = OsString::from_vec(bytes);
            assert_eq!(from_text(&to_text(name.as_ref())), name);
        }
    }
}
