//! SVG with live text. It uses plain attributes, which every converter reads.

use crate::draw::path::brief;
use crate::draw::{Align, Colour, Drawing, Lettering, Mark};

/// The whole picture, with a name for those who cannot see it.
pub fn text(drawing: &Drawing, name: &str) -> String {
    let width = drawing.width.ceil();
    let height = drawing.height.ceil();
    let Lettering { size, colour, .. } = Lettering::PLAIN;
    let elements: Vec<_> = drawing.marks.iter().map(element).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" \
         font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{size}\" fill=\"{colour}\" \
         stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n{}\n</svg>",
        escape(name),
        Colour::WHITE,
        elements.join("\n")
    )
}

fn element(mark: &Mark) -> String {
    let optional = |is_needed: bool, text: String| if is_needed { text } else { String::new() };
    match mark {
        Mark::Fill { path, colour, opacity, tip } => {
            let opacity = optional(*opacity < 1.0, format!(r#" fill-opacity="{opacity}""#));
            let start = format!(r#"<path d="{path}" fill="{colour}"{opacity}"#);
            if tip.is_empty() {
                start + "/>"
            } else {
                format!("{start}><title>{}</title></path>", escape(tip))
            }
        }
        Mark::Stroke { path, colour, width } => {
            format!(
                r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{}"/>"#,
                brief(*width)
            )
        }
        Mark::Text { spot, text, lettering: Lettering { size, colour, align, bold, upward } } => {
            let [x, y] = spot.map(brief);
            let anchor = if *align == Align::End { "end" } else { "middle" };
            let style = [
                optional(
                    *size != Lettering::PLAIN.size,
                    format!(r#" font-size="{}""#, brief(*size)),
                ),
                optional(*colour != Lettering::PLAIN.colour, format!(r#" fill="{colour}""#)),
                optional(*align != Align::Start, format!(r#" text-anchor="{anchor}""#)),
                optional(*bold, r#" font-weight="bold""#.to_owned()),
                optional(*upward, format!(r#" transform="rotate(-90 {x} {y})""#)),
            ];
            format!(r#"<text x="{x}" y="{y}"{}>{}</text>"#, style.concat(), escape(text))
        }
    }
}

/// Makes any text stand for itself in SVG or HTML, between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            '\n' | '\t' => escaped.push(character),
            // XML has no way to write these.
            '\0'..' ' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }

    escaped
}
