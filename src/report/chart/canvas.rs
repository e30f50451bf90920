//! An SVG picture that grows downwards. It uses plain attributes, which every converter reads.

use unicode_width::UnicodeWidthStr;

use super::scale::Scale;
use crate::report::markup::escape;
use crate::report::tables::section::shorten;

pub(super) const INK: &str = "#1f2430";
pub(super) const FAINT: &str = "#5d6572";
pub(super) const GRID: &str = "#e3e6ea";
/// The free room at the picture's edges.
pub(super) const MARGIN: f64 = 8.0;
pub(super) const LINE_HEIGHT: f64 = 17.0;
/// A generous mean for the 12-pixel font, whose true widths only the viewer knows.
const LETTER_WIDTH: f64 = 6.4;

/// The colours of Okabe and Ito, which colour-blind readers can tell apart, without their yellow.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
/// A circle, a square, a triangle and a diamond, for print without colour.
const MARKERS: [&str; 4] = [
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
    "m-3-3h6v6h-6z",
    "m0-4.4l4.2 7.4h-8.4z",
    "m0-4.4l4.4 4.4l-4.4 4.4l-4.4-4.4z",
];

/// From the left, and from the top.
pub(super) type Spot = [f64; 2];

/// The look of one series.
pub(super) struct Pen {
    pub colour: String,
    marker: &'static str,
}

impl Pen {
    /// Many series are mostly the steps of a number, so their colours run from blue to orange.
    pub fn of(series: usize, count: usize) -> Self {
        let colour = if count <= COLOURS.len() {
            COLOURS[series].to_owned()
        } else {
            let stops = [[48.0, 18.0, 110.0], [20.0, 150.0, 150.0], [240.0, 150.0, 0.0]];
            let along = 2.0 * series as f64 / (count - 1) as f64;
            let stop = usize::from(along > 1.0);
            let [red, green, blue] = [0, 1, 2].map(|part| {
                let (from, to) = (stops[stop][part], stops[stop + 1][part]);
                (from + (to - from) * (along - stop as f64)) as u8
            });
            format!("#{red:02x}{green:02x}{blue:02x}")
        };
        Self { colour, marker: MARKERS[series % MARKERS.len()] }
    }
}

pub(in crate::report) struct Canvas {
    pub(super) width: f64,
    /// How far down it is filled.
    pub(super) height: f64,
    elements: Vec<String>,
}

pub(super) fn text_width(text: &str) -> f64 {
    text.width() as f64 * LETTER_WIDTH
}

/// A text that is cut to fit a width.
pub(super) fn fitted(text: &str, width: f64) -> String {
    shorten(text, ((width / LETTER_WIDTH) as usize).max(3))
}

/// The outline through some spots.
pub(super) fn path(spots: impl IntoIterator<Item = Spot>) -> String {
    let spots: Vec<_> = spots.into_iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", spots.join(" "))
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { width, height: MARGIN, elements: Vec::new() }
    }

    /// Adds small print at the bottom.
    pub fn remark(&mut self, text: &str) {
        // The print is a twelfth smaller than the rest.
        let room = (self.width - 2.0 * MARGIN) * 12.0 / 11.0;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if text_width(line) + text_width(word) < room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(fitted(word, room)),
            }
        }

        for line in lines {
            self.height += 14.0;
            self.text([MARGIN, self.height], &format!(r#"font-size="11" fill="{FAINT}""#), &line);
        }
        self.height += MARGIN;
    }

    /// The whole picture, with a name for those who cannot see it.
    pub fn finish(self, name: &str) -> String {
        let (width, height) = (self.width, (self.height + MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"{INK}\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}\n</svg>",
            escape(name),
            self.elements.join("\n")
        )
    }

    pub(super) fn text(&mut self, [x, y]: Spot, style: &str, text: &str) {
        let text = escape(text);
        self.elements.push(format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#));
    }

    /// Text that reads upwards, centred on a spot.
    pub(super) fn upright_text(&mut self, spot @ [x, y]: Spot, text: &str) {
        let style = format!(r#"text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#);
        self.text(spot, &style, text);
    }

    pub(super) fn stroke(&mut self, path: &str, colour: &str, width: f64, dashed: bool) {
        let dashes = if dashed { r#" stroke-dasharray="5 3""# } else { "" };
        self.elements.push(format!(
            r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"{dashes}/>"#
        ));
    }

    pub(super) fn line(&mut self, from: Spot, to: Spot, colour: &str) {
        self.stroke(&path([from, to]), colour, 1.0, false);
    }

    pub(super) fn shade(&mut self, path: &str, colour: &str) {
        self.elements.push(format!(r#"<path d="{path}z" fill="{colour}" fill-opacity="0.17"/>"#));
    }

    pub(super) fn marker(&mut self, spot: Spot, Pen { colour, marker }: &Pen, tip: &str) {
        let (start, tip) = (path([spot]), escape(tip));
        self.elements.push(format!(
            r#"<path d="{start}{marker}" fill="{colour}"><title>{tip}</title></path>"#
        ));
    }

    pub(super) fn cross(&mut self, spot: Spot, colour: &str) {
        self.stroke(&format!("{}m-4-4l8 8m0-8l-8 8", path([spot])), colour, 1.4, false);
    }

    /// The ticks and the title below a plot. A label that would touch the one before is left out.
    pub(super) fn bottom_axis(&mut self, scale: &Scale, span: [f64; 2], y: f64, title: &str) {
        let mut taken = f64::NEG_INFINITY;
        for (value, label) in &scale.ticks {
            let (x, half) = (scale.place(*value, span), text_width(label) / 2.0);
            self.line([x, y], [x, y + 4.0], FAINT);
            if x - half > taken + 3.0 {
                let middle = x.min(self.width - half - 1.0);
                self.text([middle, y + 17.0], r#"text-anchor="middle""#, label);
                taken = x + half;
            }
        }

        let middle = (span[0] + span[1]) / 2.0;
        let title = fitted(title, 2.0 * middle.min(self.width - middle));
        self.text([middle, y + 35.0], r#"text-anchor="middle""#, &title);
    }
}
