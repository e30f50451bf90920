//! JSON with one object a row, each on its own line: in an array, or alone as JSON Lines.

use std::io::{self, Write};

use arena_core::model::{Error, Value};
use serde_json::json;

use super::Table;

/// Writes an array of objects.
pub fn write(table: &Table, out: &mut dyn Write) -> Result<(), Error> {
    let mut separator = "";
    write!(out, "[")?;
    for_each_object(table, &mut |object| {
        writeln!(out, "{separator}")?;
        separator = ",";
        out.write_all(object)
    })?;
    Ok(writeln!(out, "\n]")?)
}

/// Writes JSON Lines.
pub fn write_lines(table: &Table, out: &mut dyn Write) -> Result<(), Error> {
    for_each_object(table, &mut |object| {
        out.write_all(object)?;
        out.write_all(b"\n")
    })
}

fn for_each_object(
    table: &Table,
    visit: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> Result<(), Error> {
    // What comes before each value is the same in every row.
    let mut prefixes = Vec::new();
    for column in table.columns() {
        let comma = if prefixes.is_empty() { "" } else { "," };
        prefixes.push(format!("{comma}{}:", json!(column.name)));
    }

    let mut object = Vec::new();
    table.for_each_row(&mut |row| {
        object.clear();
        object.push(b'{');
        for (prefix, datum) in prefixes.iter().zip(row) {
            object.extend(prefix.as_bytes());
            match datum {
                Some(Value::Json(text)) => object.extend(text.as_bytes()),
                _ => serde_json::to_writer(&mut object, datum).map_err(io::Error::from)?,
            }
        }
        object.push(b'}');
        Ok(visit(&object)?)
    })
}
