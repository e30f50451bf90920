//! The set-up that a view implies, so that `arena analyze` can read a view without a `layout`.

use arena_core::model::position::{field, pair};
use arena_core::model::{Json, Position, Value};

use crate::pacman::maze::MAX_SIDE;
use crate::pacman::setup::{MAX_CAP, MIN_DEFAULT_CAP};

pub(super) fn of_view(view: &Position) -> Vec<(&'static str, Value)> {
    let Some(ghosts) = field(view, "ghosts").and_then(Json::as_array) else { return Vec::new() };
    let mut setup = vec![("ghosts", Value::Int(ghosts.len() as i64))];
    if field(view, "layout").is_none()
        && let Some(maze) = maze_text(view, ghosts)
    {
        setup.push(("layout", Value::Text(maze)));
    }

    // The cap is not in the view, and must not end a game that is going on.
    let steps = field(view, "steps").and_then(Json::as_i64).unwrap_or(0);
    if steps >= MIN_DEFAULT_CAP && field(view, "max_steps").is_none() {
        setup.push(("max_steps", Value::Int(MAX_CAP)));
    }
    setup
}

/// A maze that the view fits. It has food wherever there can be any, so it stays the same from one
/// move to the next.
fn maze_text(view: &Position, ghosts: &[Json]) -> Option<String> {
    let side = |key| field(view, key)?.as_u64().filter(|&side| side <= MAX_SIDE as u64);
    let mut rows = vec![vec![b'.'; side("width")? as usize]; side("height")? as usize];
    let mut put = |square: &Json, symbol: u8| {
        let (x, y) = pair(square)?;
        let row = rows.get_mut(usize::try_from(y).ok()?)?;
        *row.get_mut(usize::try_from(x).ok()?)? = symbol;
        Some(())
    };

    for (key, symbol) in [("walls", b'%'), ("capsules", b'o')] {
        for square in field(view, key)?.as_array()? {
            put(square, symbol)?;
        }
    }
    put(&field(view, "pacman")?["start"], b'P')?;

    // Ghosts move in the order of their digits, and those of one digit by x and then by y.
    let mut digit = b'1';
    let mut previous = None;
    for start in ghosts.iter().map(|ghost| &ghost["start"]) {
        if pair(start) < previous {
            digit += 1;
        }
        if digit > b'4' {
            return None;
        }
        previous = pair(start);
        put(start, digit)?;
    }

    let lines: Vec<_> = rows.iter().rev().map(|row| String::from_utf8_lossy(row)).collect();
    Some(lines.join("\n"))
}
