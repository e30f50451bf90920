//! A line of text as stretches that each have one font and one direction.

use resvg::usvg::fontdb::ID;
use unicode_bidi::ParagraphBidiInfo;

use super::{Fonts, is_zero_width, printable, width};

/// Unseen, and counts as a letter that reads from the right.
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

/// A stretch of text that one font sets.
pub(in crate::draw) struct Span {
    pub text: String,
    font: ID,
}

impl Span {
    /// The spans of a line, from left to right.
    pub fn split(text: &str) -> Vec<Self> {
        let text: String = text.chars().map(printable).collect();
        let paragraph = ParagraphBidiInfo::new(&text, None);
        if !paragraph.has_rtl() {
            return Self::split_by_font(&text);
        }

        let (levels, runs) = paragraph.visual_runs(0..text.len());
        let mut spans = Vec::new();
        for run in runs {
            let own = Self::split_by_font(&text[run.clone()]);
            if levels[run.start].is_rtl() {
                spans.extend(own.into_iter().rev().map(Self::right_to_left));
            } else {
                spans.extend(own);
            }
        }
        spans
    }

    fn split_by_font(text: &str) -> Vec<Self> {
        let fonts = Fonts::current();
        let mut spans: Vec<Self> = Vec::new();
        for letter in text.chars() {
            let font = || fonts.find_glyph(letter).map_or(fonts.first(), |glyph| glyph.font);
            match spans.last_mut() {
                Some(span) if is_zero_width(letter) || span.font == font() => {
                    span.text.push(letter)
                }
                _ => spans.push(Self { text: letter.to_string(), font: font() }),
            }
        }
        spans
    }

    /// usvg sets each span by itself, and would not know the direction of spaces and brackets.
    fn right_to_left(self) -> Self {
        Self { text: format!("{RIGHT_TO_LEFT_MARK}{}{RIGHT_TO_LEFT_MARK}", self.text), ..self }
    }

    /// In ems, with the font's ligatures and kerning. The bundled font has neither.
    pub fn width(&self) -> f64 {
        let fonts = Fonts::current();
        if fonts.is_bundled(self.font) {
            return width(&self.text);
        }
        fonts.shaped_width(self.font, &self.text).unwrap_or_else(|| width(&self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_read_from_the_right_keep_their_order_around_a_number() {
        let spans = Span::split("אב 20 גד");
        let letters = spans.iter().flat_map(|span| span.text.chars());
        assert_eq!(String::from_iter(letters.filter(|it| it.is_alphanumeric())), "גד20אב");
    }
}
