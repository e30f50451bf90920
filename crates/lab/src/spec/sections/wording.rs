//! `title` and `[headings]`: the user's words for the tables and charts of a run.

use arena_core::text::names;

use crate::spec::plan::Plan;
use crate::spec::syntax::{Data, Entry, Keys, Node, SpecResult, value};
use crate::table::Wording;

/// `plan` has its cells and its measures.
pub(crate) fn read(top: &Keys, plan: &Plan) -> SpecResult<Wording> {
    let title = top.get("title").map(|node| read_text("title", node)).transpose()?;
    let mut wording = Wording { title, ..Wording::default() };
    let Some(table) = top.get("headings") else { return Ok(wording) };

    let columns = plan.headed_columns();
    for Entry { key, place, node } in flattened(table.table("headings")?) {
        if !columns.contains(&key) {
            let advice = names::advice(&key, &columns.names());
            return Err(place.error(format!("there is no column `{key}`; {advice}")));
        }
        if wording.heading(&key).is_some() {
            return Err(place.error(format!("`{key}` is set twice; remove one")));
        }
        wording.set_heading(&key, &read_text(&key, &node)?);
    }
    Ok(wording)
}

/// TOML reads a column such as `params.weight` as a table within the table.
fn flattened(entries: &[Entry]) -> Vec<Entry> {
    let flatten = |entry: &Entry| match &entry.node.data {
        Data::Table(inner) => flattened(inner).iter().map(|it| it.qualified(&entry.key)).collect(),
        _ => vec![entry.clone()],
    };
    entries.iter().flat_map(flatten).collect()
}

fn read_text(key: &str, node: &Node) -> SpecResult<String> {
    Wording::parse_text(&value::text(key, node)?)
        .map_err(|cause| node.place.error(cause.to_string()))
}
