//! A policy's file, which is JSON.

use std::fmt::{self, Write};

use arena_core::model::{InputError, Json, Params, Value};
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::json;

use super::features::{self, FORMULAS};
use super::table::QTable;
use super::{COLUMNS, Features, Learner, PerMove, Policy, QFunction, opponents};

pub(super) const FORMAT: &str = "arena-qlearning-policy";

/// Raised when the file's meaning changes. Every earlier version must still open.
const VERSION: u64 = 1;

/// The hexadecimal digits of one word of a key.
const WORD_DIGITS: usize = 16;

/// What a policy has to fit.
pub(super) struct GameDescription {
    pub game: String,
    /// The command that trains for it.
    pub command: String,
    /// The names of its simple features.
    pub simple: Vec<String>,
    pub table_scope: String,
}

/// All of a file but its table, which would take many times its size as [`Json`].
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Head {
    format: Json,
    version: Json,
    game: Json,
    features: Json,
    formulas: Json,
    params: Json,
    distance: Json,
    weights: Json,
    scope: Json,
}

#[derive(Deserialize)]
struct Body {
    #[serde(deserialize_with = "read_table")]
    table: QTable,
}

impl Learner {
    /// The text of a policy file, which names any `opponents` that it was trained against.
    pub fn to_text(&self, description: &GameDescription, opponents: &[String]) -> String {
        let mut training = json!(self.training);
        if !opponents.is_empty() {
            training[opponents::KEY] = json!(opponents);
        }
        training["moves"] = self.moves.into();
        self.policy.to_text(description, training)
    }
}

impl Policy {
    /// Reads a policy file. An error gives the place, the cause and the fix.
    pub(super) fn parse(description: &GameDescription, text: &str) -> Result<Self, InputError> {
        Self::read(description, text).map_err(|cause| {
            format!("{cause}. `{} -o FILE` writes a policy that can be used", description.command)
                .into()
        })
    }

    fn to_text(&self, description: &GameDescription, training: Json) -> String {
        let mut file = json!({
            "format": FORMAT,
            "version": VERSION,
            "game": description.game,
            "training": training,
            "features": self.features.name(),
        });
        if let Features::Formulas(params) = &self.features {
            for (name, key) in [(FORMULAS, features::KEY), ("params", "params")] {
                file[name] = params.table(key).map(|(key, value)| (key, json!(value))).collect();
            }
            file["distance"] = json!(params.get("distance"));
        }

        let QFunction::Table(table) = &self.values else {
            file["weights"] = self.weights().collect();
            return format!("{file:#}\n");
        };
        file["scope"] = json!(description.table_scope);
        let head = format!("{file:#}");
        format!(
            "{},\n  \"table\": {{{}\n  }}\n}}\n",
            head.trim_end_matches(['\n', '}']),
            lines(table)
        )
    }

    fn read(description: &GameDescription, text: &str) -> Result<Self, InputError> {
        let file: Head = serde_json::from_str(text)
            .map_err(|error| format!("it is damaged or is not a policy: {error}"))?;
        check_header(&file, &description.game)?;

        let mut policy = Self::untrained(read_features(&file)?, &description.simple);
        match &mut policy.values {
            QFunction::Table(_) if file.scope != *description.table_scope => {
                let theirs = &file.scope;
                let ours = &description.table_scope;
                return Err(
                    format!("its table was learned on {theirs}, and this is \"{ours}\"").into()
                );
            }
            QFunction::Table(table) => {
                let body: Body = serde_json::from_str(text)
                    .map_err(|error| format!("it is damaged: {error}"))?;
                *table = body.table;
            }
            QFunction::Weights(weights) => {
                let mut saved = file.weights.as_object().into_iter().flatten();
                if let Some((name, _)) = saved.find(|(name, _)| !policy.names.contains(name)) {
                    return Err(format!(
                        "`weights` has `{name}`, which is not one of its features"
                    )
                    .into());
                }
                for (weight, name) in weights.iter_mut().zip(&policy.names) {
                    let number = file.weights[name].as_f64();
                    *weight =
                        number.ok_or_else(|| format!("`weights` has no number for `{name}`"))?;
                }
            }
        }

        Ok(policy)
    }
}

