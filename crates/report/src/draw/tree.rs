//! Drawings as usvg's trees, which resvg and krilla render.
//!
//! The SVG that is parsed differs from a drawing's own only in its text. usvg cannot mix fonts in
//! one text once a font joins letters, so each font's span is placed by itself. And the bundled
//! font has no bold, so bold letters get an outline.

use std::fmt::{self, Display, Formatter};

use arena_core::model::Error;
use resvg::usvg::Tree;

use super::font::{self, Span};
use super::{Align, Drawing, Element, Point, TextStyle, svg};

/// The width of a bold letter's outline, in ems.
const BOLD_OUTLINE: f64 = 0.045;

impl Drawing {
    /// Fails if no font has some of the drawing's letters.
    pub fn check_fonts(&self) -> Result<(), Error> {
        let mut all_text = String::new();
        for element in &self.elements {
            if let Element::Text { text, .. } = element {
                all_text += text;
            }
        }
        font::check_fonts(&all_text)
    }
}

/// A whole drawing, on white.
pub(super) fn of_drawing(drawing: &Drawing) -> Tree {
    let content = fmt::from_fn(|out| {
        out.write_str(&svg::background(drawing))?;
        drawing.elements.iter().try_for_each(|element| write_element(element, out))
    });
    parse(drawing.width, drawing.height, content)
}

/// One element on nothing. The tree's size has no meaning.
pub(super) fn of_element(element: &Element) -> Tree {
    parse(1.0, 1.0, fmt::from_fn(|out| write_element(element, out)))
}

fn parse(width: f64, height: f64, content: impl Display) -> Tree {
    let document = svg::document(width.max(1.0), height.max(1.0), "", content);
    Tree::from_str(&document, &font::usvg_options()).expect("a drawing gives valid SVG")
}

fn write_element(element: &Element, out: &mut Formatter) -> fmt::Result {
    match element {
        Element::Text { anchor, text, style } => write_spans(*anchor, text, style, out),
        shape => write!(out, "{shape}"),
    }
}

fn write_spans([x, y]: Point, text: &str, style: &TextStyle, out: &mut Formatter) -> fmt::Result {
    let spans = Span::split(text);
    let widths: Vec<f64> = spans.iter().map(|span| style.size * span.width()).collect();
    let total: f64 = widths.iter().sum();
    let mut offset = match style.align {
        Align::Start => 0.0,
        Align::Middle => -total / 2.0,
        Align::End => -total,
    };

    write!(out, r#"<g xml:space="preserve""#)?;
    if style.bold {
        write!(out, r#" stroke="{}" stroke-width="{}""#, style.colour, BOLD_OUTLINE * style.size)?;
    }
    write!(out, ">")?;
    for (span, width) in spans.iter().zip(widths) {
        let start = if style.upward { [x, y - offset] } else { [x + offset, y] };
        svg::write_text(start, &span.text, &style.aligned(Align::Start), out)?;
        offset += width;
    }
    write!(out, "</g>")
}
