//! Drawings as SVG with live text. It uses plain attributes, which every converter reads.

use std::fmt::{self, Display, Formatter, Write};

use super::path::round;
use super::{Align, Colour, Drawing, Element, Fonts, Point, TextStyle};

impl Drawing {
    /// The drawing as an SVG document. `name` says what it shows, for those who cannot see it.
    pub fn to_svg(&self, name: &str) -> String {
        let content = fmt::from_fn(|out| {
            writeln!(out, "{}", background(self))?;
            for element in &self.elements {
                writeln!(out, "{element}")?;
            }
            Ok(())
        });
        document(self.width, self.height, name, content)
    }
}

/// The root element around some content. It sets the style of [`TextStyle::PLAIN`].
pub(super) fn document(width: f64, height: f64, name: &str, content: impl Display) -> String {
    let width = width.ceil();
    let height = height.ceil();
    let name = escaped(name);
    let TextStyle { size, colour, .. } = TextStyle::PLAIN;
    let chosen = Fonts::current()
        .chosen_family()
        .map(|family| format!("'{}', ", escaped(&family.replace(['\'', '\\'], ""))));
    let chosen = chosen.unwrap_or_default();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{name}\" \
         font-family=\"{chosen}Helvetica, Arial, sans-serif\" font-size=\"{size}\" fill=\"{colour}\" \
         stroke-linejoin=\"round\">\n{content}</svg>"
    )
}

/// The white rectangle below a drawing's elements.
pub(super) fn background(drawing: &Drawing) -> String {
    let width = drawing.width.ceil();
    let height = drawing.height.ceil();
    format!(r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Colour::WHITE)
}

/// As SVG writes it.
impl Display for Element {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Fill { path, colour, opacity, tip } => {
                write!(out, r#"<path d="{path}" fill="{colour}""#)?;
                if *opacity < 1.0 {
                    write!(out, r#" fill-opacity="{opacity}""#)?;
                }
                if tip.is_empty() {
                    write!(out, "/>")
                } else {
                    write!(out, "><title>{}</title></path>", escaped(tip))
                }
            }
            Self::Stroke { path, colour, width } => {
                let width = round(*width);
                write!(
                    out,
                    r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#
                )
            }
            Self::Text { anchor, text, style } => write_text(*anchor, text, style, out),
        }
    }
}

/// Writes a text element, with those attributes that differ from the root's.
pub(super) fn write_text(
    [x, y]: Point,
    text: &str,
    style: &TextStyle,
    out: &mut Formatter,
) -> fmt::Result {
    let x = round(x);
    let y = round(y);
    write!(out, r#"<text x="{x}" y="{y}""#)?;
    if style.size != TextStyle::PLAIN.size {
        write!(out, r#" font-size="{}""#, round(style.size))?;
    }
    if style.colour != TextStyle::PLAIN.colour {
        write!(out, r#" fill="{}""#, style.colour)?;
    }
    match style.align {
        Align::Start => {}
        Align::Middle => write!(out, r#" text-anchor="middle""#)?,
        Align::End => write!(out, r#" text-anchor="end""#)?,
    }
    if style.bold {
        write!(out, r#" font-weight="bold""#)?;
    }
    if style.upward {
        write!(out, r#" transform="rotate(-90 {x} {y})""#)?;
    }
    write!(out, ">{}</text>", escaped(text))
}

/// Whether a character is one that XML cannot hold, or that a terminal would obey.
pub fn is_unprintable(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

/// A text as it is written between tags or in a quoted attribute.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |out| {
        for character in text.chars() {
            match character {
                '&' => out.write_str("&amp;")?,
                '<' => out.write_str("&lt;")?,
                '>' => out.write_str("&gt;")?,
                '"' => out.write_str("&quot;")?,
                '\'' => out.write_str("&#39;")?,
                _ if is_unprintable(character) => out.write_char(' ')?,
                _ => out.write_char(character)?,
            }
        }
        Ok(())
    })
}
