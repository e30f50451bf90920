//! How text looks, how wide it is, and where its lines break.

use super::{Colour, font};

/// How much wider text gets in a viewer of SVG that has only DejaVu Sans.
const REGULAR_ALLOWANCE: f64 = 1.15;
const BOLD_ALLOWANCE: f64 = 1.3;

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

    /// Breaks a text into lines that fit a width, at spaces where it can.
    pub fn wrap(&self, text: &str, width: f64) -> Vec<String> {
        let mut lines = Vec::new();
        let mut line = String::new();
        let mut ems = 0.0;
        for letter in text.chars() {
            let letter_start = line.len();
            line.push(letter);
            ems += font::letter_width(letter);
            if letter_start > 0 && letter != ' ' && self.room_for(ems) > width {
                let word_start = line.rfind(' ').map_or(letter_start, |space| space + 1);
                let rest = line.split_off(word_start);
                lines.push(line.trim_end().to_owned());
                ems = font::width(&rest);
                line = rest;
            }
        }

        lines.push(line);
        lines
    }
}
