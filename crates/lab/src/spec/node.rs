//! TOML as a tree that remembers where each key and value was written.

use std::ops::Range;

use arena_core::model::Value;
use arena_core::text::input::{NOT_UTF8, UNREADABLE};
use arena_core::text::names;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Checked, Place};

/// How many `True`s and `False`s are mended in one file. Each costs a parse.
const MAX_REPAIRS: usize = 100;
/// A table's name is repeated in the full name of each of its keys.
const MAX_KEY_BYTES: usize = 500;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub data: Data,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Scalar(Value),
    Array(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

impl Node {
    /// Parses a whole file.
    pub fn parse(text: &str) -> Checked<Self> {
        let text = Self::repaired(text);
        let table = DeTable::parse(&text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let message = explain(&text, span.start, error.message());
            Place::File(span).error(message)
        })?;

        let entries = entries(table.get_ref(), &Place::File);
        let root = Self { data: Data::Table(entries), place: Place::File(0..0) };
        root.check().map(|()| root)
    }

    /// The text with Python's `True` and `False` as TOML spells them.
    pub fn repaired(text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_REPAIRS {
            let Some(span) = DeTable::parse(&text).err().and_then(|error| error.span()) else {
                break;
            };
            let word = text.get(span.clone()).unwrap_or_default();
            let lower = word.to_ascii_lowercase();
            if lower == word || !["true", "false"].contains(&&*lower) {
                break;
            }
            text.replace_range(span, &lower);
        }

        text
    }

    /// Refuses what TOML allows but no spec can mean. Only comments may be in another encoding.
    fn check(&self) -> Checked<()> {
        let check_entry = |entry: &Entry| match &entry.key {
            key if key.contains(UNREADABLE) => Err(entry.place.error(NOT_UTF8)),
            key if key.len() > MAX_KEY_BYTES => Err(entry
                .place
                .error(format!("this key is over the limit of {MAX_KEY_BYTES} bytes"))),
            _ => entry.node.check(),
        };

        match &self.data {
            Data::Scalar(Value::Text(text)) if text.contains(UNREADABLE) => {
                Err(self.place.error(NOT_UTF8))
            }
            Data::Scalar(_) => Ok(()),
            Data::Array(items) => items.iter().try_for_each(Self::check),
            Data::Table(entries) => entries.iter().try_for_each(check_entry),
        }
    }

    /// Parses the value of a flag, where the shell has often taken the quotes away.
    pub fn from_flag(text: &str, place: &Place) -> Self {
        let text = text.trim();
        if let Ok(value) = DeValue::parse(text) {
            return node(&value, &|_| place.clone());
        }

        let word = |word: &str| Self::scalar(Value::Text(word.trim().to_owned()), place);
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(list) => Self {
                data: Data::Array(list.split(',').map(word).collect()),
                place: place.clone(),
            },
            None => word(text),
        }
    }

    pub fn scalar(value: Value, place: &Place) -> Self {
        Self { data: Data::Scalar(value), place: place.clone() }
    }

    /// The items of an array, or else the node itself.
    pub fn items(&self) -> &[Node] {
        match &self.data {
            Data::Array(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entries of what must be a table.
    pub fn table(&self, name: &str) -> Checked<&[Entry]> {
        match &self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.place.error(format!(
                "`{name}` must be a table: put [{name}] on a line of its own, with its keys below"
            ))),
        }
    }
}

/// A table's entries under their proper names.
pub(super) struct Keys<'a>(Vec<(&'a str, &'a Entry)>);

impl<'a> Keys<'a> {
    /// Fails on a key that is not `valid` in any letter case, or that is there twice.
    pub fn check(entries: &'a [Entry], valid: &[&'a str], owner: &str) -> Checked<Self> {
        let mut keys = Self(Vec::new());
        for entry in entries {
            let Some(name) = names::find(&entry.key, valid.iter().copied()) else {
                let advice = names::advice(&entry.key, valid);
                return Err(entry
                    .place
                    .error(format!("{owner} has no key `{}`; {advice}", entry.key)));
            };
            if keys.get(name).is_some() {
                return Err(entry.place.error(format!("`{name}` is set twice; remove one")));
            }
            keys.0.push((name, entry));
        }

        Ok(keys)
    }

    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, entry)| &entry.node)
    }
}

