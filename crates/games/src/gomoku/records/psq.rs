//! Piskvork's format: a line such as `Piskvorky 15x15, 8:8, 0`, then `x,y,milliseconds` for each
//! move, counted from 1, and then lines about the players. Files may be joined end to end.

use super::Record;

pub(super) fn is_header(line: &str) -> bool {
    line.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("piskvor"))
}

pub(super) fn read(text: &str) -> Result<Vec<Record>, String> {
    let mut records: Vec<Record> = Vec::new();
    // The first line of this game that was no move.
    let mut end = None;

    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim_start_matches('\u{feff}').trim();
        let at_fault = |cause: String| format!("line {number}: {cause}");
        if is_header(line) && (records.is_empty() || line.contains(',')) {
            records.push(header(line, number).map_err(at_fault)?);
            end = None;
        } else if let (Some(record), true) = (records.last_mut(), is_move(line)) {
            if let Some(end) = end {
                return Err(format!("line {end}: this is no move, but more follow; {FORM}"));
            }
            add_move(record, line).map_err(at_fault)?;
        } else if !line.is_empty() {
            end.get_or_insert(number);
        }
    }

    Ok(records)
}

const FORM: &str = "a move is x,y,time, with x and y counted from 1";

fn header(line: &str, number: usize) -> Result<Record, String> {
    let sides = line.trim_start_matches(char::is_alphabetic).split(',').next().unwrap_or_default();
    let mut record = Record { line: number, ..Record::default() };
    record.set_size(&sides.to_ascii_lowercase(), 'x')?;
    Ok(record)
}

/// Whether a line is meant as a move. The last lines hold names, `-1`, or the like of `0,Renju`.
fn is_move(line: &str) -> bool {
    let fields = || line.split([',', ';', '\t', ' ']).filter(|field| !field.is_empty());
    let numbers = fields().filter(|field| field.parse::<f64>().is_ok()).count();
    numbers >= 2 && fields().count() <= numbers + 1
}

fn add_move(record: &mut Record, line: &str) -> Result<(), String> {
    let numbers: Option<Vec<i32>> = line.split(',').map(|part| part.trim().parse().ok()).collect();
    let Some(&[x, y] | &[x, y, _]) = numbers.as_deref() else { return Err(FORM.to_owned()) };
    let point = record.point(i64::from(x) - 1, i64::from(y) - 1);
    record.push(point.ok_or_else(|| format!("{x},{y} is off the board; {FORM}"))?)
}
