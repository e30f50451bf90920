//! Any text as LaTeX, and how wide it then is. Letters stay as they are, so that it can be edited.

use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

/// From α to ω. The capitals that look Latin are written so.
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";
const CAPITAL_GREEK: &str = r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega";
/// The pairs of signs that TeX would join into another.
const LIGATURES: [&str; 7] = ["--", "–-", ",,", "‘‘", "’’", "!‘", "?‘"];

pub(super) fn escape(text: &str) -> String {
    pieces(text).collect()
}

/// Like [`escape`], but a word that is wider than `limit` may break anywhere. Chinese does so by
/// itself.
pub(super) fn breakable(text: &str, limit: usize) -> String {
    let word = |word: &str| {
        let is_too_wide = word.split(is_wide).any(|part| width(part) > limit);
        let joint = if is_too_wide { r"\hspace{0pt}" } else { "" };
        pieces(word).collect::<Vec<_>>().join(joint)
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// In hundredths of a point, in 10-point Computer Modern. It errs on the wide side.
pub(super) fn width(text: &str) -> usize {
    let letter = |letter: char| match letter {
        'i' | 'l' | '.' | ',' | ':' | ';' | '[' | ']' => 280,
        ' ' | 'f' | 'j' | '\'' | 'ј' => 340,
        'r' | 's' | 't' | '(' | ')' | 'I' | '_' | 'š' => 400,
        'c' | 'e' | 'z' | 'č' | 'ć' | 'ž' | 'г' | 'е' | 'з' | 'с' => 450,
        '0'..='9' | 'a' | 'g' | 'o' | '–' | '/' | 'а' | 'о' => 500,
        'w' | 'м' | 'ы' => 730,
        'm' | '%' | '#' | 'ж' | 'ф' | 'ш' | 'щ' | 'ю' | 'љ' | 'њ' => 840,
        'a'..='z' | 'đ' => 560,
        'а'..='џ' => 590,
        'M' | 'W' | '∞' | 'Æ' | 'Œ' | '—' | 'М' | 'Ы' | 'Ф' | 'Ђ' | 'Ћ' => 1030,
        'Ж' | 'Ш' | 'Щ' | 'Ю' | 'Љ' | 'Њ' => 1200,
        '…' => 1340,
        _ if is_wide(letter) => 1000,
        _ => 790,
    };
    // xeCJK puts a space where its script meets another.
    let borders = text.chars().map(is_wide).dedup().count().saturating_sub(1);
    text.chars().map(letter).sum::<usize>() + borders * letter(' ')
}

/// Whether a letter takes a whole square, as in Chinese.
pub(super) fn is_wide(letter: char) -> bool {
    letter.width() == Some(2)
}

/// The letters that [`escape`] leaves as they are.
pub(super) fn plain_letters(text: &str) -> impl Iterator<Item = char> {
    text.char_indices().filter(|&(at, letter)| command(text, at, letter).is_none()).map(|it| it.1)
}

/// What stands for each character.
fn pieces(text: &str) -> impl Iterator<Item = String> {
    text.char_indices().map(|(at, letter)| {
        let piece = command(text, at, letter).unwrap_or_else(|| letter.to_string());
        let would_join = LIGATURES.iter().any(|pair| text[at..].starts_with(pair));
        if would_join { piece + "{}" } else { piece }
    })
}

/// What stands for the letter at a place of a text, unless that is the letter itself.
fn command(text: &str, at: usize, letter: char) -> Option<String> {
    let before = text[..at].chars().next_back().unwrap_or(' ');
    let after = text[at + letter.len_utf8()..].chars().next().unwrap_or(' ');
    let is_greek = |letter| ('Ά'..='ώ').contains(&letter);
    let greek = |names: &str, first: char| {
        let name = names.split(' ').nth(letter as usize - first as usize)?;
        Some(if name.starts_with('\\') { format!("${name}$") } else { name.to_owned() })
    };

    let text = match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => return Some(format!("\\{letter}")),
        // At the start of a row these would be read as arguments of the line break before it.
        '[' | '*' => return Some(format!("{{{letter}}}")),
        '<' | '>' | '|' => return Some(format!("${letter}$")),
        // A Greek letter by itself is a symbol, which needs no font.
        'Α'..='ω' if is_greek(before) || is_greek(after) => return None,
        'α'..='ω' => return greek(SMALL_GREEK, 'α'),
        'Α'..='Ω' => return greek(CAPITAL_GREEK, 'Α'),
        '-' if " =([".contains(before) && (after.is_ascii_digit() || after == '∞') => "$-$",
        // Only an apostrophe may curl.
        '\'' if !(before.is_alphabetic() && after.is_alphabetic()) => r"\textquotesingle{}",
        '`' => r"\textasciigrave{}",
        // The default encoding has a straight one only in this font, and babel reads `"` as a command.
        '"' => r"\texttt{\symbol{34}}",
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '±' => r"$\pm$",
        '∞' => r"$\infty$",
        '×' => r"$\times$",
        '÷' => r"$\div$",
        '≤' => r"$\le$",
        '≥' => r"$\ge$",
        'µ' => r"$\mu$",
        '−' => "$-$",
        _ => return None,
    };
    Some(text.to_owned())
}
