//! A game's frames in few bytes, for `clip.js` to read.
//!
//! A clip lists each distinct part of a slot once, and for each frame only the slots that change.

use std::collections::HashMap;

use arena_core::model::Picture;
use serde::Serialize;

use super::Resources;
use super::resources::pack;
use super::slots::{Change, Part, Slots};
use crate::frames::GameFrames;

const MAX_BYTES: usize = 250_000;
/// The tiles that one clip may look at: enough for each of 200,000 moves on 30×30.
const MAX_WORK: usize = 300_000_000;
/// A grid takes about as long as this many tiles, besides its own.
const GRID_WORK: usize = 400;
/// A picture that is no grid takes about as long as this many tiles.
const OTHER_PICTURE_WORK: usize = 100_000;
/// Stands for the number of a part that is used for the first time.
const NEXT_NEW_PART: i64 = -1;

/// Compressed JSON in Base64.
pub struct Clip(String);

impl Clip {
    /// A clip that opens after `start` moves. Of a game that is too long for the limits it holds
    /// only every nth frame, but always that one.
    pub fn new(game: &GameFrames, start: usize, resources: &mut Resources) -> Self {
        let moves = game.move_count();
        let frame_work = match game.frame(0).picture {
            Picture::Grid { tiles, .. } => GRID_WORK + tiles.len(),
            _ => OTHER_PICTURE_WORK,
        };
        let max_frames = (MAX_WORK / frame_work).max(1);

        let mut stride = moves.div_ceil(max_frames).max(1);
        loop {
            let packed = encode(game, start, stride, resources);
            if packed.len() <= MAX_BYTES || stride >= moves {
                return Self(packed);
            }
            stride *= 2 * packed.len().div_ceil(MAX_BYTES);
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClipData {
    moves: usize,
    /// The moves between two frames.
    stride: usize,
    /// By how many moves the first stride is short, so that a frame falls on `start`.
    lead: usize,
    start: usize,
    /// Whether the game turned there.
    is_turning_point: bool,
    /// The number of the key among the resources.
    key: usize,
    /// In the order of first use.
    parts: Vec<Part>,
    /// For each frame a count, and then that many pairs: how far a slot lies from that of the same
    /// pair in an earlier frame, and the number of its part.
    changes: Vec<i64>,
}

fn encode(game: &GameFrames, start: usize, stride: usize, resources: &mut Resources) -> String {
    let moves = game.move_count();
    let look = game.look();
    let key = resources.add_key(game.key(), look.surface);

    let lead = (stride - start % stride) % stride;
    let indices = (0..moves + lead).step_by(stride).map(|index| index.saturating_sub(lead));
    let mut slots = Slots::new(resources, look);
    let mut encoder = DeltaEncoder::default();
    for index in indices.chain([moves]) {
        encoder.add_frame(slots.update(game.frame(index), game.marks(index)));
    }

    let DeltaEncoder { parts, changes, .. } = encoder;
    let is_turning_point = game.turning_point() == Some(start);
    let data = ClipData { moves, stride, lead, start, is_turning_point, key, parts, changes };
    pack(&serde_json::to_string(&data).expect("numbers and texts are valid JSON"))
}

/// Builds the `parts` and `changes` of a [`ClipData`].
#[derive(Default)]
struct DeltaEncoder {
    parts: Vec<Part>,
    part_numbers: HashMap<Part, usize>,
    changes: Vec<i64>,
    /// Where the first, second, ... change of a frame last was. With changes in the order of their
    /// parts, what moves one tile a frame gives the same few distances, which compress well.
    previous_slots: Vec<usize>,
}

impl DeltaEncoder {
    fn add_frame(&mut self, changes: Vec<Change>) {
        let mut next_new = self.parts.len();
        let mut numbered = Vec::with_capacity(changes.len());
        for Change { slot, part } in changes {
            numbered.push((self.number_of(part), slot));
        }
        numbered.sort_unstable();

        self.changes.push(numbered.len() as i64);
        self.previous_slots.resize(self.previous_slots.len().max(numbered.len()), 0);
        for ((number, slot), previous_slot) in numbered.into_iter().zip(&mut self.previous_slots) {
            self.changes.push(slot as i64 - *previous_slot as i64);
            *previous_slot = slot;
            if number == next_new {
                self.changes.push(NEXT_NEW_PART);
                next_new += 1;
            } else {
                self.changes.push(number as i64);
            }
        }
    }

    fn number_of(&mut self, part: Part) -> usize {
        *self.part_numbers.entry(part).or_insert_with_key(|part| {
            self.parts.push(part.clone());
            self.parts.len() - 1
        })
    }
}
