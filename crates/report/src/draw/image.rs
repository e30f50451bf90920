//! Drawings as pixels.

use ab_glyph_rasterizer::{Point, Rasterizer, point};

use super::path::Step;
use super::{Colour, Drawing, Mark, Path, Spot};

/// The rasteriser cuts curves coarsely, so it gets them in this many straight pieces.
const CURVE_PIECES: u8 = 8;

/// A picture in pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Red, green and blue of each pixel, row by row from the top left.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    /// A drawing, enlarged by `scale`, on a ground of one colour.
    pub fn of(drawing: &Drawing, scale: f64, ground: Colour) -> Self {
        let [width, height] =
            [drawing.width, drawing.height].map(|side| (side * scale).ceil() as usize);
        let mut image = Self { width, height, pixels: vec![ground.0; width * height] };
        image.paint(drawing, [0.0; 2], scale);
        image
    }

    /// Paints a drawing with its top left corner on a pixel.
    pub fn paint(&mut self, drawing: &Drawing, [left, top]: Spot, scale: f64) {
        for mark in &drawing.marks {
            let (path, colour, opacity) = match mark {
                Mark::Fill { path, colour, opacity, .. } => (path, *colour, *opacity),
                Mark::Stroke { path, colour, width } => (&path.thickened(*width), *colour, 1.0),
                Mark::Text { spot, text, lettering } => {
                    (&lettering.outline(*spot, text), lettering.colour, 1.0)
                }
            };
            self.fill(&path.mapped(&|[x, y]| [left + scale * x, top + scale * y]), colour, opacity);
        }
    }

    /// Copies in an image that lies wholly inside this one.
    pub fn paste(&mut self, other: &Self, [left, top]: [usize; 2]) {
        for (y, row) in other.pixels.chunks(other.width).enumerate() {
            self.pixels[(top + y) * self.width + left..][..other.width].copy_from_slice(row);
        }
    }

    fn fill(&mut self, path: &Path, colour: Colour, opacity: f64) {
        if path.0.is_empty() {
            return;
        }

        // The rasteriser cannot clip, so it gets a box that holds the whole path.
        let along = |axis: usize| path.spots().map(move |spot| spot[axis]);
        let [left, top] = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min).floor() - 1.0);
        let [right, bottom] = [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max).ceil() + 1.0);
        let mut rasterizer = Rasterizer::new((right - left) as usize, (bottom - top) as usize);
        trace(&path.mapped(&|[x, y]| [x - left, y - top]), &mut rasterizer);

        rasterizer.for_each_pixel_2d(|x, y, cover| {
            if cover < 0.002 {
                return;
            }
            let [x, y] =
                [left as isize + x as isize, top as isize + y as isize].map(|at| at as usize);
            if x < self.width && y < self.height {
                let pixel = &mut self.pixels[y * self.width + x];
                *pixel = match opacity * f64::from(cover.min(1.0)) {
                    0.998.. => colour.0,
                    share => Colour(*pixel).towards(colour, share).0,
                };
            }
        });
    }
}

/// Closes each part of the path.
fn trace(path: &Path, rasterizer: &mut Rasterizer) {
    let rough = |[x, y]: Spot| -> Point { point(x as f32, y as f32) };
    let mut start = [0.0; 2];
    let mut pen = [0.0; 2];
    let mut line = |pen: &mut Spot, to: Spot| {
        rasterizer.draw_line(rough(*pen), rough(to));
        *pen = to;
    };

    for step in &path.0 {
        match *step {
            Step::Move(spot) => {
                line(&mut pen, start);
                start = spot;
                pen = spot;
            }
            Step::Line(spot) => line(&mut pen, spot),
            Step::Curve([first, second, end]) => {
                let from = pen;
                for piece in 1..=CURVE_PIECES {
                    let t = f64::from(piece) / f64::from(CURVE_PIECES);
                    let u = 1.0 - t;
                    let at = |axis: usize| {
                        u * u * (u * from[axis] + 3.0 * t * first[axis])
                            + t * t * (3.0 * u * second[axis] + t * end[axis])
                    };
                    line(&mut pen, [at(0), at(1)]);
                }
            }
        }
    }
    line(&mut pen, start);
}
