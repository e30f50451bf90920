//! How text looks, how wide it is, and where its lines break.

use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use super::{Colour, font};

/// How much wider text gets in a viewer of SVG that has only DejaVu Sans.
const REGULAR_ALLOWANCE: f64 = 1.15;
const BOLD_ALLOWANCE: f64 = 1.3;
/// No line of Chinese or Japanese starts with one of these.
const CLOSING_SIGNS: &str = "，。、；：！？）」』】》";
/// Nor does one end with these.
const OPENING_SIGNS: &str = "(（「『【《";

/// Which part of a text lies on its anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// How a text is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    pub size: f64,
    pub colour: Colour,
    pub align: Align,
    pub bold: bool,
    /// Whether it reads from the bottom up.
    pub upward: bool,
}

impl TextStyle {
    pub const PLAIN: Self = Self::new(12.0, Colour::INK);

    pub const fn new(size: f64, colour: Colour) -> Self {
        Self { size, colour, align: Align::Start, bold: false, upward: false }
    }

    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// The room to leave for a text.
    pub fn width(&self, text: &str) -> f64 {
        self.room_for(font::width(text))
    }

    fn room_for(&self, ems: f64) -> f64 {
        let allowance = if self.bold { BOLD_ALLOWANCE } else { REGULAR_ALLOWANCE };
        self.size * ems * allowance
    }

    /// Breaks a text into lines that fit a width, between words where it can.
    pub fn wrap(&self, text: &str, width: f64) -> Vec<String> {
        let mut lines = Vec::new();
        let mut line = String::new();
        let mut ems = 0.0;
        for letter in text.chars() {
            let letter_start = line.len();
            line.push(letter);
            ems += font::letter_width(letter);
            if letter_start > 0 && letter != ' ' && self.room_for(ems) > width {
                let rest = line.split_off(last_break(&line).unwrap_or(letter_start));
                lines.push(line.trim_end().to_owned());
                ems = font::width(&rest);
                line = rest;
            }
        }

        lines.push(line);
        lines
    }
}

/// The last place where a line may break: after a space, or beside a letter of a script that has
/// no spaces, such as Chinese.
fn last_break(line: &str) -> Option<usize> {
    let is_wide = |letter: char| letter.width() == Some(2);
    let mut pairs = line.char_indices().rev().tuple_windows();
    pairs.find_map(|((at, after), (_, before))| {
        let is_beside_wide = (is_wide(before) || is_wide(after))
            && !after.is_ascii_punctuation()
            && !CLOSING_SIGNS.contains(after)
            && !OPENING_SIGNS.contains(before);
        (before == ' ' || is_beside_wide).then_some(at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_breaks_between_letters_but_not_inside_its_signs() {
        let rest = |line: &'static str| last_break(line).map(|at| &line[at..]);
        assert_eq!(rest("v2 贪吃蛇"), Some("蛇"));
        assert_eq!(rest("贪吃蛇，"), Some("蛇，"));
        assert_eq!(rest("贪吃（蛇"), Some("（蛇"));
        assert_eq!(rest("two words"), Some("words"));
        assert_eq!(rest("word"), None);
    }
}
