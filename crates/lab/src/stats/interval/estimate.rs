//! A figure with its interval.

/// A figure and its 95% interval. What is unknown is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The figure.
    pub value: Option<f64>,
    /// The lower bound.
    pub lo: Option<f64>,
    /// The upper bound.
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

    pub(in crate::stats) fn between(value: f64, lo: f64, hi: f64) -> Self {
        Self { value: Some(value), lo: Some(lo), hi: Some(hi) }
    }

    /// A value with a margin either way. A margin of 0 gives no bounds, as it claims too much.
    pub(in crate::stats) fn around(value: Option<f64>, margin: f64) -> Self {
        match value {
            Some(value) if margin > 0.0 => Self::between(value, value - margin, value + margin),
            _ => Self::point(value),
        }
    }

    /// The infinity that a figure without a value runs off to, as the Elo of an unbeaten agent does.
    pub fn unbounded(&self) -> Option<f64> {
        match self {
            Self { value: None, lo: Some(_), hi: None } => Some(f64::INFINITY),
            Self { value: None, lo: None, hi: Some(_) } => Some(f64::NEG_INFINITY),
            _ => None,
        }
    }

    /// From end to end.
    pub fn width(&self) -> Option<f64> {
        Some(self.hi? - self.lo?)
    }

    /// The value and both bounds through an increasing function.
    pub fn map(self, function: impl Fn(f64) -> Option<f64>) -> Self {
        Self {
            value: self.value.and_then(&function),
            lo: self.lo.and_then(&function),
            hi: self.hi.and_then(&function),
        }
    }

    pub(in crate::stats) fn clamp(self, min: f64, max: f64) -> Self {
        self.map(|value| Some(value.clamp(min, max)))
    }

    /// Widened to hold the other's interval too.
    pub(in crate::stats) fn union(self, other: Self) -> Self {
        let lo = combine(self.lo, other.lo, f64::min);
        let hi = combine(self.hi, other.hi, f64::max);
        Self { lo, hi, ..self }
    }

    /// Cut down to the other's interval.
    pub(super) fn intersection(self, other: Self) -> Self {
        let lo = combine(self.lo, other.lo, f64::max);
        let hi = combine(self.hi, other.hi, f64::min);
        Self { lo, hi, ..self }
    }
}

/// What `choose` makes of two bounds, or the one that is known.
fn combine(a: Option<f64>, b: Option<f64>, choose: fn(f64, f64) -> f64) -> Option<f64> {
    match (a, b) {
        (Some(a), Some(b)) => Some(choose(a, b)),
        _ => a.or(b),
    }
}
