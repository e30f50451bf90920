//! The figures of `--cost`: the time and the nodes of a move.

use std::collections::HashMap;

use arena_core::model::{Error, Team};
use arena_core::play::Cost;

use super::pool::Member;
use crate::spec::{AgentConfig, Figure, FigureSource, MoveCost};
use crate::store::Results;

/// `--per-game` reads the costs of this many games at a time.
const GAMES_AHEAD: u64 = 4096;

/// The costs of some moves, by team.
#[derive(Default)]
pub(super) struct Costs([TeamCost; 2]);

#[derive(Default)]
struct TeamCost {
    total: Cost,
    /// Whether some of the moves were made by an agent that counts no nodes.
    lacks_nodes: bool,
}

impl Costs {
    /// The costs of all moves of some cells. A run that was not measured has none.
    pub fn of_members(results: &Results, members: &[Member]) -> Self {
        let mut costs = Self::default();
        if !results.plan.cost {
            return costs;
        }

        for member in members {
            let measured = Measured::of_cell(results, member.cell);
            for (team, agent) in Team::BOTH.into_iter().zip(member.cell(results).agents()) {
                costs.add(member.map_team(team), agent, &measured.totals[team.index()]);
            }
        }
        costs
    }

    fn add(&mut self, team: Team, agent: &AgentConfig, cost: &Cost) {
        // An outside agent declares nothing, so it counts nodes if it reports any.
        let has_nodes = cost.nodes > 0 || !agent.outside && agent.nodes_counter().is_some();
        let own = &mut self.0[team.index()];
        own.total.merge(cost);
        own.lacks_nodes |= !has_nodes;
    }

    /// The value of one of the figures of `--cost`.
    pub fn value(&self, figure: &Figure) -> Option<f64> {
        let FigureSource::Cost(wanted) = figure.source else { return None };
        let TeamCost { total, lacks_nodes } = &self.0[figure.team().index()];
        if total.moves == 0 {
            return None;
        }

        let per_move = |sum: u64| sum as f64 / total.moves as f64;
        match wanted {
            MoveCost::MeanTime => Some(per_move(total.nanoseconds) / 1e6),
            MoveCost::MaxTime => Some(total.most_nanoseconds as f64 / 1e6),
            MoveCost::MeanNodes => (!lacks_nodes).then(|| per_move(total.nodes)),
        }
    }
}

/// The games of one cell whose cost was measured.
#[derive(Default)]
pub(super) struct Measured {
    pub games: u64,
    /// By team.
    totals: [Cost; 2],
}

impl Measured {
    pub fn of_cell(results: &Results, cell: usize) -> Self {
        let mut measured = Self::default();
        // What cannot be read counts as not measured, which a caveat then says.
        let _ = results.for_costs_in(cell, 0..u64::MAX, &mut |_, costs| {
            for (total, cost) in measured.totals.iter_mut().zip(&costs) {
                total.merge(cost);
            }
            measured.games += 1;
        });
        measured
    }
}

/// Reads the costs of one cell's games, which are asked for in rising order.
pub(super) struct CostReader<'a> {
    results: &'a Results,
    cell: usize,
    read_until: u64,
    by_run: HashMap<u64, [Cost; 2]>,
}

impl<'a> CostReader<'a> {
    pub fn new(results: &'a Results, cell: usize) -> Self {
        Self { results, cell, read_until: 0, by_run: HashMap::new() }
    }

    pub fn game(&mut self, run: u64) -> Result<Costs, Error> {
        if run >= self.read_until {
            self.read_until = run + GAMES_AHEAD;
            self.by_run.clear();
            self.results.for_costs_in(self.cell, run..self.read_until, &mut |run, costs| {
                self.by_run.insert(run, costs);
            })?;
        }

        let by_team = self.by_run.remove(&run).unwrap_or_default();
        let agents = self.results.plan.cells[self.cell].agents();
        let mut costs = Costs::default();
        for (team, agent) in Team::BOTH.into_iter().zip(agents) {
            costs.add(team, agent, &by_team[team.index()]);
        }
        Ok(costs)
    }
}
