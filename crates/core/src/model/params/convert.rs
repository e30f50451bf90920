//! Checking a written value against the kind of its parameter.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::model::{InputError, Kind, Value};
use crate::text::names;

/// Up to here every whole number is an exact `f64`.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

impl Kind {
    /// Gives a value its parameter's type, so that `"1000"` and `1e3` both mean 1000.
    pub fn convert(&self, key: &str, value: &Value) -> Result<Value, InputError> {
        let word = value.to_string();
        let word = word.trim();
        match self {
            Self::Flag => match &*word.to_lowercase() {
                "true" | "yes" | "on" | "1" => Ok(Value::Bool(true)),
                "false" | "no" | "off" | "0" => Ok(Value::Bool(false)),
                _ => Err(format!("`{key}` must be true or false, not `{word}`").into()),
            },
            Self::Int(allowed) => {
                if let Ok(whole) = word.replace('_', "").parse() {
                    return within(key, word, whole, allowed).map(Value::Int);
                }
                let number = parse_number(key, word)?;
                if number.fract() != 0.0 {
                    return Err(format!("`{key}` must be a whole number, not {word}").into());
                }
                if number.abs() > MAX_EXACT {
                    return Err(out_of_range(key, word, allowed));
                }
                within(key, word, number as i64, allowed).map(Value::Int)
            }
            Self::Float(allowed) => {
                within(key, word, parse_number(key, word)?, allowed).map(Value::Float)
            }
            Self::Choice(words) => {
                let words: Vec<_> = words.iter().map(String::as_str).collect();
                names::find(word, words.iter().copied()).map(Value::from).ok_or_else(|| {
                    format!("`{key}` cannot be `{word}`; {}", names::advice(word, &words)).into()
                })
            }
            Self::Text | Self::File if word.is_empty() => {
                Err(format!("`{key}` is empty; give it a value or remove it").into())
            }
            Self::Text | Self::File => Ok(Value::from(word)),
            Self::List => Ok(Value::List(vec![word.to_owned()])),
            Self::Table | Self::Any => Ok(value.clone()),
        }
    }
}

fn parse_number(key: &str, word: &str) -> Result<f64, InputError> {
    let number = word.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        let hint = match word {
            _ if word.contains(',') => {
                "; use a decimal point, not a decimal comma or a thousands separator, \
                 and put a list in brackets"
            }
            _ if word.ends_with('%') => "; write a share as a fraction, such as 0.5",
            _ => "",
        };
        format!("`{key}` must be a number, not `{word}`{hint}").into()
    })
}

fn within<T>(key: &str, word: &str, value: T, allowed: &RangeInclusive<T>) -> Result<T, InputError>
where
    T: PartialOrd + Display,
{
    if allowed.contains(&value) { Ok(value) } else { Err(out_of_range(key, word, allowed)) }
}

fn out_of_range<T: Display>(key: &str, word: &str, allowed: &RangeInclusive<T>) -> InputError {
    format!("`{key}` must be from {} to {}, not {word}", allowed.start(), allowed.end()).into()
}
