//! An agent's `labels`: columns that describe it, and that it is not told.

use arena_core::model::{Kind, Value};

use super::limits;
use crate::spec::syntax::{Data, Entry, Node, Place, SpecResult, value};

/// One key of `labels`.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub key: String,
    pub value: Value,
    pub place: Place,
}

pub(super) fn read(node: &Node) -> SpecResult<Vec<Label>> {
    let Data::Table(entries) = &node.data else {
        let message = "`labels` must be a table, such as labels = { steps = 8192, seed = 1 }";
        return Err(node.place.error(message));
    };
    limits::check_label_count(entries.len(), &node.place)?;
    entries.iter().map(read_label).collect()
}

fn read_label(Entry { key, place, node }: &Entry) -> SpecResult<Label> {
    // Flags separate the names of columns from each other and from values by other signs.
    let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    if !key.starts_with(char::is_alphanumeric) || !key.chars().all(is_plain) {
        return Err(place.error(format!(
            "the label `{key}` cannot name a column; use letters and digits, with `_`, `-` or `.` \
             between them"
        )));
    }

    let full_key = format!("labels.{key}");
    let value = value::single(&full_key, &Kind::Table, node)?;
    limits::check_length(&full_key, &value.to_string(), &node.place)?;
    Ok(Label { key: key.clone(), value, place: place.clone() })
}
