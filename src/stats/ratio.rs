//! Means and rates with their intervals.

use super::distribution::{Z95, t95};

/// A figure and its 95% interval. What is unknown is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    pub value: Option<f64>,
    pub lo: Option<f64>,
    pub hi: Option<f64>,
}

impl Estimate {
    /// A value without bounds.
    pub fn point(value: Option<f64>) -> Self {
        Self { value, lo: None, hi: None }
    }

    /// A value that has no sampling error.
    pub fn exact(value: Option<f64>) -> Self {
        Self { value, lo: value, hi: value }
    }

    pub fn map(self, change: impl Fn(f64) -> Option<f64>) -> Self {
        let [value, lo, hi] = [self.value, self.lo, self.hi].map(|number| number.and_then(&change));
        Self { value, lo, hi }
    }

    pub fn width(&self) -> Option<f64> {
        Some(self.hi? - self.lo?)
    }
}

/// Sums over independent deals, each of which adds an amount `x` from `y` games. The figure is
/// the amount per game. Games of one deal need not be independent of each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ratio {
    pub(super) deals: i128,
    pub(super) x: i128,
    pub(super) y: i128,
    pub(super) xx: i128,
    pub(super) xy: i128,
    pub(super) yy: i128,
}

impl Ratio {
    /// From the sum of amounts and of their squares, over deals of equally many games.
    pub(super) fn even(deals: u64, games_per_deal: u64, x: i128, xx: i128) -> Self {
        let (deals, y) = (i128::from(deals), i128::from(games_per_deal));
        Self { deals, x, y: deals * y, xx, xy: x * y, yy: deals * y * y }
    }

    /// Adds a deal. One without games is no observation.
    pub fn add(&mut self, amount: i64, games: i64) {
        let (x, y) = (i128::from(amount), i128::from(games));
        self.deals += i128::from(games > 0);
        self.x += x;
        self.y += y;
        self.xx += x * x;
        self.xy += x * y;
        self.yy += y * y;
    }

    pub fn games(&self) -> u64 {
        self.y as u64
    }

    pub fn value(&self) -> Option<f64> {
        (self.y > 0).then(|| self.x as f64 / self.y as f64)
    }

    /// The sum of squared distances of each deal's amount from what the figure predicts for it.
    pub(super) fn scatter(&self) -> f64 {
        if self.y == 0 {
            return 0.0;
        }

        // Taking the whole part of the figure out in integers leaves nothing large to cancel.
        let whole = self.x.div_euclid(self.y);
        let xx = self.xx - 2 * whole * self.xy + whole * whole * self.yy;
        let xy = self.xy - whole * self.yy;
        let rest = (self.x - whole * self.y) as f64 / self.y as f64;
        let scatter = xx as f64 - 2.0 * rest * xy as f64 + rest * rest * self.yy as f64;
        if scatter > 1e-12 * xx as f64 { scatter } else { 0.0 }
    }

    /// The standard error, which takes two deals to know.
    pub fn error(&self) -> Option<f64> {
        let deals = self.deals as f64;
        (deals > 1.0).then(|| (self.scatter() * deals / (deals - 1.0)).sqrt() / self.y as f64)
    }

    /// A t interval. Games that all came out alike say nothing about the spread, so they give none.
    pub fn mean(&self) -> Estimate {
        let value = self.value();
        let margin = self
            .error()
            .filter(|&error| error > 0.0)
            .map(|error| error * t95(self.deals as f64 - 1.0));
        let bound = |sign: f64| Some(value? + sign * margin?);
        Estimate { value, lo: bound(-1.0), hi: bound(1.0) }
    }

    /// A Wilson interval for the figure divided by `top`, its highest possible value. Where deals
    /// hold several games, the sample size is the one that would give their measured variance.
    pub fn rate(&self, top: f64) -> Estimate {
        let Some(rate) = self.value().map(|value| value / top) else { return Estimate::default() };
        let size = match self.error().map(|error| error / top) {
            Some(error) if error > 0.0 && self.y > self.deals => {
                rate * (1.0 - rate) / (error * error)
            }
            _ => self.deals as f64,
        };

        let weight = Z95 * Z95 / size;
        let centre = (rate + weight / 2.0) / (1.0 + weight);
        let margin = (weight * (rate * (1.0 - rate) + weight / 4.0)).sqrt() / (1.0 + weight);
        let lo = if rate == 0.0 { 0.0 } else { centre - margin };
        let hi = if rate == 1.0 { 1.0 } else { centre + margin };
        Estimate { value: Some(rate), lo: Some(lo), hi: Some(hi) }
    }
}
