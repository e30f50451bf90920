//! A parameter's one declaration, from which checking, help and the JSON Schema derive.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::text::input::{Decoder, decode_loosely, read_text_with};
use crate::text::{InputError, paths};

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// A text.
    Text(String),
    /// A list of texts.
    List(Vec<String>),
    /// A position or a move in a table, as JSON text. It is serialised as the value that it spells.
    #[serde(serialize_with = "serialize_json", skip_deserializing)]
    Json(String),
}

fn serialize_json<S: serde::Serializer>(text: &str, out: S) -> Result<S::Ok, S::Error> {
    let json: serde_json::Value = serde_json::from_str(text).map_err(serde::ser::Error::custom)?;
    json.serialize(out)
}

impl Value {
    /// The value as a number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(*value as f64),
            Self::Float(value) => Some(*value),
            _ => None,
        }
    }
}

/// No parameter or label is NaN, so values can be keys.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            // Adding zero turns -0 into 0, which it equals.
            Self::Float(value) => (value + 0.0).to_bits().hash(state),
            Self::Text(value) | Self::Json(value) => value.hash(state),
            Self::List(values) => values.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(out),
            Self::Int(value) => value.fmt(out),
            Self::Float(value) => value.fmt(out),
            Self::Text(value) | Self::Json(value) => value.fmt(out),
            Self::List(values) => values.join(" ").fmt(out),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Self::Text(value)
    }
}

/// What values a parameter takes.
#[derive(Clone, Debug)]
pub enum Kind {
    /// True or false.
    Flag,
    /// A whole number in this range.
    Int(RangeInclusive<i64>),
    /// A number in this range.
    Float(RangeInclusive<f64>),
    /// One of these words.
    Choice(Vec<String>),
    /// Any text.
    Text,
    /// The path of a text file.
    File,
    /// A list of texts.
    List,
    /// A table with any keys.
    Table,
    /// A number, a text or a flag, as it is written.
    Any,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag => out.write_str("true or false"),
            Self::Int(range) => write!(out, "{} to {}", range.start(), range.end()),
            Self::Float(range) => write!(out, "a number from {} to {}", range.start(), range.end()),
            Self::Choice(words) => out.write_str(&words.join(" | ")),
            Self::Text => out.write_str("text"),
            Self::File => out.write_str("a file"),
            Self::List => out.write_str("a list of texts"),
            Self::Table => out.write_str("a table"),
            Self::Any => out.write_str("any value"),
        }
    }
}

/// A key that a spec may set, for a game or an agent. A dotted name such as `scores.five` is
/// written as a key of the table `scores`.
#[derive(Clone, Debug)]
pub struct Param {
    /// The key.
    pub name: String,
    /// What values it takes.
    pub kind: Kind,
    /// One line for `arena list`.
    pub help: String,
    /// Its value if a spec leaves it out.
    pub default: Option<Value>,
    /// Describes a default that is computed when the parameter is resolved.
    pub computed: Option<String>,
    /// See [`Param::required`].
    pub required: bool,
    /// See [`Param::always_shown`].
    pub always_shown: bool,
    /// See [`Param::cosmetic`].
    pub cosmetic: bool,
    /// See [`Param::takes_pattern`].
    pub takes_pattern: bool,
    /// See [`Param::or_bundled`].
    pub bundled: Option<(&'static str, &'static str)>,
    /// See [`Param::decoded_by`].
    pub decoder: Decoder,
    /// See [`Param::any_size_with`].
    pub signature: Option<&'static str>,
    /// Whether a table may stand in place of a value of its kind.
    pub or_table: bool,
}

