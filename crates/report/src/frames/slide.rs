//! A frame with the words that let it stand alone: a title, any review's sentence, its caption, a
//! counter and the key.

use arena_core::model::{Error, KeyEntry};
use arena_core::text::words;

use super::scene::SpriteCache;
use super::{GameFrames, ICON_SIZE, Look, Scene, Surface, key_icon};
use crate::draw::{Align, Colour, Drawing, Image, Point, TextStyle, check_fonts};

const MARGIN: f64 = 12.0;
/// A small board still leaves this much room for the words.
const MIN_WIDTH: f64 = 420.0;
const TITLE_LINE_HEIGHT: f64 = 18.0;
const CAPTION_LINE_HEIGHT: f64 = 20.0;
const KEY_LINE_HEIGHT: f64 = 26.0;
/// Between two entries of the key.
const KEY_GAP: f64 = 16.0;
const TITLE_STYLE: TextStyle = TextStyle::new(13.0, Colour::FAINT);
const CAPTION_STYLE: TextStyle = TextStyle::new(15.0, Colour::INK);
const COUNTER_STYLE: TextStyle = TITLE_STYLE.aligned(Align::End);
const KEY_STYLE: TextStyle = TextStyle::new(13.0, Colour::INK);

/// A layout that some frames of one game share.
pub struct SlideLayout<'a> {
    game: &'a GameFrames<'a>,
    look: Look,
    /// What is the same in every frame: the title, the sentence and the key.
    template: Drawing,
    scene_top: f64,
    caption_top: f64,
    caption_width: f64,
}

impl<'a> SlideLayout<'a> {
    /// Makes room for each of the frames at `indices`.
    pub fn new(game: &'a GameFrames, title: &str, indices: &[usize]) -> Self {
        let look = game.look();
        let mut width = MIN_WIDTH;
        let mut scene_height = 0.0_f64;
        let mut captions = Vec::new();
        for &index in indices {
            let frame = game.frame(index);
            let background = Scene::new(&frame.picture, &[], look).background;
            width = width.max(background.width);
            scene_height = scene_height.max(background.height);
            captions.push(frame.caption);
        }

        let mut template = Drawing::new(width.ceil() + 2.0 * MARGIN, MARGIN / 2.0);
        for line in TITLE_STYLE.wrap(title, width) {
            template.height += TITLE_LINE_HEIGHT;
            template.text([MARGIN, template.height - 3.0], TITLE_STYLE, &line);
        }

        for line in game.sentence().iter().flat_map(|text| CAPTION_STYLE.wrap(text, width)) {
            template.height += CAPTION_LINE_HEIGHT;
            template.text([MARGIN, template.height - 2.0], CAPTION_STYLE, &line);
        }

        let scene_top = template.height + MARGIN / 2.0;
        let caption_top = scene_top + scene_height.ceil() + 2.0;
        let longest_counter = counter(game.move_count(), game.move_count());
        let caption_width = width - COUNTER_STYLE.width(&longest_counter) - MARGIN;
        let line_count = |caption: &String| CAPTION_STYLE.wrap(caption, caption_width).len();
        let caption_lines = captions.iter().map(line_count).max().unwrap_or(1);
        template.height = caption_top + CAPTION_LINE_HEIGHT * caption_lines as f64 + MARGIN;
        append_key(game.key(), look.surface, &mut template);

        Self { game, look, template, scene_top, caption_top, caption_width }
    }

    /// The slide of the game after `index` moves.
    pub fn drawing(&self, index: usize) -> Drawing {
        let frame = self.game.frame(index);
        let scene = Scene::new(&frame.picture, self.game.marks(index), self.look);
        let mut drawing = self.template.clone();
        drawing.place(&scene.drawing(), self.corner_of(&scene), 1.0);
        drawing.append(self.caption_and_counter(&frame.caption, index));
        drawing
    }

    fn corner_of(&self, scene: &Scene) -> Point {
        [((self.template.width - scene.background.width) / 2.0).floor(), self.scene_top]
    }

    fn caption_and_counter(&self, caption: &str, index: usize) -> Drawing {
        let mut drawing = Drawing::default();
        let mut baseline = self.caption_top + CAPTION_LINE_HEIGHT;
        let counter = counter(index, self.game.move_count());
        drawing.text([self.template.width - MARGIN, baseline], COUNTER_STYLE, &counter);
        for line in CAPTION_STYLE.wrap(caption, self.caption_width) {
            drawing.text([MARGIN, baseline], CAPTION_STYLE, &line);
            baseline += CAPTION_LINE_HEIGHT;
        }
        drawing
    }
}

fn counter(index: usize, move_count: usize) -> String {
    format!("move {} of {}", words::grouped(index as u64), words::grouped(move_count as u64))
}

/// Adds the entries at the bottom of a drawing, in as many lines as they take.
fn append_key(key: &[KeyEntry], surface: Surface, drawing: &mut Drawing) {
    let right = drawing.width - MARGIN;
    // No line has begun, so the first entry does not fit.
    let mut x = f64::INFINITY;
    for KeyEntry { icon, text } in key {
        let indent = if icon.is_some() { ICON_SIZE + 5.0 } else { 0.0 };
        for (index, line) in KEY_STYLE.wrap(text, right - MARGIN - indent).iter().enumerate() {
            let width = indent + KEY_STYLE.width(line);
            if index > 0 || x + width > right {
                x = MARGIN;
                drawing.height += KEY_LINE_HEIGHT;
            }

            let top = drawing.height - KEY_LINE_HEIGHT;
            if let Some(icon) = *icon
                && index == 0
            {
                drawing.place(&key_icon(icon, surface), [x, top], 1.0);
            }
            drawing.text([x + indent, top + 16.0], KEY_STYLE, line);
            x += width + KEY_GAP;
        }
    }
    drawing.height += MARGIN / 2.0;
}

/// Gives the slides of a layout in pixels, and paints only once what they have in common.
pub struct SlideRenderer<'a> {
    layout: SlideLayout<'a>,
    /// The background of the last scene.
    background: Drawing,
    /// The template with that background on it.
    base: Image,
    sprites: SpriteCache,
}

impl<'a> SlideRenderer<'a> {
    /// Fails if no font has some letters of the title or the key.
    pub fn new(layout: SlideLayout<'a>) -> Result<Self, Error> {
        layout.template.check_fonts()?;
        let base = Image::of_drawing(&layout.template, Colour::WHITE);
        Ok(Self { layout, background: Drawing::default(), base, sprites: SpriteCache::new() })
    }

    /// The same picture as [`SlideLayout::drawing`].
    pub fn image(&mut self, index: usize) -> Result<Image, Error> {
        let frame = self.layout.game.frame(index);
        check_fonts(&frame.caption)?;
        let scene = Scene::new(&frame.picture, self.layout.game.marks(index), self.layout.look);
        let corner = self.layout.corner_of(&scene);
        if scene.background != self.background {
            scene.background.check_fonts()?;
            self.base = Image::of_drawing(&self.layout.template, Colour::WHITE);
            self.base.paint(&scene.background, corner);
            self.background.clone_from(&scene.background);
        }

        let mut image = self.base.clone();
        scene.paint_pieces(&mut image, corner, &mut self.sprites);
        image.paint(&self.layout.caption_and_counter(&frame.caption, index), [0.0, 0.0]);
        Ok(image)
    }
}
