//! Positions as the fit sees them, made from the games of self-play.

use super::self_play::Game;
use crate::gomoku::engine::field::Field;
use crate::gomoku::engine::network::{self, LINES};
use crate::gomoku::engine::shape::Shape;
use crate::gomoku::engine::{moves, weights};
use crate::gomoku::{Colour, Point, Rule};

/// A position, with what a search made of it.
pub(super) struct Example {
    /// The points at which a stone would join another on a line. Others have no terms.
    pub points: Vec<Seen>,
    /// The mover's expected score.
    pub target: f32,
    pub faces_three: bool,
    /// The moves, best first. There are none if all of them lose.
    pub choices: Vec<Choice>,
}

/// A free point as the mover sees it.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    /// The mover's and the enemy's.
    pub combinations: [u16; 2],
    /// For each direction, the mover's shape in the low half and the enemy's in the high.
    pub entries: [u8; 4],
    pub lines: [u8; 4],
}

impl Seen {
    /// Each line through the point, with the entry of the shapes on it.
    #[inline(always)]
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..4).map(|at| (usize::from(self.lines[at]) % LINES, usize::from(self.entries[at])))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub point: Seen,
    pub distance_rows: [u16; 2],
}

/// The positions of a game that were searched.
pub(super) fn examples(game: &Game) -> Vec<Example> {
    let mut field = Field::new(game.size, Rule::Freestyle);
    let mut examples = Vec::new();
    for step in &game.steps {
        if let Some(lesson) = step.lesson {
            let points = field.free();
            let points = points.iter().filter(|&point| has_terms(&field, point));
            examples.push(Example {
                points: points.map(|point| seen(&field, point)).collect(),
                target: lesson.target,
                faces_three: moves::faces_three(&field),
                choices: lesson.best.map(|best| choices(&field, best)).unwrap_or_default(),
            });
        }
        field.play(step.played);
    }

    examples
}

fn has_terms(field: &Field, point: Point) -> bool {
    // A shape beyond `One` has one of the high two bits of its four.
    const _: () = assert!(Shape::One as u8 == 3);
    field.shapes(point).shapes & 0xcccc_cccc != 0
}

fn seen(field: &Field, point: Point) -> Seen {
    let own = field.to_move();
    let turn = |entry: u8| if own == Colour::Black { entry } else { entry.rotate_left(4) };
    Seen {
        combinations: [own, own.other()]
            .map(|colour| field.cross(point, colour).combination() as u16),
        entries: field.shapes(point).shapes.to_le_bytes().map(turn),
        lines: network::lines_through(point).map(|line| line as u8),
    }
}

fn choices(field: &Field, best: Point) -> Vec<Choice> {
    let candidates = moves::candidates(field);
    let last_moves = field.last_moves();
    let choice = |point: Point| Choice {
        point: seen(field, point),
        distance_rows: last_moves.map(|last| {
            weights::distance_row(last.x().abs_diff(point.x()), last.y().abs_diff(point.y())) as u16
        }),
    };
    let others = candidates.iter().filter(|&point| point != best);
    [best].into_iter().chain(others).map(choice).collect()
}
