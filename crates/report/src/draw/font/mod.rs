//! The one font, which is part of the program. OFL.txt has its credit and its licence.
//!
//! Its letters are as wide as Helvetica's and Arial's, which SVG asks for.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::path::{Path, Spot, Step};
use super::{Align, Lettering};

pub(super) const FILE: &[u8] = include_bytes!("arena-sans.ttf");
/// How much a bold letter's strokes are widened, in ems.
pub(super) const BOLDNESS: f64 = 0.045;
/// How much wider plain and bold text gets in a viewer of SVG that has only DejaVu Sans.
const SLACK: [f64; 2] = [1.15, 1.3];

static FACE: LazyLock<Face> = LazyLock::new(|| Face::parse(FILE, 0).expect("the font is whole"));

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub letter: char,
    pub number: u16,
    /// In ems.
    pub width: f64,
}

fn glyph(letter: char) -> Option<Glyph> {
    let id = FACE.glyph_index(letter)?;
    let width = f64::from(FACE.glyph_hor_advance(id)?) / f64::from(FACE.units_per_em());
    Some(Glyph { letter, number: id.0, width })
}

/// Whether the font has every letter of a text.
pub fn covers(text: &str) -> bool {
    text.chars().all(|letter| letter.is_control() || glyph(letter).is_some())
}

/// A letter that the font lacks shows as its code, so that different names stay different.
pub(super) fn glyphs(text: &str) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    for letter in text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }) {
        match glyph(letter) {
            Some(glyph) => glyphs.push(glyph),
            None => glyphs.extend(format!("[{:04X}]", u32::from(letter)).chars().filter_map(glyph)),
        }
    }

    glyphs
}

impl Lettering {
    /// The room that a text may take.
    pub fn width(&self, text: &str) -> f64 {
        self.advance(text) * SLACK[usize::from(self.bold)]
    }

    fn advance(&self, text: &str) -> f64 {
        self.size * glyphs(text).iter().map(|glyph| glyph.width).sum::<f64>()
    }

    /// Breaks a text into lines that fit a width, at spaces where it can.
    pub fn wrap(&self, text: &str, width: f64) -> Vec<String> {
        let mut lines = Vec::new();
        let mut line = String::new();
        for letter in text.chars() {
            line.push(letter);
            let last = line.len() - letter.len_utf8();
            if last > 0 && letter != ' ' && self.width(&line) > width {
                let rest = line.split_off(line.rfind(' ').map_or(last, |space| space + 1));
                lines.push(line.trim_end().to_owned());
                line = rest;
            }
        }

        lines.push(line);
        lines
    }

    /// Where the first letter of a text starts.
    pub(super) fn start(&self, [x, y]: Spot, text: &str) -> Spot {
        let before = match self.align {
            Align::Start => 0.0,
            Align::Middle => self.advance(text) / 2.0,
            Align::End => self.advance(text),
        };
        if self.upward { [x, y + before] } else { [x - before, y] }
    }

    pub(super) fn outline(&self, spot: Spot, text: &str) -> Path {
        let mut tracer = Tracer::default();
        for glyph in glyphs(text) {
            FACE.outline_glyph(GlyphId(glyph.number), &mut tracer);
            tracer.left += glyph.width;
        }

        let [x, y] = self.start(spot, text);
        let placed = |shift: f64| {
            tracer.path.mapped(&|[along, up]| {
                let [along, up] = [(along + shift) * self.size, up * self.size];
                if self.upward { [x - up, y - along] } else { [x + along, y - up] }
            })
        };
        if self.bold { placed(-BOLDNESS / 2.0).and(placed(BOLDNESS / 2.0)) } else { placed(0.0) }
    }
}

/// Collects outlines, in ems to the right and upwards.
#[derive(Default)]
struct Tracer {
    path: Path,
    left: f64,
    pen: Spot,
}

impl Tracer {
    fn spot(&mut self, x: f32, y: f32) -> Spot {
        let em = f64::from(FACE.units_per_em());
        self.pen = [self.left + f64::from(x) / em, f64::from(y) / em];
        self.pen
    }
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        let spot = self.spot(x, y);
        self.path.0.push(Step::Move(spot));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let spot = self.spot(x, y);
        self.path.0.push(Step::Line(spot));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let from = self.pen;
        let control = self.spot(x1, y1);
        let to = self.spot(x, y);
        let near = |end: Spot| [0, 1].map(|axis| (end[axis] + 2.0 * control[axis]) / 3.0);
        self.path.0.push(Step::Curve([near(from), near(to), to]));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let spots = [self.spot(x1, y1), self.spot(x2, y2), self.spot(x, y)];
        self.path.0.push(Step::Curve(spots));
    }

    fn close(&mut self) {}
}
