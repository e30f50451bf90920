//! Heat maps of each cell of a board game: where its agent went, and where it lost.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use arena_core::model::{Error, Picture, Shape, Side};
use arena_core::text::words;
use arena_lab::analysis::sampling::first_and_lost;
use arena_lab::store::Results;

use super::Page;
use super::replays::{Budget, effort};
use crate::draw::{Colour, escape};

const MAX_CELLS: usize = 60;
/// The steps and nodes that the cells of a run share, for each kind of map.
const WORK: u128 = 20_000_000;
/// What the maps of one run may take.
const MAX_BYTES: usize = 600_000;
/// From the rarest to the commonest. They differ in lightness, so they also work in grey.
const SHADES: [u32; 7] = [0xffeda0, 0xfed976, 0xfeb24c, 0xfd8d3c, 0xf0502a, 0xcf1c1c, 0x8f0a26];
const GROUND: Colour = Colour::WHITE;
const WALL: Colour = Colour::hex(0xb9c4d6);
/// A board of up to so many columns has lines between its tiles.
const MAX_LINED: usize = 32;

/// How often each tile counted, in how many games.
#[derive(Default)]
struct Counts {
    tiles: Vec<u64>,
    games: u64,
}

impl Counts {
    fn count(&mut self, tile: usize) {
        // A game from the library may name a place that its frame lacks.
        if let Some(count) = self.tiles.get_mut(tile) {
            *count += 1;
        }
    }
}

/// The two maps of one cell.
#[derive(Default)]
struct Maps {
    columns: usize,
    /// For each tile, whether it is a wall.
    walls: Vec<bool>,
    moves: Counts,
    losses: Counts,
    /// How those losses ended.
    endings: BTreeSet<u16>,
}

/// Adds the maps, if the game has a board. `sharers` runs, this one included, share the time.
pub(super) fn add(
    results: &Results,
    cells: &[usize],
    budget: &mut Budget,
    sharers: usize,
    page: &mut Page,
) {
    let start = Instant::now();
    let deadline = start + budget.time / sharers as u32;
    // One slow agent must not use up the time of all the quick ones.
    let mut queue = cells[..cells.len().min(MAX_CELLS)].to_vec();
    queue.sort_by_key(|&cell| effort(results, cell));
    let share = WORK / queue.len().max(1) as u128;

    let titles = results.plan.titles();
    let mut figures = BTreeMap::new();
    let mut bytes = 0;
    for cell in queue {
        match Maps::of(results, cell, share, budget, deadline) {
            Ok(None) => break,
            Ok(Some(maps)) => {
                let markup = maps.markup(results, cell, &titles[cell]);
                bytes += markup.len();
                figures.extend((bytes <= MAX_BYTES).then_some((cell, markup)));
            }
            // The replays have said why a cell cannot be played again.
            Err(_) => {}
        }
    }
    budget.time = budget.time.saturating_sub(start.elapsed());
    if figures.is_empty() {
        return;
    }

    page.heading("Where");
    page.markup("<div class=\"maps\">");
    cells.iter().filter_map(|cell| figures.get(cell)).for_each(|markup| page.markup(markup));
    page.markup("</div>");
    page.note(
        "A darker tile counted more often. Each map takes the cell's first games of its kind.",
    );

    let missing: Vec<_> =
        cells.iter().copied().filter(|cell| !figures.contains_key(cell)).collect();
    if !missing.is_empty() {
        page.note(&format!(
            "There are no maps of {}, for want of time, room or replays.",
            words::numbered("cell", &missing)
        ));
    }
}

impl Maps {
    /// `None` if the game's moves have no place on a board.
    fn of(
        results: &Results,
        cell: usize,
        work: u128,
        budget: &Budget,
        deadline: Instant,
    ) -> Result<Option<Self>, Error> {
        let [first, lost] = first_and_lost(results, cell, effort(results, cell), work)?;
        let mut maps = Self::default();
        for &run in first.keys().chain(lost.keys()).collect::<BTreeSet<_>>() {
            let playback = match budget.play(results, cell, run, deadline) {
                Err(Error::Interrupted) if maps.moves.games > 0 => break,
                played => played?,
            };
            if maps.walls.is_empty() {
                let Picture::Grid { width, tiles } = playback.frame(0).picture else {
                    return Ok(None);
                };
                maps.columns = width.max(1);
                maps.walls = tiles.iter().map(|tile| tile.shape == Shape::Block).collect();
                maps.moves.tiles = vec![0; tiles.len()];
                maps.losses.tiles = vec![0; tiles.len()];
            }

            let side = results.plan.cells[cell].seating().side(run);
            let is_first = first.contains_key(&run);
            let mut last = None;
            playback.for_each_place(&mut |seat, tile| {
                if is_first && Side::of(seat) == side {
                    maps.moves.count(tile);
                }
                last = Some(tile);
            });
            if last.is_none() && playback.move_count() > 0 {
                return Ok(None);
            }

            maps.moves.games += u64::from(is_first);
            if let Some((tile, ending)) = last.zip(lost.get(&run)) {
                maps.endings.insert(ending.0);
                maps.losses.count(tile);
                maps.losses.games += 1;
            }
        }

        Ok(Some(maps))
    }

