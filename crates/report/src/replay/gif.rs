//! A game as a GIF for slides.

use std::io::Write;

use arena_core::model::{Controls, Error};

use crate::draw::GifEncoder;
use crate::frames::{GameFrames, SlideLayout, SlideRenderer};

/// A longer game shows every nth move.
const MAX_FRAMES: usize = 400;
/// Unless it is given a speed, a game goes as much faster as it takes to end in so many seconds.
const DEFAULT_SECONDS: f64 = 32.0;
/// Viewers slow down a GIF with more frames a second than about twice this.
const MAX_FRAME_RATE: f64 = 25.0;
/// The least time that the first frame and the last are shown for.
const FIRST_FRAME_SECONDS: f64 = 1.0;
const LAST_FRAME_SECONDS: f64 = 3.0;
/// Long enough to read what happened.
const TURNING_POINT_SECONDS: f64 = 5.0;
/// So many frames, spread over the game, choose the colours.
const PALETTE_SAMPLES: usize = 8;

/// Writes the game from move `start` on. `speed` is in moves a second.
pub fn write(
    game: &GameFrames,
    title: &str,
    start: usize,
    speed: Option<f64>,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let end = game.move_count();
    let moves = end - start;
    let speed = speed.unwrap_or_else(|| default_speed(game.controls(), moves));
    let stride = moves.div_ceil(MAX_FRAMES).max((speed / MAX_FRAME_RATE).ceil() as usize);
    let indices: Vec<_> = (start..end).step_by(stride).chain([end]).collect();

    let mut renderer = SlideRenderer::new(SlideLayout::new(game, title, &indices))?;
    let mut samples = Vec::new();
    for &index in indices.iter().rev().step_by(indices.len().div_ceil(PALETTE_SAMPLES)) {
        samples.push(renderer.image(index)?);
    }
    let mut encoder = GifEncoder::new(&samples, out)?;

    for index in indices {
        let mut seconds = stride as f64 / speed;
        if index == end {
            seconds = seconds.max(LAST_FRAME_SECONDS);
        } else if game.turning_point() == Some(index) {
            seconds = seconds.max(TURNING_POINT_SECONDS);
        } else if index == start {
            seconds = seconds.max(FIRST_FRAME_SECONDS);
        }
        encoder.add(renderer.image(index)?, (100.0 * seconds).round() as u16)?;
    }
    Ok(encoder.finish()?)
}

fn default_speed(controls: Controls, moves: usize) -> f64 {
    let slowest: f64 = if controls == Controls::Arrows { 10.0 } else { 1.25 };
    slowest.max(moves as f64 / DEFAULT_SECONDS)
}
