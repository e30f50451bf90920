//! Piles of playing cards on a table.

use arena_core::model::Pile;
use itertools::Itertools;

use crate::draw::{Align, Colour, Drawing, Path, Point, TextStyle};

const WIDTH: f64 = 720.0;
/// Where the cards start. Their labels stand to the left.
const CARDS_LEFT: f64 = 170.0;
const MARGIN: f64 = 14.0;
/// Between two piles.
const GAP: f64 = 6.0;
/// The most of a card that the next one leaves uncovered.
const MAX_VISIBLE_WIDTH: f64 = 24.0;
const IN_HAND: CardSize = CardSize { width: 40.0, height: 56.0 };
const ON_TABLE: CardSize = CardSize { width: 28.0, height: 38.0 };

const CLOTH: Colour = Colour::hex(0x17603f);
const CARD_BACK: Colour = Colour::hex(0x2f55b0);
const RED: Colour = Colour::hex(0xd1342f);
const GOLD: Colour = Colour::hex(0xffd23f);

#[derive(Clone, Copy)]
struct CardSize {
    width: f64,
    height: f64,
}

impl CardSize {
    fn of(pile: &Pile) -> Self {
        if pile.is_held { IN_HAND } else { ON_TABLE }
    }
}

/// The piles, one below the other.
pub(super) fn draw(piles: &[Pile]) -> Drawing {
    let rows_height: f64 = piles.iter().map(|pile| CardSize::of(pile).height + GAP).sum();
    let mut drawing = Drawing::with_background(WIDTH, rows_height + 2.0 * MARGIN - GAP, CLOTH);

    let mut top = MARGIN;
    for pile in piles {
        let size = CardSize::of(pile);
        draw_label(pile, top + size.height / 2.0, &mut drawing);

        let covered_cards = pile.cards.chars().count().max(2) - 1;
        let room = WIDTH - CARDS_LEFT - MARGIN - size.width;
        let visible_width = (room / covered_cards as f64).floor().min(MAX_VISIBLE_WIDTH);
        for (index, letter) in pile.cards.chars().enumerate() {
            let corner = [CARDS_LEFT + visible_width * index as f64, top];
            draw_card(letter, corner, size, visible_width, &mut drawing);
        }
        top += size.height + GAP;
    }

    drawing
}

/// A pile's label, and an arrow if it is that player's turn.
fn draw_label(pile: &Pile, middle: f64, drawing: &mut Drawing) {
    let colour = if pile.is_to_move { GOLD } else { Colour::WHITE };
    let style = TextStyle { bold: pile.is_held, align: Align::End, ..TextStyle::new(14.0, colour) };
    let label = pile.label.split_whitespace().join(" ");
    drawing.text([CARDS_LEFT - 12.0, middle + 5.0], style, &label);
    if pile.is_to_move {
        let arrow = Path::through(&[[8.0, middle - 7.0], [19.0, middle], [8.0, middle + 7.0]]);
        drawing.fill(arrow, GOLD);
    }
}

fn draw_card(
    letter: char,
    corner: Point,
    size: CardSize,
    visible_width: f64,
    drawing: &mut Drawing,
) {
    let [left, top] = corner;
    let inset = |by: f64| {
        let bottom_right = [left + size.width - by, top + size.height - by];
        Path::rounded_rectangle([left + by, top + by], bottom_right, 4.0)
    };
    drawing.fill(inset(0.0), Colour::FAINT);
    drawing.fill(inset(1.0), Colour::WHITE);

    let middle = left + visible_width / 2.0 + 0.5;
    let style = TextStyle::new(visible_width.min(17.0), Colour::INK).aligned(Align::Middle).bold();
    match letter {
        Pile::FACE_DOWN => drawing.fill(inset(3.0), CARD_BACK),
        'B' | 'R' => {
            let colour = if letter == 'R' { RED } else { Colour::INK };
            let style = TextStyle { size: size.height / 4.3, colour, upward: true, ..style };
            drawing.text([middle + 0.35 * style.size, top + size.height / 2.0], style, "JOKER");
        }
        'T' => {
            let style = TextStyle { size: style.size.min(0.78 * visible_width), ..style };
            drawing.text([middle, top + 19.0], style, "10");
        }
        _ => drawing.text([middle, top + 19.0], style, &letter.to_string()),
    }
}
