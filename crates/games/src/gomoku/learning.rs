//! What `qlearning` sees of Gomoku.

use std::sync::LazyLock;

use arena_agents::learn::general::{GeneralLearnable, SimpleFeatures};
use arena_agents::learn::{Defaults, StateKey};

use super::rules::Direction;
use super::scorer::PatternScores;
use super::{Board, Colour, Gomoku, Point};
use crate::patterns::Pattern;

pub(super) const DEFAULTS: Defaults =
    Defaults { features: "simple", discount: 0.9, exploration: 0.05, death_price: None };

/// The simple features are as small as Pac-Man's, so that one learning rate suits all games.
const UNIT: f64 = 0.1;

const SIMPLE: &[&str] = &[
    "bias",
    "wins",
    "open_four",
    "fours",
    "threes",
    "twos",
    "blocks_threes",
    "blocks_twos",
    "allows_five",
    "allows_open_four",
];

/// The shapes that a stone can make on a line, from the weakest up.
const SHAPES: [&[&str]; 5] = [
    &["..XX..", ".X.X."],
    &["..XXX.", ".XX.X."],
    &["XXXX.", "XXX.X", "XX.XX"],
    &[".XXXX."],
    &["XXXXX"],
];

/// On how many lines a stone would make each shape, and no stronger one.
struct Shapes {
    twos: u8,
    threes: u8,
    fours: u8,
    open_fours: u8,
    fives: u8,
}

impl Shapes {
    fn at(board: &Board, point: Point, colour: Colour) -> Self {
        // A shape scores its place in the list, counted from 1.
        static TABLE: LazyLock<PatternScores> = LazyLock::new(|| {
            let mut entries = Vec::new();
            for (score, texts) in (1..).map(f64::from).zip(SHAPES) {
                let patterns = texts.iter().flat_map(|text| Pattern::parse(text));
                entries.extend(patterns.map(|pattern| (pattern, score)));
            }
            PatternScores::new(entries, false)
        });

        let exactly_five = board.rule().needs_exactly_five(colour);
        let mut counts = [0; 1 + SHAPES.len()];
        for direction in Direction::ALL {
            let line = board.stones().line(point, direction, colour);
            counts[TABLE.find(line, exactly_five).score() as usize] += 1;
        }
        let [_, twos, threes, fours, open_fours, fives] = counts;
        Self { twos, threes, fours, open_fours, fives }
    }
}

impl GeneralLearnable for Gomoku {
    fn name(&self) -> String {
        "gomoku".to_owned()
    }

    fn simple_features(&self) -> SimpleFeatures<Self> {
        SimpleFeatures::Native(SIMPLE, |_, board, points, values| measure(board, points, values))
    }

    fn table_key(&self, board: &Board, key: &mut StateKey) {
        for colour in [board.to_move(), board.to_move().other()] {
            for y in 0..board.size() {
                key.push(board.stones().across(y, colour).into(), board.size() as u32);
            }
        }
        key.push(board.to_move() as u64, 1);
    }

    fn table_scope(&self) -> String {
        format!("the {0}x{0} board under the rule {1}", self.size(), self.rule().name())
    }
}

fn measure(board: &Board, points: &[Point], values: &mut Vec<f64>) {
    let mover = board.to_move();
    let blocked: Vec<_> =
        points.iter().map(|&point| Shapes::at(board, point, mover.other())).collect();
    let enemy_fives = blocked.iter().filter(|enemy| enemy.fives > 0).count();
    let has_open_three = blocked.iter().any(|enemy| enemy.open_fours > 0);

    for (&point, enemy) in points.iter().zip(&blocked) {
        let own = Shapes::at(board, point, mover);
        let wins = own.fives > 0;
        let allows_five = !wins && enemy_fives > usize::from(enemy.fives > 0);
        // Nothing else matters once either side is to make five.
        let goes_on = u8::from(!wins && !allows_five);
        let is_open_four = own.open_fours > 0 || own.fours > 1;
        let is_forcing = is_open_four || own.fours > 0;
        let allows_open_four = has_open_three && enemy.open_fours == 0 && !is_forcing;
        let features: [u8; SIMPLE.len()] = [
            1,
            wins.into(),
            goes_on * u8::from(is_open_four),
            goes_on * own.fours,
            goes_on * own.threes,
            goes_on * own.twos,
            goes_on * (enemy.threes + enemy.fours),
            goes_on * enemy.twos,
            allows_five.into(),
            goes_on * u8::from(allows_open_four),
        ];
        values.extend(features.map(|feature| UNIT * f64::from(feature)));
    }
}
