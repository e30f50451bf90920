//! JSON: an array with one object a row, each on its own line.

use std::io::Write;

use serde_json::json;

use crate::analysis::Sheet;
use crate::model::Error;

pub(crate) fn write(sheet: &Sheet, out: &mut dyn Write) -> Result<(), Error> {
    let keys: Vec<_> = sheet.columns.iter().map(|name| json!(name).to_string()).collect();
    let mut separator = "";
    write!(out, "[")?;
    sheet.for_each_row(&mut |row| {
        let fields: Vec<_> =
            keys.iter().zip(row).map(|(key, datum)| format!("{key}:{}", json!(datum))).collect();
        write!(out, "{separator}\n{{{}}}", fields.join(","))?;
        separator = ",";
        Ok(())
    })?;
    Ok(writeln!(out, "\n]")?)
}
