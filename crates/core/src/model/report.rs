//! The numbers that a user measures: their unit, their names, and those that an agent reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Json;
use crate::text::words::excerpt;

/// How many units of a user's measure make 1. Sums of whole units do not depend on their order.
pub const MEASURE_DENOMINATOR: f64 = 1e9;
/// The most measures of a spec, and of an agent in one cell.
pub const MAX_MEASURES: usize = 100;
/// The largest amount in one game, either way.
const MAX_UNITS: u64 = 1_000_000_000_000_000_000;
const MAX_NAME_CHARS: usize = 40;

/// Why a value cannot be a measure's. It displays as what follows the measure's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidAmount {
    /// An excerpt of it.
    #[error("is {0}, but must be a finite number")]
    NotANumber(String),
    /// Its size.
    #[error("is {0:e}, but the limit is 10^9 either way; count it in a larger unit")]
    TooLarge(f64),
}

/// A number in the [unit of measures](MEASURE_DENOMINATOR).
#[inline]
pub(crate) fn to_units(value: f64) -> Result<i64, InvalidAmount> {
    let scaled = value * MEASURE_DENOMINATOR;
    if scaled.abs() <= MAX_UNITS as f64 {
        // `round` would call a library.
        Ok((scaled + 0.5_f64.copysign(scaled)) as i64)
    } else if value.is_finite() {
        Err(InvalidAmount::TooLarge(value))
    } else {
        Err(InvalidAmount::NotANumber(value.to_string()))
    }
}

/// The same for a value from outside. Yes and no are 1 and 0.
pub(crate) fn json_to_units(value: &Json) -> Result<i64, InvalidAmount> {
    let number = value.as_f64().or(value.as_bool().map(f64::from));
    to_units(number.ok_or_else(|| InvalidAmount::NotANumber(excerpt(&value.to_string())))?)
}

/// Fails unless `name` can be a column, which flags such as `--where` can spell.
pub fn check_measure_name(name: &str) -> Result<(), String> {
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word && name.starts_with(char::is_alphabetic) && name.chars().count() <= MAX_NAME_CHARS {
        return Ok(());
    }
    Err(format!(
        "a measure cannot be called {}; use up to {MAX_NAME_CHARS} letters, digits and _, with a \
         letter first",
        excerpt(name)
    ))
}

/// The measures that a team's agents have reported by name in one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Report {
    /// In the [unit of measures](MEASURE_DENOMINATOR).
    pub amounts: BTreeMap<String, i64>,
    /// Whether an agent failed before it had reported all.
    pub is_lost: bool,
}

impl Report {
    /// Adds a JSON object of numbers, or says what is wrong with it.
    pub(super) fn add(&mut self, measures: &Json) -> Result<(), String> {
        let Some(measures) = measures.as_object() else {
            let given = excerpt(&measures.to_string());
            return Err(format!(r#"`measures` is {given}, but must be like {{"tokens":120}}"#));
        };

        for (name, value) in measures {
            check_measure_name(name)?;
            let added = json_to_units(value).and_then(|units| self.add_units(name, units));
            added.map_err(|cause| format!("the measure `{name}` {cause}"))?;
            if self.amounts.len() > MAX_MEASURES {
                return Err(format!("there are more measures than the limit of {MAX_MEASURES}"));
            }
        }
        Ok(())
    }

    fn add_units(&mut self, name: &str, units: i64) -> Result<(), InvalidAmount> {
        let amount = self.amounts.entry(name.to_owned()).or_default();
        let total = amount.saturating_add(units);
        if total.unsigned_abs() > MAX_UNITS {
            return Err(InvalidAmount::TooLarge(total as f64 / MEASURE_DENOMINATOR));
        }
        *amount = total;
        Ok(())
    }
}

/// Why a game's measures cannot be counted. Its cell fails, and no agent loses the game.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MeasureError {
    /// Who has reported the measure, unless it is the spec's.
    pub team: Option<super::Team>,
    /// The cause and the fix.
    pub message: String,
}
