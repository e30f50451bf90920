//! Counts the tiles on which an agent moved, and those on which it lost.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use arena_core::model::{Picture, Shape, Side};
use arena_lab::analysis::pool::Member;
use arena_lab::analysis::sampling::{Allowance, MAX_GAMES, SampledGames, first_and_lost};
use arena_lab::store::Results;

use crate::pages::replayer::{Omission, Replayer, replay_cost};

/// How often each tile was counted, in how many games.
#[derive(Default)]
pub struct TileCounts {
    pub tiles: BTreeMap<usize, u64>,
    pub games: u64,
}

impl TileCounts {
    fn add(&mut self, tile: usize, board: &Board) {
        // A game from the library may name a tile that its frame lacks.
        if tile < board.walls.len() {
            *self.tiles.entry(tile).or_default() += 1;
        }
    }
}

/// What a map is drawn on.
#[derive(Default)]
pub struct Board {
    pub columns: usize,
    /// For each tile, whether it is a wall.
    pub walls: Vec<bool>,
}

impl Board {
    fn of(picture: &Picture) -> Option<Self> {
        let Picture::Grid { width, tiles } = picture else { return None };
        let walls = tiles.iter().map(|tile| tile.shape == Shape::Block).collect();
        Some(Self { columns: (*width).max(1), walls })
    }
}

/// What the maps of one agent show.
#[derive(Default)]
pub struct AgentCounts {
    pub board: Board,
    /// Its moves in the first games.
    pub moves: TileCounts,
    /// The last move of each of the first losses, by the index of the ending.
    pub losses: BTreeMap<usize, TileCounts>,
}

impl AgentCounts {
    /// Replays as many games of each member as `work`, in steps and nodes, and the deadline allow.
    /// Gives `None` if the game's moves have no place on a board.
    pub fn collect(
        results: &Results,
        members: &[Member],
        work: u128,
        replayer: &Replayer,
        deadline: Instant,
    ) -> Result<Option<Self>, Omission> {
        let mut counts = Self::default();
        let allowance = Allowance { games: MAX_GAMES / members.len(), work };
        for &member in members {
            let cell = member.cell;
            let SampledGames { first, lost } =
                first_and_lost(results, member, replay_cost(results, cell), allowance)?;
            let runs: BTreeSet<u64> = first.keys().chain(lost.keys()).copied().collect();
            for run in runs {
                let playback = match replayer.replay(results, cell, run, deadline) {
                    Err(Omission::OutOfTime) if counts.moves.games > 0 => return Ok(Some(counts)),
                    game => game?.playback,
                };
                if counts.board.walls.is_empty() {
                    let Some(board) = Board::of(&playback.frame(0).picture) else {
                        return Ok(None);
                    };
                    counts.board = board;
                }

                let side = results.plan.cells[cell].seating().lineup(run).side();
                let counts_moves = first.contains_key(&run);
                let mut last_tile = None;
                playback.for_each_place(&mut |seat, tile| {
                    if counts_moves && (Side::of(seat) == side) != member.as_opponent {
                        counts.moves.add(tile, &counts.board);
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
                    let losses = counts.losses.entry(ending.0.into()).or_default();
                    losses.add(tile, &counts.board);
                    losses.games += 1;
                }
            }
        }

        Ok(Some(counts))
    }
}
