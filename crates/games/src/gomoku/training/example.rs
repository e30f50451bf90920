//! Training examples: the searched positions of self-play, as the network's inputs and targets.

use super::self_play::SelfPlayGame;
use crate::gomoku::engine::board::SearchBoard;
use crate::gomoku::engine::board::shape::Shape;
use crate::gomoku::engine::network::{self, LINES};
use crate::gomoku::engine::weights;
use crate::gomoku::{Colour, Point, Rule};

/// A position, with the value and the move that a search found for it.
pub(super) struct Example {
    /// The points at which a stone would join another on a line. Others have no embedding.
    pub points: Vec<PointInput>,
    /// The mover's expected score.
    pub target: f32,
    pub faces_three: bool,
    /// The moves, with the best first. There are none if all of them lose.
    pub candidates: Vec<Candidate>,
}

/// A free point, from the mover's side.
#[derive(Clone, Copy)]
pub(super) struct PointInput {
    /// The mover's and the enemy's.
    pub combinations: [u16; 2],
    /// For each direction, the mover's shape in the low half and the enemy's in the high.
    entries: [u8; 4],
    lines: [u8; 4],
}

impl PointInput {
    fn new(board: &SearchBoard, point: Point) -> Self {
        let mover = board.to_move();
        let combination = |colour| board.combination(point, colour).index() as u16;
        let mover_first =
            |entry: u8| if mover == Colour::Black { entry } else { entry.rotate_left(4) };
        Self {
            combinations: [combination(mover), combination(mover.other())],
            entries: board.shapes(point).shapes.to_le_bytes().map(mover_first),
            lines: network::lines_through(point).map(|line| line as u8),
        }
    }

    /// Each line through the point, with the entry of the shapes on it.
    #[inline(always)]
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..4).map(|at| (usize::from(self.lines[at]) % LINES, usize::from(self.entries[at])))
    }
}

/// A move that the policy scores.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub point: PointInput,
    /// The rows of the weights for its distance from the last move, and from the one before.
    pub distance_rows: [u16; 2],
}

impl Candidate {
    fn new(board: &SearchBoard, point: Point) -> Self {
        let distance_row = |last: Point| {
            weights::distance_row(last.x().abs_diff(point.x()), last.y().abs_diff(point.y())) as u16
        };
        Self {
            point: PointInput::new(board, point),
            distance_rows: board.last_moves().map(distance_row),
        }
    }
}

/// The positions of a game that were searched.
pub(super) fn examples(game: &SelfPlayGame) -> Vec<Example> {
    let mut board = SearchBoard::new(game.size, Rule::Freestyle);
    let mut examples = Vec::new();
    for step in &game.steps {
        if let Some(label) = step.label {
            let points = board.free().iter().filter(|&point| has_embedding(&board, point));
            examples.push(Example {
                points: points.map(|point| PointInput::new(&board, point)).collect(),
                target: label.target,
                faces_three: board.faces_three(),
                candidates: label.best.map(|best| candidates(&board, best)).unwrap_or_default(),
            });
        }
        board.play(step.played);
    }

    examples
}

fn has_embedding(board: &SearchBoard, point: Point) -> bool {
    // A shape beyond `One` has one of the high two bits of its four.
    const _: () = assert!(Shape::One as u8 == 3);
    board.shapes(point).shapes & 0xcccc_cccc != 0
}

fn candidates(board: &SearchBoard, best: Point) -> Vec<Candidate> {
    let all = board.candidates();
    let others = all.iter().filter(|&point| point != best);
    std::iter::once(best).chain(others).map(|point| Candidate::new(board, point)).collect()
}
