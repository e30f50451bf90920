//! A game's frames in few bytes, for `clip.js` to read.
//!
//! A frame is a row of slots: the caption, the layout, and then the number of a drawing for each
//! tile of a grid, or for each mark of another picture. A clip lists each distinct part once, and
//! for each frame only the slots that change. The drawings are shared by the whole page.

use std::collections::HashMap;
use std::io::{self, Write};

use arena_core::model::{Arrow, Frame, Json, KeyEntry, Picture, Tile};
use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use super::Replay;
use crate::draw::scene::{self, Board, Piece, Scene, Surface};
use crate::draw::{Align, Lettering, Mark};

const MAX_BYTES: usize = 250_000;
/// The tiles that one clip may draw: enough for each of 200,000 moves on 30×30.
const MAX_WORK: usize = 300_000_000;
/// Drawing a frame takes about as long as this many of its tiles, besides the tiles themselves.
const FRAME_COST: usize = 400;
/// A picture that is no grid takes about as long as this many tiles.
const OTHER_COST: usize = 100_000;
/// The side of a picture in the key.
const SAMPLE: f64 = 22.0;

const CAPTION: usize = 0;
const LAYOUT: usize = 1;
const CONTENT: usize = 2;

/// Texts of JSON, each kept once and numbered in the order of first use.
#[derive(Default)]
struct Numbered {
    texts: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Numbered {
    fn number(&mut self, json: &Json) -> usize {
        *self.numbers.entry(json.to_string()).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }

    fn list(&self) -> String {
        format!("[{}]", self.texts.join(","))
    }
}

/// The lists of marks, the layouts and the keys that a page's clips refer to.
#[derive(Default)]
pub struct Drawings(Numbered);

impl Drawings {
    pub fn is_empty(&self) -> bool {
        self.0.texts.is_empty()
    }

    pub fn packed(&self) -> io::Result<String> {
        packed(&self.0.list())
    }

    fn number(&mut self, marks: &[Mark]) -> usize {
        let json = |mark: &Mark| match mark {
            Mark::Fill { path, colour, .. } => {
                json!({ "path": path.to_string(), "colour": colour.to_string() })
            }
            Mark::Stroke { path, colour, width } => {
                json!({ "path": path.thickened(*width).to_string(), "colour": colour.to_string() })
            }
            Mark::Text {
                spot,
                text,
                lettering: Lettering { size, colour, align, bold, upward },
            } => {
                let align = match align {
                    Align::Start => "start",
                    Align::Middle => "center",
                    Align::End => "end",
                };
                let font = format!("{}{size:.1}px", if *bold { "bold " } else { "" });
                let colour = colour.to_string();
                json!({ "text": text, "spot": spot, "font": font, "colour": colour, "align": align, "upward": upward })
            }
        };
        self.0.number(&marks.iter().map(json).collect())
    }
}

/// Compressed JSON in Base64. A game that is too long for the limits shows only every nth move,
/// but always move `start`.
pub fn of(replay: &Replay, start: usize, drawings: &mut Drawings) -> io::Result<String> {
    let moves = replay.move_count();
    let cost = match replay.frame(0).picture {
        Picture::Grid { tiles, .. } => FRAME_COST + tiles.len(),
        _ => OTHER_COST,
    };

    let mut stride = moves.div_ceil((MAX_WORK / cost).max(1)).max(1);
    loop {
        let clip = encode(replay, start, stride, drawings)?;
        if clip.len() <= MAX_BYTES || stride >= moves {
            return Ok(clip);
        }
        stride *= 2 * clip.len().div_ceil(MAX_BYTES);
    }
}

fn encode(
    replay: &Replay,
    start: usize,
    stride: usize,
    drawings: &mut Drawings,
) -> io::Result<String> {
    let moves = replay.move_count();
    let surface = replay.surface();
    let entry = |KeyEntry { tile, text }: &KeyEntry| {
        let drawing = tile.map(|tile| drawings.number(&scene::sample(tile, surface, SAMPLE).marks));
        json!({ "text": text, "drawing": drawing, "size": SAMPLE })
    };
    let key = replay.key.iter().map(entry).collect();
    let key = drawings.0.number(&key);

    // The frames lie at every `stride` moves from `start`, and at both ends.
    let lead = (stride - start % stride) % stride;
    let indices = (0..moves + lead).step_by(stride).map(|index| index.saturating_sub(lead));
    let mut slots =
        Slots { drawings, surface, sprites: HashMap::new(), grid: None, shown: Vec::new() };
    let mut encoder = Encoder::default();
    for index in indices.chain([moves]) {
        encoder.add(slots.change_to(replay.frame(index)));
    }

    let parts = encoder.parts.list();
    let changes = serde_json::to_string(&encoder.changes)?;
    packed(&format!(
        r#"{{"moves":{moves},"stride":{stride},"lead":{lead},"start":{start},"key":{key},"parts":{parts},"changes":{changes}}}"#
    ))
}

fn packed(json: &str) -> io::Result<String> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
    packer.write_all(json.as_bytes())?;
    Ok(base64::prelude::BASE64_STANDARD.encode(packer.finish()?))
}

