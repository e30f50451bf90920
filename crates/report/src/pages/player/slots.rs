//! Finds what changes from one frame to the next.
//!
//! To the player a frame is a row of slots: the caption, the layout, and then a drawing for each
//! tile of a grid, or for each element of another picture.

use std::collections::HashMap;

use arena_core::model::{Frame, MoveMark, Picture, Tile};
use serde::Serialize;

use super::Resources;
use crate::frames::{Board, Look, Piece, Scene};

const CAPTION_SLOT: usize = 0;
const LAYOUT_SLOT: usize = 1;
const FIRST_CONTENT_SLOT: usize = 2;

/// What a slot holds.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Part {
    Caption(String),
    /// The number of one of the page's [`Resources`].
    Resource(usize),
}

/// A slot's new part.
pub struct Change {
    pub slot: usize,
    pub part: Part,
}

impl Change {
    fn resource(slot: usize, number: usize) -> Self {
        Self { slot, part: Part::Resource(number) }
    }
}

/// What the player shows, as of the last frame.
pub struct Slots<'a> {
    resources: &'a mut Resources,
    look: Look,
    parts: Vec<Option<Part>>,
    /// The last picture, if it was a grid.
    grid: Option<Grid>,
}

struct Grid {
    board: Board,
    tiles: Vec<Tile>,
    marks: Vec<MoveMark>,
    pieces: Vec<Option<Piece>>,
    /// The number of each piece's drawing.
    sprites: HashMap<Piece, usize>,
}

impl<'a> Slots<'a> {
    pub fn new(resources: &'a mut Resources, look: Look) -> Self {
        Self { resources, look, parts: Vec::new(), grid: None }
    }

    /// Moves on to a frame, and returns how it differs from the one before.
    pub fn update(&mut self, frame: Frame, marks: &[MoveMark]) -> Vec<Change> {
        let mut candidates = match frame.picture {
            Picture::Grid { width, tiles } => self.grid_changes(width, tiles, marks),
            picture => self.element_changes(&picture, marks),
        };
        candidates.push(Change { slot: CAPTION_SLOT, part: Part::Caption(frame.caption) });

        let mut changes = Vec::with_capacity(candidates.len());
        for change in candidates {
            if self.parts.len() <= change.slot {
                self.parts.resize(change.slot + 1, None);
            }
            if self.parts[change.slot].as_ref() != Some(&change.part) {
                self.parts[change.slot] = Some(change.part.clone());
                changes.push(change);
            }
        }
        changes
    }

    /// Every slot of a picture that is no grid.
    fn element_changes(&mut self, picture: &Picture, marks: &[MoveMark]) -> Vec<Change> {
        self.grid = None;
        let drawing = Scene::new(picture, marks, self.look).background;
        let layout = self.resources.add_free_layout(&drawing);
        let mut changes = Vec::new();
        for (index, element) in drawing.elements.into_iter().enumerate() {
            let number = self.resources.add_element(element);
            changes.push(Change::resource(FIRST_CONTENT_SLOT + index, number));
        }
        changes.push(Change::resource(LAYOUT_SLOT, layout));
        changes
    }

    /// A long game has many frames, so only the pieces around changed tiles are looked at.
    fn grid_changes(&mut self, width: usize, tiles: Vec<Tile>, marks: &[MoveMark]) -> Vec<Change> {
        let board = Board::new(width, tiles.len(), self.look);
        let mut changes = Vec::new();
        let mut stale = Vec::new();
        let grid = match &mut self.grid {
            Some(grid)
                if grid.board == board
                    && grid.tiles.len() == tiles.len()
                    && grid.marks == marks =>
            {
                for (index, (old, new)) in grid.tiles.iter().zip(&tiles).enumerate() {
                    if old != new {
                        stale.extend(board.neighbourhood(index).filter(|&near| near < tiles.len()));
                    }
                }
                grid.tiles = tiles;
                grid
            }
            other => {
                let layout = self.resources.add_grid_layout(board, tiles.len());
                changes.push(Change::resource(LAYOUT_SLOT, layout));
                stale.extend(0..tiles.len());
                let pieces = vec![None; tiles.len()];
                other.insert(Grid {
                    board,
                    tiles,
                    marks: marks.to_vec(),
                    pieces,
                    sprites: HashMap::new(),
                })
            }
        };

        for index in stale {
            let piece = board.piece(&grid.tiles, marks, index);
            if grid.pieces[index] != Some(piece) {
                grid.pieces[index] = Some(piece);
                let add_sprite = || self.resources.add_drawing(&board.sprite(piece).elements);
                let sprite = *grid.sprites.entry(piece).or_insert_with(add_sprite);
                changes.push(Change::resource(FIRST_CONTENT_SLOT + index, sprite));
            }
        }
        changes
    }
}
