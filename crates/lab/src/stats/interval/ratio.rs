//! The ratio estimator, which gives means and rates with their intervals.

use super::distribution::Z95;
use super::proportion::{logit_adjusted, wilson};
use super::{Estimate, Variance};

/// Fewer pooled deals than this may not show how long their tail is.
const MANY_DEALS: f64 = 100.0;
/// A side with fewer points than this makes a t interval too short towards ½.
const FEW_POINTS: f64 = 10.0;

/// Sums over independent deals, each of which adds an amount `x` from `y` games. The figure is
/// the amount per game. Games of one deal need not be independent of each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ratio {
    pub(in crate::stats) deals: i128,
    pub(in crate::stats) x: i128,
    pub(in crate::stats) y: i128,
    pub(in crate::stats) xx: i128,
    /// The squares that did not fit into `xx`. Only huge scores or measures have any.
    pub(in crate::stats) xx_overflow: f64,
    pub(in crate::stats) xy: i128,
    pub(in crate::stats) yy: i128,
    /// The most games of one deal that were seen to differ from each other. Cells that behave
    /// alike multiply a deal's games, and leave this as it is.
    pub(in crate::stats) cluster_size: i128,
}

impl Ratio {
    /// From the sum of amounts and of their squares, over deals of equally many games.
    pub(in crate::stats) fn balanced(deals: u64, games_per_deal: u64, x: i128, xx: i128) -> Self {
        let deals = i128::from(deals);
        let size = i128::from(games_per_deal);
        Self {
            deals,
            x,
            y: deals * size,
            xx,
            xx_overflow: 0.0,
            xy: x * size,
            yy: deals * size * size,
            cluster_size: size,
        }
    }

    /// Adds a deal. One without games is no observation.
    #[inline]
    pub fn add(&mut self, amount: impl Into<i128>, games: impl Into<i128>) {
        let x = amount.into();
        let y = games.into();
        if y > self.cluster_size {
            self.cluster_size = self.cluster_size.max(y / gcd(x.abs(), y));
        }

        self.deals += i128::from(y > 0);
        self.x += x;
        self.y += y;
        self.xy += x * y;
        self.yy += y * y;

        let square = i64::try_from(x).ok().map(|x| i128::from(x) * i128::from(x));
        match square.and_then(|square| self.xx.checked_add(square)) {
            Some(xx) => self.xx = xx,
            None => self.xx_overflow += (x as f64).powi(2),
        }
    }

    /// The amount per game.
    pub fn value(&self) -> Option<f64> {
        (self.y > 0).then(|| self.x as f64 / self.y as f64)
    }

    /// The standard error of the value, which takes two deals to know.
    pub fn standard_error(&self) -> Option<f64> {
        let deals = self.effective_size();
        let total_error = || (self.residual_sum_of_squares() * deals / (deals - 1.0)).sqrt();
        (deals > 1.0).then(|| total_error() / self.y as f64)
    }

    /// A t interval. Games that all came out alike say nothing about the variance, so they give none.
    pub fn mean(&self) -> Estimate {
        Estimate::around(self.value(), self.variance().margin())
    }

    /// A Wilson interval for the figure divided by `max`, its highest possible value. Where deals
    /// hold several games, the sample size is the one that would give their margin.
    pub fn rate(&self, max: f64) -> Estimate {
        let Some(value) = self.value() else { return Estimate::default() };
        let rate = value / max;
        let deals = self.effective_size();
        let margin = self.proportion_margin(max);
        if self.y == self.deals || margin == 0.0 {
            return wilson(rate, deals);
        }

        let size = rate * (1.0 - rate) * (Z95 / margin).powi(2);
        let estimate = wilson(rate, size.max(deals));
        if self.is_pooled() && deals < MANY_DEALS {
            let error = self.variance().standard_error() / max;
            return estimate.union(logit_adjusted(rate, error, margin, deals));
        }
        estimate
    }

    /// An interval for a share of the points, of which a game has `max`: t, if there is a variance.
    pub fn points(&self, max: f64) -> Estimate {
        let margin = self.proportion_margin(max);
        if margin == 0.0 || self.is_pooled() {
            return self.rate(max);
        }

        let share = self.value().map(|value| value / max);
        let estimate = Estimate::around(share, margin).clamp(0.0, 1.0);
        let smaller_share = share.map_or(0.0, |share| share.min(1.0 - share));
        let fewer_points = smaller_share * self.effective_size() * 2.0;
        if self.y > self.deals && fewer_points < FEW_POINTS {
            return estimate.union(self.rate(max));
        }
        estimate
    }

    /// The sum of the amounts' squares, if it is known exactly.
    pub(in crate::stats) fn exact_sum_of_squares(&self) -> Option<i128> {
        (self.xx_overflow == 0.0).then_some(self.xx)
    }

    pub(in crate::stats) fn sum_of_squares(&self) -> f64 {
        self.xx as f64 + self.xx_overflow
    }

    /// The sum of squared distances of each deal's amount from what the figure predicts for it.
    pub(in crate::stats) fn residual_sum_of_squares(&self) -> f64 {
        if self.y == 0 {
            return 0.0;
        }

        // Taking the whole part of the figure out in integers leaves nothing large to cancel.
        let shifted = self.shifted(self.x.div_euclid(self.y)).unwrap_or(*self);
        let xx = shifted.sum_of_squares();
        let value = shifted.x as f64 / self.y as f64;
        let residual = xx - 2.0 * value * shifted.xy as f64 + value * value * self.yy as f64;
        if residual > 1e-12 * xx { residual } else { 0.0 }
    }

    /// How many deals of equal weight these are worth (Kish).
    pub(in crate::stats) fn effective_size(&self) -> f64 {
        match self.y.checked_div(self.deals) {
            Some(size) if size * self.y != self.yy => (self.y as f64).powi(2) / self.yy as f64,
            _ => self.deals as f64,
        }
    }

    pub(in crate::stats) fn variance(&self) -> Variance {
        Variance::new(self.standard_error().unwrap_or(0.0).powi(2), self.effective_size() - 1.0)
    }

    /// The variance of a share is not taken to be less than this, where a deal has several games.
    /// Pairs that nearly all split show next to none, yet Z95² (about 4) decisive ones may just not
    /// have come up. It never exceeds the variance of independent games.
    pub(in crate::stats) fn variance_floor(&self, share: f64) -> f64 {
        let games = self.effective_size() * self.cluster_size.max(2) as f64;
        (Z95 / games).powi(2).min(share * (1.0 - share) / games)
    }

    /// The sums with `offset` taken off every game's amount, if they fit.
    fn shifted(&self, offset: i128) -> Option<Self> {
        let xy = self.xy.checked_sub(offset.checked_mul(self.yy)?)?;
        let reduction = offset.checked_mul(self.xy.checked_add(xy)?)?;
        let xx = self.exact_sum_of_squares()?.checked_sub(reduction)?;
        Some(Self { x: self.x - offset * self.y, xx, xy, ..*self })
    }

    fn is_pooled(&self) -> bool {
        self.cluster_size > 2
    }

    fn proportion_margin(&self, max: f64) -> f64 {
        let measured = self.variance().margin() / max;
        match self.value() {
            Some(value) if self.y > self.deals && self.deals > 1 => {
                measured.max(Z95 * self.variance_floor(value / max).sqrt())
            }
            _ => measured,
        }
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
