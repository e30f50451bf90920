//! CSV that a spreadsheet opens as intended.

use std::borrow::Cow;
use std::io::{self, Write};

use arena_core::model::{Error, Value};

use super::number::plain;
use super::{Datum, Dialect, Table};

/// Writes a line of column names, then the rows.
pub fn write(table: &Table, dialect: Dialect, out: &mut dyn Write) -> Result<(), Error> {
    if dialect.bom {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(dialect.delimiter).from_writer(out);
    let names = table.columns().iter().map(|column| as_text(&column.name).into_owned());
    writer.write_record(names).map_err(output_error)?;

    // One record serves all rows, so that a row seldom allocates.
    let mut record = csv::ByteRecord::new();
    table.for_each_row(&mut |row| {
        record.clear();
        for datum in row {
            record.push_field(field(datum, dialect).as_bytes());
        }
        writer.write_byte_record(&record).map_err(output_error)
    })?;
    Ok(writer.flush()?)
}

fn field(datum: &Datum, dialect: Dialect) -> Cow<'_, str> {
    match datum {
        None => "".into(),
        Some(Value::Float(value)) if dialect.decimal_comma => {
            plain(*value).replace('.', ",").into()
        }
        Some(Value::Float(value)) => plain(*value).into(),
        Some(Value::Int(value)) => value.to_string().into(),
        Some(Value::Text(text)) => as_text(text),
        Some(list @ Value::List(_)) => as_text(&list.to_string()).into_owned().into(),
        Some(value) => value.to_string().into(),
    }
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
fn as_text(text: &str) -> Cow<'_, str> {
    let looks_like_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula && !text.parse().is_ok_and(f64::is_finite) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The crate's own conversion would hide a closed pipe.
pub(crate) fn output_error(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => io::Error::other(format!("{other:?}")).into(),
    }
}
