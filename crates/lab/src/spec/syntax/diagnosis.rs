//! The likely cause of a TOML syntax error, from the look of its line.

use arena_core::text::input::{NOT_UTF8, UNREADABLE};

const CURLY_QUOTES: [char; 7] = ['“', '”', '‘', '’', '„', '«', '»'];
const SPECIAL_SPACES: [char; 4] = ['\u{a0}', '\u{3000}', '\u{200b}', '\u{202f}'];

/// The parser's `message` about the byte `offset`, after the likely cause if there is one.
pub(super) fn explain(text: &str, offset: usize, message: &str) -> String {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].split(['\n', '#']).next().unwrap_or_default();
    let line = line.trim_matches([' ', '\t']);
    if line.contains(UNREADABLE) {
        return NOT_UTF8.to_owned();
    }

    match pasting_mistake(line).or_else(|| syntax_mistake(line, message)) {
        Some(cause) => format!("{cause} ({message})"),
        None => format!("this is not valid TOML: {message}"),
    }
}

/// What a word processor, a web page or an input method leaves in a line.
fn pasting_mistake(line: &str) -> Option<String> {
    if line.contains(CURLY_QUOTES) {
        return Some("curly quotes are not TOML; use straight quotes (\")".to_owned());
    }
    if let Some(space) = line.chars().find(|c| SPECIAL_SPACES.contains(c)) {
        let code = u32::from(space);
        return Some(format!(
            "the line holds a special space (U+{code:04X}); retype it with plain spaces"
        ));
    }
    if line.starts_with("```") {
        let cause = "this line is a Markdown fence that was copied with the spec; remove it";
        return Some(cause.to_owned());
    }
    let sign = line.chars().find(|c| matches!(c, '！'..='～' | '【' | '】' | '−' | '–'))?;
    Some(format!("`{sign}` is a full-width or typographic sign; retype it in plain ASCII"))
}

/// The toml crate's errors have no kinds, so two of these are known only by its `message`.
fn syntax_mistake(line: &str, message: &str) -> Option<String> {
    let value = line.split_once('=').map(|(_, value)| value.trim());
    let cause = if value.is_some_and(is_number_with_comma) {
        "a number takes a decimal point, not a decimal comma or a thousands separator; \
         a list goes in brackets, as [1, 2]"
    } else if message.contains("duplicate") && line.starts_with('[') {
        let name = line.trim_matches(['[', ']', ' ']);
        &format!("to have several `{name}` tables, head every one with double brackets: [[{name}]]")
    } else if message.contains("recurs") {
        "values are nested deeper than the limit of 80 levels"
    } else if line.contains('\\') {
        "a backslash starts an escape; write a path with / or in 'single quotes'"
    } else if value.is_none() && line.contains(':') {
        "a key and its value are joined by `=`, not `:`"
    } else {
        return None;
    };
    Some(cause.to_owned())
}

fn is_number_with_comma(value: &str) -> bool {
    value.contains(',') && value.chars().all(|c| c.is_ascii_digit() || ",-. ".contains(c))
}