/// What the player shows, as of the last frame.
struct Slots<'a> {
    drawings: &'a mut Drawings,
    surface: Surface,
    sprites: HashMap<Piece, usize>,
    grid: Option<Grid>,
    shown: Vec<Json>,
}

struct Grid {
    board: Board,
    tiles: Vec<Tile>,
    pieces: Vec<Option<Piece>>,
}

impl Slots<'_> {
    /// The slots in which a frame differs from the one before, with their new parts.
    fn change_to(&mut self, frame: Frame) -> Vec<(usize, Json)> {
        let mut slots = match frame.picture {
            Picture::Grid { width, tiles } => {
                self.tiles(Board::new(width, tiles.len(), self.surface), tiles)
            }
            picture => self.marks(&picture),
        };
        slots.push((CAPTION, frame.caption.into()));

        slots.retain(|(slot, part)| {
            self.shown.resize(self.shown.len().max(slot + 1), Json::Null);
            std::mem::replace(&mut self.shown[*slot], part.clone()) != *part
        });
        slots
    }

    fn marks(&mut self, picture: &Picture) -> Vec<(usize, Json)> {
        self.grid = None;
        let drawing = Scene::new(picture, self.surface).backdrop;
        let layout =
            json!({ "size": [drawing.width, drawing.height], "count": drawing.marks.len() });
        let layout = json!(self.drawings.0.number(&layout));
        let marks = drawing.marks.chunks(1).map(|mark| json!(self.drawings.number(mark)));
        (CONTENT..).zip(marks).chain([(LAYOUT, layout)]).collect()
    }

    fn tiles(&mut self, board: Board, tiles: Vec<Tile>) -> Vec<(usize, Json)> {
        let mut slots = Vec::new();
        let (mut pieces, touched): (_, Vec<_>) = match self.grid.take() {
            Some(old) if old.board == board && old.tiles.len() == tiles.len() => {
                let changed =
                    old.tiles.iter().zip(&tiles).enumerate().filter(|(_, (old, new))| old != new);
                let mut touched = Vec::new();
                changed.for_each(|(index, _)| touched.extend(neighbourhood(board, index)));
                (old.pieces, touched)
            }
            _ => {
                self.sprites.clear();
                slots.push((LAYOUT, self.layout(board, tiles.len())));
                (vec![None; tiles.len()], (0..tiles.len()).collect())
            }
        };

        for index in touched.into_iter().filter(|&index| index < tiles.len()) {
            let piece = board.piece(&tiles, index);
            if pieces[index].replace(piece) != Some(piece) {
                let draw = || self.drawings.number(&board.sprite(piece).marks);
                slots.push((
                    CONTENT + index,
                    json!(*self.sprites.entry(piece).or_insert_with(draw)),
                ));
            }
        }
        self.grid = Some(Grid { board, tiles, pieces });
        slots
    }

    fn layout(&mut self, board: Board, count: usize) -> Json {
        let backdrop = board.backdrop();
        let grid = json!({
            "columns": board.columns,
            "tile": board.tile,
            "corner": board.corner(0),
            "ground": board.surface.ground().to_string(),
            "backdrop": self.drawings.number(&backdrop.marks),
        });
        let layout =
            json!({ "size": [backdrop.width, backdrop.height], "count": count, "grid": grid });
        json!(self.drawings.0.number(&layout))
    }
}

/// A tile and the eight around it, whose looks may depend on it.
fn neighbourhood(board: Board, index: usize) -> impl Iterator<Item = usize> {
    let line = move |index, ways: [Arrow; 2]| {
        ways.into_iter().filter_map(move |way| board.beside(index, way)).chain([index])
    };
    line(index, [Arrow::Up, Arrow::Down])
        .flat_map(move |index| line(index, [Arrow::Left, Arrow::Right]))
}

/// A clip in the making.
#[derive(Default)]
struct Encoder {
    parts: Numbered,
    /// For each frame a count, and then that many pairs. A pair is a slot's distance from its
    /// anchor, and the number of its part, or -1 for the next unused part.
    changes: Vec<i64>,
    /// Where the first, second, ... change last was. With changes in the order of their parts, what
    /// moves one tile a frame gives the same few distances, which compress to a few bits.
    anchors: Vec<usize>,
}

impl Encoder {
    fn add(&mut self, slots: Vec<(usize, Json)>) {
        let mut unused = self.parts.texts.len();
        let mut slots: Vec<_> =
            slots.into_iter().map(|(slot, part)| (self.parts.number(&part), slot)).collect();
        slots.sort();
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
}
