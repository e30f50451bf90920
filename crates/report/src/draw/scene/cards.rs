//! Piles of playing cards on a table.

use arena_core::model::Pile;

use crate::draw::{Align, Colour, Drawing, Lettering, Path, Spot};

const WIDTH: f64 = 720.0;
/// Where the cards start. Their labels stand to the left.
const LEFT: f64 = 170.0;
const MARGIN: f64 = 14.0;
const GAP: f64 = 6.0;
const HELD: Spot = [40.0, 56.0];
const LAID: Spot = [28.0, 38.0];

const CLOTH: Colour = Colour::hex(0x17603f);
const RED: Colour = Colour::hex(0xd1342f);
const GOLD: Colour = Colour::hex(0xffd23f);

pub(super) fn draw(piles: &[Pile]) -> Drawing {
    let size = |pile: &Pile| if pile.is_held { HELD } else { LAID };
    let height = piles.iter().map(|pile| size(pile)[1] + GAP).sum::<f64>() + 2.0 * MARGIN - GAP;
    let mut drawing = Drawing::new(WIDTH, height);
    drawing.fill(Path::rectangle([0.0; 2], [WIDTH, height]), CLOTH);

    let mut top = MARGIN;
    for pile in piles {
        let [width, height] = size(pile);
        let middle = top + height / 2.0;
        let colour = if pile.is_to_move { GOLD } else { Colour::WHITE };
        let lettering = Lettering { bold: pile.is_held, ..Lettering::new(14.0, colour) };
        let label = pile.label.split_whitespace().collect::<Vec<_>>().join(" ");
        drawing.text([LEFT - 12.0, middle + 5.0], lettering.aligned(Align::End), &label);
        if pile.is_to_move {
            drawing.fill(
                Path::through(&[[8.0, middle - 7.0], [19.0, middle], [8.0, middle + 7.0]]),
                GOLD,
            );
        }

        let gaps = pile.cards.chars().count().max(2) - 1;
        let pitch = ((WIDTH - LEFT - MARGIN - width) / gaps as f64).floor().min(24.0);
        for (place, letter) in pile.cards.chars().enumerate() {
            card(letter, [LEFT + pitch * place as f64, top], [width, height], pitch, &mut drawing);
        }
        top += height + GAP;
    }

    drawing
}

/// The next card leaves only `visible` of its width uncovered.
fn card(
    letter: char,
    [left, top]: Spot,
    [width, height]: Spot,
    visible: f64,
    drawing: &mut Drawing,
) {
    let inside = |inset: f64| {
        Path::rounded(
            [left + inset, top + inset],
            [left + width - inset, top + height - inset],
            4.0,
        )
    };
    drawing.fill(inside(0.0), Colour::FAINT);
    drawing.fill(inside(1.0), Colour::WHITE);

    let middle = left + visible / 2.0 + 0.5;
    let lettering = Lettering::new(visible.min(17.0), Colour::INK).aligned(Align::Middle).bold();
    match letter {
        Pile::FACE_DOWN => drawing.fill(inside(3.0), Colour::hex(0x2f55b0)),
        'B' | 'R' => {
            let colour = if letter == 'R' { RED } else { Colour::INK };
            let lettering = Lettering { size: height / 4.3, colour, upward: true, ..lettering };
            drawing.text([middle + 0.35 * lettering.size, top + height / 2.0], lettering, "JOKER");
        }
        'T' => {
            let lettering = Lettering { size: lettering.size.min(0.78 * visible), ..lettering };
            drawing.text([middle, top + 19.0], lettering, "10");
        }
        _ => drawing.text([middle, top + 19.0], lettering, &letter.to_string()),
    }
}
