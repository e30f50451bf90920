//! Writing overrides into a spec's text, which keeps its comments and its layout.

use arena_core::model::Value;
use arena_core::text::names;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, TomlError};

use crate::spec::syntax::{Data, Node, Override, Scope, lowercase_booleans};

/// The spec `text`, as if the `overrides` had been written in it.
pub(super) fn apply(text: &str, overrides: &[Override]) -> Result<String, TomlError> {
    let mut spec: DocumentMut = lowercase_booleans(text).parse()?;

    // Published figures are those of the agent as it was.
    let root = spec.as_table_mut();
    root.retain(|key, _| names::fold(key) != "published");

    for Override { scope, entry, .. } in overrides {
        let value = to_toml(&entry.node);
        let section = match scope {
            Scope::Top => {
                set(root, &entry.key, value);
                continue;
            }
            Scope::Setup => "setup",
            Scope::Agent => "agents",
            Scope::Opponent => "opponents",
            Scope::Stop => "stop",
        };
        for table in tables(get_or_insert(root, section)) {
            set(table, &entry.key, value.clone());
        }
    }

    Ok(spec.to_string())
}

/// The item under a key in any spelling, or a new empty table.
fn get_or_insert<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut Item {
    let spelling = if table.contains_key(key) {
        key
    } else {
        names::find(key, table.iter().map(|(spelling, _)| spelling)).unwrap_or(key)
    };
    let spelling = spelling.to_owned();
    table.entry(&spelling).or_insert(Item::Value(InlineTable::new().into()))
}

/// The tables of a section, however it is written. A bare agent's name becomes a table.
fn tables(section: &mut Item) -> Vec<&mut dyn TableLike> {
    match section {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(toml_edit::Value::Array(items)) => {
            items.iter_mut().filter_map(as_table).collect()
        }
        Item::Value(value) => as_table(value).into_iter().collect(),
        Item::None => Vec::new(),
    }
}

fn as_table(value: &mut toml_edit::Value) -> Option<&mut dyn TableLike> {
    if let Some(name) = value.as_str() {
        *value = InlineTable::from_iter([("type", name)]).into();
    }
    value.as_inline_table_mut().map(|table| table as _)
}

/// Sets a key, which may be dotted, and keeps the comment after its old value.
fn set(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    if !table.contains_key(key)
        && let Some((group, inner)) = key.split_once('.')
    {
        if let Some(group) = get_or_insert(table, group).as_table_like_mut() {
            set(group, inner, value);
        }
        return;
    }

    let item = get_or_insert(table, key);
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

fn to_toml(node: &Node) -> toml_edit::Value {
    match &node.data {
        Data::Scalar(Value::Bool(flag)) => (*flag).into(),
        Data::Scalar(Value::Int(whole)) => (*whole).into(),
        Data::Scalar(Value::Float(number)) => (*number).into(),
        Data::Scalar(Value::Text(text) | Value::Json(text)) => text.into(),
        Data::Scalar(Value::List(texts)) => texts.iter().collect(),
        Data::Scalar(other) => other.to_string().into(),
        Data::Array(items) => items.iter().map(to_toml).collect(),
        Data::Table(entries) => {
            entries.iter().map(|entry| (entry.key.as_str(), to_toml(&entry.node))).collect()
        }
    }
}
