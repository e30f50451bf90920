//! Axes: where a number goes, and which numbers get a tick.

use arena_lab::table::{FigureKind, number};
use libm::{log10, pow};

/// Work and steps get a log axis if the largest is so many times the smallest.
const LOG_RATIO: f64 = 100.0;
/// The same for times, which are compared by their ratios.
const COST_LOG_RATIO: f64 = 10.0;
/// A sweep of up to so many values has its ticks at those values.
const FEW_VALUES: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Scale {
    /// On a log axis, the logarithm that stands in for that of zero.
    log_floor: Option<f64>,
    ends: [f64; 2],
    /// In ascending order.
    pub ticks: Vec<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct Tick {
    pub value: f64,
    pub label: String,
}

impl Scale {
    /// An axis with round ticks that holds all the values of a figure.
    pub fn of_figure(kind: FigureKind, values: &[f64]) -> Self {
        let least = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let most = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let grows = matches!(kind, FigureKind::Work | FigureKind::Cost | FigureKind::Steps);
        let ratio = if kind == FigureKind::Cost { COST_LOG_RATIO } else { LOG_RATIO };
        if grows && least > 0.0 && most >= ratio * least {
            let ticks = decades(log10(least).floor(), log10(most).ceil());
            return Self::new(Some(f64::NEG_INFINITY), &ticks, &ticks, brief);
        }

        let has_range = most - least > 1e-7 * most.abs().max(1.0);
        let mut ticks = if has_range {
            round_steps(least, most)
        } else if kind.is_share() {
            round_steps(0.0, 1.0)
        } else {
            round_steps(least.min(0.0), if most == 0.0 { 1.0 } else { most.max(0.0) })
        };
        // An end that would add a nearly empty step moves in.
        let step = ticks[1] - ticks[0];
        let mut ends = [ticks[0], ticks[ticks.len() - 1]];
        if has_range && least - ends[0] > 0.8 * step {
            ends[0] = least - 0.1 * step;
        }
        if has_range && ends[1] - most > 0.8 * step {
            ends[1] = most + 0.1 * step;
        }

        ticks.retain(|tick| (ends[0]..=ends[1]).contains(tick));
        let percent = |value: f64| in_full(100.0 * value) + "%";
        Self::new(None, &ends, &ticks, if kind == FigureKind::Rate { percent } else { in_full })
    }

    /// An axis for two or more swept values. It is logarithmic if that spreads them more evenly.
    pub fn of_sweep(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        values.dedup();
        let least = values[0];
        let most = values[values.len() - 1];
        let positive: Vec<_> = values.iter().copied().filter(|&value| value > 0.0).collect();
        let logs: Vec<_> = positive.iter().copied().map(log10).collect();
        let is_log = least >= 0.0
            && logs.len() > 2
            && most >= 8.0 * positive[0]
            && narrowest_gap(&logs) > 2.0 * narrowest_gap(&values);

        let log_floor = is_log.then(|| logs[0] - (log10(most) - logs[0]) / 4.0);
        let mut ticks = if values.len() <= FEW_VALUES {
            values.clone()
        } else if is_log {
            [vec![0.0], decades(logs[0].floor(), log10(most).ceil())].concat()
        } else {
            round_steps(least, most)
        };
        ticks.retain(|tick| (least..=most).contains(tick));
        Self::new(log_floor, &values, &ticks, if is_log { brief } else { in_full })
    }

    fn new(log_floor: Option<f64>, span: &[f64], ticks: &[f64], label: fn(f64) -> String) -> Self {
        let ticks = ticks.iter().map(|&value| Tick { value, label: label(value) }).collect();
        Self { log_floor, ends: [span[0], span[span.len() - 1]], ticks }
    }

    /// Where a value goes on an axis that is drawn between two coordinates.
    pub fn place(&self, value: f64, [from, to]: [f64; 2]) -> f64 {
        let transform = |value: f64| self.log_floor.map_or(value, |floor| log10(value).max(floor));
        let [least, most] = self.ends.map(transform);
        let share = (transform(value) - least) / (most - least).max(f64::MIN_POSITIVE);
        from + (to - from) * share.clamp(0.0, 1.0)
    }

    pub fn title(&self, name: &str) -> String {
        if self.log_floor.is_some() { format!("{name} (log scale)") } else { name.to_owned() }
    }
}

/// The narrowest gap between ascending values, as a share of their whole range.
fn narrowest_gap(values: &[f64]) -> f64 {
    let gaps = values.windows(2).map(|pair| pair[1] - pair[0]);
    gaps.fold(f64::INFINITY, f64::min) / (values[values.len() - 1] - values[0])
}

/// About five multiples of 1, 2 or 5 times a power of ten that enclose a range.
fn round_steps(least: f64, most: f64) -> Vec<f64> {
    let rough = ((most - least) / 6.0).max(1e-12 * most.abs()).max(1e-300);
    let power = pow(10.0, log10(rough).floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|&m| m * power >= rough).unwrap_or(10.0);
    // The slack keeps an error in the last digit from adding a step.
    let first = (least / step + 1e-9).floor();
    let last = (most / step - 1e-9).ceil();
    (first as i64..=last as i64).map(|index| index as f64 * step).collect()
}

/// Powers of ten from one exponent to at least another, thinned out if they are many.
fn decades(first: f64, last: f64) -> Vec<f64> {
    let stride = ((last - first) / 7.0).ceil().max(1.0);
    let count = ((last - first) / stride).ceil() as u32;
    (0..=count).map(|index| pow(10.0, first + f64::from(index) * stride)).collect()
}

fn in_full(value: f64) -> String {
    number::grouped(number::rounded(value)).replace('-', "−")
}

/// `20k` for 20,000, where that loses nothing.
fn brief(value: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|(size, _)| value >= *size && value % size == 0.0) {
        Some((size, unit)) => in_full(value / size) + unit,
        None => in_full(value),
    }
}
