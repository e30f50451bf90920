//! A frame with the words that make it stand alone on a slide: title, caption and key.

use arena_core::model::{Frame, KeyEntry};

use super::{Scene, Sprites, Surface, sample};
use crate::draw::{Align, Colour, Drawing, Image, Lettering, Spot};

const MARGIN: f64 = 12.0;
/// A small board still leaves this much room for the words.
const MIN_WIDTH: f64 = 420.0;
const LINE: f64 = 20.0;
const KEY_LINE: f64 = 26.0;
const SAMPLE: f64 = 22.0;
const WORDS: Lettering = Lettering::new(15.0, Colour::INK);
const SMALL: Lettering = Lettering::new(13.0, Colour::FAINT);

/// A layout that all the frames of one game share.
pub struct Poster {
    /// What never changes: the title and the key.
    fixed: Drawing,
    surface: Surface,
    scene_top: f64,
    caption_top: f64,
    caption_width: f64,
    /// The last backdrop, and its pixels with those of what never changes.
    painted: Option<(Drawing, Image)>,
    sprites: Sprites,
}

impl Poster {
    /// Makes room for each of `frames`, and for a counter as long as `counter`.
    pub fn new(
        title: &str,
        key: &[KeyEntry],
        surface: Surface,
        frames: &mut dyn Iterator<Item = Frame>,
        counter: &str,
    ) -> Self {
        let mut width = MIN_WIDTH;
        let mut height = 0.0_f64;
        let mut captions = Vec::new();
        for frame in frames {
            let backdrop = Scene::new(&frame.picture, surface).backdrop;
            width = width.max(backdrop.width);
            height = height.max(backdrop.height);
            captions.push(frame.caption);
        }

        let mut fixed = Drawing::new(width.ceil() + 2.0 * MARGIN, MARGIN / 2.0);
        for line in SMALL.wrap(title, width) {
            fixed.height += LINE - 2.0;
            fixed.text([MARGIN, fixed.height - 3.0], SMALL, &line);
        }

        let scene_top = fixed.height + MARGIN / 2.0;
        let caption_top = scene_top + height.ceil() + 2.0;
        let caption_width = width - SMALL.width(counter) - MARGIN;
        let lines = captions.iter().map(|caption| WORDS.wrap(caption, caption_width).len()).max();
        fixed.height = caption_top + LINE * lines.unwrap_or(1) as f64 + MARGIN;
        add_key(key, surface, &mut fixed);

        let painted = None;
        let sprites = Sprites::new();
        Self { fixed, surface, scene_top, caption_top, caption_width, painted, sprites }
    }

    pub fn drawing(&self, frame: &Frame, counter: &str) -> Drawing {
        let scene = Scene::new(&frame.picture, self.surface);
        let mut drawing = self.fixed.clone();
        drawing.place(&scene.drawing(), self.corner(&scene), 1.0);
        drawing.marks.extend(self.words(frame, counter).marks);
        drawing
    }

    /// The same picture as [`Poster::drawing`], made quickly.
    pub fn image(&mut self, frame: &Frame, counter: &str) -> Image {
        let scene = Scene::new(&frame.picture, self.surface);
        let corner = self.corner(&scene);
        self.painted.take_if(|(backdrop, _)| *backdrop != scene.backdrop);
        let (_, below) = self.painted.get_or_insert_with(|| {
            let mut image = Image::of(&self.fixed, 1.0, Colour::WHITE);
            image.paint(&scene.backdrop, corner, 1.0);
            (scene.backdrop.clone(), image)
        });

        let mut image = below.clone();
        scene.paint_pieces(&mut image, corner, &mut self.sprites);
        image.paint(&self.words(frame, counter), [0.0; 2], 1.0);
        image
    }

    fn corner(&self, scene: &Scene) -> Spot {
        [((self.fixed.width - scene.backdrop.width) / 2.0).floor(), self.scene_top]
    }

    fn words(&self, frame: &Frame, counter: &str) -> Drawing {
        let mut words = Drawing::default();
        let right = self.fixed.width - MARGIN;
        words.text([right, self.caption_top + LINE], SMALL.aligned(Align::End), counter);
        for (number, line) in (1..).zip(WORDS.wrap(&frame.caption, self.caption_width)) {
            words.text([MARGIN, self.caption_top + LINE * f64::from(number)], WORDS, &line);
        }
        words
    }
}

/// Adds the entries at the bottom, in as many lines as they take.
fn add_key(key: &[KeyEntry], surface: Surface, drawing: &mut Drawing) {
    let lettering = Lettering { colour: Colour::INK, ..SMALL };
    let right = drawing.width - MARGIN;
    let mut x = f64::INFINITY;
    for KeyEntry { tile, text } in key {
        let indent = if tile.is_some() { SAMPLE + 5.0 } else { 0.0 };
        for (index, line) in lettering.wrap(text, right - MARGIN - indent).iter().enumerate() {
            let width = indent + lettering.width(line);
            if index > 0 || x + width > right {
                x = MARGIN;
                drawing.height = drawing.height + KEY_LINE;
            }

            let top = drawing.height - KEY_LINE;
            if let Some(tile) = tile.filter(|_| index == 0) {
                drawing.place(&sample(tile, surface, SAMPLE), [x, top], 1.0);
            }
            drawing.text([x + indent, top + 16.0], lettering, line);
            x += width + 16.0;
        }
    }
    drawing.height += MARGIN / 2.0;
}
