//! The columns of `--cost`: the time and the nodes of a move.

use std::collections::HashMap;

use arena_core::model::{Error, Value};
use arena_core::play::Cost;

use crate::spec::{Entrant, Plan};
use crate::stats::{Estimate, Figure, FigureKind};
use crate::store::Results;
use crate::table::{Datum, rounded};

pub const TIME: &str = "ms_per_move";
pub const NODES: &str = "nodes_per_move";
const NAMES: [&str; 3] = [TIME, "max_ms_per_move", NODES];
/// `--per-game` reads the costs of this many games at a time.
const GAMES_AHEAD: u64 = 4096;

/// The agent's columns, then in a match the opponent's. A run that was not measured has none.
pub(super) fn columns(plan: &Plan) -> Vec<String> {
    let teams = usize::from(plan.cost) * (1 + usize::from(plan.scoring.is_match()));
    let of_team = |prefix| NAMES.map(|name| format!("{prefix}{name}"));
    ["", "opponent_"].into_iter().take(teams).flat_map(of_team).collect()
}

/// The figures over all moves of some cells, each with whether it is seen from its opponent's side.
pub(super) fn figures(results: &Results, cells: &[(usize, bool)]) -> Vec<Figure> {
    let plan = &results.plan;
    let mut sums = [Cost::default(); 2];
    let mut counts_nodes = [true; 2];
    for &(cell, as_opponent) in cells.iter().filter(|_| plan.cost) {
        let (own, _) = total(results, cell);
        for (team, entrant) in plan.cells[cell].entrants().enumerate() {
            sums[team ^ usize::from(as_opponent)].merge(&own[team]);
            counts_nodes[team ^ usize::from(as_opponent)] &= has_nodes(entrant, &own[team]);
        }
    }

    let values = sums.iter().zip(counts_nodes).flat_map(|(cost, known)| values(cost, known));
    let figure =
        |(name, value)| Figure { name, kind: FigureKind::Cost, estimate: Estimate::point(value) };
    columns(plan).into_iter().zip(values).map(figure).collect()
}

/// A cell's sums, and how many of its games they cover.
pub(super) fn total(results: &Results, cell: usize) -> ([Cost; 2], u64) {
    let mut sums = [Cost::default(); 2];
    let mut games = 0;
    // What cannot be read counts as not measured, which a caveat then says.
    let _ = results.for_costs_in(cell, 0..u64::MAX, &mut |_, costs| {
        sums.iter_mut().zip(&costs).for_each(|(sum, cost)| sum.merge(cost));
        games += 1;
    });
    (sums, games)
}

/// An outside agent declares nothing, so it counts nodes if it reports any.
fn has_nodes(entrant: &Entrant, cost: &Cost) -> bool {
    cost.nodes > 0 || !entrant.outside && entrant.nodes_counter().is_some()
}

/// The values of the [`NAMES`].
fn values(cost: &Cost, has_nodes: bool) -> [Option<f64>; 3] {
    let per_move = |sum: u64| (cost.moves > 0).then(|| sum as f64 / cost.moves as f64);
    [
        per_move(cost.nanoseconds).map(|nanoseconds| nanoseconds / 1e6),
        (cost.moves > 0).then_some(cost.most_nanoseconds as f64 / 1e6),
        per_move(cost.nodes).filter(|_| has_nodes),
    ]
}

/// The costs of one cell's games, for rising numbers.
pub(super) struct GameCosts<'a> {
    results: &'a Results,
    cell: usize,
    read_until: u64,
    costs: HashMap<u64, [Cost; 2]>,
}

impl<'a> GameCosts<'a> {
    pub fn new(results: &'a Results, cell: usize) -> Self {
        Self { results, cell, read_until: 0, costs: HashMap::new() }
    }

    /// A game's values in the [`columns`].
    pub fn of(&mut self, run: u64) -> Result<Vec<Datum>, Error> {
        let Self { results, cell, read_until, costs } = self;
        if !results.plan.cost {
            return Ok(Vec::new());
        } else if run >= *read_until {
            *read_until = run + GAMES_AHEAD;
            costs.clear();
            results.for_costs_in(*cell, run..*read_until, &mut |run, cost| {
                costs.insert(run, cost);
            })?;
        }

        let teams =
            results.plan.cells[*cell].entrants().zip(costs.remove(&run).unwrap_or_default());
        let values = teams.flat_map(|(entrant, cost)| values(&cost, has_nodes(entrant, &cost)));
        Ok(values.map(|value| Some(Value::Float(rounded(value?)))).collect())
    }
}