impl Param {
    fn new(name: &str, kind: Kind, help: &str) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            help: help.to_owned(),
            default: None,
            computed: None,
            required: false,
            always_shown: false,
            cosmetic: false,
            takes_pattern: false,
            bundled: None,
            decoder: decode_loosely,
            signature: None,
            or_table: false,
        }
    }

    /// Whether a spec may give it a table with any keys.
    pub fn takes_table(&self) -> bool {
        self.or_table || matches!(self.kind, Kind::Table)
    }

    /// The values that it takes, in words.
    pub fn values_text(&self) -> String {
        format!("{}{}", self.kind, if self.or_table { " | { name = ..., ... }" } else { "" })
    }

    /// The default in words.
    pub fn default_text(&self) -> Option<String> {
        self.computed.clone().or(self.default.as_ref().map(Value::to_string))
    }

    /// The text of the file that a spec in `folder` gives it by `name`.
    pub(super) fn read_file(&self, name: &str, folder: &Path) -> Result<String, InputError> {
        let path = folder.join(paths::from_text(name));
        if let Some((bundled_name, text)) = self.bundled
            && name == bundled_name
            && !path.is_file()
        {
            return Ok(text.to_owned());
        }

        // The spec may have been written on Windows.
        let path = if path.exists() { path } else { folder.join(name.replace('\\', "/")) };
        read_text_with(&path, self.decoder, self.signature)
    }

    /// True or false.
    pub fn flag(name: &str, help: &str) -> Self {
        Self::new(name, Kind::Flag, help)
    }

    /// A whole number within a range.
    pub fn int(name: &str, range: RangeInclusive<i64>, help: &str) -> Self {
        Self::new(name, Kind::Int(range), help)
    }

    /// A number within a range.
    pub fn float(name: &str, range: RangeInclusive<f64>, help: &str) -> Self {
        Self::new(name, Kind::Float(range), help)
    }

    /// One of a few words. It always reads back spelled as it is here.
    pub fn choice(name: &str, words: &[&str], help: &str) -> Self {
        Self::new(name, Kind::Choice(words.iter().map(|&word| word.to_owned()).collect()), help)
    }

    /// Any text.
    pub fn text(name: &str, help: &str) -> Self {
        Self::new(name, Kind::Text, help)
    }

    /// A number, a text or a flag, as it is written.
    pub fn any(name: &str, help: &str) -> Self {
        Self::new(name, Kind::Any, help)
    }

    /// A path relative to the spec. The file is read into [`Params::attachment`](super::Params::attachment).
    pub fn file(name: &str, help: &str) -> Self {
        Self::new(name, Kind::File, help)
    }

    /// A list of texts that is one value, not a sweep.
    pub fn list(name: &str, help: &str) -> Self {
        Self::new(name, Kind::List, help)
    }

    /// A table with any keys, each of which can be swept. See [`Params::table`](super::Params::table).
    pub fn table(name: &str, help: &str) -> Self {
        Self::new(name, Kind::Table, help)
    }

    /// Sets the default.
    pub fn default(mut self, value: impl Into<Value>) -> Self {
        self.default = Some(match (value.into(), &self.kind) {
            (Value::Int(whole), Kind::Float(_)) => Value::Float(whole as f64),
            (value, _) => value,
        });
        self
    }

    /// Describes, for help, a default that is computed from other values.
    pub fn computed_default(mut self, description: &str) -> Self {
        self.computed = Some(description.to_owned());
        self
    }

    /// Also takes a table, as [`Param::table`] does, in place of a value.
    pub fn or_table(mut self) -> Self {
        self.or_table = true;
        self
    }

    /// Makes it an error to leave the parameter out.
    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// Lets a path of a set-up be a pattern such as `mazes/*.lay`, which sweeps the matching files.
    pub fn takes_pattern(mut self) -> Self {
        self.takes_pattern = true;
        self
    }

    /// Promises that the value never affects play, so that a change keeps the saved games.
    pub fn cosmetic(mut self) -> Self {
        self.cosmetic = true;
        self
    }

    /// Lets `name` stand for a file with this `text`, unless there is a file of that name.
    pub fn or_bundled(mut self, name: &'static str, text: &'static str) -> Self {
        self.bundled = Some((name, text));
        self
    }

    /// Sets how a file's bytes become text, for a format that names its own encoding.
    pub fn decoded_by(mut self, decoder: Decoder) -> Self {
        self.decoder = decoder;
        self
    }

    /// Lifts the limit on the size of a file that has `signature` near its start. Any other large
    /// file is the wrong one, and is still refused at once.
    pub fn any_size_with(mut self, signature: &'static str) -> Self {
        self.signature = Some(signature);
        self
    }

    /// Gives the parameter a column even when the spec does not set it.
    pub fn always_shown(mut self) -> Self {
        self.always_shown = true;
        self
    }
}
