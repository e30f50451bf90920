//! JSON with one object a row, each on its own line: in an array, or alone as JSON Lines.

use std::io::{self, Write};

use arena_core::model::{Error, Value};
use serde_json::json;

use super::Sheet;

pub fn write(sheet: &Sheet, out: &mut dyn Write) -> Result<(), Error> {
    let mut separator = "";
    write!(out, "[")?;
    for_each_object(sheet, &mut |object| {
        writeln!(out, "{separator}")?;
        separator = ",";
        out.write_all(object)
    })?;
    Ok(writeln!(out, "\n]")?)
}

pub fn write_lines(sheet: &Sheet, out: &mut dyn Write) -> Result<(), Error> {
    for_each_object(sheet, &mut |object| {
        out.write_all(object)?;
        out.write_all(b"\n")
    })
}

fn for_each_object(
    sheet: &Sheet,
    visit: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> Result<(), Error> {
    let key = |(index, name)| format!("{}{}:", if index == 0 { "" } else { "," }, json!(name));
    let keys: Vec<_> = sheet.columns.iter().enumerate().map(key).collect();
    let mut object = Vec::new();

    sheet.for_each_row(&mut |row| {
        object.clear();
        object.push(b'{');
        for (key, datum) in keys.iter().zip(row) {
            object.extend(key.as_bytes());
            match datum {
                Some(Value::Json(text)) => object.extend(text.as_bytes()),
                _ => serde_json::to_writer(&mut object, datum).map_err(io::Error::from)?,
            }
        }
        object.push(b'}');
        Ok(visit(&object)?)
    })
}
