//! `--where`: conditions on the values of a row.

use arena_core::model::Value;
use arena_core::text::names;
use itertools::Itertools;

use super::{AnalysisError, ConditionError, find_column};
use crate::table::{Column, Datum, text};

/// The longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, Operator); 7] = [
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A test of one column, such as `depth>=2` or `agent=greedy,cycle`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The column, as typed.
    pub column: String,
    operator: Operator,
    value: String,
}

impl Condition {
    /// Reads the value of one `--where`, which may hold several, as in `depth=2,ghosts=1`.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ConditionError> {
        let mut conditions: Vec<Self> = Vec::new();
        for piece in text.split(',') {
            if let Some(condition) = Self::parse(piece) {
                conditions.push(condition);
            } else {
                let last = conditions.last_mut().ok_or(ConditionError::Syntax)?;
                last.value += &format!(",{piece}");
            }
        }

        for Self { operator, value, .. } in &conditions {
            let orders = !matches!(operator, Operator::Equal | Operator::NotEqual);
            if orders && parse_number(value).is_none() {
                return Err(ConditionError::NotANumber(value.clone()));
            }
        }
        Ok(conditions)
    }

    /// The condition that a column has a value, or one of several that commas separate.
    pub fn equals(column: String, value: String) -> Self {
        Self { column, operator: Operator::Equal, value }
    }

    fn parse(text: &str) -> Option<Self> {
        let (column, rest) = text.split_at(text.find(['=', '!', '<', '>'])?);
        let (sign, operator) = SIGNS.into_iter().find(|(sign, _)| rest.starts_with(sign))?;
        let column = column.trim();
        let is_name = column.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        let value = rest[sign.len()..].trim().to_owned();
        (is_name && !column.is_empty()).then(|| Self { column: column.to_owned(), operator, value })
    }

    fn holds(&self, datum: &Datum) -> bool {
        let compare = |test: fn(&f64, &f64) -> bool| {
            let number = datum.as_ref().and_then(Value::as_number);
            number.zip(parse_number(&self.value)).is_some_and(|(own, limit)| test(&own, &limit))
        };
        match self.operator {
            Operator::Equal => self.lists(datum),
            Operator::NotEqual => !self.lists(datum),
            Operator::Less => compare(f64::lt),
            Operator::AtMost => compare(f64::le),
            Operator::Greater => compare(f64::gt),
            Operator::AtLeast => compare(f64::ge),
        }
    }

    /// A value may hold commas itself, so the whole is tried beside its pieces.
    fn lists(&self, datum: &Datum) -> bool {
        self.value.split(',').chain([&*self.value]).any(|typed| spells(typed.trim(), datum))
    }

    /// Fails if it asks for a value that is none of `values`, which is likely a typing mistake.
    pub(super) fn check(&self, values: &[Datum]) -> Result<(), AnalysisError> {
        let is_known = |typed: &str| values.iter().any(|datum| spells(typed.trim(), datum));
        if self.operator != Operator::Equal || is_known(&self.value) {
            return Ok(());
        }
        let Some(typed) = self.value.split(',').find(|typed| !is_known(typed)) else {
            return Ok(());
        };

        let known = values.iter().filter(|datum| datum.is_some()).map(text::plain);
        let known = known.sorted().dedup().collect_vec();
        Err(AnalysisError::UnknownValue {
            column: self.column.clone(),
            typed: typed.to_owned(),
            advice: names::advice(typed, &known.iter().map(String::as_str).collect_vec()),
        })
    }
}

/// Whether what the user typed stands for a value.
fn spells(typed: &str, datum: &Datum) -> bool {
    if let Some(number) = datum.as_ref().and_then(Value::as_number) {
        return parse_number(typed) == Some(number);
    }

    // A move such as West is JSON, whose quotes need not be typed.
    let text = text::plain(datum);
    let is_json = matches!(datum, Some(Value::Json(_)));
    text.eq_ignore_ascii_case(typed)
        || is_json && text.trim_matches('"').eq_ignore_ascii_case(typed)
}

/// Tables for people show rates as percentages, so those may be typed.
fn parse_number(typed: &str) -> Option<f64> {
    let number = match typed.strip_suffix('%') {
        Some(percentage) => format!("{percentage}e-2").parse::<f64>(),
        None => typed.parse(),
    };
    number.ok().filter(|number| number.is_finite())
}

/// Conditions, bound to the columns of one table.
pub(super) struct Filter(Vec<Test>);

struct Test {
    /// The place of its column in a row.
    place: usize,
    condition: Condition,
}

impl Filter {
    /// Fails if a condition names none of `columns`.
    pub fn new<'a>(
        conditions: impl IntoIterator<Item = &'a Condition>,
        columns: &[Column],
    ) -> Result<Self, AnalysisError> {
        let mut tests = Vec::new();
        for condition in conditions {
            let place = find_column("--where", &condition.column, columns)?;
            tests.push(Test { place, condition: condition.clone() });
        }
        Ok(Self(tests))
    }

    /// Every condition must hold, but of several `=` on one column any will do.
    pub fn passes(&self, row: &[Datum]) -> bool {
        let holds = |test: &Test| test.condition.holds(&row[test.place]);
        let is_equality = |test: &Test| test.condition.operator == Operator::Equal;
        self.0.iter().all(|test| {
            if !is_equality(test) {
                return holds(test);
            }
            self.0
                .iter()
                .any(|other| other.place == test.place && is_equality(other) && holds(other))
        })
    }
}
