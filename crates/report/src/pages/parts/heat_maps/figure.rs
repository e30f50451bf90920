//! Draws one heat map, in SVG whose unit is a tile.

use std::collections::BTreeMap;

use arena_core::text::words;
use itertools::Itertools;
use maud::{Markup, html};

use super::counts::{Board, TileCounts};
use crate::draw::Colour;

/// From the rarest to the commonest. They differ in lightness, so they also work in grey.
const SHADES: [u32; 7] = [0xffeda0, 0xfed976, 0xfeb24c, 0xfd8d3c, 0xf0502a, 0xcf1c1c, 0x8f0a26];
const WALL: Colour = Colour::hex(0xb9c4d6);
/// A board of up to so many columns and rows has lines between its tiles.
const MAX_LINED_SIZE: usize = 32;

/// The map of `counts`, with its scale.
pub fn figure(board: &Board, counts: &TileCounts, name: &str) -> Markup {
    let columns = board.columns;
    let rows = board.walls.len().div_ceil(columns);
    let levels: Vec<u64> = counts.tiles.values().copied().sorted().dedup().collect();
    let colour = |(tile, &is_wall): (usize, &bool)| {
        if is_wall { Some(WALL) } else { shade(*counts.tiles.get(&tile)?, &levels) }
    };
    let colours: Vec<_> = board.walls.iter().enumerate().map(colour).collect();

    html! {
        figure {
            svg viewBox={ "0 -0.5 " (columns) " " (rows) } role="img" aria-label=(name) {
                rect y="-0.5" width=(columns) height=(rows) fill=(Colour::WHITE) {}
                @for (colour, path) in paths_by_colour(&colours, columns) {
                    path stroke=(colour) d=(path) {}
                }
                path stroke=(WALL) stroke-width="0.04" d=(grid_path(columns, rows)) {}
            }
            figcaption {
                b { (name) } " "
                "in " (words::counted(counts.games, "game")) "; times a tile: "
                span.scale { (scale(&levels)) }
            }
        }
    }
}

/// The shade follows a count's rank among the distinct `levels`. By its size, one tile where an
/// agent dithers would outshine all the others.
fn shade(count: u64, levels: &[u64]) -> Option<Colour> {
    let rank = levels.binary_search(&count).ok()? + 1;
    Some(Colour::hex(SHADES[(SHADES.len() * rank).div_ceil(levels.len()) - 1]))
}

/// Each stretch of one colour in a row is a stroke as thick as the row.
fn paths_by_colour(colours: &[Option<Colour>], columns: usize) -> BTreeMap<Colour, String> {
    let mut paths: BTreeMap<Colour, String> = BTreeMap::new();
    for (y, row) in colours.chunks(columns).enumerate() {
        let mut x = 0;
        for stretch in row.chunk_by(|a, b| a == b) {
            if let Some(colour) = stretch[0] {
                *paths.entry(colour).or_default() += &format!("M{x} {y}h{}", stretch.len());
            }
            x += stretch.len();
        }
    }
    paths
}

/// The lines around a board, and between its tiles if they are few.
fn grid_path(columns: usize, rows: usize) -> String {
    let stride = |count: usize| if columns.max(rows) <= MAX_LINED_SIZE { 1 } else { count };
    let mut path = String::new();
    for x in (0..=columns).step_by(stride(columns)) {
        path += &format!("M{x}-.5v{rows}");
    }
    for y in (0..=rows).step_by(stride(rows)) {
        path += &format!("M0 {}h{columns}", y as f64 - 0.5);
    }
    path
}

/// Each shade that is used, with the counts that it stands for.
fn scale(levels: &[u64]) -> Markup {
    html! {
        @for counts in levels.chunk_by(|&a, &b| shade(a, levels) == shade(b, levels)) {
            span {
                @if let Some(colour) = shade(counts[0], levels) { i style={ "background:" (colour) } {} }
                (words::grouped(counts[0]))
                @if let [_, .., last] = counts { "–" (words::grouped(*last)) }
            }
        }
    }
}
