//! Values and prose as text that fits a line.

use arena_core::model::Value;
use itertools::Itertools;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};
use unicode_width::UnicodeWidthStr;

use super::{Datum, FigureKind, number};

/// The widest that prose gets, and a plain table where no terminal sets the width.
pub const PAGE_WIDTH: usize = 100;

/// A value in full, on one line.
pub fn plain(datum: &Datum) -> String {
    match datum {
        None => String::new(),
        Some(Value::Float(value)) => number::plain(*value),
        Some(value) => one_line(&value.to_string()),
    }
}

/// A value as people get it by its kind of figure: rounded if it has one, and else in full.
pub(crate) fn readable(kind: Option<FigureKind>, datum: &Datum) -> String {
    match (kind, datum.as_ref().and_then(Value::as_number)) {
        (Some(kind), Some(value)) => number::readable(kind, value),
        _ => plain(datum),
    }
}

/// A text without the control characters that would upset a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The words of an identifier, such as `illegal moves` for `illegal_moves`.
pub fn in_words(identifier: &str) -> String {
    identifier.split('_').join(" ")
}

/// A heading on two lines, broken at the space that makes it narrowest. The upper may be empty.
pub fn stacked(heading: &str) -> [&str; 2] {
    let breaks = heading.match_indices(' ').map(|(at, _)| [&heading[..at], &heading[at + 1..]]);
    breaks.min_by_key(|[upper, lower]| upper.width().max(lower.width())).unwrap_or(["", heading])
}

/// Cuts the middle out of a text that is wider than `limit`, as labels often differ at the end.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.width() <= limit {
        return text.to_owned();
    }

    let half = (limit - 1) / 2;
    let boundaries = || text.char_indices().map(|(at, _)| at);
    let head_end = boundaries().take_while(|&at| text[..at].width() <= half).last();
    let tail_start = boundaries().rev().take_while(|&at| text[at..].width() <= half).last();
    format!("{}…{}", &text[..head_end.unwrap_or(0)], &text[tail_start.unwrap_or(text.len())..])
}

/// Cuts texts to `limit`, but never so that two which differ look the same.
pub(crate) fn shorten_apart(texts: &[String], limit: usize) -> Vec<String> {
    let distinct_count = texts.iter().unique().count();
    let stay_apart = |cut: &[String]| cut.iter().unique().count() == distinct_count;

    let cut = texts.iter().map(|text| shorten(text, limit)).collect_vec();
    if stay_apart(&cut) {
        return cut;
    }
    let cut = texts.iter().map(|text| shorten_at_difference(text, texts, limit)).collect_vec();
    if stay_apart(&cut) { cut } else { texts.to_vec() }
}

/// Keeps the part of a text that starts just before it differs from its nearest neighbour.
fn shorten_at_difference(text: &str, all: &[String], limit: usize) -> String {
    let shared_prefix =
        |other: &String| text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let others = all.iter().filter(|other| *other != text);
    let skipped = others.map(shared_prefix).max().unwrap_or(0).saturating_sub(limit / 4);
    if text.width() <= limit || skipped == 0 {
        return shorten(text, limit);
    }

    let rest: String = text.chars().skip(skipped).collect();
    shorten(&format!("…{rest}"), limit)
}

/// Breaks prose into lines that fit the page.
pub fn wrap(text: &str) -> String {
    wrap_indented("", text)
}

/// Like [`wrap`], with the first line after `lead` and the others below the first.
pub fn wrap_indented(lead: &str, text: &str) -> String {
    wrap_within(lead, text, PAGE_WIDTH)
}

/// Like [`wrap_indented`], in any width. A word is never broken.
pub fn wrap_within(lead: &str, text: &str, width: usize) -> String {
    let indent = " ".repeat(lead.width());
    let options = Options::new(width)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    let words = one_line(text).split_whitespace().join(" ");
    if words.is_empty() { lead.trim_end().to_owned() } else { textwrap::fill(&words, options) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_wraps_below_its_lead_and_keeps_flags_whole() {
        assert_eq!(
            wrap_within("a: ", "use\n--per-game  or not", 9),
            "a: use\n   --per-game\n   or not"
        );
    }

    #[test]
    fn a_lead_without_a_text_stays() {
        assert_eq!(wrap_indented("  [setup]  ", ""), "  [setup]");
    }

    #[test]
    fn shortened_labels_stay_apart() {
        let texts = ["1", "2"].map(|middle| format!("{0}{middle}{0}", "x".repeat(20)));
        let cut = shorten_apart(&texts, 12);
        assert_ne!(cut[0], cut[1]);
        assert!(cut.iter().all(|text| text.width() <= 12));
    }
}