/// A line for each position that has a value other than 0.
fn lines(table: &QTable) -> String {
    let mut text = String::new();
    for (key, row) in table.entries().filter(|(_, row)| **row != PerMove::default()) {
        let key: String = key.iter().map(|word| format!("{word:0WORD_DIGITS$x}")).collect();
        let comma = if text.is_empty() { "" } else { "," };
        _ = write!(text, "{comma}\n    \"{key}\": {}", json!(row));
    }
    text
}

fn check_header(file: &Head, game: &str) -> Result<(), InputError> {
    if file.format != FORMAT {
        return Err(format!(
            "it is not a policy of qlearning, as its `format` is not \"{FORMAT}\""
        )
        .into());
    }

    check_version(&file.version, VERSION)?;
    if file.game != game {
        return Err(format!("its `game` is {}, not \"{game}\"", file.game).into());
    }
    Ok(())
}

/// Fails unless a policy file's `version` is from 1 to the `latest`.
pub fn check_version(version: &Json, latest: u64) -> Result<(), InputError> {
    match version.as_u64() {
        None | Some(0) => Err("its `version` must be a whole number from 1".into()),
        Some(newer) if newer > latest => Err(format!(
            "it has version {newer}, and this arena reads up to {latest}; update arena"
        )
        .into()),
        Some(_) => Ok(()),
    }
}

fn read_features(file: &Head) -> Result<Features, InputError> {
    match file.features.as_str() {
        Some("table") => return Ok(Features::Table),
        Some("simple") => return Ok(Features::Simple),
        Some(FORMULAS) => {}
        _ => return Err(format!("its `features` must be table, simple or {FORMULAS}").into()),
    }

    let mut params = Params::default().with("distance", file.distance.as_str().unwrap_or(""));
    let tables = [(FORMULAS, features::KEY, &file.formulas), ("params", "params", &file.params)];
    for (name, key, entries) in tables {
        for (entry, value) in entries.as_object().into_iter().flatten() {
            let value: Value = serde_json::from_value(value.clone())
                .map_err(|_| format!("`{entry}` in `{name}` must be a text or a number"))?;
            params.set(&format!("{key}.{entry}"), value);
        }
    }

    if features::formula_keys(&params).is_empty() {
        Err(format!("it has no table of `{FORMULAS}`").into())
    } else {
        Ok(Features::Formulas(params))
    }
}

fn read_table<'de, D: Deserializer<'de>>(deserializer: D) -> Result<QTable, D::Error> {
    deserializer.deserialize_map(TableVisitor)
}

/// Adds each entry to the table as it is parsed.
struct TableVisitor;

impl<'de> Visitor<'de> for TableVisitor {
    type Value = QTable;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object for `table`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<QTable, A::Error> {
        let mut table = QTable::default();
        let mut first_length = None;
        let mut number = 0;
        while let Some(typed) = entries.next_key::<String>()? {
            number += 1;
            let length = *first_length.get_or_insert(typed.len());
            let key = parse_key(&typed).filter(|_| typed.len() == length);
            let (Some(key), Ok(values)) = (key, entries.next_value()) else {
                return Err(de::Error::custom(format!(
                    "entry {number} of `table` is not a position's key with {COLUMNS} numbers"
                )));
            };

            let row = table.find(&key).unwrap_or_else(|| table.add(&key));
            table.rows[row] = values;
        }
        Ok(table)
    }
}

fn parse_key(typed: &str) -> Option<Vec<u64>> {
    let word = |start| u64::from_str_radix(typed.get(start..start + WORD_DIGITS)?, 16).ok();
    (0..typed.len().max(1)).step_by(WORD_DIGITS).map(word).collect()
}
