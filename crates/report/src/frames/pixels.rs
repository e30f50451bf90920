//! A picture of pixels as a drawing, with one shape for each colour.

use std::collections::BTreeMap;

use arena_core::model::Image;

use crate::draw::{Colour, Drawing, Path};

/// A small image is enlarged to about this many CSS pixels.
const TARGET_SIDE: usize = 480;

pub(super) fn draw(image: &Image) -> Drawing {
    let rows: Vec<_> = image.pixels.chunks(image.width).collect();
    let scale = (TARGET_SIDE / image.width.max(rows.len())).max(1) as f64;

    // A band of equal rows is cut into runs of equal pixels.
    let mut shapes: BTreeMap<Colour, Path> = BTreeMap::new();
    let mut top = 0.0;
    for band in rows.chunk_by(|a, b| a == b) {
        let height = scale * band.len() as f64;
        let mut left = 0.0;
        for run in band[0].chunk_by(|a, b| a == b) {
            let width = scale * run.len() as f64;
            let shape = shapes.entry(Colour(run[0])).or_default();
            shape.append(&Path::rectangle([left, top], [left + width, top + height]));
            left += width;
        }
        top += height;
    }

    let mut drawing = Drawing::new(scale * image.width as f64, top);
    for (colour, shape) in shapes {
        drawing.fill(shape, colour);
    }
    drawing
}
