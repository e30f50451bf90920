//! How numbers are written.

use arena_core::text::words;

use super::FigureKind;

/// A figure as programs get it: to six decimals, and a small one to six digits. Further digits
/// would say nothing, and might differ between versions of a maths library.
pub fn rounded(value: f64) -> f64 {
    let text = if value.abs() < 0.1 { format!("{value:.5e}") } else { format!("{value:.6}") };
    // Adding zero turns -0 into 0.
    text.parse().unwrap_or(value) + 0.0
}

/// The nearest number that is written with this many decimals. It is never -0.
pub(crate) fn round_to(value: f64, decimals: usize) -> f64 {
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

/// A number in full, without needless zeros. Only one as tiny as a p-value has an exponent.
pub fn plain(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-15 { format!("{value:e}") } else { value.to_string() }
}

/// A number in full, with commas between its thousands.
pub fn grouped(value: f64) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    let text = plain(value.abs());
    let decimals = text.find('.').map_or("", |point| &text[point..]);
    format!("{sign}{}{decimals}", words::grouped(value.abs() as u64))
}

/// A figure as people get it.
pub fn readable(kind: FigureKind, value: f64) -> String {
    match kind {
        FigureKind::Rate => percentage(value) + "%",
        FigureKind::Points => format!("{value:.3}"),
        FigureKind::Measure if value != 0.0 && value.abs() < 0.1 => three_digits(value),
        FigureKind::Measure if value.abs() < 1.0 => format!("{value:.3}"),
        FigureKind::Score | FigureKind::Measure => format!("{value:.2}"),
        FigureKind::Steps => format!("{value:.1}"),
        FigureKind::Elo if value.abs() < 0.5 => "0".to_owned(),
        FigureKind::Elo => format!("{value:+.0}"),
        FigureKind::Cost if value > 0.0 && value < 100.0 => three_digits(value),
        FigureKind::Work | FigureKind::Cost | FigureKind::Count => {
            words::grouped(value.round() as u64)
        }
    }
}

fn three_digits(value: f64) -> String {
    plain(format!("{value:.2e}").parse().unwrap_or(value))
}

/// A difference as people get it.
pub fn signed(kind: FigureKind, value: f64) -> String {
    let sign = if value < 0.0 { '-' } else { '+' };
    format!("{sign}{}", readable(kind, value.abs()))
}

/// One decimal, or as many as it takes not to show a near miss as all or none.
fn percentage(rate: f64) -> String {
    let margin = 100.0 * rate.min(1.0 - rate).abs();
    let decimals = (1..8).find(|&decimals| margin == 0.0 || margin * 10_f64.powi(decimals) >= 1.0);
    format!("{:.*}", decimals.unwrap_or(8) as usize, 100.0 * rate)
}

/// An interval as people get it: a margin if it is symmetric about `value`, or else its two ends.
pub fn interval(kind: FigureKind, value: Option<f64>, lo: Option<f64>, hi: Option<f64>) -> String {
    let (lo, hi) = match (lo, hi) {
        (None, None) => return String::new(),
        (None, Some(hi)) => return format!("-∞ to {}", readable(kind, hi)),
        (Some(lo), None) => return format!("{} to +∞", readable(kind, lo)),
        (Some(lo), Some(hi)) => (lo, hi),
    };

    let middle = value.filter(|value| (lo + hi - 2.0 * value).abs() < 1e-9 * (hi - lo));
    match (kind, middle) {
        (FigureKind::Rate, _) => format!("{}–{}", percentage(lo), percentage(hi)),
        (FigureKind::Points, None) => format!("{lo:.3}–{hi:.3}"),
        (FigureKind::Elo, _) | (_, None) => {
            format!("{} to {}", readable(kind, lo), readable(kind, hi))
        }
        (_, Some(middle)) => format!("±{}", margin(kind, hi - middle)),
    }
}

/// A margin with enough decimals not to look like none.
fn margin(kind: FigureKind, margin: f64) -> String {
    let usual = readable(kind, margin);
    if usual.contains(|digit| ('1'..='9').contains(&digit)) {
        usual
    } else {
        plain(format!("{margin:.0e}").parse().unwrap_or(margin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_not_shown_as_perfect() {
        assert_eq!(
            [1.0, 0.99996, 0.6985, 0.0002, 0.0].map(percentage),
            ["100.0", "99.996", "69.8", "0.02", "0.0"]
        );
    }

    #[test]
    fn a_small_margin_is_not_shown_as_none() {
        assert_eq!(
            [0.012, 0.00042].map(|size| margin(FigureKind::Points, size)),
            ["0.012", "0.0004"]
        );
    }

    #[test]
    fn small_figures_keep_their_digits() {
        assert_eq!(plain(rounded(1.0 / 3e7)), "0.0000000333333");
        assert_eq!(plain(rounded(1833.2145678)), "1833.214568");
        assert_eq!(plain(rounded(-0.0)), "0");
    }
}
