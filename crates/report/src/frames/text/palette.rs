//! A terminal's colours. Each is set on a background of its own, so that it shows in any theme.

use anstyle::{Ansi256Color, Style};
use arena_core::model::Ink;

const WOOD: Ansi256Color = Ansi256Color(179);
const NEAR_BLACK: Ansi256Color = Ansi256Color(233);

/// A grid that is not of wood is dark.
pub fn tile_style(ink: Ink, is_wooden: bool) -> Style {
    let style = if is_wooden { on_light(ink).on(WOOD) } else { on_dark(ink).on(NEAR_BLACK) };
    style.bold()
}

pub fn card_style(ink: Ink) -> Style {
    on_light(ink).on(on_light(Ink::White))
}

fn on_dark(ink: Ink) -> Ansi256Color {
    Ansi256Color(match ink {
        Ink::Black => 240,
        Ink::White => 231,
        Ink::Grey => 243,
        Ink::Red => 203,
        Ink::Green => 77,
        Ink::Blue => 27,
        Ink::Yellow => 226,
        Ink::Cyan => 51,
        Ink::Magenta => 213,
    })
}

fn on_light(ink: Ink) -> Ansi256Color {
    Ansi256Color(match ink {
        Ink::Black => 16,
        Ink::White => 231,
        Ink::Grey => 94,
        Ink::Red => 124,
        Ink::Green => 22,
        Ink::Blue => 19,
        Ink::Yellow => 229,
        Ink::Cyan => 23,
        Ink::Magenta => 90,
    })
}
