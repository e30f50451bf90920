//! The horizontal axis of a chart.

use super::primitives::{CENTRED, MARGIN, PLAIN, line, wrapped, write_lines};
use crate::chart::scale::{Scale, Tick};
use crate::draw::{Colour, Drawing};

/// The least room between the labels of two ticks.
const TICK_GAP: f64 = 8.0;

/// The ticks and the title below a plot. Returns how far down they reach.
pub(super) fn draw_bottom(
    scale: &Scale,
    span: [f64; 2],
    y: f64,
    title: &str,
    drawing: &mut Drawing,
) -> f64 {
    let mut labels = Vec::new();
    for Tick { value, label: text } in &scale.ticks {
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
    y + 27.0 + write_lines(&lines, [(span[0] + span[1]) / 2.0, y + 35.0], CENTRED, drawing)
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
    for stride in [1, 2] {
        let kept: Vec<_> = labels.iter().copied().step_by(stride).collect();
        if !kept.windows(2).any(|pair| touches(&pair[0], &pair[1])) {
            return kept;
        }
    }

    let mut kept = labels.to_vec();
    kept.dedup_by(|next, last| touches(last, next));
    kept
}
