//! The costs of games, in the journal beside the games themselves.
//!
//! They are batches under a key of their own, which older releases pass over. Each game is an empty
//! record with numbers in the place of its moves: four for the agent, then four for the opponent.

use std::ops::Range;

use arena_core::model::{Error, Record};
use arena_core::play::Cost;

use super::{Results, Writer};
use crate::runner::{Batch, Sink};

/// Mixed into a cell's key. Another layout of the numbers would take another version.
const VERSION: u64 = u64::from_le_bytes(*b"costs v1");
const BATCH_GAMES: usize = 4096;

pub(super) fn key(cell_key: u64) -> u64 {
    cell_key ^ VERSION
}

/// The costs of the games from `start` on.
pub(super) fn batch(start: u64, costs: &[[Cost; 2]]) -> Batch {
    let numbers = |cost: &Cost| [cost.moves, cost.nanoseconds, cost.most_nanoseconds, cost.nodes];
    let moves = costs.iter().map(|teams| teams.iter().flat_map(numbers).collect()).collect();
    Batch { start, records: vec![Record::default(); costs.len()], moves, costs: Vec::new() }
}

/// Copies a cell's costs into another journal.
pub(super) fn copy(results: &Results, cell: usize, journal: &Writer) -> Result<(), Error> {
    let key = key(results.plan.cells[cell].journal_key());
    let mut start = 0;
    let mut costs = Vec::new();
    let mut saved = Ok(());
    let mut flush = |start, costs: &mut Vec<_>| {
        if saved.is_ok() && !costs.is_empty() {
            saved = journal.save(key, &batch(start, costs));
        }
        costs.clear();
    };

    results.for_costs_in(cell, 0..u64::MAX, &mut |run, cost| {
        if run != start + costs.len() as u64 || costs.len() == BATCH_GAMES {
            flush(start, &mut costs);
            start = run;
        }
        costs.push(cost);
    })?;
    flush(start, &mut costs);
    saved.map_err(Error::Failed)
}

impl Results {
    /// Visits in order those of a cell's `games` that were measured, each with the agent's cost
    /// and the opponent's.
    pub fn for_costs_in(
        &self,
        cell: usize,
        games: Range<u64>,
        visit: &mut dyn FnMut(u64, [Cost; 2]),
    ) -> Result<(), Error> {
        let Some(journal) = &self.journal else { return Ok(()) };
        let window = &self.cells[cell].window;
        let games = games.start.max(window.start)..games.end.min(window.end);

        let cost = |[moves, nanoseconds, most_nanoseconds, nodes]: [u64; 4]| Cost {
            moves,
            nanoseconds,
            most_nanoseconds,
            nodes,
        };
        let key = key(self.plan.cells[cell].journal_key());
        let read = journal.read(key, games, &mut |run, _, numbers| {
            if let &[own, other] = Vec::from_iter(numbers.iter()).as_chunks().0 {
                visit(run, [own, other].map(cost));
            }
            Ok(())
        });
        read.map(drop)
    }
}
