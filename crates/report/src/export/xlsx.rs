//! Excel workbooks with typed cells, so that no separator, encoding or formula can garble them.

use std::cell::Cell;
use std::io::{self, Seek, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use arena_core::model::{Error, Value};
use arena_core::text::words;
use arena_lab::analysis::{RowOptions, arrange, caveats, per_game, summary};
use arena_lab::store::Results;
use arena_lab::table::{self, Datum, Report, Sheet};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

/// The rows that Excel has below the headings.
const MAX_ROWS: u32 = (1 << 20) - 1;
/// The longest text that a cell takes.
const MAX_CHARACTERS: usize = 32_767;
/// Excel would round a whole number from here on.
const INEXACT: u64 = 10_u64.pow(15);
/// The rows that decide how wide the columns are.
const MEASURED_ROWS: u32 = 1000;

/// The summary, the games and the spec, each on its own sheet.
pub fn write_runs(
    runs: &[Results],
    options: &RowOptions,
    out: &mut dyn Write,
) -> Result<(), Error> {
    // With --per-game, the choice of rows and columns is about the games.
    let (of_cells, of_games) = if options.per_game {
        (&RowOptions::default(), options)
    } else {
        (options, &RowOptions::default())
    };
    let games = Report::of_games(runs, per_game::sheet(runs), of_games)?.data;
    let mut sheets = vec![
        ("summary", Report::new(runs, of_cells)?.data),
        ("games", games),
        ("spec", spec(runs)),
    ];

    let leagues = runs.iter().filter(|results| results.plan.round_robin && !options.ranking);
    let rankings = leagues.map(arrange::ranking).collect::<Result<Vec<_>, _>>()?;
    if !rankings.is_empty() {
        sheets.push(("ranking", summary::sheet(&rankings, &RowOptions::default())));
    }

    let notes = cut_note(runs).into_iter().chain(caveats::of_runs(runs));
    let notes: Vec<_> = notes.map(|note| vec![Some(note.into())]).collect();
    if !notes.is_empty() {
        sheets.push(("notes", Sheet::new(vec!["note".to_owned()], notes)));
    }
    write(&sheets, out)
}

/// Says so if there are more games than a sheet has rows.
pub fn cut_note(runs: &[Results]) -> Option<String> {
    let games: u64 = runs.iter().map(Results::game_count).sum();
    (games > MAX_ROWS.into()).then(|| {
        format!(
            "Excel's row limit cuts the games sheet to the first {} of {} games. The summary counts \
             them all, and --per-game -o games.csv lists them all.",
            words::grouped(MAX_ROWS.into()),
            words::grouped(games)
        )
    })
}

/// The lines of each spec, and then the changes that the command line made to it.
fn spec(runs: &[Results]) -> Sheet<'static> {
    let mut rows = Vec::new();
    for plan in runs.iter().map(|results| &results.plan) {
        let lines =
            (1..).map(|number| Some(Value::Int(number))).zip(plan.text.lines().map(str::to_owned));
        let changes = plan.overrides.iter().map(|change| (None, format!("--set {change}")));
        let row = |(line, text): (Datum, String)| {
            vec![Some((*plan.name).into()), line, Some(text.into())]
        };
        rows.extend(lines.chain(changes).map(row));
    }

    Sheet::new(["spec", "line", "text"].map(str::to_owned).to_vec(), rows)
}

/// Rows wait in temporary files, so memory does not grow with them.
pub fn write(sheets: &[(&str, Sheet)], out: &mut dyn Write) -> Result<(), Error> {
    let mut file = tempfile::tempfile().map_err(no_room)?;
    let build = || {
        let mut workbook = Workbook::new();
        for (name, sheet) in sheets {
            let page = workbook.add_worksheet_with_constant_memory().map_err(failed)?;
            fill(page.set_name(*name).map_err(failed)?, sheet)?;
        }
        workbook.save_to_writer(&mut file).map_err(failed)
    };

    catch_write_panic(build).ok_or_else(|| no_room(io::ErrorKind::StorageFull.into()))??;
    file.rewind().map_err(no_room)?;
    Ok(io::copy(&mut file, out).map(drop)?)
}

/// The library panics if a temporary file cannot grow. That is no bug, and is not shown as one.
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

fn fill(page: &mut Worksheet, sheet: &Sheet) -> Result<(), Error> {
    let bold = Format::new().set_bold();
    page.write_row_with_format(0, 0, &sheet.columns, &bold).map_err(failed)?;
    // A heading shares its cell with the filter's button.
    let mut widths: Vec<_> = sheet.columns.iter().map(|name| name.width() + 2).collect();
    let mut last = 0;
    let walked = sheet.for_each_row(&mut |row| {
        if last == MAX_ROWS {
            return Err(Error::Interrupted);
        }
        last += 1;
        for ((column, datum), width) in (0..).zip(row).zip(&mut widths) {
            put(page, last, column, datum).map_err(failed)?;
            if last <= MEASURED_ROWS {
                *width = table::text(datum).width().max(*width);
            }
        }
        Ok(())
    });

    walked
        .or_else(|error| if matches!(error, Error::Interrupted) { Ok(()) } else { Err(error) })?;
    for (column, &width) in (0..).zip(&widths) {
        page.set_column_width(column, width.min(120) as f64 + 2.0).map_err(failed)?;
    }

    page.set_freeze_panes(1, 0).map_err(failed)?;
    page.autofilter(0, 0, last, widths.len().saturating_sub(1) as u16).map(drop).map_err(failed)
}

fn put(page: &mut Worksheet, row: u32, column: u16, datum: &Datum) -> Result<(), XlsxError> {
    match datum {
        None => return Ok(()),
        Some(Value::Bool(flag)) => page.write_boolean(row, column, *flag),
        Some(Value::Float(number)) => page.write_number(row, column, *number),
        Some(Value::Int(number)) if number.unsigned_abs() < INEXACT => {
            page.write_number(row, column, *number as f64)
        }
        Some(text) => {
            let mut text = text.to_string();
            text.truncate(text.floor_char_boundary(MAX_CHARACTERS));
            page.write_string(row, column, text)
        }
    }
    .map(drop)
}

fn failed(error: XlsxError) -> Error {
    match error {
        XlsxError::IoError(error) => no_room(error),
        other => Error::Failed(format!("cannot make the workbook: {other}; write CSV instead")),
    }
}

fn no_room(error: io::Error) -> Error {
    Error::Failed(format!(
        "cannot build the workbook in {}: {error}; set TMPDIR to a folder with room",
        std::env::temp_dir().display()
    ))
}
