//! Tables as sheets of typed cells, so that no separator, encoding or formula can garble them.

use std::cell::Cell;
use std::io::{self, Seek, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use arena_core::model::{Error, Value};
use arena_lab::table::{Column, FigureKind, Table, text};
use itertools::Itertools;
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

/// The rows that Excel has below the headings.
pub(super) const MAX_ROWS: u64 = (1 << 20) - 1;
/// The longest text that a cell takes.
const MAX_CHARACTERS: usize = 32_767;
/// Excel would round a whole number from here on.
const INEXACT: u64 = 10_u64.pow(15);
/// The rows that decide how wide the columns are.
const MEASURED_ROWS: u32 = 1000;
/// The widest column, in characters.
const MAX_WIDTH: usize = 120;

pub(super) struct Sheet<'a> {
    pub name: &'static str,
    pub table: Table<'a>,
}

fn no_room(cause: io::Error) -> Error {
    Error::Failed(format!(
        "cannot build the workbook in {}: {cause}; set TMPDIR to a folder with room",
        std::env::temp_dir().display()
    ))
}

fn failed(error: XlsxError) -> Error {
    match error {
        XlsxError::IoError(cause) => no_room(cause),
        other => Error::Failed(format!("cannot make the workbook: {other}; write CSV instead")),
    }
}

/// A title takes the first row of the first sheet. Rows wait in temporary files, so memory does not
/// grow with them.
pub(super) fn write(
    title: Option<&str>,
    sheets: &[Sheet],
    out: &mut dyn Write,
) -> Result<(), Error> {
    let mut file = tempfile::tempfile().map_err(no_room)?;
    let build = || {
        let mut workbook = Workbook::new();
        let mut title = title.filter(|title| !title.is_empty());
        for Sheet { name, table } in sheets {
            let worksheet = workbook.add_worksheet_with_constant_memory().map_err(failed)?;
            worksheet.set_name(*name).map_err(failed)?;
            fill(worksheet, title.take(), table)?;
        }
        workbook.save_to_writer(&mut file).map_err(failed)
    };

    catch_write_panic(build).ok_or_else(|| no_room(io::ErrorKind::StorageFull.into()))??;
    file.rewind().map_err(no_room)?;
    io::copy(&mut file, out)?;
    Ok(())
}

/// The library returns an error if it cannot make a temporary file, but panics if one cannot grow.
/// That is no bug, and is not shown as one.
fn catch_write_panic<T>(build: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_BUILDING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_from_system = panic.payload_as_str().is_some_and(|text| text.contains("Os {"));
            if !(IS_BUILDING.get() && is_from_system) {
                usual(panic);
            }
        }));
    });

    IS_BUILDING.set(true);
    let built = panic::catch_unwind(AssertUnwindSafe(build));
    IS_BUILDING.set(false);
    built.ok()
}

fn fill(worksheet: &mut Worksheet, title: Option<&str>, table: &Table) -> Result<(), Error> {
    let bold = Format::new().set_bold();
    let top = u32::from(title.is_some());
    if let Some(title) = title {
        worksheet.write_with_format(0, 0, cell_text(title.to_owned()), &bold).map_err(failed)?;
    }

    let names = table.columns().iter().map(heading);
    // A heading shares its cell with the filter's button.
    let mut widths = names.clone().map(|name| name.width() + 2).collect_vec();
    worksheet.write_row_with_format(top, 0, names, &bold).map_err(failed)?;

    let formats = table.columns().iter().map(number_format).collect_vec();
    let mut row_number = top;
    table.clone().head(MAX_ROWS - u64::from(top)).for_each_row(&mut |row| {
        row_number += 1;
        for (column, datum) in row.iter().enumerate() {
            let Some(value) = datum else { continue };
            let format = formats[column].as_ref();
            put(worksheet, row_number, column as u16, value, format).map_err(failed)?;
            if row_number <= MEASURED_ROWS {
                widths[column] = widths[column].max(text::plain(datum).width());
            }
        }
        Ok(())
    })?;

    for (column, &width) in (0..).zip(&widths) {
        worksheet.set_column_width(column, width.min(MAX_WIDTH) as f64 + 2.0).map_err(failed)?;
    }
    worksheet.set_freeze_panes(top + 1, 0).map_err(failed)?;
    worksheet
        .autofilter(top, 0, row_number, widths.len().saturating_sub(1) as u16)
        .map_err(failed)?;
    Ok(())
}

/// A sheet has the columns of CSV, so they keep their names unless the user has headed them.
fn heading(column: &Column) -> String {
    cell_text(if column.has_own_heading { &column.heading } else { &column.name }.clone())
}

/// A rate is shown as a percentage, with the decimals that tell a near miss from all or none.
fn number_format(column: &Column) -> Option<Format> {
    let is_rate = column.figure_kind() == Some(FigureKind::Rate);
    is_rate.then(|| Format::new().set_num_format("0.0###%"))
}

fn put(
    worksheet: &mut Worksheet,
    row: u32,
    column: u16,
    value: &Value,
    format: Option<&Format>,
) -> Result<(), XlsxError> {
    match (value, format) {
        (Value::Bool(flag), _) => worksheet.write_boolean(row, column, *flag)?,
        (Value::Float(number), None) => worksheet.write_number(row, column, *number)?,
        (Value::Float(number), Some(format)) => {
            worksheet.write_number_with_format(row, column, *number, format)?
        }
        (Value::Int(number), _) if number.unsigned_abs() < INEXACT => {
            worksheet.write_number(row, column, *number as f64)?
        }
        _ => worksheet.write_string(row, column, cell_text(value.to_string()))?,
    };
    Ok(())
}

/// As much of a text as a cell can hold. The library escapes control characters, but not these
/// two, which XML forbids as well.
fn cell_text(mut text: String) -> String {
    const NONCHARACTERS: [char; 2] = ['\u{fffe}', '\u{ffff}'];
    text.truncate(text.floor_char_boundary(MAX_CHARACTERS));
    if text.contains(NONCHARACTERS) { text.replace(NONCHARACTERS, "\u{fffd}") } else { text }
}
