//! The published table of patterns, and the look-up that finds them along a line.

use std::sync::LazyLock;

use arena_core::model::{Param, Params};

use crate::gomoku::rules::Line;

/// Patterns that share a score, which a parameter sets.
struct Row {
    param: &'static str,
    default: i64,
    help: &'static str,
    patterns: &'static [&'static str],
}

const ROWS: [Row; 8] = [
    Row { param: "scores.five", default: 50_000, help: "The score of XXXXX", patterns: &["XXXXX"] },
    Row {
        param: "scores.open_four",
        default: 4320,
        help: "The score of .XXXX.",
        patterns: &[".XXXX."],
    },
    Row {
        param: "scores.solid",
        default: 800,
        help: "The score of .XXX. XXXX. .XXXX",
        patterns: &[".XXX.", "XXXX.", ".XXXX"],
    },
    Row {
        param: "scores.split",
        default: 720,
        help: "The score of .XX.X. .X.XX. XX.XX .XXX.X X.XXX.",
        patterns: &[".XX.X.", ".X.XX.", "XX.XX", ".XXX.X", "X.XXX."],
    },
    Row {
        param: "scores.split_four",
        default: 700,
        help: "The score of XXX.X and its mirror",
        patterns: &["XXX.X", MISSING_MIRROR],
    },
    Row { param: "scores.two", default: 120, help: "The score of ..XX..", patterns: &["..XX.."] },
    Row {
        param: "scores.split_two",
        default: 100,
        help: "The score of .X.X.",
        patterns: &[".X.X."],
    },
    Row { param: "scores.one", default: 20, help: "The score of ..X..", patterns: &["..X.."] },
];

/// The one pattern that the published table lacks.
const MISSING_MIRROR: &str = "X.XXX";

/// A set of patterns: one bit for each in the order of [`ROWS`], then one for an overline.
pub(super) type Patterns = u16;
pub(super) const FIVE: Patterns = 1;
pub(super) const OVERLINE: Patterns = 1 << 15;

/// The parameters that override the table's scores.
pub(crate) fn params() -> [Param; 8] {
    ROWS.map(|row| Param::int(row.param, 0..=10_000_000, row.help).default(row.default))
}

/// The scores of the patterns, under one reading of the source.
pub(super) struct PatternScores {
    literal: bool,
    matcher: &'static PatternMatcher,
    /// The score of each set of patterns, for the low and the high byte of a set.
    scores: [[i32; 256]; 2],
}

impl PatternScores {
    pub fn new(params: &Params, literal: bool) -> Self {
        static LITERAL: LazyLock<PatternMatcher> = LazyLock::new(|| PatternMatcher::new(true));
        static RECOMMENDED: LazyLock<PatternMatcher> = LazyLock::new(|| PatternMatcher::new(false));
        let matcher = if literal { &*LITERAL } else { &*RECOMMENDED };
        let mut table = Self { literal, matcher, scores: [[0; 256]; 2] };
        let scores =
            ROWS.iter().flat_map(|row| row.patterns.iter().map(|_| params.int(row.param) as i32));

        for (pattern, score) in scores.chain([0]).enumerate() {
            let byte = pattern / 8;
            let bit = 1 << (pattern % 8);
            for lower in 0..bit {
                table.scores[byte][bit | lower] = table.combine(table.scores[byte][lower], score);
            }
        }

        table
    }

    /// How far along a line a stone changes what is found.
    pub fn reach(&self) -> u32 {
        self.matcher.reach
    }

    /// The patterns that a stone at the line's place would give.
    #[inline]
    pub fn find(&self, line: Line) -> Patterns {
        let PatternMatcher { reach, ternary, patterns } = self.matcher;
        let digits = |bits: u32| {
            let window = u64::from(bits) << reach >> line.place;
            ternary[window as usize & (ternary.len() - 1)] as usize
        };
        patterns[digits(line.free) + 2 * digits(line.own)]
    }

    #[inline]
    pub fn score(&self, patterns: Patterns) -> i32 {
        let [low, high] = patterns.to_le_bytes().map(usize::from);
        self.combine(self.scores[0][low], self.scores[1][high])
    }

    /// Read to the letter, the source adds up all patterns on a line. Otherwise the best one
    /// counts.
    #[inline]
    fn combine(&self, one: i32, other: i32) -> i32 {
        if self.literal { one + other } else { one.max(other) }
    }
}

/// The patterns in every window of points around an own stone.
struct PatternMatcher {
    reach: u32,
    /// The bits of a window, without its centre, read as digits in base 3.
    ternary: Vec<u32>,
    patterns: Vec<Patterns>,
}

impl PatternMatcher {
    fn new(literal: bool) -> Self {
        // A pattern that covers the centre cannot reach the ends of the 13 points.
        let reach = if literal { 6 } else { 5 };
        let centre = 1 << reach;
        let windows = 2 << (2 * reach);
        let in_base_3 = |bits: u32| {
            let places = (0..=2 * reach).filter(|&place| place != reach);
            places.fold(0, |number, place| 3 * number + (bits >> place & 1))
        };

        let ternary: Vec<u32> = (0..windows).map(in_base_3).collect();
        // For each pattern, the places at which the bits of a window let it start.
        let starts = |bits: u32, sign: char| -> [u16; 16] {
            let mut texts = ROWS.iter().flat_map(|row| row.patterns).copied().chain(["XXXXXX"]);
            std::array::from_fn(|_| match texts.next() {
                Some(text) if !(literal && text == MISSING_MIRROR) => {
                    let covering = 2 * centre - ((2 * centre) >> text.len());
                    let allowed = if literal { windows - 1 } else { covering };
                    let places = text.match_indices(sign).map(|(place, _)| place);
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
