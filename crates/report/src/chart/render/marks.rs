//! What every chart is made of: pens, markers, wrapped labels and the bottom axis.

use arena_lab::table::text::shorten;

use crate::chart::scale::Scale;
use crate::draw::{Align, Colour, Drawing, Lettering, Mark, Path, Spot};

pub(super) const GRID: Colour = Colour::hex(0xe3e6ea);
/// The free room at the picture's edges.
pub(super) const MARGIN: f64 = 8.0;
pub(super) const LINE_HEIGHT: f64 = 15.0;
pub(super) const PLAIN: Lettering = Lettering::PLAIN;
pub(super) const CENTRED: Lettering = PLAIN.aligned(Align::Middle);
pub(super) const FLUSH_RIGHT: Lettering = PLAIN.aligned(Align::End);
pub(super) const SMALL_PRINT: Lettering = Lettering::new(11.0, Colour::FAINT);

/// Labels wrap, so only an absurd one is cut.
const LONGEST_LABEL: usize = 240;
/// The least room between the labels of two ticks.
const TICK_GAP: f64 = 8.0;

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
    pub fn marker(&self, [x, y]: Spot, scale: f64, tip: &str) -> Mark {
        let shape = match self.series % 4 {
            0 => Path::disc([0.0; 2], 3.4),
            1 => Path::rectangle([-3.0; 2], [3.0; 2]),
            2 => Path::through(&[[0.0, -4.4], [4.2, 3.0], [-4.2, 3.0]]),
            _ => Path::through(&[[0.0, -4.4], [4.4, 0.0], [0.0, 4.4], [-4.4, 0.0]]),
        };
        let path = shape.mapped(&|[right, down]| [x + scale * right, y + scale * down]);
        Mark::Fill { path, colour: self.colour, opacity: 1.0, tip: tip.to_owned() }
    }
}

pub(super) fn line(from: Spot, to: Spot, colour: Colour, drawing: &mut Drawing) {
    drawing.stroke(Path::through(&[from, to]), colour, 1.0);
}

pub(super) fn cross([x, y]: Spot, colour: Colour, drawing: &mut Drawing) {
    let bar = |rise: f64| Path::through(&[[x - 4.0, y - rise], [x + 4.0, y + rise]]);
    drawing.stroke(bar(4.0).and(bar(-4.0)), colour, 1.4);
}

/// A label in as many lines as it takes to fit a width.
pub(super) fn wrapped(text: &str, lettering: Lettering, width: f64) -> Vec<String> {
    lettering.wrap(&shorten(text, LONGEST_LABEL), width)
}

/// Writes lines from a baseline on, and returns the room that they take.
pub(super) fn write(
    lines: &[String],
    [x, y]: Spot,
    lettering: Lettering,
    drawing: &mut Drawing,
) -> f64 {
    for (index, line) in lines.iter().enumerate() {
        let offset = LINE_HEIGHT * index as f64;
        drawing.text(
            if lettering.upward { [x + offset, y] } else { [x, y + offset] },
            lettering,
            line,
        );
    }
    LINE_HEIGHT * lines.len() as f64
}

/// Adds small print at the bottom.
pub(super) fn remark(text: &str, drawing: &mut Drawing) {
    let lines = SMALL_PRINT.wrap(text, drawing.width - 2.0 * MARGIN);
    drawing.height += write(&lines, [MARGIN, drawing.height + 12.0], SMALL_PRINT, drawing) + MARGIN;
}

/// The ticks and the title below a plot. Returns how far down they reach.
pub(super) fn bottom_axis(
    scale: &Scale,
    span: [f64; 2],
    y: f64,
    title: &str,
    drawing: &mut Drawing,
) -> f64 {
    let mut labels = Vec::new();
    for (value, text) in &scale.ticks {
        let x = scale.place(*value, span);
        let half = PLAIN.width(text) / 2.0;
        line([x, y], [x, y + 4.0], Colour::FAINT, drawing);
        let middle = x.max(half + 1.0).min(drawing.width - half - 1.0);
        labels.push(TickLabel { text, left: middle - half, right: middle + half });
    }
    for TickLabel { text, left, right } in thinned(&labels) {
        drawing.text([(left + right) / 2.0, y + 17.0], CENTRED, text);
    }

    let lines = wrapped(title, CENTRED, span[1] - span[0] + 2.0 * MARGIN);
    y + 27.0 + write(&lines, [(span[0] + span[1]) / 2.0, y + 35.0], CENTRED, drawing)
}

#[derive(Clone, Copy)]
struct TickLabel<'a> {
    text: &'a str,
    left: f64,
    right: f64,
}

/// Every label or every second, if they then stand apart; or else each one that finds room.
fn thinned<'a>(labels: &[TickLabel<'a>]) -> Vec<TickLabel<'a>> {
    let touches = |a: &TickLabel, b: &TickLabel| b.left < a.right + TICK_GAP;
    let every = |stride: usize| labels.iter().copied().step_by(stride).collect::<Vec<_>>();
    let is_clear =
        |labels: &Vec<TickLabel>| !labels.windows(2).any(|pair| touches(&pair[0], &pair[1]));

    [1, 2].map(every).into_iter().find(is_clear).unwrap_or_else(|| {
        let mut kept = labels.to_vec();
        kept.dedup_by(|next, last| touches(last, next));
        kept
    })
}
