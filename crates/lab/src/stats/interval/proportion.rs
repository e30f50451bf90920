//! Intervals for a proportion, or a share of the points.

use super::Estimate;
use super::distribution::Z95;

/// Wilson's interval for a share of `size` independent games.
pub(crate) fn wilson(share: f64, size: f64) -> Estimate {
    let weight = Z95 * Z95 / size;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let margin = (weight * (share * (1.0 - share) + weight / 4.0)).sqrt() / (1.0 + weight);

    let lo = if share == 0.0 { 0.0 } else { centre - margin };
    let hi = if share == 1.0 { 1.0 } else { centre + margin };
    Estimate::between(share, lo, hi)
}

/// A t interval for the mean of `count` shares, stretched towards ½ in the log of the odds. Shares
/// near 0 or 1 have a long tail on that side, which a small sample often lacks.
pub(in crate::stats) fn logit_adjusted(
    share: f64,
    error: f64,
    margin: f64,
    count: f64,
) -> Estimate {
    let slope = share * (1.0 - share);
    if slope == 0.0 {
        return Estimate::exact(Some(share));
    }

    // Cox's term: as for a log-normal mean, the uncertainty of the variance adds to the margin.
    let tail = (1.0 - 2.0 * share) * count * error / slope;
    let stretch = (1.0 + tail * tail / (2.0 * (count - 1.0).max(1.0))).sqrt();
    let odds_ratio = libm::exp((margin * stretch / slope).min(100.0));
    let with_odds_times = |factor: f64| share * factor / (share * factor + 1.0 - share);

    let lo = (share - margin).max(0.0).min(with_odds_times(1.0 / odds_ratio));
    let hi = (share + margin).min(1.0).max(with_odds_times(odds_ratio));
    // No shares vary more than those that are all 0 or 1.
    Estimate::between(share, lo, hi).intersection(wilson(share, count))
}
