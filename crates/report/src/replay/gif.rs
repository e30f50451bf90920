//! A game as a GIF for slides.

use std::io::{self, Write};

use arena_core::model::Controls;

use super::Replay;
use crate::draw::Animation;

/// A longer game shows every nth move.
const MAX_FRAMES: usize = 400;
/// Unless it is given a speed, a game goes as much faster as it takes to end in so many seconds.
const USUAL_SECONDS: f64 = 32.0;
/// Viewers slow down a GIF with more frames a second than about twice this.
const MAX_RATE: f64 = 25.0;
/// How long the first frame and the last stand at least, in seconds.
const PAUSES: [f64; 2] = [1.0, 3.0];
/// So many frames, spread over the game, choose the colours.
const SAMPLES: usize = 8;

impl Replay<'_> {
    /// Writes the game from move `start` on. `speed` is in moves a second.
    pub fn write_gif(
        &self,
        title: &str,
        start: usize,
        speed: Option<f64>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let end = self.move_count();
        let moves = self.move_count() - start;
        let usual: f64 = if self.playback.controls() == Controls::Arrows { 10.0 } else { 1.25 };
        let speed = speed.unwrap_or(usual.max(moves as f64 / USUAL_SECONDS));
        let stride = moves.div_ceil(MAX_FRAMES).max((speed / MAX_RATE).ceil() as usize);
        let indices: Vec<_> = (start..end).step_by(stride).chain([end]).collect();

        let mut poster = self.poster(title, &indices);
        let mut image = |index: usize| poster.image(&self.frame(index), &self.counter(index));
        let samples = indices.iter().rev().step_by(indices.len().div_ceil(SAMPLES));
        let mut animation =
            Animation::new(&samples.map(|&index| image(index)).collect::<Vec<_>>(), out)?;

        for index in indices {
            let least = match index {
                _ if index == end => PAUSES[1],
                _ if index == start => PAUSES[0],
                _ => 0.0,
            };
            let seconds = (stride as f64 / speed).max(least);
            animation.add(image(index), (100.0 * seconds).round() as u16)?;
        }
        animation.finish()
    }
}
