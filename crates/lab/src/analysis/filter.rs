//! `--where`, `--top` and `--columns`: only some rows, and only some columns.

use std::cmp::Ordering;

use arena_core::model::{Error, Value};
use arena_core::text::names;

use super::RowOptions;
use super::summary::find_column;
use crate::table::{self, Datum, Sheet, distinct};

/// The longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, Relation); 7] = [
    ("==", Relation::Is),
    ("!=", Relation::IsNot),
    ("<=", Relation::Not(Ordering::Greater)),
    (">=", Relation::Not(Ordering::Less)),
    ("=", Relation::Is),
    ("<", Relation::Just(Ordering::Less)),
    (">", Relation::Just(Ordering::Greater)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Relation {
    Is,
    IsNot,
    Just(Ordering),
    Not(Ordering),
}

/// A test of one column, such as `depth>=2` or `agent=greedy,cycle`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub column: String,
    relation: Relation,
    value: String,
}

impl Condition {
    /// Reads the value of one `--where`, which may hold several, as in `depth=2,ghosts=1`.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, String> {
        let mut all: Vec<Self> = Vec::new();
        for piece in text.split(',') {
            match (Self::parse(piece), all.last_mut()) {
                (Some(condition), _) => all.push(condition),
                (None, Some(last)) => last.value += &format!(",{piece}"),
                (None, None) => {
                    return Err(
                        "write COLUMN=VALUE, as in agent=greedy; or use != < <= > >=".into()
                    );
                }
            }
        }

        let is_unordered = |condition: &&Self| {
            matches!(condition.relation, Relation::Just(_) | Relation::Not(_))
                && number(&condition.value).is_none()
        };
        match all.iter().find(is_unordered) {
            Some(Self { value, .. }) => {
                Err(format!("< and > take a number, and `{value}` is none"))
            }
            None => Ok(all),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (column, rest) = text.split_at(text.find(['=', '!', '<', '>'])?);
        let (sign, relation) = SIGNS.into_iter().find(|(sign, _)| rest.starts_with(sign))?;
        let column = column.trim();
        let is_name = column.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        let value = rest[sign.len()..].trim().to_owned();
        (is_name && !column.is_empty()).then(|| Self { column: column.to_owned(), relation, value })
    }

    fn holds(&self, datum: &Datum) -> bool {
        let order = || datum.as_ref()?.as_number()?.partial_cmp(&number(&self.value)?);
        match self.relation {
            Relation::Is => self.lists(datum),
            Relation::IsNot => !self.lists(datum),
            Relation::Just(wanted) => order() == Some(wanted),
            Relation::Not(unwanted) => order().is_some_and(|order| order != unwanted),
        }
    }

    /// A value may hold commas itself, so the whole is tried beside its pieces.
    fn lists(&self, datum: &Datum) -> bool {
        self.value.split(',').chain([&*self.value]).any(|typed| means(typed.trim(), datum))
    }

    /// Fails if it asks for a value that none of `values` is, which is likely a slip.
    pub(super) fn check(&self, values: &[Datum]) -> Result<(), Error> {
        let is_known = |typed: &&str| values.iter().any(|datum| means(typed.trim(), datum));
        let unknown = self.value.split(',').find(|typed| !is_known(typed));
        let (Relation::Is, Some(typed), false) = (self.relation, unknown, is_known(&&*self.value))
        else {
            return Ok(());
        };

        let mut texts: Vec<_> =
            values.iter().filter(|datum| datum.is_some()).map(table::text).collect();
        texts.sort();
        texts.dedup();
        let advice = names::advice(typed, &texts.iter().map(String::as_str).collect::<Vec<_>>());
        Err(Error::Usage(format!("--where: no row has {} = `{typed}`; {advice}", self.column)))
    }
}

fn means(typed: &str, datum: &Datum) -> bool {
    match datum.as_ref().and_then(Value::as_number) {
        Some(own) => number(typed) == Some(own),
        None => {
            // A move such as West is JSON, whose quotes need not be typed.
            let text = table::text(datum);
            let is_json = matches!(datum, Some(Value::Json(_)));
            text.eq_ignore_ascii_case(typed)
                || is_json && text.trim_matches('"').eq_ignore_ascii_case(typed)
        }
    }
}

/// Tables for people show rates as percentages, so those may be typed.
fn number(typed: &str) -> Option<f64> {
    let number = match typed.strip_suffix('%') {
        Some(percentage) => format!("{percentage}e-2").parse::<f64>(),
        None => typed.parse(),
    };
    number.ok().filter(|number| number.is_finite())
}

/// Conditions, each with the place of its column in a row.
pub(super) struct Filter(Vec<(usize, Condition)>);

impl Filter {
    /// Fails if a condition names none of `columns`.
    pub fn new(conditions: &[Condition], columns: &[String]) -> Result<Self, Error> {
        let place = |condition: &Condition| {
            Ok((find_column("--where", &condition.column, columns)?, condition.clone()))
        };
        conditions.iter().map(place).collect::<Result<_, _>>().map(Self)
    }

    /// Every condition must hold, but of several `=` on one column any will do.
    pub fn passes(&self, row: &[Datum]) -> bool {
        self.0.iter().all(|(column, condition)| match condition.relation {
            Relation::Is => self.0.iter().any(|(other, choice)| {
                other == column && choice.relation == Relation::Is && choice.holds(&row[*column])
            }),
            _ => condition.holds(&row[*column]),
        })
    }
}

/// The rows and columns of a streamed sheet that the options ask for.
pub fn narrowed<'a>(sheet: Sheet<'a>, options: &RowOptions) -> Result<Sheet<'a>, Error> {
    if options.conditions.is_empty() && options.top.is_none() {
        return with_columns(sheet, &options.columns);
    }

    let filter = Filter::new(&options.conditions, &sheet.columns)?;
    let top = options.top.unwrap_or(u64::MAX);
    let rows = Sheet::streamed(sheet.columns.clone(), move |visit| {
        let mut count = 0;
        let mut is_full = false;
        let walked = sheet.for_each_row(&mut |row| {
            if filter.passes(row) {
                visit(row)?;
                count += 1;
            }
            is_full = count == top;
            if is_full { Err(Error::Interrupted) } else { Ok(()) }
        });
        if is_full { Ok(()) } else { walked }
    });

    with_columns(rows, &options.columns)
}

/// Only the `typed` columns, in that order; or all, if none is typed.
pub fn with_columns<'a>(sheet: Sheet<'a>, typed: &[String]) -> Result<Sheet<'a>, Error> {
    if typed.is_empty() {
        return Ok(sheet);
    }

    let columns = typed.iter().map(|name| find_column("--columns", name, &sheet.columns));
    Ok(sheet.select(distinct(columns.collect::<Result<Vec<_>, _>>()?)))
}
