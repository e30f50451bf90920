//! The terms that formulas for tic-tac-toe are written in.

use std::borrow::Cow;

use arena_agents::Foresight;
use arena_core::model::{Phrase, Rng, Seat, Term, Terms};

use super::rules::LINES;
use super::{Board, Cells, Square, TicTacToe};
use crate::patterns::Pattern;
use crate::terms::{self, LineGame};

type Scene<'a> = arena_core::model::Scene<'a, TicTacToe>;

const CENTRE: Square = 4;
const CORNERS: u16 = 0o505;

/// The squares of each row, column and long diagonal, in order.
const SQUARES: [[Square; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

impl Terms for TicTacToe {
    const PHRASES: &[Phrase] = &[
        Phrase::lower("won", "missed three in a row"),
        Phrase::higher("their_threats", "left two in a row unblocked"),
        Phrase::lower("my_centre", "left the centre free"),
        Phrase::lower("my_corners", "passed up a corner"),
        Phrase::higher("my_corners", "took a corner"),
    ];

    fn terms() -> Vec<Term<Self>> {
        let one = Term::<Self>::new;
        let mut terms = terms::of_line_game();
        terms.extend([
            one("my_corners", "How many corners it holds", |scene| corners(scene, scene.seat)),
            one("their_corners", "How many corners the enemy holds", |scene| {
                corners(scene, 1 - scene.seat)
            }),
        ]);
        terms
    }

    #[inline]
    fn preview(&self, board: &Board, square: Square, after: &mut Board) {
        *after = board.after(square);
    }
}

impl Foresight for TicTacToe {
    fn imagine<'a>(&self, board: &'a Self::View<'_>, _: &mut Rng) -> Cow<'a, Board> {
        Cow::Borrowed(*board)
    }
}

impl LineGame for TicTacToe {
    const SHOWN: &[&str] = &["XX.", "X.X", "X..", ".X."];

    fn count(board: &Board, seat: Seat, patterns: &[Pattern]) -> u32 {
        let on_lines = |cells: Cells| {
            let bit = |square| u32::from(cells.contains(square));
            SQUARES.map(|[a, b, c]| bit(a) | bit(b) << 1 | bit(c) << 2)
        };
        let own = on_lines(board.marks(seat));
        let free = on_lines(board.free());
        patterns.iter().map(|pattern| pattern.count(&own, &free)).sum()
    }

    fn threats(scene: &Scene, seat: Seat) -> u32 {
        let own = scene.state.marks(seat).bits();
        let gaps = LINES.iter().map(|line| line & !own).filter(|gap| gap.is_power_of_two());
        (gaps.fold(0, |all, gap| all | gap) & scene.state.free().bits()).count_ones()
    }

    fn centre(board: &Board, seat: Seat) -> f64 {
        board.marks(seat).contains(CENTRE).into()
    }
}

fn corners(scene: &Scene, seat: Seat) -> f64 {
    (scene.state.marks(seat).bits() & CORNERS).count_ones().into()
}
