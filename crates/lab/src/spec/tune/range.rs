//! One key of `[tune.ranges]`: the values that it may take, laid out from 0 to 1.

use arena_core::model::{Kind, Value};
use itertools::Itertools;

use crate::spec::syntax::value::{self, ANY_NUMBER};
use crate::spec::syntax::{Data, Entry, Keys, Node, Place, SpecResult, sweep};
use crate::table::number::round_to;

/// Tuned numbers are rounded to about this many digits, as no game could tell more.
const SIGNIFICANT_DIGITS: i32 = 3;
/// A value within this share of a range from its end is at that end.
const END_SHARE: f64 = 0.02;

/// One end of a range of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeEnd {
    /// Its `from`.
    Lower,
    /// Its `to`.
    Upper,
}

/// A key of the agent, and the values that a search may give it.
#[derive(Clone, Debug)]
pub struct TunedKey {
    /// Its proper name.
    pub key: String,
    pub(super) place: Place,
    domain: Domain,
}

#[derive(Clone, Debug)]
enum Domain {
    Choices(Vec<Value>),
    Interval(Interval),
}

#[derive(Clone, Copy, Debug)]
struct Interval {
    from: f64,
    to: f64,
    step: Option<f64>,
    is_logarithmic: bool,
    is_whole: bool,
    /// Whether the agent takes values below `from`.
    has_room_below: bool,
    /// Whether it takes values above `to`.
    has_room_above: bool,
}

impl TunedKey {
    /// `takes_fractions` matters in a free table, whose keys have no declared type.
    pub(super) fn read(
        key: &str,
        kind: &Kind,
        node: &Node,
        takes_fractions: bool,
    ) -> SpecResult<Self> {
        let domain = match &node.data {
            Data::Table(entries) => {
                Domain::Interval(Interval::read(key, kind, node, entries, takes_fractions)?)
            }
            _ => Domain::Choices(read_choices(key, kind, node)?),
        };
        Ok(Self { key: key.to_owned(), place: node.place.clone(), domain })
    }

    /// How many values there are, if they come in no order.
    pub fn choices(&self) -> Option<usize> {
        match &self.domain {
            Domain::Choices(choices) => Some(choices.len()),
            Domain::Interval(_) => None,
        }
    }

    /// The value at a position from 0 to 1.
    pub fn value_at(&self, position: f64) -> Value {
        match &self.domain {
            Domain::Choices(choices) => {
                let index = (position * choices.len() as f64) as usize;
                choices[index.min(choices.len() - 1)].clone()
            }
            Domain::Interval(interval) if interval.is_whole => {
                Value::Int(interval.at(position) as i64)
            }
            Domain::Interval(interval) => Value::Float(interval.at(position)),
        }
    }

    /// The end of the range at which a value lies, if the agent takes values beyond it.
    pub fn open_end_at(&self, value: &Value) -> Option<RangeEnd> {
        let Domain::Interval(interval) = &self.domain else { return None };
        let number = value.as_number()?;
        if interval.has_room_above && number >= interval.at(1.0 - END_SHARE) {
            Some(RangeEnd::Upper)
        } else if interval.has_room_below && number <= interval.at(END_SHARE) {
            Some(RangeEnd::Lower)
        } else {
            None
        }
    }

    /// Where a value lies, if it is within the range.
    pub fn position_of(&self, value: &Value) -> Option<f64> {
        match &self.domain {
            Domain::Choices(choices) => {
                let number = value.as_number();
                let is_same = |choice: &Value| {
                    choice == value || number.is_some() && choice.as_number() == number
                };
                Some((choices.iter().position(is_same)? as f64 + 0.5) / choices.len() as f64)
            }
            Domain::Interval(interval) => interval.position_of(value.as_number()?),
        }
    }
}

fn read_choices(key: &str, kind: &Kind, node: &Node) -> SpecResult<Vec<Value>> {
    let choices = sweep::expand(key, kind, node)?.into_iter().unique().collect_vec();

    if choices.len() < 2 {
        return Err(node.place.error(format!(
            "`{key}` has nothing to choose from; give a range, such as {{ from = 0, to = 10 }}, \
             or a list of two values or more"
        )));
    }
    Ok(choices)
}

impl Interval {
    fn read(
        key: &str,
        kind: &Kind,
        node: &Node,
        entries: &[Entry],
        takes_fractions: bool,
    ) -> SpecResult<Self> {
        let refuse = |message: String| Err(node.place.error(message));
        if !matches!(kind, Kind::Int(_) | Kind::Float(_) | Kind::Table) {
            return refuse(format!("`{key}` is no number, so list its choices: {kind}"));
        }

        let owner = format!("the range of `{key}`");
        let keys = Keys::check(entries, &["from", "to", "step", "log"], &owner)?;
        let (Some(from_node), Some(to_node)) = (keys.get("from"), keys.get("to")) else {
            return refuse(format!("{owner} needs both `from` and `to`"));
        };
        let ends = [value::single(key, kind, from_node)?, value::single(key, kind, to_node)?];
        let from = value::number("from", ANY_NUMBER, from_node)?;
        let to = value::number("to", ANY_NUMBER, to_node)?;
        if to <= from {
            return refuse(format!("in {owner}, `to` must be above `from`"));
        }

        let step = keys.number("step", 1e-9..=to - from)?;
        let is_logarithmic = keys.get("log").map_or(Ok(false), |node| value::flag("log", node))?;
        if is_logarithmic && from <= 0.0 {
            return refuse(format!("with `log`, {owner} must start above 0"));
        }

        let has_whole_step = step.is_none_or(|step| step.fract() == 0.0);
        let has_whole_ends = ends.iter().all(|end| matches!(end, Value::Int(_)));
        let is_whole = match kind {
            Kind::Int(_) if !has_whole_step => {
                return refuse(format!("`{key}` is a whole number, so its `step` must be one too"));
            }
            Kind::Table => has_whole_ends && has_whole_step && (step.is_some() || !takes_fractions),
            _ => has_whole_ends,
        };
        let allowed = match kind {
            Kind::Int(allowed) => *allowed.start() as f64..=*allowed.end() as f64,
            Kind::Float(allowed) => allowed.clone(),
            _ => ANY_NUMBER,
        };
        Ok(Self {
            from,
            to,
            step: step.or(is_whole.then_some(1.0)),
            is_logarithmic,
            is_whole,
            has_room_below: *allowed.start() < from,
            has_room_above: *allowed.end() > to,
        })
    }

    fn at(&self, position: f64) -> f64 {
        let Self { from, to, .. } = *self;
        let exact = if self.is_logarithmic {
            from * libm::pow(to / from, position)
        } else {
            from + (to - from) * position
        };

        let rounded = match self.step {
            Some(step) => {
                let last = ((to - from) / step + 1e-9).floor();
                round_to(from + step * ((exact - from) / step).round().min(last), 9)
            }
            None => {
                let size = if self.is_logarithmic { exact.min(to - from) } else { to - from };
                let decimals = SIGNIFICANT_DIGITS - 1 - libm::log10(size).floor() as i32;
                round_to(exact, decimals.max(0) as usize)
            }
        };
        rounded.clamp(from, to)
    }

    fn position_of(&self, number: f64) -> Option<f64> {
        let Self { from, to, .. } = *self;
        (from..=to).contains(&number).then(|| {
            if self.is_logarithmic {
                libm::log(number / from) / libm::log(to / from)
            } else {
                (number - from) / (to - from)
            }
        })
    }
}