fn entries(table: &DeTable, place: &dyn Fn(Range<usize>) -> Place) -> Vec<Entry> {
    let entry = |(key, value): (&Spanned<_>, _)| Entry {
        key: ToString::to_string(key.get_ref()),
        place: place(key.span()),
        node: node(value, place),
    };
    table.iter().map(entry).collect()
}

fn node(value: &Spanned<DeValue>, place: &dyn Fn(Range<usize>) -> Place) -> Node {
    // What is no plain number stays text, and is then refused by a message that names its key.
    let text = |text: &dyn ToString| Value::Text(text.to_string());
    let data = match value.get_ref() {
        DeValue::String(string) => Data::Scalar(text(string)),
        DeValue::Datetime(date) => Data::Scalar(text(date)),
        DeValue::Boolean(flag) => Data::Scalar(Value::Bool(*flag)),
        DeValue::Integer(int) => {
            let parsed = i64::from_str_radix(int.as_str(), int.radix());
            Data::Scalar(parsed.map_or_else(|_| text(int), Value::Int))
        }
        DeValue::Float(float) => {
            let parsed = float.as_str().parse().ok().filter(|value: &f64| value.is_finite());
            Data::Scalar(parsed.map_or_else(|| text(float), Value::Float))
        }
        DeValue::Array(items) => Data::Array(items.iter().map(|item| node(item, place)).collect()),
        DeValue::Table(table) => Data::Table(entries(table, place)),
    };
    Node { data, place: place(value.span()) }
}

/// The parser's message, after the likely cause if the line shows a common slip.
fn explain(text: &str, offset: usize, message: &str) -> String {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    let line =
        text[start..].split(['\n', '#']).next().unwrap_or_default().trim_matches([' ', '\t']);
    let value = line.split_once('=').map(|(_, value)| value.trim());
    let comma_in_number = |value: &str| {
        value.contains(',') && value.chars().all(|c| c.is_ascii_digit() || ",-. ".contains(c))
    };
    let cause = if line.contains(UNREADABLE) {
        return NOT_UTF8.to_owned();
    } else if line.contains(['“', '”', '‘', '’', '„', '«', '»']) {
        "curly quotes are not TOML; use straight quotes (\")".to_owned()
    } else if let Some(odd) = line.chars().find(|c| "\u{a0}\u{3000}\u{200b}\u{202f}".contains(*c)) {
        format!(
            "the line holds a special space (U+{:04X}); retype it with plain spaces",
            odd as u32
        )
    } else if line.starts_with("```") {
        "this line is a Markdown fence that was copied with the spec; remove it".to_owned()
    } else if let Some(wide) =
        line.chars().find(|c| ('！'..='～').contains(c) || "【】−–".contains(*c))
    {
        format!("`{wide}` is a full-width or typographic sign; retype it in plain ASCII")
    } else if value.is_some_and(comma_in_number) {
        "a number takes a decimal point, not a decimal comma or a thousands separator; \
         a list goes in brackets, as [1, 2]"
            .to_owned()
    } else if message.contains("duplicate") && line.starts_with('[') {
        let name = line.trim_matches(['[', ']', ' ']);
        format!("to have several `{name}` tables, head every one with double brackets: [[{name}]]")
    } else if message.contains("recurs") {
        "values are nested deeper than the limit of 80 levels".to_owned()
    } else if line.contains('\\') {
        "a backslash starts an escape; write a path with / or in 'single quotes'".to_owned()
    } else if value.is_none() && line.contains(':') {
        "a key and its value are joined by `=`, not `:`".to_owned()
    } else {
        return format!("this is not valid TOML: {message}");
    };

    format!("{cause} ({message})")
}
