//! Draws one heat map, in SVG whose unit is a tile.

use std::collections::BTreeMap;

use arena_core::text::words;
use itertools::Itertools;
use maud::{Markup, html};

use super::counts::{CellCounts, TileCounts};
use crate::draw::Colour;

/// From the rarest to the commonest. They differ in lightness, so they also work in grey.
const SHADES: [u32; 7] = [0xffeda0, 0xfed976, 0xfeb24c, 0xfd8d3c, 0xf0502a, 0xcf1c1c, 0x8f0a26];
const WALL: Colour = Colour::hex(0xb9c4d6);
/// A board of up to so many columns and rows has lines between its tiles.
const MAX_LINED_SIZE: usize = 32;

/// The map of `counts`, on the board of `cell`.
pub fn figure(cell: &CellCounts, counts: &TileCounts, name: &str) -> Markup {
    let columns = cell.columns;
    let rows = cell.walls.len().div_ceil(columns);
    let nonzero = counts.tiles.iter().copied().filter(|&count| count > 0);
    let levels: Vec<u64> = nonzero.sorted().dedup().collect();
    let colours: Vec<_> = (cell.walls.iter().zip(&counts.tiles))
        .map(|(&is_wall, &count)| if is_wall { Some(WALL) } else { shade(count, &levels) })
        .collect();

    html! {
        figure {
            svg viewBox={ "0 -0.5 " (columns) " " (rows) } role="img" aria-label=(name) {
                rect y="-0.5" width=(columns) height=(rows) fill=(Colour::WHITE) {}
                @for (colour, path) in paths_by_colour(&colours, columns) {
                    path stroke=(colour) d=(path) {}
                }
                path stroke=(WALL) stroke-width="0.04" d=(grid_path(columns, rows)) {}
            }
            figcaption { b { (name) } " " (describe_range(counts.games, &levels)) }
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

fn describe_range(games: u64, levels: &[u64]) -> String {
    let games = words::counted(games, "game");
    match *levels {
        [] => "no such game".to_owned(),
        [only] => format!("{games}; {} a tile", words::counted(only, "time")),
        [min, .., max] => {
            format!("{games}; {} to {} times a tile", words::grouped(min), words::grouped(max))
        }
    }
}
