//! Small pieces of English for messages.

use std::fmt::Display;

use itertools::Itertools;

/// How many items a message lists before it counts the rest.
const MAX_LISTED: usize = 20;

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// Text with spaces in place of control characters, which a terminal would obey. Lines and tabs stay.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), " ")
}

/// The start of a program's text, quoted for a message.
pub fn excerpt(text: &str) -> String {
    format!("`{}`", truncated(text, 80))
}

/// At most `limit` characters, with a mark in place of each control character but the tab.
pub fn truncated(text: &str, limit: usize) -> String {
    let visible = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
    let mut start: String = text.chars().take(limit).map(visible).collect();
    if text.chars().nth(limit).is_some() {
        start.push('…');
    }
    start
}

/// `1 game` or `2,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `cell 3` or `cells 0, 2, 5`.
pub fn numbered(noun: &str, numbers: &[impl Display]) -> String {
    let listed: Vec<_> = numbers.iter().take(MAX_LISTED).map(ToString::to_string).collect();
    let rest = match numbers.len() - listed.len() {
        0 => String::new(),
        rest => format!(" and {rest} more"),
    };
    format!("{noun}{} {}{rest}", if numbers.len() == 1 { "" } else { "s" }, listed.join(", "))
}
