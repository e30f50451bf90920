//! A finished game written out, a frame at a time, as plain text or JSON.

use std::io::{self, Write};

use arena_core::catalogue::Playback;
use arena_core::model::{Controls, Error, Frame, Json, KeyEntry, Position};
use serde_json::json;

use crate::draw::scene::Surface;
use crate::draw::text::{self as draw, Look, UNLIMITED};
use crate::replay::Replay;

/// Writes the title and the key, then each frame from `first` on after an empty line.
pub fn text(game: &Replay, title: &str, first: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{title}")?;
    key(&game.key, out)?;
    for index in first..=game.move_count() {
        writeln!(out, "\nFrame {index} of {}", game.move_count())?;
        frame(&game.frame(index), game.playback.controls(), out)?;
    }
    Ok(())
}

pub fn key(entries: &[KeyEntry], out: &mut dyn Write) -> io::Result<()> {
    let lines = draw::key(entries, Look::plain(Controls::Typed), UNLIMITED.0);
    lines.iter().try_for_each(|line| writeln!(out, "Key: {line}"))
}

/// A frame's picture and caption in plain letters and signs, as a replay prints them.
pub fn frame_text(frame: &Frame) -> String {
    let board = Surface::of(&frame.picture).is_numbered();
    let look = Look { colour: false, board, cursor: None };
    draw::picture(&frame.picture, look, UNLIMITED).0.join("\n") + "\n" + &frame.caption
}

/// Writes a picture and its caption as plain text.
pub fn frame(frame: &Frame, controls: Controls, out: &mut dyn Write) -> io::Result<()> {
    let (lines, _) = draw::picture(&frame.picture, Look::plain(controls), UNLIMITED);
    lines.iter().chain([&frame.caption]).try_for_each(|line| writeln!(out, "{line}"))
}

/// Writes one object: `facts`, any `opening`, then `moves` and `frames`. A long game is never
/// held in memory.
pub fn json(game: &Replay, facts: &Position, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{{")?;
    for (key, value) in facts {
        writeln!(out, "  {}: {value},", json!(key))?;
    }

    if let Some(opening) = opening(game.playback) {
        writeln!(out, "  \"opening\": {opening},")?;
    }

    let moves = game.move_count();
    list("moves", (0..moves).map(|index| game.playback.move_json(index)), out)?;
    writeln!(out, ",")?;
    list("frames", (0..=moves).map(|index| frame_json(game.frame(index))), out)?;
    writeln!(out, "\n}}")
}

/// The moves that were on the board before any agent chose one, in a game whose view lists them.
fn opening(game: &dyn Playback) -> Option<Json> {
    let mut view = String::new();
    // The first position is all that is wanted, so the walk is cut short.
    let _ = game.for_each_moment(&mut |moment| {
        view.extend(moment.seat().map(|_| moment.view_text()));
        Err(Error::Interrupted)
    });
    serde_json::from_str::<Position>(&view).ok()?.remove("moves")
}

fn list(key: &str, items: impl Iterator<Item = Json>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "  \"{key}\": [")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}\n    {item}", if index > 0 { "," } else { "" })?;
    }
    write!(out, "\n  ]")
}

fn frame_json(frame: Frame) -> Json {
    json!({ "caption": frame.caption, "rows": frame.picture.rows() })
}
