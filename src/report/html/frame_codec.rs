//! A game's frames in few bytes, for `frame_codec.js` to read.
//!
//! A frame is a row of slots: the caption, the layout, and then each tile or line of text. A clip
//! lists each distinct part once, and for each frame only the slots that change.

use std::collections::HashMap;
use std::io::{self, Write};

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use crate::catalogue::Playback;
use crate::model::{Frame, Json, Picture};

const MAX_BYTES: usize = 250_000;
/// The tiles that one clip may draw: enough for each of 200,000 moves on 30×30.
const MAX_WORK: usize = 300_000_000;
/// Drawing a frame takes about as long as this many of its tiles, besides the tiles themselves.
const FRAME_COST: usize = 400;
const FIRST_TILE: usize = 2;

/// Compressed JSON in Base64. A game that is too long for the limits shows only every nth move.
pub(super) fn of(playback: &dyn Playback) -> io::Result<String> {
    let moves = playback.move_count();
    let frames = MAX_WORK / (FRAME_COST + layout(&playback.frame(0).picture)[1]);
    let mut stride = moves.div_ceil(frames.max(1)).max(1);
    loop {
        let clip = encode(playback, stride)?;
        if clip.len() <= MAX_BYTES || stride >= moves {
            return Ok(clip);
        }
        stride *= 2 * clip.len().div_ceil(MAX_BYTES);
    }
}

fn encode(playback: &dyn Playback, stride: usize) -> io::Result<String> {
    let moves = playback.move_count();
    let (mut encoder, mut last) = (Encoder::default(), None);
    for index in (0..moves).step_by(stride).chain([moves]) {
        let frame = playback.frame(index);
        encoder.add(differences(last.as_ref(), &frame));
        last = Some(frame);
    }

    let Encoder { parts, changes, .. } = encoder;
    let (parts, changes) = (parts.join(","), serde_json::to_string(&changes)?);
    let json =
        format!(r#"{{"moves":{moves},"stride":{stride},"parts":[{parts}],"changes":{changes}}}"#);
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
    packer.write_all(json.as_bytes())?;
    Ok(base64::prelude::BASE64_STANDARD.encode(packer.finish()?))
}

/// The width of a grid, or 0 for text, and the number of tiles or lines.
fn layout(picture: &Picture) -> [usize; 2] {
    match picture {
        Picture::Grid { width, tiles } => [*width, tiles.len()],
        Picture::Text(lines) => [0, lines.len()],
    }
}

/// The slots in which a frame differs from the one before, with their new parts.
fn differences(last: Option<&Frame>, frame: &Frame) -> Vec<(usize, Json)> {
    fn changed<T: PartialEq + serde::Serialize>(old: &[T], new: &[T]) -> Vec<(usize, Json)> {
        let changed = new.iter().enumerate().filter(|&(index, part)| old.get(index) != Some(part));
        changed.map(|(index, part)| (FIRST_TILE + index, json!(part))).collect()
    }

    let mut slots = match (last.map(|last| &last.picture), &frame.picture) {
        (Some(Picture::Grid { tiles: old, .. }), Picture::Grid { tiles, .. }) => {
            changed(old, tiles)
        }
        (Some(Picture::Text(old)), Picture::Text(lines)) => changed(old, lines),
        (_, Picture::Grid { tiles, .. }) => changed(&[], tiles),
        (_, Picture::Text(lines)) => changed(&[], lines),
    };
    if last.is_none_or(|last| last.caption != frame.caption) {
        slots.push((0, json!(frame.caption)));
    }
    if last.is_none_or(|last| layout(&last.picture) != layout(&frame.picture)) {
        slots.push((1, json!(layout(&frame.picture))));
    }

    slots
}

/// A clip in the making.
#[derive(Default)]
struct Encoder {
    /// As JSON, in the order of first use.
    parts: Vec<String>,
    numbers: HashMap<String, usize>,
    /// For each frame a count, and then that many pairs. A pair is a slot's distance from its
    /// anchor, and the number of its part, or -1 for the next unused part.
    changes: Vec<i64>,
    /// Where the first, second, ... change last was. With changes in the order of their parts, what
    /// moves one tile a frame gives the same few distances, which compress to a few bits.
    anchors: Vec<usize>,
}

impl Encoder {
    fn add(&mut self, slots: Vec<(usize, Json)>) {
        let mut unused = self.parts.len();
        let mut slots: Vec<_> =
            slots.into_iter().map(|(slot, part)| (self.number(&part), slot)).collect();
        slots.sort_unstable();
        self.changes.push(slots.len() as i64);
        self.anchors.resize(self.anchors.len().max(slots.len()), 0);

        for ((number, slot), anchor) in slots.into_iter().zip(&mut self.anchors) {
            let is_new = number == unused;
            unused += usize::from(is_new);
            self.changes
                .extend([slot as i64 - *anchor as i64, if is_new { -1 } else { number as i64 }]);
            *anchor = slot;
        }
    }

    fn number(&mut self, part: &Json) -> usize {
        *self.numbers.entry(part.to_string()).or_insert_with_key(|text| {
            self.parts.push(text.clone());
            self.parts.len() - 1
        })
    }
}
