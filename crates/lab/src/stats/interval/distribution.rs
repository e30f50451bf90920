//! The few quantiles and tail probabilities that the statistics need.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

/// The normal quantile of a two-sided 95% interval.
pub(in crate::stats) const Z95: f64 = 1.959_963_984_540_054;

/// The chance that a 95% interval misses the truth, and the level of a verdict.
pub(crate) const ALPHA: f64 = 0.05;
/// From this many tosses on, the binomial distribution is taken as normal.
const MANY_TOSSES: u64 = 10_000;

/// The t quantile of a two-sided 95% interval.
pub(in crate::stats) fn t95(degrees: f64) -> f64 {
    t_quantile(ALPHA, degrees)
}

/// The t quantile of a two-sided interval that misses with the chance `alpha`.
pub(in crate::stats) fn t_quantile(alpha: f64, degrees: f64) -> f64 {
    let probability = 1.0 - alpha / 2.0;
    // The library's inversion loses digits for large samples, where this series has none to lose.
    if degrees >= 500.0 {
        let z = if alpha == ALPHA { Z95 } else { normal_quantile(probability) };
        let square = z * z;
        let first = z * (square + 1.0) / 4.0;
        let second = z * ((5.0 * square + 16.0) * square + 3.0) / 96.0;
        let third = z * (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
        return z + (first + (second + third / degrees) / degrees) / degrees;
    }
    StudentsT::new(0.0, 1.0, degrees).map_or(f64::INFINITY, |t| t.inverse_cdf(probability))
}

pub(in crate::stats) fn normal_quantile(probability: f64) -> f64 {
    Normal::standard().inverse_cdf(probability)
}

/// The two-sided p-value of a t statistic.
pub(in crate::stats) fn t_test(statistic: f64, degrees: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, degrees) {
        Ok(t) if degrees < 1e5 => 2.0 * t.sf(statistic.abs()),
        _ => 2.0 * Normal::standard().sf(statistic.abs()),
    }
}

/// The two-sided p-value of so many heads and tails from a fair coin.
pub(in crate::stats) fn sign_test(heads: u64, tails: u64) -> f64 {
    let tosses = heads + tails;
    match Binomial::new(0.5, tosses) {
        _ if heads == tails => 1.0,
        Ok(coin) if tosses < MANY_TOSSES => (2.0 * coin.cdf(heads.min(tails))).min(1.0),
        _ => t_test((heads.abs_diff(tails) - 1) as f64 / (tosses as f64).sqrt(), f64::INFINITY),
    }
}

/// Clopper and Pearson's lower bound on a coin's chance of heads. It is above ½ just if there are
/// more heads than tails, and their [`sign_test`] is below `alpha`.
pub(in crate::stats) fn least_chance_of_heads(heads: u64, tails: u64, alpha: f64) -> f64 {
    let tosses = heads + tails;
    if tosses >= MANY_TOSSES {
        let margin = (t_quantile(alpha, f64::INFINITY) * (tosses as f64).sqrt() + 1.0) / 2.0;
        return (heads as f64 - margin) / tosses as f64;
    }

    let mut too_low = 0.0;
    let mut possible = 1.0;
    for _ in 0..40 {
        let chance = (too_low + possible) / 2.0;
        let so_few_tails = Binomial::new(1.0 - chance, tosses).map_or(1.0, |coin| coin.cdf(tails));
        if so_few_tails < alpha / 2.0 {
            too_low = chance;
        } else {
            possible = chance;
        }
    }
    too_low
}
