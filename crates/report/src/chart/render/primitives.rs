//! What every chart is made of: pens, markers and wrapped labels.

use arena_lab::table::text::shorten;

use crate::draw::{Align, Colour, Drawing, Element, Path, Point, TextStyle};

pub(super) const GRID: Colour = Colour::hex(0xe3e6ea);
/// The free room at the picture's edges.
pub(super) const MARGIN: f64 = 8.0;
pub(super) const LINE_HEIGHT: f64 = 15.0;
pub(super) const PLAIN: TextStyle = TextStyle::PLAIN;
pub(super) const CENTRED: TextStyle = PLAIN.aligned(Align::Middle);
pub(super) const FLUSH_RIGHT: TextStyle = PLAIN.aligned(Align::End);
pub(super) const SMALL_PRINT: TextStyle = TextStyle::new(11.0, Colour::FAINT);
const TITLE: TextStyle = TextStyle::new(15.0, Colour::INK).aligned(Align::Middle).bold();
const TITLE_LINE_HEIGHT: f64 = 20.0;

/// Labels wrap, so only an absurd one is cut.
const LONGEST_LABEL: usize = 240;

/// The colours of Okabe and Ito, which colour-blind readers can tell apart, without their yellow.
const COLOURS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x333333];

/// The look of one series.
pub(super) struct Pen {
    pub colour: Colour,
    series: usize,
}

impl Pen {
    /// Many series are mostly the steps of a number, so their colours run from blue to orange.
    pub fn of(series: usize, count: usize) -> Self {
        let colour = if count <= COLOURS.len() {
            Colour::hex(COLOURS[series])
        } else {
            let stops = [0x5b3fb0, 0x149696, 0xf09600].map(Colour::hex);
            let along = 2.0 * series as f64 / (count - 1) as f64;
            let stop = usize::from(along > 1.0);
            stops[stop].towards(stops[stop + 1], along - stop as f64)
        };
        Self { colour, series }
    }

    /// A circle, a square, a triangle or a diamond, for print without colour.
    pub fn marker(&self, [x, y]: Point, scale: f64, tip: &str) -> Element {
        let shape = match self.series % 4 {
            0 => Path::disc([0.0; 2], 3.4),
            1 => Path::rectangle([-3.0; 2], [3.0; 2]),
            2 => Path::through(&[[0.0, -4.4], [4.2, 3.0], [-4.2, 3.0]]),
            _ => Path::through(&[[0.0, -4.4], [4.4, 0.0], [0.0, 4.4], [-4.4, 0.0]]),
        };
        let path = shape.mapped(&|[right, down]| [x + scale * right, y + scale * down]);
        Element::Fill { path, colour: self.colour, opacity: 1.0, tip: tip.to_owned() }
    }
}

pub(super) fn line(from: Point, to: Point, colour: Colour, drawing: &mut Drawing) {
    drawing.stroke(Path::through(&[from, to]), colour, 1.0);
}

pub(super) fn cross([x, y]: Point, colour: Colour, drawing: &mut Drawing) {
    let bar = |rise: f64| Path::through(&[[x - 4.0, y - rise], [x + 4.0, y + rise]]);
    drawing.stroke(bar(4.0).and(bar(-4.0)), colour, 1.4);
}

/// A label in as many lines as it takes to fit a width.
pub(super) fn wrapped(text: &str, style: TextStyle, width: f64) -> Vec<String> {
    style.wrap(&shorten(text, LONGEST_LABEL), width)
}

/// A label on one line, without as much of its middle as it takes to fit a width.
pub(super) fn shortened(text: &str, style: TextStyle, width: f64) -> String {
    let mut cuts = (1..=LONGEST_LABEL).rev().map(|limit| shorten(text, limit));
    cuts.find(|cut| style.width(cut) <= width).unwrap_or_default()
}

/// Writes lines from a baseline on, and returns the room that they take.
pub(super) fn write_lines(
    lines: &[String],
    [x, y]: Point,
    style: TextStyle,
    drawing: &mut Drawing,
) -> f64 {
    for (index, line) in lines.iter().enumerate() {
        let offset = LINE_HEIGHT * index as f64;
        let anchor = if style.upward { [x + offset, y] } else { [x, y + offset] };
        drawing.text(anchor, style, line);
    }
    LINE_HEIGHT * lines.len() as f64
}

/// Adds a title at the bottom, for the chart that follows.
pub(super) fn title(text: &str, drawing: &mut Drawing) {
    if !text.is_empty() {
        for line in TITLE.wrap(text, drawing.width - 2.0 * MARGIN) {
            drawing.height += TITLE_LINE_HEIGHT;
            drawing.text([drawing.width / 2.0, drawing.height - 5.0], TITLE, &line);
        }
        drawing.height += MARGIN;
    }
}

/// Adds any small print at the bottom, and a margin.
pub(super) fn small_print(text: &str, drawing: &mut Drawing) {
    if !text.is_empty() {
        let lines = SMALL_PRINT.wrap(text, drawing.width - 2.0 * MARGIN);
        drawing.height +=
            write_lines(&lines, [MARGIN, drawing.height + 12.0], SMALL_PRINT, drawing);
    }
    drawing.height += MARGIN;
}
