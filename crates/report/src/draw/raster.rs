//! Paints drawings on images, at one pixel to the unit.
//!
//! The frames of a game repeat the same few stones, cards and numbers. So resvg renders each
//! distinct element once, and its pixels are kept for wherever it comes again.

use std::cell::RefCell;
use std::collections::HashMap;

use resvg::tiny_skia::{Pixmap, PremultipliedColorU8, Transform};

use super::{Colour, Drawing, Element, Fonts, Image, Point, tree};

/// A cache that holds more bytes than this is emptied.
const MAX_CACHE_BYTES: usize = 8 << 20;

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl Image {
    /// A drawing on a background of one colour.
    pub(crate) fn of_drawing(drawing: &Drawing, background: Colour) -> Self {
        let width = drawing.width.ceil() as usize;
        let height = drawing.height.ceil() as usize;
        let mut image = Self::filled(width, height, background);
        image.paint(drawing, [0.0, 0.0]);
        image
    }

    /// Paints a drawing with its top left corner on a pixel. A letter that no font has stays blank.
    pub(crate) fn paint(&mut self, drawing: &Drawing, [left, top]: Point) {
        for element in &drawing.elements {
            let Some([x, y]) = origin(element) else { continue };
            let at_origin = element.transformed([-x, -y], 1.0);
            CACHE.with_borrow_mut(|cache| {
                if let Some(bitmap) = cache.render(at_origin) {
                    bitmap.blend_onto(self, (left + x) as isize, (top + y) as isize);
                }
            });
        }
    }
}

/// The pixel in which an element starts. An empty one has none.
fn origin(element: &Element) -> Option<Point> {
    let [x, y] = match element {
        Element::Fill { path, .. } | Element::Stroke { path, .. } => path.start()?,
        Element::Text { anchor, .. } => *anchor,
    };
    Some([x.floor(), y.floor()])
}

#[derive(Default)]
struct Cache {
    /// An element that paints nothing has no bitmap.
    bitmaps: HashMap<Element, Option<Bitmap>>,
    bytes: usize,
    /// Those in which its texts are set.
    fonts: Fonts,
}

impl Cache {
    fn render(&mut self, element: Element) -> Option<&Bitmap> {
        let fonts = Fonts::current();
        if self.bytes > MAX_CACHE_BYTES || self.fonts != fonts {
            *self = Self { fonts, ..Self::default() };
        }
        let entry = self.bitmaps.entry(element).or_insert_with_key(|element| {
            let bitmap = Bitmap::render(element);
            let pixel_bytes = bitmap.as_ref().map_or(0, |bitmap| bitmap.pixmap.data().len());
            self.bytes += size_of::<Element>() + pixel_bytes;
            bitmap
        });
        entry.as_ref()
    }
}

/// The pixels of one element, and where their corner lies from the element's origin.
struct Bitmap {
    pixmap: Pixmap,
    left: isize,
    top: isize,
}

impl Bitmap {
    fn render(element: &Element) -> Option<Self> {
        let tree = tree::of_element(element);
        let bounds = tree.root().abs_stroke_bounding_box();
        let left = bounds.left().floor();
        let top = bounds.top().floor();
        let width = bounds.right().ceil() - left;
        let height = bounds.bottom().ceil() - top;

        let mut pixmap = Pixmap::new(width as u32, height as u32)?;
        resvg::render(&tree, Transform::from_translate(-left, -top), &mut pixmap.as_mut());
        Some(Self { pixmap, left: left as isize, top: top as isize })
    }

    /// Blends the bitmap in with the element's origin at `x`, `y`, as far as it lies in the image.
    fn blend_onto(&self, image: &mut Image, x: isize, y: isize) {
        let left = x + self.left;
        let top = y + self.top;
        let source_rows = self.pixmap.pixels().chunks(self.pixmap.width() as usize);
        let source_rows = source_rows.skip((-top).max(0) as usize);
        let target_rows = image.pixels.chunks_mut(image.width).skip(top.max(0) as usize);

        for (source_row, target_row) in source_rows.zip(target_rows) {
            let sources = source_row.get((-left).max(0) as usize..).unwrap_or_default();
            let targets = target_row.get_mut(left.max(0) as usize..).unwrap_or_default();
            for (source, target) in sources.iter().zip(targets) {
                blend(*source, target);
            }
        }
    }
}

/// Porter and Duff's "source over", onto an opaque pixel.
fn blend(source: PremultipliedColorU8, target: &mut [u8; 3]) {
    let colour = [source.red(), source.green(), source.blue()];
    match source.alpha() {
        0 => {}
        u8::MAX => *target = colour,
        alpha => {
            for (below, above) in target.iter_mut().zip(colour) {
                let remaining = (u16::from(*below) * u16::from(u8::MAX - alpha) + 127) / 255;
                *below = above.saturating_add(remaining as u8);
            }
        }
    }
}
