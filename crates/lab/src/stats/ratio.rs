//! Means and rates with their intervals.

use super::distribution::Z95;
use super::sample::Spread;
use super::share::{lopsided, wilson};

/// Fewer pooled deals than this may not show how long their tail is.
const MANY_DEALS: f64 = 100.0;
const FEW_POINTS: f64 = 10.0;

/// A figure and its 95% interval. What is unknown is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: Option<f64>,
    pub lo: Option<f64>,
    pub hi: Option<f64>,
}

impl Estimate {
    /// A value without bounds.
    pub fn point(value: Option<f64>) -> Self {
        Self { value, lo: None, hi: None }
    }

    /// The infinity that a figure without a value runs off to, as the Elo of an unbeaten agent does.
    pub fn unbounded(&self) -> Option<f64> {
        match self {
            Self { value: None, lo: Some(_), hi: None } => Some(f64::INFINITY),
            Self { value: None, lo: None, hi: Some(_) } => Some(f64::NEG_INFINITY),
            _ => None,
        }
    }

    /// A value that has no sampling error.
    pub fn exact(value: Option<f64>) -> Self {
        Self { value, lo: value, hi: value }
    }

    pub(super) fn between(value: f64, lo: f64, hi: f64) -> Self {
        Self { value: Some(value), lo: Some(lo), hi: Some(hi) }
    }

    /// A value with a margin either way. A margin of nothing is not believed.
    pub(super) fn around(value: Option<f64>, margin: f64) -> Self {
        match value {
            Some(value) if margin > 0.0 => Self::between(value, value - margin, value + margin),
            _ => Self::point(value),
        }
    }

    /// Widened to hold the other's interval too.
    pub(super) fn holding(self, other: Self) -> Self {
        let lo = [self.lo, other.lo].into_iter().flatten().reduce(f64::min);
        let hi = [self.hi, other.hi].into_iter().flatten().reduce(f64::max);
        Self { lo, hi, ..self }
    }

    /// Cut down to the other's interval.
    pub(super) fn within(self, other: Self) -> Self {
        let lo = [self.lo, other.lo].into_iter().flatten().reduce(f64::max);
        let hi = [self.hi, other.hi].into_iter().flatten().reduce(f64::min);
        Self { lo, hi, ..self }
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
pub struct Ratio {
    pub(super) deals: i128,
    pub(super) x: i128,
    pub(super) y: i128,
    pub(super) xx: i128,
    pub(super) xy: i128,
    pub(super) yy: i128,
    /// The most games of one deal that were seen to differ from each other. Cells that behave
    /// alike multiply a deal's games, and leave this as it is.
    pub(super) parts: i128,
}

impl Ratio {
    /// From the sum of amounts and of their squares, over deals of equally many games.
    pub(super) fn even(deals: u64, games_per_deal: u64, x: i128, xx: i128) -> Self {
        let deals = i128::from(deals);
        let y = i128::from(games_per_deal);
        Self { deals, x, y: deals * y, xx, xy: x * y, yy: deals * y * y, parts: y }
    }

    /// Adds a deal. One without games is no observation.
    pub fn add(&mut self, amount: i64, games: i64) {
        self.add_sums(amount.into(), games.into());
    }

    pub(super) fn add_sums(&mut self, x: i128, y: i128) {
        if y > self.parts {
            self.parts = self.parts.max(y / common_divisor(x.abs(), y));
        }

        self.deals += i128::from(y > 0);
        self.x += x;
        self.y += y;
        self.xx += x * x;
        self.xy += x * y;
        self.yy += y * y;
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

    /// How many deals of equal weight these are worth (Kish).
    pub(super) fn worth(&self) -> f64 {
        match self.y.checked_div(self.deals) {
            Some(size) if size * self.y != self.yy => (self.y as f64).powi(2) / self.yy as f64,
            _ => self.deals as f64,
        }
    }

    /// The standard error, which takes two deals to know.
    pub fn error(&self) -> Option<f64> {
        let deals = self.worth();
        (deals > 1.0).then(|| (self.scatter() * deals / (deals - 1.0)).sqrt() / self.y as f64)
    }

    pub(super) fn spread(&self) -> Spread {
        Spread::new(self.error().unwrap_or(0.0).powi(2), self.worth() - 1.0)
    }

    /// A t interval. Games that all came out alike say nothing about the spread, so they give none.
    pub fn mean(&self) -> Estimate {
        Estimate::around(self.value(), self.spread().margin())
    }

    /// A Wilson interval for the figure divided by `top`, its highest possible value. Where deals
    /// hold several games, the sample size is the one that would give their margin.
    pub fn rate(&self, top: f64) -> Estimate {
        let Some(rate) = self.value().map(|value| value / top) else { return Estimate::default() };
        let deals = self.worth();
        let margin = self.share_margin(top);
        if self.y == self.deals || margin == 0.0 {
            return wilson(rate, deals);
        }

        let found = wilson(rate, (rate * (1.0 - rate) * (Z95 / margin).powi(2)).max(deals));
        if self.is_pooled() && deals < MANY_DEALS {
            return found.holding(lopsided(rate, self.spread().error() / top, margin, deals));
        }
        found
    }

    /// An interval for a share of the points, of which a game has `top`: t, if there is a spread.
    pub fn points(&self, top: f64) -> Estimate {
        let margin = self.share_margin(top);
        if margin == 0.0 || self.is_pooled() {
            return self.rate(top);
        }

        let share = self.value().map(|value| value / top);
        let found = Estimate::around(share, margin).map(|value| Some(value.clamp(0.0, 1.0)));

        // The t interval is too short towards ½ if one side has hardly any points.
        let fewer = share.map_or(0.0, |share| share.min(1.0 - share)) * self.worth() * 2.0;
        if self.y > self.deals && fewer < FEW_POINTS {
            found.holding(self.rate(top))
        } else {
            found
        }
    }

    fn is_pooled(&self) -> bool {
        self.parts > 2
    }

    /// The variance of a share is not taken to be less than this, where a deal has several games.
    /// Pairs that nearly all split show next to no spread, yet Z95² (about 4) decisive ones may
    /// just not have come up. It never exceeds the variance of independent games.
    pub(super) fn least_variance(&self, share: f64) -> f64 {
        let games = self.worth() * self.parts.max(2) as f64;
        (Z95 / games).powi(2).min(share * (1.0 - share) / games)
    }

    fn share_margin(&self, top: f64) -> f64 {
        let measured = self.spread().margin() / top;
        match self.value() {
            Some(value) if self.y > self.deals && self.deals > 1 => {
                measured.max(Z95 * self.least_variance(value / top).sqrt())
            }
            _ => measured,
        }
    }
}

fn common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
