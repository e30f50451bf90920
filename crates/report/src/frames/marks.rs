//! The marks of a review: a triangle on the move that was played, and a square on the judge's.
//! As with sprites, lengths are in hundredths of a tile, and the origin is its centre.

use arena_core::model::{MarkKind, MoveMark, Pile, Place};
use itertools::Itertools;

use super::Surface;
use crate::draw::{Colour, Drawing, Path, Point};

const LINE_WIDTH: f64 = 11.0;
/// A rim sets a mark off from the piece below it.
const RIM_WIDTH: f64 = 19.0;

/// A mark that leaves the middle of its tile in view.
pub(super) fn outline(kind: MarkKind, surface: Surface) -> Drawing {
    let corners: &[Point] = match kind {
        MarkKind::Played => &[[0.0, -38.0], [40.0, 36.0], [-40.0, 36.0]],
        MarkKind::Advised => &[[-38.0, -38.0], [38.0, -38.0], [38.0, 38.0], [-38.0, 38.0]],
    };
    // Going on past the start rounds the first corner too.
    let path = Path::through(&[corners, &corners[..2]].concat());

    // Orange and blue stay apart for people who confuse red and green.
    let colour = match (kind, surface.is_light()) {
        (MarkKind::Played, true) => 0xd53e00,
        (MarkKind::Played, false) => 0xff8f3f,
        (MarkKind::Advised, true) => 0x0060b8,
        (MarkKind::Advised, false) => 0x7fd4ff,
    };
    let rim = if surface.is_light() { Colour::WHITE } else { surface.background() };
    let mut drawing = Drawing::default();
    drawing.fill(path.stroke_outline(RIM_WIDTH), rim);
    drawing.fill(path.stroke_outline(LINE_WIDTH), Colour::hex(colour));
    drawing
}

/// What a mark shows at a pile.
pub(super) enum PileMark<'a> {
    /// Whether each card is marked.
    Cards(Vec<bool>),
    Word(&'a str),
}

impl<'a> PileMark<'a> {
    /// The marks at the pile with this index. Of equal cards, the first are marked.
    pub fn all(marks: &'a [MoveMark], index: usize, pile: &Pile) -> Vec<(MarkKind, Self)> {
        let at_pile = |mark: &'a MoveMark| match &mark.place {
            Place::Cards { pile: at, cards } if *at == index => {
                let mut left = cards.chars().collect_vec();
                let mut take = |card| Some(left.remove(left.iter().position(|&it| it == card)?));
                let is_marked = pile.cards.chars().map(|card| take(card).is_some());
                Some((mark.kind, Self::Cards(is_marked.collect())))
            }
            Place::Word { pile: at, word } if *at == index => Some((mark.kind, Self::Word(word))),
            _ => None,
        };
        marks.iter().filter_map(at_pile).collect()
    }
}
