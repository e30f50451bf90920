//! TOML as a tree that remembers where each key and value was written.

use std::ops::Range;

use arena_core::model::Value;
use arena_core::text::input::{NOT_UTF8, UNREADABLE};
use arena_core::text::names;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Place, SpecResult, diagnosis};

/// How many `True`s and `False`s are corrected in one file. Each costs a parse.
const MAX_CORRECTIONS: usize = 100;
/// A table's name is repeated in the full name of each of its keys.
const MAX_KEY_BYTES: usize = 500;

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub data: Data,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Scalar(Value),
    Array(Vec<Node>),
    Table(Vec<Entry>),
}

/// A key of a table, where that key was written, and its value.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

impl Entry {
    /// An entry that nobody wrote, whose errors point at `place`.
    pub fn scalar(key: &str, value: Value, place: &Place) -> Self {
        let node = Node { data: Data::Scalar(value), place: place.clone() };
        Self { key: key.to_owned(), place: place.clone(), node }
    }

    /// Whether its key is `name`, in any spelling.
    pub fn is_named(&self, name: &str) -> bool {
        names::fold(&self.key) == names::fold(name)
    }

    /// The same entry, named from outside the table `group`: `five` becomes `scores.five`.
    pub fn qualified(&self, group: &str) -> Self {
        Self { key: format!("{group}.{}", self.key), ..self.clone() }
    }
}

impl Node {
    /// Parses a whole file.
    pub(super) fn parse(text: &str) -> SpecResult<Self> {
        let text = lowercase_booleans(text);
        let table = DeTable::parse(&text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let message = diagnosis::explain(&text, span.start, error.message());
            Place::File(span).error(message)
        })?;

        let entries = convert_table(table.get_ref(), &Place::File);
        let root = Self { data: Data::Table(entries), place: Place::FILE_START };
        root.check_texts()?;
        Ok(root)
    }

    /// Parses the value of a flag, where the shell has often taken the quotes away.
    pub(super) fn from_flag(text: &str, place: &Place) -> Self {
        let text = text.trim();
        if let Ok(value) = DeValue::parse(text) {
            return convert(&value, &|_| place.clone());
        }

        let node = |data| Self { data, place: place.clone() };
        let word = |word: &str| node(Data::Scalar(Value::Text(word.trim().to_owned())));
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(list) => node(Data::Array(list.split(',').map(word).collect())),
            None => word(text),
        }
    }

    /// The items of an array, or else the node itself.
    pub fn items(&self) -> &[Node] {
        match &self.data {
            Data::Array(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entries of what must be a table.
    pub fn table(&self, name: &str) -> SpecResult<&[Entry]> {
        match &self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.place.error(format!(
                "`{name}` must be a table: put [{name}] on a line of its own, with its keys below"
            ))),
        }
    }

    /// The entry with this key, in any spelling, if this is a table that has one.
    pub fn find(&self, key: &str) -> Option<&Entry> {
        let Data::Table(entries) = &self.data else { return None };
        entries.iter().find(|entry| entry.is_named(key))
    }

    /// Refuses overlong keys, and text in another encoding, which only comments may have.
    fn check_texts(&self) -> SpecResult<()> {
        match &self.data {
            Data::Scalar(Value::Text(text)) if text.contains(UNREADABLE) => {
                Err(self.place.error(NOT_UTF8))
            }
            Data::Scalar(_) => Ok(()),
            Data::Array(items) => items.iter().try_for_each(Self::check_texts),
            Data::Table(entries) => {
                for Entry { key, place, node } in entries {
                    if key.contains(UNREADABLE) {
                        return Err(place.error(NOT_UTF8));
                    }
                    if key.len() > MAX_KEY_BYTES {
                        let message =
                            format!("this key is over the limit of {MAX_KEY_BYTES} bytes");
                        return Err(place.error(message));
                    }
                    node.check_texts()?;
                }
                Ok(())
            }
        }
    }
}

/// The text with Python's `True` and `False` as TOML spells them.
pub(crate) fn lowercase_booleans(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_CORRECTIONS {
        let Some(span) = DeTable::parse(&text).err().and_then(|error| error.span()) else { break };
        let word = text.get(span.clone()).unwrap_or_default();
        let lower = word.to_ascii_lowercase();
        if lower == word || !matches!(&*lower, "true" | "false") {
            break;
        }
        text.replace_range(span, &lower);
    }
    text
}

fn convert_table(table: &DeTable, place: &dyn Fn(Range<usize>) -> Place) -> Vec<Entry> {
    let entry = |(key, value): (&Spanned<_>, _)| Entry {
        key: ToString::to_string(key.get_ref()),
        place: place(key.span()),
        node: convert(value, place),
    };
    table.iter().map(entry).collect()
}

fn convert(value: &Spanned<DeValue>, place: &dyn Fn(Range<usize>) -> Place) -> Node {
    // A number that does not fit stays text, and is later refused by a message that names its key.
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
        DeValue::Array(items) => {
            Data::Array(items.iter().map(|item| convert(item, place)).collect())
        }
        DeValue::Table(table) => Data::Table(convert_table(table, place)),
    };
    Node { data, place: place(value.span()) }
}
