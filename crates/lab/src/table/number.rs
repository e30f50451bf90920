//! How numbers are written.

use arena_core::text::words;

use crate::stats::{Estimate, FigureKind};
pub use crate::table::{plain, rounded};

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
        FigureKind::Score => format!("{value:.2}"),
        FigureKind::Steps => format!("{value:.1}"),
        FigureKind::Elo if value.abs() < 0.5 => "0".to_owned(),
        FigureKind::Elo => format!("{value:+.0}"),
        FigureKind::Cost if value > 0.0 && value < 100.0 => {
            plain(format!("{value:.2e}").parse().unwrap_or(value))
        }
        FigureKind::Work | FigureKind::Cost | FigureKind::Count => {
            words::grouped(value.round() as u64)
        }
    }
}

/// A difference as people get it.
pub fn signed(kind: FigureKind, value: f64) -> String {
    format!("{}{}", if value < 0.0 { '-' } else { '+' }, readable(kind, value.abs()))
}

/// One decimal, or as many as it takes not to show a near miss as all or none.
fn percentage(rate: f64) -> String {
    let margin = 100.0 * rate.min(1.0 - rate).abs();
    let decimals = (1..8).find(|&decimals| margin == 0.0 || margin * 10_f64.powi(decimals) >= 1.0);
    format!("{:.*}", decimals.unwrap_or(8) as usize, 100.0 * rate)
}

/// An interval as people get it: a margin if it is symmetric, or else its two ends.
pub fn interval(kind: FigureKind, estimate: &Estimate) -> String {
    match (kind, estimate.value, estimate.lo, estimate.hi) {
        (_, _, None, None) => String::new(),
        (FigureKind::Rate, _, Some(lo), Some(hi)) => {
            format!("{}–{}", percentage(lo), percentage(hi))
        }
        (_, Some(value), Some(lo), Some(hi))
            if (lo + hi - 2.0 * value).abs() < 1e-9 * (hi - lo) && kind != FigureKind::Elo =>
        {
            format!("±{}", margin(kind, hi - value))
        }
        (FigureKind::Points, _, Some(lo), Some(hi)) => format!("{lo:.3}–{hi:.3}"),
        (_, _, lo, hi) => {
            let end = |end: Option<f64>, unbounded: &str| {
                end.map_or(unbounded.to_owned(), |end| readable(kind, end))
            };
            format!("{} to {}", end(lo, "-∞"), end(hi, "+∞"))
        }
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
