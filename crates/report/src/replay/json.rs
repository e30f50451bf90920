//! A game as one JSON object. It is written piece by piece, so a long game takes no memory.

use std::io::{self, Write};

use arena_core::catalogue::Playback;
use arena_core::model::{Frame, Json};
use arena_lab::analysis::per_game::{self, CellColumns};
use arena_lab::playback::ReplayedGame;
use arena_lab::table::Column;
use serde_json::json;

use crate::frames::{self, GameFrames};

/// Writes the game's fields, then its `moves` and its `frames`.
pub fn write(game: &ReplayedGame, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{{")?;
    for (key, value) in fields(game) {
        writeln!(out, "  {}: {value},", json!(key))?;
    }

    let frames = GameFrames::new(game);
    let moves = frames.move_count();
    write_list("moves", (0..moves).map(|index| game.playback.move_json(index)), out)?;
    writeln!(out, ",")?;
    write_list("frames", (0..=moves).map(|index| frame_json(frames.frame(index))), out)?;
    writeln!(out, "\n}}")
}

/// The fields that are about the game, and not about its cell.
const OWN_FIELDS: [&str; 9] =
    ["run", "outcome", "score", "steps", "role", "step", "opening", "moves", "frames"];

/// The game's row of `--per-game`, and any `step` and `opening`.
fn fields(game: &ReplayedGame) -> serde_json::Map<String, Json> {
    let plan = &*game.plan;
    let mut fields = serde_json::Map::new();
    let mut add = |name: &str, value: Json| fields.insert(name.to_owned(), value);
    let cell_columns = CellColumns::new([plan]);
    let columns = cell_columns.followed_by(OWN_FIELDS.map(Column::text).into());
    for (column, value) in columns.iter().zip(cell_columns.values(plan, game.cell)) {
        add(&column.name, json!(value));
    }

    add("run", json!(game.run));
    add("outcome", json!(per_game::outcome_name(plan, &game.record)));
    add("score", json!(per_game::score(plan, &game.record)));
    add("steps", json!(game.record.outcome.steps));
    if let Some(role) = frames::role(game) {
        add("role", json!(role));
    }
    if let Some(step) = game.step {
        add("step", json!(step));
    }
    if let Some(opening) = opening(&*game.playback) {
        add("opening", opening);
    }
    fields
}

/// The moves that were on the board before any agent chose one, in a game whose view lists them.
fn opening(game: &dyn Playback) -> Option<Json> {
    if game.move_count() == 0 {
        return None;
    }
    let start = game.state(0);
    start.view(start.turn()?).as_object_mut()?.remove("moves")
}

fn write_list(key: &str, items: impl Iterator<Item = Json>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "  \"{key}\": [")?;
    for (index, item) in items.enumerate() {
        let separator = if index > 0 { "," } else { "" };
        write!(out, "{separator}\n    {item}")?;
    }
    write!(out, "\n  ]")
}

fn frame_json(frame: Frame) -> Json {
    json!({ "caption": frame.caption, "rows": frame.picture.rows() })
}
