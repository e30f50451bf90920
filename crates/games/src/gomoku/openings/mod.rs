//! How games start: from a few random stones, or from a list of openings.

pub mod balanced;
mod file;

use std::collections::HashMap;

use arena_core::model::{DealCycle, Param, Params, Problem, Rng};
pub(super) use file::{Reader, resolve};
use itertools::Itertools;

use super::notation::sgf;
use super::rules::{Board, Colour, MAX_POINTS, Point, Rule, Sequence};

/// The side of the central square in which random openings lie.
const RANDOM_SIDE: usize = 7;
/// The ways to turn and mirror a board, numbered from the identity.
const SYMMETRIES: u8 = 8;

pub(super) fn params() -> [Param; 4] {
    let numbers = "Whether a line's numbers are offsets from the centre, or count from the corner";
    [
        Param::int("opening_stones", 0..=24, "Random stones in the central 7x7 to start from")
            .default(4),
        Param::file(
            "openings",
            "Openings to play in turn instead: `balanced`, or a file (lines, .psq, SGF)",
        )
        .or_bundled("balanced", balanced::BUNDLED)
        .decoded_by(sgf::decode),
        Param::choice("opening_numbers", &["offsets", "from-0", "from-1"], numbers)
            .computed_default("offsets"),
        Param::int("opening_moves", 1..=MAX_POINTS as i64, "How many moves of each are used")
            .computed_default("all"),
    ]
}

pub(super) enum Openings {
    Random { stones: usize },
    Listed(Vec<Sequence>),
}

impl Openings {
    pub fn new(size: usize, rule: Rule, setup: &Params) -> Result<Self, Problem> {
        if let Some(file) = setup.attachment("openings") {
            let openings = Reader::new(size, rule, setup).read(file.text());
            return openings
                .map(Self::Listed)
                .map_err(|cause| Problem::new("openings", cause.at(file.name())));
        }

        let stones = setup.int("opening_stones") as usize;
        let most = size * size / 2;
        if stones > most {
            let message = format!("a {size}x{size} board takes at most {most} opening stones");
            return Err(Problem::new("opening_stones", message));
        }
        Ok(Self::Random { stones })
    }

    #[inline]
    pub fn start(&self, empty: &Board, deal: u64, world: &mut Rng) -> Board {
        let mut board = empty.clone();
        match self {
            Self::Random { stones } => play_random_stones(&mut board, empty, *stones, world),
            Self::Listed(openings) => {
                // Several openings are a sample, so the cell must not count as exact.
                world.below(openings.len() as u32);
                board.set_up(&openings[(deal % openings.len() as u64) as usize]);
            }
        }
        board
    }

    pub fn deal_cycle(&self, size: usize) -> Option<DealCycle> {
        match self {
            Self::Random { stones: 0 } => Some(DealCycle::SINGLE),
            Self::Random { .. } => None,
            Self::Listed(openings) => {
                let alike = first_alike(openings, size, SYMMETRIES);
                Some(DealCycle {
                    length: openings.len() as u64,
                    has_symmetries: alike != first_alike(openings, size, 1),
                    first_alike: alike,
                })
            }
        }
    }
}

/// Plays random stones near the centre, and starts again if they end the game.
fn play_random_stones(board: &mut Board, empty: &Board, stones: usize, world: &mut Rng) {
    let side = board.size().min(RANDOM_SIDE);
    let corner = (board.size() / 2).saturating_sub(RANDOM_SIDE / 2);
    while board.moves().len() < stones {
        let drawn = world.below((side * side) as u32) as usize;
        let point = Point::new(corner + drawn % side, corner + drawn / side);
        if board.is_free(point) {
            board.play(point);
        }
        if board.is_over() {
            board.clone_from(empty);
        }
    }
}

/// For each opening, the first one with the same position under one of the first `symmetries`, in
/// whatever order it was played.
fn first_alike(openings: &[Sequence], size: usize, symmetries: u8) -> Vec<u64> {
    // In half steps, as the centre of an even board lies between points.
    let offset = |coordinate: usize| 2 * coordinate as i32 - (size as i32 - 1);
    let stones = |opening: &Sequence, symmetry| {
        let moves = opening.moves.iter().enumerate();
        let stones = moves.map(|(ply, point)| {
            let is_black = opening.first.after(ply) == Colour::Black;
            (transformed((offset(point.x()), offset(point.y())), symmetry), is_black)
        });
        stones.sorted().collect_vec()
    };

    let mut first_with = HashMap::new();
    let mut firsts = Vec::with_capacity(openings.len());
    for (number, opening) in (0..).zip(openings) {
        let least = (0..symmetries).map(|symmetry| stones(opening, symmetry)).min();
        firsts.push(*first_with.entry((least, opening.to_move())).or_insert(number));
    }
    firsts
}

/// An offset from the centre under one of the [`SYMMETRIES`].
fn transformed((x, y): (i32, i32), symmetry: u8) -> (i32, i32) {
    let (x, y) = if symmetry & 4 == 0 { (x, y) } else { (y, x) };
    let flipped = |value: i32, bit: u8| if symmetry & bit == 0 { value } else { -value };
    (flipped(x, 1), flipped(y, 2))
}
