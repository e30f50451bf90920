//! What a stone would score along a line, worked out ahead for every window of points around it.

use crate::gomoku::rules::Line;
use crate::patterns::{Pattern, Sign};

/// The source looks at the 13 points around a stone.
pub(super) const MAX_REACH: usize = 6;

/// It takes this much to tell five from an overline.
const MIN_REACH: usize = 5;

pub(super) const MAX_SCORE: i32 = 10_000_000;

/// The most that a line may score. Four lines for two colours still fit an `i32`.
pub(super) const MAX_SUM: i32 = 25 * MAX_SCORE;

/// What a stone makes along one line: a score, above two flags.
#[derive(Clone, Copy, Default)]
pub(crate) struct LineScore(i32);

impl LineScore {
    const FIVE: i32 = 1;
    const OVERLINE: i32 = 2;
    const FLAG_BITS: u32 = 2;

    /// In parts of [`PatternScores::scale`].
    #[inline]
    pub fn score(self) -> i32 {
        self.0 >> Self::FLAG_BITS
    }

    #[inline]
    pub fn is_five(self) -> bool {
        self.0 & Self::FIVE != 0
    }
}

/// A table of patterns, ready to be looked up.
pub(crate) struct PatternScores {
    reach: usize,
    scale: f64,
    /// The bits of a window, without its centre, read as digits in base 3.
    ternary: Vec<u32>,
    /// For each window, whose digits are its [`Sign`]s.
    found: Vec<LineScore>,
}

/// How far a pattern extends from the stone that is farthest from one of its ends.
pub(super) fn reach(pattern: &Pattern) -> usize {
    let signs = pattern.signs();
    let stones = (0..signs.len()).filter(|&place| signs[place] == Sign::Own);
    stones.map(|place| place.max(signs.len() - 1 - place)).max().unwrap_or(0)
}

impl PatternScores {
    /// Read to the letter, the source adds up all patterns anywhere in the window. Otherwise the
    /// best one that covers the stone counts, and a mirror that is not listed scores as its pattern.
    pub fn new(mut entries: Vec<(Pattern, f64)>, literal: bool) -> Self {
        if !literal {
            let is_new = |mirror: &Pattern| entries.iter().all(|(listed, _)| listed != mirror);
            let mirrored = |(pattern, score): &(Pattern, f64)| {
                Some((pattern.mirror().filter(is_new)?, *score))
            };
            let mirrors: Vec<_> = entries.iter().filter_map(mirrored).collect();
            entries.extend(mirrors);
        }

        let least_reach = if literal { MAX_REACH } else { MIN_REACH };
        let reach = entries.iter().map(|(pattern, _)| reach(pattern)).fold(least_reach, usize::max);
        let windows = Windows { reach, literal };
        let scale = scale(&entries, literal);

        let mut found = vec![LineScore::default(); 3_usize.pow(2 * reach as u32)];
        // A pattern counts once, however often it lies in a window.
        let mut last_entry = vec![u16::MAX; found.len()];
        for (entry, (pattern, score)) in (0..).zip(&entries) {
            let score = ((score * scale).round() as i32) << LineScore::FLAG_BITS;
            windows.for_each_with(pattern.signs(), |window| {
                if std::mem::replace(&mut last_entry[window], entry) != entry {
                    let LineScore(sum) = &mut found[window];
                    *sum = if literal { *sum + score } else { score.max(*sum) };
                }
            });
        }
        windows.for_each_with(&[Sign::Own; 5], |window| found[window].0 |= LineScore::FIVE);
        windows.for_each_with(&[Sign::Own; 6], |window| found[window].0 |= LineScore::OVERLINE);

        let in_base_3 = |bits: u32| {
            let places = (0..=2 * reach).filter(|&place| place != reach);
            places.fold(0, |number, place| 3 * number + (bits >> place & 1))
        };
        Self { reach, scale, ternary: (0..2 << (2 * reach)).map(in_base_3).collect(), found }
    }

    /// How far along a line a stone changes what is found.
    pub fn reach(&self) -> u32 {
        self.reach as u32
    }

    /// How many parts make a score of 1.
    #[inline]
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// What a stone at the line's place would make. An overline that does not win makes nothing.
    #[inline]
    pub fn find(&self, line: Line, exactly_five: bool) -> LineScore {
        let digits = |bits: u32| {
            let window = u64::from(bits) << self.reach >> line.place;
            self.ternary[window as usize & (self.ternary.len() - 1)] as usize
        };
        let found = self.found[digits(line.free) + 2 * digits(line.own)];
        if exactly_five && found.0 & LineScore::OVERLINE != 0 {
            LineScore::default()
        } else {
            found
        }
    }
}

/// Scores are kept as whole numbers, so that no sum depends on its order. Fractions get the
/// largest power of ten that keeps a line's score within the limit.
fn scale(entries: &[(Pattern, f64)], literal: bool) -> f64 {
    let scores = entries.iter().map(|&(_, score)| score);
    if scores.clone().all(|score| score.fract() == 0.0) {
        return 1.0;
    }

    let highest: f64 = if literal { scores.sum() } else { scores.fold(0.0, f64::max) };
    let powers = std::iter::successors(Some(1.0), |power| Some(power * 10.0)).take(20);
    powers.take_while(|power| power * highest <= f64::from(MAX_SUM)).last().unwrap_or(1.0)
}

/// All the ways in which the points within `reach` of an own stone can be filled.
struct Windows {
    reach: usize,
    /// Whether a pattern may lie beside that stone.
    literal: bool,
}

impl Windows {
    /// Visits the number of each window that holds these signs, once for each place where it does.
    fn for_each_with(&self, signs: &[Sign], mut visit: impl FnMut(usize)) {
        let width = 2 * self.reach + 1;
        for start in 0..=width - signs.len() {
            let sign_at = |place: usize| signs.get(place.checked_sub(start)?).copied();
            if !sign_at(self.reach).map_or(self.literal, |centre| centre == Sign::Own) {
                continue;
            }

            let mut numbers = vec![0];
            for place in (0..width).filter(|&place| place != self.reach) {
                let digits = sign_at(place).map_or(0..3, |sign| sign as usize..sign as usize + 1);
                let extend = |number: &usize| {
                    let shifted = 3 * number;
                    digits.clone().map(move |digit| shifted + digit)
                };
                numbers = numbers.iter().flat_map(extend).collect();
            }
            numbers.into_iter().for_each(&mut visit);
        }
    }
}
