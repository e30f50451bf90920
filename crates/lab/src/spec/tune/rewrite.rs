//! Writing overrides into a spec's text, which keeps its comments and its layout.

use arena_core::catalogue::GameInfo;
use arena_core::model::Value;
use arena_core::text::names;
use itertools::Itertools;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, TomlError};

use crate::spec::grid::{AgentGrid, flatten, is_agent_key};
use crate::spec::syntax::{Data, Entry, Node, Override, Place, Scope, lowercase_booleans};

/// Why overrides cannot be written into a spec.
#[derive(Debug, thiserror::Error)]
pub(super) enum RewriteError {
    #[error(transparent)]
    Toml(#[from] TomlError),
    #[error("only some of the types in one table take `{0}`; give each type a table of its own")]
    MixedTypes(String),
}

/// The spec `text`, as if the `overrides` had been written in it.
pub(super) fn apply(
    text: &str,
    overrides: &[Override],
    game: &GameInfo,
) -> Result<String, RewriteError> {
    let mut spec: DocumentMut = lowercase_booleans(text).parse()?;

    // Published figures are those of the agent as it was.
    let root = spec.as_table_mut();
    root.retain(|key, _| names::fold(key) != "published");

    // An agent's `type` decides which of the other keys it takes.
    let in_order = overrides.iter().sorted_by_key(|change| !change.entry.is_named("type"));
    for Override { scope, entry, .. } in in_order {
        let section = match scope {
            Scope::Top => {
                set(root, &entry.key, to_toml(&entry.node));
                continue;
            }
            Scope::Setup => "setup",
            Scope::Agent => "agents",
            Scope::Opponent => "opponents",
            Scope::Stop => "stop",
        };
        for table in tables(get_or_insert(root, section)) {
            match scope {
                Scope::Agent | Scope::Opponent if !is_agent_key(entry) => {
                    set_parameter(table, entry, game)?
                }
                Scope::Setup => {
                    for member in flatten(&game.setup, entry) {
                        set(table, &member.key, to_toml(&member.node));
                    }
                }
                _ => set(table, &entry.key, to_toml(&entry.node)),
            }
        }
    }

    Ok(spec.to_string())
}

/// Sets a parameter in an agent's table, if its type takes it.
fn set_parameter(
    table: &mut dyn TableLike,
    entry: &Entry,
    game: &GameInfo,
) -> Result<(), RewriteError> {
    let types = get_or_insert(table, "type");
    let listed = types.as_array().into_iter().flatten().filter_map(toml_edit::Value::as_str);
    let of_type = |typed| AgentGrid::of_type(game, typed, &Place::Unknown).ok();
    let agents = listed.chain(types.as_str()).filter_map(of_type).collect_vec();
    let is_in_params = table.get("params").is_some_and(|params| params.get(&entry.key).is_some());
    let is_written = is_in_params || table.contains_key(&entry.key);
    let in_full = |agent: &AgentGrid| if is_written { agent.qualify(entry) } else { entry.clone() };
    let takes_it = |agent: &AgentGrid| agent.params.declares(&in_full(agent));
    if !agents.iter().map(takes_it).all_equal() {
        return Err(RewriteError::MixedTypes(entry.key.clone()));
    }
    let Some(agent) = agents.into_iter().find(takes_it) else { return Ok(()) };

    for member in flatten(agent.params.declared, &in_full(&agent)) {
        // A Python agent's table may have `depth` for `params.depth`.
        let is_written_bare = |key: &&str| {
            let bare = Entry { key: (*key).to_owned(), ..member.clone() };
            table.contains_key(key) && agent.is_own_param(&bare)
        };
        let bare_key = member.key.strip_prefix("params.").filter(is_written_bare);
        set(table, bare_key.unwrap_or(&member.key), to_toml(&member.node));
    }
    Ok(())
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
