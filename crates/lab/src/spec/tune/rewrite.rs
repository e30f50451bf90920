//! Writing changes into a spec's text, which keeps its comments and its layout.

use arena_core::model::Value;
use arena_core::text::names;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use crate::spec::node::{Data, Node};
use crate::spec::overrides::{Override, Scope};

pub(super) fn apply(text: &str, changes: &[Override]) -> Result<String, String> {
    let text = Node::repaired(text);
    let mut spec: DocumentMut = text.parse().map_err(|error| format!("{error}"))?;

    // Published figures are those of the agent as it was.
    let root = spec.as_table_mut();
    root.retain(|key, _| names::fold(key) != "published");

    for Override { scope, entry, .. } in changes {
        let value = written(&entry.node);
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
        for table in tables(member(root, section)) {
            set(table, &entry.key, value.clone());
        }
    }

    Ok(spec.to_string())
}

/// The item under a key in any spelling, or a new empty table.
fn member<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut Item {
    let keys = table.iter().map(|(written, _)| written);
    let respelt = names::find(key, keys).filter(|_| !table.contains_key(key));
    let written = respelt.unwrap_or(key).to_owned();
    table.entry(&written).or_insert(Item::Value(InlineTable::new().into()))
}

/// The tables of a section, however it is written. A bare agent's name becomes a table.
fn tables(section: &mut Item) -> Vec<&mut dyn TableLike> {
    match section {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(toml_edit::Value::Array(items)) => {
            items.iter_mut().filter_map(inline).collect()
        }
        Item::Value(value) => inline(value).into_iter().collect(),
        Item::None => Vec::new(),
    }
}

fn inline(value: &mut toml_edit::Value) -> Option<&mut dyn TableLike> {
    if let Some(name) = value.as_str() {
        *value = InlineTable::from_iter([("type", name)]).into();
    }
    value.as_inline_table_mut().map(|table| table as _)
}

fn set(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    if let Some((group, inner)) = key.split_once('.').filter(|_| !table.contains_key(key)) {
        if let Some(group) = member(table, group).as_table_like_mut() {
            set(group, inner, value);
        }
        return;
    }

    let item = member(table, key);
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

fn written(node: &Node) -> toml_edit::Value {
    match &node.data {
        Data::Scalar(Value::Bool(flag)) => (*flag).into(),
        Data::Scalar(Value::Int(whole)) => (*whole).into(),
        Data::Scalar(Value::Float(number)) => (*number).into(),
        Data::Scalar(Value::Text(text) | Value::Json(text)) => text.into(),
        Data::Scalar(Value::List(texts)) => texts.iter().collect(),
        Data::Scalar(other) => other.to_string().into(),
        Data::Array(items) => items.iter().map(written).collect(),
        Data::Table(entries) => {
            entries.iter().map(|entry| (entry.key.as_str(), written(&entry.node))).collect()
        }
    }
}