    fn markup(&self, results: &Results, cell: usize, title: &str) -> String {
        let scoring = &results.plan.scoring;
        let name =
            |&ending: &u16| Some(scoring.endings.get(usize::from(ending))?.replace('_', " "));
        let endings: Vec<_> = self.endings.iter().filter_map(name).collect();
        let (moves, losses) = match scoring.is_match() {
            true => ("where it played", "the last move of a loss".to_owned()),
            false if endings.is_empty() => ("where it went", "where it failed".to_owned()),
            false => ("where it went", format!("where it failed: {}", endings.join(" or "))),
        };

        format!(
            "<div class=\"map\" data-cell=\"{cell}\"><h3><small>{cell}</small> {}</h3>{}{}</div>",
            escape(title),
            self.figure(&self.moves, moves),
            self.figure(&self.losses, &losses)
        )
    }

    fn figure(&self, counts: &Counts, name: &str) -> String {
        // By rank, or one tile where an agent dithers would outshine all the others.
        let counted: BTreeSet<_> = counts.tiles.iter().filter(|&&count| count > 0).collect();
        let levels: Vec<_> = counted.into_iter().collect();
        let colour = |tile: usize| match counts.tiles[tile] {
            _ if self.walls[tile] => Some(WALL),
            0 => None,
            count => {
                let rank = levels.partition_point(|&&level| level <= count);
                Some(Colour::hex(SHADES[(SHADES.len() * rank).div_ceil(levels.len()) - 1]))
            }
        };

        // Each stretch of one colour is a stroke of the width of a row.
        let mut paths: BTreeMap<Colour, String> = BTreeMap::new();
        let colours: Vec<_> = (0..self.walls.len()).map(colour).collect();
        for (y, row) in colours.chunks(self.columns).enumerate() {
            let mut x = 0;
            for stretch in row.chunk_by(|a, b| a == b) {
                if let Some(colour) = stretch[0] {
                    *paths.entry(colour).or_default() += &format!("M{x} {y}h{}", stretch.len());
                }
                x += stretch.len();
            }
        }

        let path = |(colour, path)| format!(r#"<path stroke="{colour}" d="{path}"/>"#);
        let paths: String = paths.into_iter().map(path).collect();
        let name = escape(name);
        let columns = self.columns;
        let rows = self.walls.len().div_ceil(self.columns);
        let games = words::counted(counts.games, "game");
        let extent = match levels[..] {
            [] => "no such game".to_owned(),
            [&only] => format!("{games}; {} a tile", words::counted(only, "time")),
            [&least, .., &most] => format!(
                "{games}; {} to {} times a tile",
                words::grouped(least),
                words::grouped(most)
            ),
        };
        format!(
            "<figure><svg viewBox=\"0 -0.5 {columns} {rows}\" role=\"img\" aria-label=\"{name}\">\
             <rect y=\"-0.5\" width=\"{columns}\" height=\"{rows}\" fill=\"{GROUND}\"/>{paths}\
             <path stroke=\"{WALL}\" stroke-width=\"0.04\" d=\"{}\"/></svg>\
             <figcaption><b>{name}</b> {extent}</figcaption></figure>",
            lines(columns, rows)
        )
    }
}

/// The path around a board, and between its tiles if they are few.
fn lines(columns: usize, rows: usize) -> String {
    let step = |count: usize| if columns.max(rows) <= MAX_LINED { 1 } else { count };
    let down = (0..=columns).step_by(step(columns)).map(|x| format!("M{x}-.5v{rows}"));
    let across = (0..=rows).step_by(step(rows)).map(|y| format!("M0 {}h{columns}", y as f64 - 0.5));
    down.chain(across).collect()
}
