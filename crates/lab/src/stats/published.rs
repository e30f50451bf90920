//! Whether a published figure and a measured one differ by more than chance.

use super::distribution::t_test;
use super::{FigureKind, Measure, Tally};
use crate::spec::Scoring;

/// Figures differ only beyond this many standard errors of their difference.
const THRESHOLD: f64 = 3.0;

/// Agreement means nothing unless a gap of this many standard deviations would have shown. For a
/// rate near a half, that is 25 points.
const LARGE_GAP: f64 = 0.5;

/// Where so many games of a kind are due, none comes up about as often as 3 standard errors do.
const MISSED_GAMES: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Agrees,
    /// By so many standard errors, unless there is no spread to measure by.
    Differs(Option<f64>),
    /// There are too few games for a large gap to show.
    Unknown,
}

/// Compares a figure published from `runs` games with ours, using our spread for both.
pub fn judge(
    tally: &Tally,
    scoring: &Scoring,
    measure: Measure,
    published: f64,
    runs: Option<u64>,
) -> Verdict {
    let ratio = tally.ratio(measure);
    let unit = measure.unit(scoring);
    let error = if tally.is_exact() { Some(0.0) } else { ratio.error() };
    let (Some(ours), Some(error)) = (ratio.value(), error) else { return Verdict::Unknown };

    let ours = ours * unit;
    // Their sample is taken to lose the same share of games to a condition such as "won".
    let size_ratio = runs.map_or(0.0, |runs| tally.games as f64 / runs as f64);
    let mut error = error * unit * (1.0 + size_ratio).sqrt();
    let deals = ratio.worth();
    let is_share = matches!(measure.kind(scoring), FigureKind::Rate | FigureKind::Points);
    if error == 0.0 && is_share && !tally.is_exact() {
        // All wins or none show no spread, so the rate of both samples together supplies it.
        let pooled = (ours * size_ratio + published) / (size_ratio + 1.0);
        error = (pooled * (1.0 - pooled) * (1.0 + size_ratio) / deals).sqrt();
    }

    let gap = (ours - published).abs();
    let is_near = gap <= THRESHOLD * error || gap <= 1e-6 * ours.abs();
    let is_enough =
        THRESHOLD * ((1.0 + size_ratio) / deals).sqrt() <= LARGE_GAP || tally.is_exact();
    // A few games may show too small a spread, which Student's t allows for.
    let is_clear =
        || error > 0.0 && t_test(gap / error, deals - 1.0) < t_test(THRESHOLD, f64::INFINITY);
    // Games that all came out alike may have missed a few that score nothing.
    let may_be_missed =
        error == 0.0 && !tally.is_exact() && gap <= MISSED_GAMES / deals * ours.abs();

    match is_near {
        false if may_be_missed => Verdict::Unknown,
        true if is_enough => Verdict::Agrees,
        false if is_enough || is_clear() => Verdict::Differs((error > 0.0).then(|| gap / error)),
        _ => Verdict::Unknown,
    }
}
