//! The published table of patterns, and the look-up that finds them along a line.

use std::sync::LazyLock;

use arena_core::model::{Param, Params};

use crate::gomoku::stones::Line;

/// A parameter's name, its default and help, and the patterns that it scores.
type Row = (&'static str, i64, &'static str, &'static [&'static str]);

const ROWS: [Row; 8] = [
    ("scores.five", 50_000, "The score of XXXXX", &["XXXXX"]),
    ("scores.open_four", 4320, "The score of .XXXX.", &[".XXXX."]),
    ("scores.solid", 800, "The score of .XXX. XXXX. .XXXX", &[".XXX.", "XXXX.", ".XXXX"]),
    (
        "scores.split",
        720,
        "The score of .XX.X. .X.XX. XX.XX .XXX.X X.XXX.",
        &[".XX.X.", ".X.XX.", "XX.XX", ".XXX.X", "X.XXX."],
    ),
    ("scores.split_four", 700, "The score of XXX.X and its mirror", &["XXX.X", MISSING_MIRROR]),
    ("scores.two", 120, "The score of ..XX..", &["..XX.."]),
    ("scores.split_two", 100, "The score of .X.X.", &[".X.X."]),
    ("scores.one", 20, "The score of ..X..", &["..X.."]),
];

/// The one pattern that the published table lacks.
const MISSING_MIRROR: &str = "X.XXX";

/// A set of patterns: one bit for each in the order of [`ROWS`], then one for an overline.
pub(super) type Patterns = u16;
pub(super) const FIVE: Patterns = 1;
pub(super) const OVERLINE: Patterns = 1 << 15;

/// The parameters that override the table's scores.
pub(in crate::gomoku) fn params() -> [Param; 8] {
    ROWS.map(|(name, score, help, _)| Param::int(name, 0..=10_000_000, help).default(score))
}

/// The scores of the patterns, under one reading of the source.
pub(super) struct PatternScores {
    literal: bool,
    finder: &'static Finder,
    /// The score of each set of patterns, for the low and the high byte of a set.
    scores: [[i32; 256]; 2],
}

impl PatternScores {
    pub fn new(params: &Params, literal: bool) -> Self {
        static LITERAL: LazyLock<Finder> = LazyLock::new(|| Finder::new(true));
        static RECOMMENDED: LazyLock<Finder> = LazyLock::new(|| Finder::new(false));
        let finder = if literal { &*LITERAL } else { &*RECOMMENDED };
        let mut table = Self { literal, finder, scores: [[0; 256]; 2] };
        let scores = ROWS.iter().flat_map(|row| row.3.iter().map(|_| params.int(row.0) as i32));

        for (pattern, score) in scores.chain([0]).enumerate() {
            let byte = pattern / 8;
            let bit = 1 << (pattern % 8);
            for lower in 0..bit {
                table.scores[byte][bit | lower] = table.join(table.scores[byte][lower], score);
            }
        }

        table
    }

    /// How far along a line a stone changes what is found.
    pub fn reach(&self) -> u32 {
        self.finder.reach
    }

    /// The patterns that a stone at the line's place would give.
    #[inline]
    pub fn find(&self, line: Line) -> Patterns {
        let Finder { reach, ternary, patterns } = self.finder;
        let digits = |bits: u32| {
            let window = u64::from(bits) << reach >> line.place;
            ternary[window as usize & (ternary.len() - 1)] as usize
        };
        patterns[digits(line.free) + 2 * digits(line.own)]
    }

    #[inline]
    pub fn score(&self, patterns: Patterns) -> i32 {
        let [low, high] = patterns.to_le_bytes().map(usize::from);
        self.join(self.scores[0][low], self.scores[1][high])
    }

    #[inline]
    fn join(&self, one: i32, other: i32) -> i32 {
        if self.literal { one + other } else { one.max(other) }
    }
}

/// The patterns in every window of cells around an own stone.
struct Finder {
    reach: u32,
    /// The bits of a window, without its centre, read as digits in base 3.
    ternary: Vec<u32>,
    patterns: Vec<Patterns>,
}

impl Finder {
    fn new(literal: bool) -> Self {
        // A pattern that covers the centre cannot reach the ends of the 13 cells.
        let reach = if literal { 6 } else { 5 };
        let centre = 1 << reach;
        let windows = 2 << (2 * reach);
        let in_base_3 = |bits: u32| {
            let places = (0..=2 * reach).filter(|&place| place != reach);
            places.fold(0, |number, place| 3 * number + (bits >> place & 1))
        };

        let ternary: Vec<u32> = (0..windows).map(in_base_3).collect();
        // For each pattern, the places at which the bits of a window let it start.
        let starts = |bits: u32, cell: char| -> [u16; 16] {
            let mut texts = ROWS.iter().flat_map(|row| row.3).copied().chain(["XXXXXX"]);
            std::array::from_fn(|_| match texts.next() {
                Some(text) if !(literal && text == MISSING_MIRROR) => {
                    let covering = 2 * centre - ((2 * centre) >> text.len());
                    let allowed = if literal { windows - 1 } else { covering };
                    let places = text.match_indices(cell).map(|(place, _)| place);
                    places.fold(allowed, |starts, place| starts & bits >> place) as u16
                }
                _ => 0,
            })
        };

        let by_free: Vec<_> = (0..windows).map(|free| starts(free, '.')).collect();
        let mut patterns = vec![0; 3_usize.pow(2 * reach)];
        for own in (0..windows).filter(|own| own & centre != 0) {
            let by_own = starts(own, 'X');
            for free in subsets((windows - 1) & !own) {
                let both = by_own.iter().zip(by_free[free as usize]).rev();
                let found = both.fold(0, |set, (own, free)| set << 1 | u16::from(own & free != 0));
                patterns[(ternary[free as usize] + 2 * ternary[own as usize]) as usize] = found;
            }
        }

        Self { reach, ternary, patterns }
    }
}

fn subsets(bits: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(bits), move |&subset| Some(subset.checked_sub(1)? & bits))
}
