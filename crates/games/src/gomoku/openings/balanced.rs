//! Making openings from which neither colour is ahead: random ones are kept if `expert`'s search
//! finds them even.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::{SYMMETRIES, transformed};
use crate::gomoku::engine::{Engine, Limits, Network, Weights};
use crate::gomoku::rules::{Board, Point, Rule};

/// What `openings = "balanced"` means, from `arena openings` with revision 1 of `expert`.
pub(super) const BUNDLED: &str = include_str!("balanced.txt");
/// The side of the central square in which the stones lie.
pub const SIDE: usize = 9;

const STONE_COUNTS: [usize; 4] = [3, 4, 5, 6];
/// The searches that an opening must pass. The quick ones rule out most candidates.
const FILTERS: [Filter; 3] = [
    Filter { budget_divisor: 25, tolerance: 0.2 },
    Filter { budget_divisor: 5, tolerance: 0.15 },
    Filter { budget_divisor: 1, tolerance: 0.1 },
];
const CANDIDATES_AT_ONCE: usize = 64;
/// Candidates for each opening, after which the board is taken to have no more.
const CANDIDATES_PER_OPENING: usize = 200;

struct Filter {
    budget_divisor: u64,
    /// How far from ½ the mover's expected score may be.
    tolerance: f32,
}

/// A search for balanced openings.
#[derive(Clone, Copy, Debug)]
pub struct Balancing {
    /// How many to find.
    pub count: usize,
    /// The side of the board.
    pub size: usize,
    /// The rule under which they are even.
    pub rule: Rule,
    /// The nodes of the last and longest search of each.
    pub budget: u64,
    /// Seeds the candidates.
    pub seed: u64,
}

impl Balancing {
    /// The openings as the lines of a file, the same on any number of threads. There are fewer than
    /// `count` if `cancel` is raised, or if too few pass. `progress` hears how many are found.
    pub fn run(&self, cancel: &AtomicBool, mut progress: impl FnMut(usize)) -> Vec<String> {
        let network = Network::new(&Weights::bundled());
        let mut rng = Rng::from_seed(self.seed);
        let mut seen = BTreeSet::new();
        let mut lines = Vec::new();

        for _ in 0..(CANDIDATES_PER_OPENING * self.count).div_ceil(CANDIDATES_AT_ONCE) {
            let drawn = (0..CANDIDATES_AT_ONCE).map(|_| self.candidate(&mut rng));
            let fresh: Vec<_> = drawn.filter(|board| seen.insert(canonical_form(board))).collect();
            let passed = fresh.par_iter().filter(|board| self.is_balanced(board, &network, cancel));
            lines.par_extend(passed.map(line));

            progress(lines.len().min(self.count));
            if lines.len() >= self.count || cancel.load(Ordering::Relaxed) {
                break;
            }
        }

        lines.truncate(self.count);
        lines
    }

    /// Too few stones to end a game, or for black to make a forbidden shape.
    fn candidate(&self, rng: &mut Rng) -> Board {
        let mut board = Board::new(self.size, self.rule);
        let stones = rng.pick(&STONE_COUNTS);
        while board.moves().len() < stones {
            let corner = self.size / 2 - SIDE / 2;
            let x = corner + rng.below(SIDE as u32) as usize;
            let y = corner + rng.below(SIDE as u32) as usize;
            if board.is_free(Point::new(x, y)) {
                board.play(Point::new(x, y));
            }
        }
        board
    }

    fn is_balanced(&self, board: &Board, network: &Network, cancel: &AtomicBool) -> bool {
        FILTERS.iter().all(|filter| {
            let limits = Limits {
                nodes: self.budget.div_ceil(filter.budget_divisor),
                deadline: None,
                cancel,
            };
            let found =
                Engine::new(self.size, self.rule, limits.nodes).search(board, network, limits);
            (found.expected_score() - 0.5).abs() <= filter.tolerance
        })
    }
}

fn offsets(board: &Board) -> impl Iterator<Item = (i32, i32)> {
    let centre = board.size() as i32 / 2;
    board.moves().iter().map(move |point| (point.x() as i32 - centre, point.y() as i32 - centre))
}

fn line(board: &Board) -> String {
    offsets(board).map(|(x, y)| format!("{x},{y}")).join(", ")
}

/// The same for positions that are turned, mirrored or shifted, or whose moves came in another
/// order.
fn canonical_form(board: &Board) -> Vec<(i32, i32, usize)> {
    let image = |symmetry: u8| {
        let stones = offsets(board).enumerate().map(|(ply, offset)| {
            let (x, y) = transformed(offset, symmetry);
            (x, y, ply % 2)
        });

        let mut stones: Vec<_> = stones.collect();
        stones.sort();
        let (left, top, _) = stones[0];
        stones.iter().map(|&(x, y, colour)| (x - left, y - top, colour)).collect()
    };
    (0..SYMMETRIES).map(image).min().unwrap_or_default()
}
