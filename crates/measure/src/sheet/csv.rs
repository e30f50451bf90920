//! CSV that a spreadsheet opens as intended.

use std::io::{self, Write};

use super::{Dialect, Sheet, plain};
use crate::model::{Error, Value};

pub fn write(sheet: &Sheet, dialect: Dialect, out: &mut dyn Write) -> Result<(), Error> {
    if dialect.bom {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(dialect.delimiter).from_writer(out);
    let headings = sheet.columns.iter().map(|name| as_text(name.clone()));
    writer.write_record(headings).map_err(output_error)?;
    sheet.for_each_row(&mut |row| {
        let fields = row.iter().map(|datum| match datum {
            None => String::new(),
            Some(Value::Float(value)) if dialect.decimal_comma => plain(*value).replace('.', ","),
            Some(Value::Float(value)) => plain(*value),
            Some(text @ (Value::Text(_) | Value::List(_))) => as_text(text.to_string()),
            Some(value) => value.to_string(),
        });
        writer.write_record(fields).map_err(output_error)
    })?;
    Ok(writer.flush()?)
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
fn as_text(text: String) -> String {
    let looks_like_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula && !text.parse().is_ok_and(f64::is_finite) {
        format!("'{text}")
    } else {
        text
    }
}

/// The crate's own conversion would hide a closed pipe.
fn output_error(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => io::Error::other(format!("{other:?}")).into(),
    }
}
