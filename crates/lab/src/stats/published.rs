//! Whether a published figure and a measured one differ by more than chance.

use super::interval::distribution::t_test;
use super::{Estimator, Ratio, Tally};

/// Figures differ only beyond this many standard errors of their difference.
const THRESHOLD: f64 = 3.0;

/// Agreement means nothing unless a gap of this many standard deviations would have shown. For a
/// rate near a half, that is 25 points.
const LARGE_GAP: f64 = 0.5;

/// Seeing none of so many expected games is about as rare as a gap of 3 standard errors.
const MISSED_GAMES: f64 = 6.0;

/// How a published figure compares with ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The gap is within chance, and a large one would have shown.
    Agrees,
    /// By so many standard errors, unless there is no spread to measure by.
    Differs(Option<f64>),
    /// There are too few games for a large gap to show.
    Unknown,
}

/// Compares a figure published from `runs` games with ours, which has the sums `ratio`, using our
/// spread for both.
pub fn compare_with_published(
    tally: &Tally,
    ratio: &Ratio,
    Estimator { kind, unit }: Estimator,
    published: f64,
    runs: Option<u64>,
) -> Verdict {
    let error = if tally.is_exact() { Some(0.0) } else { ratio.standard_error() };
    let Some(ours) = ratio.value() else { return Verdict::Unknown };
    let Some(error) = error else { return Verdict::Unknown };

    let ours = ours * unit;
    // Their sample is taken to lose the same share of games to a condition such as "won".
    let size_ratio = runs.map_or(0.0, |runs| tally.games as f64 / runs as f64);
    let mut error = error * unit * (1.0 + size_ratio).sqrt();
    let deals = ratio.effective_size();
    if error == 0.0 && kind.is_share() && !tally.is_exact() {
        // All wins or none show no spread, so the rate of both samples together supplies it.
        let pooled = (ours * size_ratio + published) / (size_ratio + 1.0);
        error = (pooled * (1.0 - pooled) * (1.0 + size_ratio) / deals).sqrt();
    }

    let gap = (ours - published).abs();
    let is_near = gap <= THRESHOLD * error || gap <= 1e-6 * ours.abs();
    let has_power =
        THRESHOLD * ((1.0 + size_ratio) / deals).sqrt() <= LARGE_GAP || tally.is_exact();
    // A few games may show too small a spread, which Student's t allows for.
    let is_significant =
        || error > 0.0 && t_test(gap / error, deals - 1.0) < t_test(THRESHOLD, f64::INFINITY);
    // Games that all came out alike may have missed a few that score nothing.
    let may_be_missed =
        error == 0.0 && !tally.is_exact() && gap <= MISSED_GAMES / deals * ours.abs();

    if is_near && has_power {
        Verdict::Agrees
    } else if !is_near && !may_be_missed && (has_power || is_significant()) {
        Verdict::Differs((error > 0.0).then(|| gap / error))
    } else {
        Verdict::Unknown
    }
}
