//! Piles of playing cards on a table.

use arena_core::model::{MarkKind, MoveMark, Pile};
use itertools::Itertools;

use super::Surface;
use super::marks::{self, PileMark};
use crate::draw::{Align, Colour, Drawing, Path, Point, TextStyle};

/// Narrow enough for a phone.
const WIDTH: f64 = 500.0;
const MARGIN: f64 = 12.0;
/// The line above a hand, which holds its label.
const LABEL_HEIGHT: f64 = 24.0;
/// Between two piles.
const GAP: f64 = 6.0;
/// The most of a card that the next one leaves uncovered.
const MAX_VISIBLE_WIDTH: f64 = 24.0;
const IN_HAND: CardSize = CardSize { width: 36.0, height: 60.0 };
const ON_TABLE: CardSize = CardSize { width: 28.0, height: 34.0 };
const MARK_SIZE: f64 = 18.0;
const LABEL_STYLE: TextStyle = TextStyle::new(15.0, Colour::WHITE);

const CARD_BACK: Colour = Colour::hex(0x2f55b0);
const MARKED_CARD: Colour = Colour::hex(0xfff0b3);
const RED: Colour = Colour::hex(0xd1342f);
const GOLD: Colour = Colour::hex(0xffd23f);

#[derive(Clone, Copy)]
struct CardSize {
    width: f64,
    height: f64,
}

/// The piles, one below the other. A hand has its label above it, and any other pile to its left.
pub(super) fn draw(piles: &[Pile], marks: &[MoveMark]) -> Drawing {
    let rows_height: f64 = piles.iter().map(|pile| height(pile) + GAP).sum();
    let cloth = Surface::Cloth.background();
    let mut drawing = Drawing::with_background(WIDTH, rows_height + 2.0 * MARGIN - GAP, cloth);

    let mut top = MARGIN;
    for (index, pile) in piles.iter().enumerate() {
        draw_pile(pile, &PileMark::all(marks, index, pile), top, &mut drawing);
        top += height(pile) + GAP;
    }
    drawing
}

fn height(pile: &Pile) -> f64 {
    if pile.is_held { LABEL_HEIGHT + IN_HAND.height } else { ON_TABLE.height }
}

fn draw_pile(pile: &Pile, marks: &[(MarkKind, PileMark)], top: f64, drawing: &mut Drawing) {
    let label_middle = top + if pile.is_held { LABEL_HEIGHT - 4.0 } else { ON_TABLE.height } / 2.0;
    let label_end = draw_label(pile, label_middle, drawing);
    draw_marked_words(marks, label_middle, drawing);

    let size = if pile.is_held { IN_HAND } else { ON_TABLE };
    let [left, top] =
        if pile.is_held { [MARGIN, top + LABEL_HEIGHT] } else { [label_end + GAP, top] };
    let covered_cards = pile.cards.chars().count().max(2) - 1;
    let room = WIDTH - left - MARGIN - size.width;
    let visible_width = (room / covered_cards as f64).floor().clamp(1.0, MAX_VISIBLE_WIDTH);

    for (index, letter) in pile.cards.chars().enumerate() {
        let left = left + visible_width * index as f64;
        let is_on_card = |mark: &PileMark| matches!(mark, PileMark::Cards(cards) if cards[index]);
        let kinds = marks.iter().filter(|(_, mark)| is_on_card(mark)).map(|(kind, _)| *kind);
        let card = Card { letter, size, visible_width, marks: kinds.collect() };
        card.draw([left, top], drawing);
    }
}

/// Draws a pile's label, after an arrow if it is that player's turn, and returns where it ends.
fn draw_label(pile: &Pile, middle: f64, drawing: &mut Drawing) -> f64 {
    let mut left = MARGIN;
    let mut style = TextStyle { bold: pile.is_held, ..LABEL_STYLE };
    if pile.is_to_move {
        let arrow = [[left, middle - 7.0], [left + 11.0, middle], [left, middle + 7.0]];
        drawing.fill(Path::through(&arrow), GOLD);
        left += 17.0;
        style.colour = GOLD;
    }

    let label = pile.label.split_whitespace().join(" ");
    drawing.text([left, middle + 5.0], style, &label);
    left + style.width(&label)
}

/// The marked moves that have no cards, at the right of the label's line.
fn draw_marked_words(marks: &[(MarkKind, PileMark)], middle: f64, drawing: &mut Drawing) {
    let mut left = WIDTH;
    for (kind, mark) in marks.iter().rev() {
        if let PileMark::Word(word) = mark {
            left -= MARGIN + LABEL_STYLE.width(word);
            drawing.text([left, middle + 5.0], LABEL_STYLE, word);
            left -= MARK_SIZE + 4.0;
            let outline = marks::outline(*kind, Surface::Cloth);
            drawing.place(&outline, [left + MARK_SIZE / 2.0, middle], MARK_SIZE / 100.0);
        }
    }
}

struct Card {
    letter: char,
    size: CardSize,
    /// How much of it the next card leaves uncovered.
    visible_width: f64,
    marks: Vec<MarkKind>,
}

impl Card {
    fn draw(&self, [left, top]: Point, drawing: &mut Drawing) {
        let Self { letter, size, visible_width, .. } = *self;
        let inset = |by: f64| {
            let bottom_right = [left + size.width - by, top + size.height - by];
            Path::rounded_rectangle([left + by, top + by], bottom_right, 4.0)
        };
        drawing.fill(inset(0.0), Colour::FAINT);
        drawing.fill(inset(1.0), if self.marks.is_empty() { Colour::WHITE } else { MARKED_CARD });

        let middle = left + visible_width / 2.0 + 0.5;
        let colour = if letter == 'R' { RED } else { Colour::INK };
        let style = TextStyle::new(visible_width.min(17.0), colour).aligned(Align::Middle).bold();
        match letter {
            Pile::FACE_DOWN => drawing.fill(inset(3.0), CARD_BACK),
            // The word would lie below a mark.
            'B' | 'R' if self.marks.is_empty() => {
                let style = TextStyle { size: size.height / 4.6, upward: true, ..style };
                drawing.text([middle + 0.35 * style.size, top + size.height / 2.0], style, "JOKER");
            }
            'T' => {
                let style = TextStyle { size: style.size.min(0.78 * visible_width), ..style };
                drawing.text([middle, top + 19.0], style, "10");
            }
            _ => drawing.text([middle, top + 19.0], style, &letter.to_string()),
        }

        for &kind in &self.marks {
            let from_bottom = if kind == MarkKind::Played { 1.6 } else { 0.6 } * MARK_SIZE;
            let scale = MARK_SIZE.min(visible_width) / 100.0;
            let outline = marks::outline(kind, Surface::Paper);
            drawing.place(&outline, [middle, top + size.height - from_bottom], scale);
        }
    }
}
