//! The terms that formulas for Gomoku are written in.

use std::borrow::Cow;

use arena_agents::Foresight;
use arena_core::model::cpu::vectorised;
use arena_core::model::{Phrase, Rng, Seat, Term, Terms};

use super::scorer::{self, Scorer, Totals};
use super::{Board, Colour, Gomoku, Point};
use crate::patterns::Pattern;
use crate::terms::{self, LineGame};

type Scene<'a> = arena_core::model::Scene<'a, Gomoku>;

impl Terms for Gomoku {
    const PHRASES: &[Phrase] = &[
        Phrase::lower("won", "missed a five"),
        Phrase::higher("their_threats", "left a four unblocked"),
        Phrase::lower("mine('.XXXX.')", "missed an open four"),
        Phrase::higher("theirs('.XXX.')", "left an open three unblocked"),
        Phrase::higher("my_threats", "made a four"),
        Phrase::higher("mine('.XXX.')", "made an open three"),
        Phrase::higher("their_best", "left the enemy's best point free"),
        Phrase::higher("theirs('.XX.')", "left an open two unblocked"),
    ];

    fn terms() -> Vec<Term<Self>> {
        let one = Term::<Self>::new;
        let potential = "The sum of the pattern scores that its stone would have on each free \
                         point near the stones, but for threats";
        let mut terms = terms::of_line_game();
        terms.extend([
            one("my_potential", potential, |scene| totals(scene).potential[scene.seat]),
            one("their_potential", "The same for the enemy's stone", |scene| {
                totals(scene).potential[1 - scene.seat]
            }),
            one("my_best", "The highest of its scores in that sum", |scene| {
                totals(scene).best[scene.seat]
            }),
            one("their_best", "The same for the enemy's stone", |scene| {
                totals(scene).best[1 - scene.seat]
            }),
            one("centre_distance", "How many rings from the centre the last stone lies", |scene| {
                scene.state.moves().last().map_or(0.0, |&point| ring(scene.state, point))
            }),
            one("size", "The points along a side", |scene| scene.state.size() as f64),
        ]);
        terms
    }

    /// The points that `pattern` would score.
    fn shortlist(&self, board: &Board, points: &mut Vec<Point>) {
        points.clear();
        points.extend(scorer::with_built_in(self, board, Scorer::candidates));
    }

    #[inline]
    fn preview(&self, board: &Board, point: Point, after: &mut Board) {
        after.clone_from(board);
        after.play(point);
    }
}

impl Foresight for Gomoku {
    fn imagine<'a>(&self, board: &'a Self::View<'_>, _: &mut Rng) -> Cow<'a, Board> {
        Cow::Borrowed(*board)
    }
}

impl LineGame for Gomoku {
    const SHOWN: &[&str] = &[".XXX.", ".XXXX.", "OXXXX.", "OXXX.", ".XX."];

    fn count(board: &Board, seat: Seat, patterns: &[Pattern]) -> u32 {
        vectorised(
            #[inline(always)]
            || {
                let (own, free) = board.stones().all_lines(Colour::BOTH[seat]);
                let mut count = 0;
                for pattern in patterns {
                    count += pattern.count(own, &free);
                }
                count
            },
        )
    }

    fn threats(scene: &Scene, seat: Seat) -> u32 {
        totals(scene).threats[seat]
    }

    fn centre(board: &Board, seat: Seat) -> f64 {
        let skipped = usize::from(board.first_colour() != Colour::BOTH[seat]);
        let stones = board.moves().iter().skip(skipped).step_by(2);
        let edge = ring(board, Point::new(0, 0));
        stones.map(|&point| edge - ring(board, point)).sum::<f64>() / edge
    }
}

/// A search hands over its own scorer, and with it its table.
#[inline]
fn totals(scene: &Scene) -> Totals {
    match scene.memo.and_then(|memo| memo.downcast_ref()) {
        Some(scorer) => Scorer::totals(scorer),
        None => scorer::with_built_in(scene.game, scene.state, Scorer::totals),
    }
}

/// The larger of a point's distances from the centre, across and down.
fn ring(board: &Board, point: Point) -> f64 {
    let doubled = |coordinate: usize| (2 * coordinate).abs_diff(board.size() - 1);
    doubled(point.x()).max(doubled(point.y())) as f64 / 2.0
}
