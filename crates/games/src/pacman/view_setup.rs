//! The set-up that an outside agent's `state` implies, so that `arena analyze` reads it alone.

use arena_core::model::position::{field, pair};
use arena_core::model::{Json, Position, Value};

use super::maze::MAX_SIDE;
use super::{Pacman, notation, setup};

pub(super) fn is_view(position: &Position) -> bool {
    // Beside `moves`, such keys are someone's notes.
    let has = |key| field(position, key).is_some();
    !has("moves") && (has("pacman") || has("walls"))
}

pub(super) fn implied(view: &Position) -> Vec<(&'static str, Value)> {
    let ghosts = field(view, "ghosts").and_then(Json::as_array).filter(|_| is_view(view));
    let Some(ghosts) = ghosts else { return Vec::new() };
    let drawn = field(view, "layout").is_none().then(|| draw(view, ghosts)).flatten();

    // The cap is not in the view, and must not end a game that is going on.
    let steps = field(view, "steps").and_then(Json::as_i64).unwrap_or(0);
    let is_long = steps >= setup::LEAST_DEFAULT_CAP && field(view, "maxsteps").is_none();
    let cap = is_long.then_some(("max_steps", Value::Int(setup::MAX_CAP)));

    let layout = drawn.map(|maze| ("layout", Value::Text(maze)));
    [("ghosts", Value::Int(ghosts.len() as i64))].into_iter().chain(layout).chain(cap).collect()
}

/// Fails if the view is of another maze than the game's.
pub(super) fn check(game: &Pacman, view: &Position) -> Result<(), String> {
    let listed =
        |walls: &Json| walls.as_array().map(|walls| walls.iter().map(pair).collect::<Vec<_>>());
    let own = game.maze.walls.iter().map(notation::point_json).collect();
    match field(view, "walls") {
        Some(walls) if listed(walls) != listed(&own) => {
            Err("`walls` are not those of the maze; leave `layout` out, or name the right one"
                .into())
        }
        _ => Ok(()),
    }
}

/// A maze that the view fits. It has food wherever there can be any, so it stays the same from one
/// move to the next.
fn draw(view: &Position, ghosts: &[Json]) -> Option<String> {
    let side = |key| field(view, key)?.as_u64().filter(|&side| side <= MAX_SIDE as u64);
    let mut rows = vec![vec![b'.'; side("width")? as usize]; side("height")? as usize];
    let mut put = |cell: &Json, symbol: u8| {
        let (x, y) = pair(cell)?;
        *rows.get_mut(usize::try_from(y).ok()?)?.get_mut(usize::try_from(x).ok()?)? = symbol;
        Some(())
    };

    for (key, symbol) in [("walls", b'%'), ("capsules", b'o')] {
        field(view, key)?.as_array()?.iter().try_for_each(|cell| put(cell, symbol))?;
    }
    put(&field(view, "pacman")?["start"], b'P')?;

    // Ghosts move in the order of their digits, and those of one digit by x and then by y.
    let mut digit = b'1';
    let mut last = None;
    for start in ghosts.iter().map(|ghost| &ghost["start"]) {
        digit += u8::from(pair(start) < last);
        last = pair(start);
        put(start, Some(digit).filter(|&digit| digit <= b'4')?)?;
    }

    let lines: Vec<_> = rows.iter().rev().map(|row| String::from_utf8_lossy(row)).collect();
    Some(lines.join("\n"))
}
