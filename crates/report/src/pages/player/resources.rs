//! The drawings, layouts and keys that all the clips of a page share, as `stage.js` reads them.

use std::collections::HashMap;
use std::io::Write;

use arena_core::model::{Json, KeyEntry};
use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use itertools::Itertools;
use serde_json::json;

use crate::draw::{Align, Drawing, Element};
use crate::frames::{Board, ICON_SIZE, Surface, key_icon};

/// Each resource is kept once, and is known by its number.
#[derive(Default)]
pub struct Resources {
    /// By their JSON.
    numbers: HashMap<String, usize>,
    /// The drawings of one element. They recur in every frame, and their JSON is slow to make.
    numbers_by_element: HashMap<Element, usize>,
}

impl Resources {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// The list of all, as [`pack`] gives it.
    pub fn packed(&self) -> String {
        let in_order = self.numbers.iter().sorted_by_key(|(_, number)| **number);
        pack(&format!("[{}]", in_order.map(|(json, _)| json).join(",")))
    }

    fn add(&mut self, resource: &Json) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(resource.to_string()).or_insert(next)
    }

    pub(super) fn add_drawing(&mut self, elements: &[Element]) -> usize {
        self.add(&elements.iter().map(element_json).collect())
    }

    /// A drawing of one element.
    pub(super) fn add_element(&mut self, element: Element) -> usize {
        if let Some(&number) = self.numbers_by_element.get(&element) {
            return number;
        }
        let number = self.add_drawing(std::slice::from_ref(&element));
        self.numbers_by_element.insert(element, number);
        number
    }

    pub(super) fn add_key(&mut self, key: &[KeyEntry], surface: Surface) -> usize {
        let mut entries = Vec::new();
        for KeyEntry { icon, text } in key {
            let icon = icon.map(|icon| self.add_drawing(&key_icon(icon, surface).elements));
            entries.push(json!({ "text": text, "icon": icon, "size": ICON_SIZE }));
        }
        self.add(&Json::Array(entries))
    }

    /// The layout of a picture whose slots are its elements.
    pub(super) fn add_free_layout(&mut self, drawing: &Drawing) -> usize {
        self.add(
            &json!({ "size": [drawing.width, drawing.height], "count": drawing.elements.len() }),
        )
    }

    /// The layout of a picture whose slots are its tiles.
    pub(super) fn add_grid_layout(&mut self, board: Board, tile_count: usize) -> usize {
        let background = board.background();
        let grid = json!({
            "columns": board.columns,
            "tileSize": board.tile_size,
            "corner": board.corner(0),
            "colour": board.surface.background().to_string(),
            "background": self.add_drawing(&background.elements),
        });
        let size = [background.width, background.height];
        self.add(&json!({ "size": size, "count": tile_count, "grid": grid }))
    }
}

fn element_json(element: &Element) -> Json {
    match element {
        Element::Fill { path, colour, .. } => {
            json!({ "path": path.to_string(), "colour": colour.to_string() })
        }
        Element::Stroke { path, colour, width } => {
            json!({ "path": path.stroke_outline(*width).to_string(), "colour": colour.to_string() })
        }
        Element::Text { anchor, text, style } => {
            let weight = if style.bold { "bold " } else { "" };
            let align = match style.align {
                Align::Start => "start",
                Align::Middle => "center",
                Align::End => "end",
            };
            json!({
                "text": text,
                "anchor": anchor,
                "font": format!("{weight}{:.1}px", style.size),
                "colour": style.colour.to_string(),
                "align": align,
                "upward": style.upward,
            })
        }
    }
}

/// JSON, compressed and in Base64.
pub(super) fn pack(json: &str) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let compressed = encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish());
    base64::prelude::BASE64_STANDARD.encode(compressed.expect("writing to memory cannot fail"))
}
