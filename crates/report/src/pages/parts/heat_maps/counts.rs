//! Counts the tiles on which a cell's agent moved, and those on which it lost.

use std::collections::BTreeSet;
use std::time::Instant;

use arena_core::model::{Picture, Shape, Side};
use arena_lab::analysis::sampling::{SampledGames, first_and_lost};
use arena_lab::store::Results;

use crate::pages::replayer::{Omission, Replayer, replay_cost};

/// How often each tile was counted, in how many games.
#[derive(Default)]
pub struct TileCounts {
    pub tiles: Vec<u64>,
    pub games: u64,
}

impl TileCounts {
    fn add(&mut self, tile: usize) {
        // A game from the library may name a tile that its frame lacks.
        if let Some(count) = self.tiles.get_mut(tile) {
            *count += 1;
        }
    }
}

/// What the two maps of one cell show.
#[derive(Default)]
pub struct CellCounts {
    pub columns: usize,
    /// For each tile, whether it is a wall.
    pub walls: Vec<bool>,
    /// The agent's moves in the first games.
    pub moves: TileCounts,
    /// The last move of each of the first losses.
    pub losses: TileCounts,
    /// How those losses ended, as indices of the game's endings.
    pub loss_endings: BTreeSet<usize>,
}

impl CellCounts {
    /// Replays as many games as `work`, in steps and nodes, and the deadline allow. Gives `None`
    /// if the game's moves have no place on a board.
    pub fn collect(
        results: &Results,
        cell: usize,
        work: u128,
        replayer: &Replayer,
        deadline: Instant,
    ) -> Result<Option<Self>, Omission> {
        let SampledGames { first, lost } =
            first_and_lost(results, cell, replay_cost(results, cell), work)?;
        let runs: BTreeSet<u64> = first.keys().chain(lost.keys()).copied().collect();
        let mut counts = Self::default();
        for run in runs {
            let playback = match replayer.replay(results, cell, run, deadline) {
                Err(Omission::OutOfTime) if counts.moves.games > 0 => break,
                game => game?.playback,
            };
            if counts.walls.is_empty() {
                let Some(empty) = Self::for_picture(&playback.frame(0).picture) else {
                    return Ok(None);
                };
                counts = empty;
            }

            let side = results.plan.cells[cell].seating().lineup(run).side();
            let counts_moves = first.contains_key(&run);
            let mut last_tile = None;
            playback.for_each_place(&mut |seat, tile| {
                if counts_moves && Side::of(seat) == side {
                    counts.moves.add(tile);
                }
                last_tile = Some(tile);
            });
            if last_tile.is_none() && playback.move_count() > 0 {
                return Ok(None);
            }

            counts.moves.games += u64::from(counts_moves);
            if let Some(tile) = last_tile
                && let Some(ending) = lost.get(&run)
            {
                counts.loss_endings.insert(ending.0.into());
                counts.losses.add(tile);
                counts.losses.games += 1;
            }
        }

        Ok(Some(counts))
    }

    /// Counts of zero, if the picture is a grid.
    fn for_picture(picture: &Picture) -> Option<Self> {
        let Picture::Grid { width, tiles } = picture else { return None };
        let zeros = || TileCounts { tiles: vec![0; tiles.len()], games: 0 };
        Some(Self {
            columns: (*width).max(1),
            walls: tiles.iter().map(|tile| tile.shape == Shape::Block).collect(),
            moves: zeros(),
            losses: zeros(),
            loss_endings: BTreeSet::new(),
        })
    }
}
