//! Piskvork's format: a line such as `Piskvorky 15x15, 8:8, 0`, then `x,y,milliseconds` for each
//! move, counted from 1, and then lines about the players. Files may be joined end to end.

use arena_core::text::InputError;

use super::record::Record;

pub(super) fn is_header(line: &str) -> bool {
    line.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("piskvor"))
}

pub(super) fn read(text: &str) -> Result<Vec<Record>, InputError> {
    let mut records: Vec<Record> = Vec::new();
    // The first line of this game that was no move.
    let mut end = None;

    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim_start_matches('\u{feff}').trim();
        let at_line = |cause: InputError| cause.at(format!("line {number}"));
        if is_header(line) && (records.is_empty() || line.contains(',')) {
            records.push(header(line, number).map_err(at_line)?);
            end = None;
        } else if is_move(line)
            && let Some(record) = records.last_mut()
        {
            if let Some(end) = end {
                return Err(format!("line {end}: this is no move, but more follow; {FORM}").into());
            }
            add_move(record, line).map_err(at_line)?;
        } else if !line.is_empty() {
            end.get_or_insert(number);
        }
    }

    Ok(records)
}

const FORM: &str = "a move is x,y,time, with x and y counted from 1";

fn header(line: &str, number: usize) -> Result<Record, InputError> {
    let sides = line.trim_start_matches(char::is_alphabetic).split(',').next().unwrap_or_default();
    let mut record = Record::new(number);
    record.set_size(&sides.to_ascii_lowercase(), 'x')?;
    Ok(record)
}

/// Whether a line is meant as a move. The last lines hold names, `-1`, or the like of `0,Renju`.
fn is_move(line: &str) -> bool {
    let fields = || line.split([',', ';', '\t', ' ']).filter(|field| !field.is_empty());
    let numbers = fields().filter(|field| field.parse::<f64>().is_ok()).count();
    numbers >= 2 && fields().count() <= numbers + 1
}

fn add_move(record: &mut Record, line: &str) -> Result<(), InputError> {
    let numbers: Option<Vec<i32>> = line.split(',').map(|part| part.trim().parse().ok()).collect();
    let Some(&[x, y] | &[x, y, _]) = numbers.as_deref() else { return Err(FORM.into()) };
    let point = record.point(i64::from(x) - 1, i64::from(y) - 1);
    record.push(point.ok_or_else(|| format!("{x},{y} is off the board; {FORM}"))?)
}
