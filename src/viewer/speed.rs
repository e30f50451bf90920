//! How fast a game runs on the screen.

use std::time::{Duration, Instant};

/// The speeds that the keys step through, in moves a second.
const PRESETS: [f64; 15] =
    [0.5, 1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0, 30.0, 60.0, 120.0, 300.0, 1e3, 3e3, 1e4];

/// Faster games skip frames rather than draw more than this many a second.
const MAX_FRAME_RATE: f64 = 30.0;

/// A positive number of moves a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Speed(pub f64);

impl Speed {
    pub fn faster(self) -> Self {
        PRESETS.into_iter().find(|&speed| speed > self.0).map_or(self, Self)
    }

    pub fn slower(self) -> Self {
        PRESETS.into_iter().rfind(|&speed| speed < self.0).map_or(self, Self)
    }

    /// How many moves pass between two frames.
    pub fn stride(self) -> usize {
        (self.0 / MAX_FRAME_RATE).ceil() as usize
    }

    /// When that many more moves are due.
    pub fn deadline_after(self, moves: usize) -> Instant {
        Instant::now() + Duration::from_secs_f64(moves as f64 / self.0)
    }
}

impl std::fmt::Display for Speed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {} a second", self.0, if self.0 == 1.0 { "move" } else { "moves" })
    }
}
