//! The frames of a game in Python.

use arena::model::{Drawable, Ending, Frame, Image, Picture, Seat};
use arena_core::text::words::printable;
use pyo3::prelude::*;

use super::history::Step;
use super::position::Phase;
use super::{Position, PythonGame};

/// A `Picture` of `_games/pictures.py`.
#[derive(FromPyObject)]
struct Drawn {
    lines: Vec<String>,
    /// The image's, or 0.
    width: usize,
    pixels: Vec<u8>,
}

impl Drawable for PythonGame {
    fn frame(&self, position: &Position, viewer: Option<Seat>) -> Frame {
        let viewer = viewer.or(position.guesser()).filter(|_| self.traits.has_secrets);
        let Drawn { lines, width, pixels } = Python::attach(|py| {
            let drawn = match viewer {
                Some(seat) => self.ask_helper(py, "picture_of_view", position, seat),
                None => self.ask_helper(py, "picture", position, position.seat().unwrap_or(0)),
            };
            self.checked(&position.history, drawn.extract::<Drawn>())
        });

        let lines = lines.iter().map(|line| printable(line)).collect();
        let picture = match width {
            0 => Picture::Text(lines),
            _ => Picture::Image {
                image: Image { width, pixels: pixels.as_chunks().0.to_vec() },
                lines,
            },
        };
        // A hidden move must not show.
        let last_move = match position.history.last {
            Step::Play { mv, .. } if viewer.is_none() => format!("After {}. ", self.moves.json(mv)),
            _ => String::new(),
        };
        Frame { caption: printable(&(last_move + &self.status(position))), picture }
    }
}

impl PythonGame {
    fn status(&self, position: &Position) -> String {
        let score = |seat| self.scoring.score(self.seat_outcome(position, seat));
        match &position.phase {
            _ if self.traits.seats == 1 => format!("Score {}", score(0)),
            Phase::Playing { seat, .. } => format!("Seat {seat} to move"),
            Phase::Over(outcomes) => {
                let scores: Vec<_> =
                    (0..outcomes.len()).map(|seat| score(seat).to_string()).collect();
                let winner = outcomes.iter().position(|outcome| outcome.ending == Ending::WIN);
                let result = winner.map_or("Nobody".to_owned(), |seat| format!("Seat {seat}"));
                format!("{result} wins: {}", scores.join(", "))
            }
        }
    }
}
