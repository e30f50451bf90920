//! What a game took, for runs with `--cost`.

use arena_core::catalogue::AnyPlayers;
use arena_core::model::{Record, Team};
use arena_core::play::Cost;

use crate::spec::Cell;

/// The agent's cost and the opponent's in the game that `players` have just played.
pub(super) fn of_game(players: &dyn AnyPlayers, cell: &Cell, record: &Record) -> [Cost; 2] {
    let mut costs = players.costs();
    for (team, entrant) in Team::BOTH.into_iter().zip(cell.entrants()) {
        costs[team.index()].nodes = entrant
            .nodes_counter()
            .map_or(0, |index| record.measures.get(team, index).unsigned_abs());
    }
    costs
}
