//! What follows decoding, for files and streams alike.

use std::borrow::Cow;

use super::InputError;

/// No text has a NUL. UTF-16 without a BOM is full of them, and can be valid UTF-8 as well.
pub(super) fn refuse_nul(text: &str) -> Result<(), InputError> {
    if text.contains('\0') {
        return Err(InputError::new(
            "this is not a text file, or it is UTF-16 without a byte order mark; save it as plain \
             text, in UTF-8",
        ));
    }
    Ok(())
}

/// Makes every line end `\n`. It also drops a repeated BOM, and the Ctrl-Z with which DOS tools end
/// a file.
pub(super) fn normalize_line_ends(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
