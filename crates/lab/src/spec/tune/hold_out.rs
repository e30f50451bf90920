//! Which luck is the test's, and which the search's. They have none in common.
//!
//! | Source | The test | The search |
//! |---|---|---|
//! | Deals | Those of the spec's seed | Those of a seed of its own |
//! | A list of openings | The top, and at most half | The rest |
//! | Swept starts, such as mazes | Every other one | The rest |
//! | Trainings | The swept seeds, or ten | New seeds all along |

use std::ops::Range;

use arena_core::model::{Rng, Value};
use itertools::Itertools;

use crate::spec::plan::{AgentConfig, Cell, Plan, SAMPLE_SIZE, TRAINING_SEED, distinct_starts};

/// The fewest openings or starts that give a sample each to the search and to the test.
const MIN_STARTS: usize = 2 * SAMPLE_SIZE;
/// In the search, a learner is trained anew after about so many deals.
const DEALS_PER_TRAINING: u64 = 10;
/// The search's training seeds are below this, so that any program can take them.
const SEARCH_SEEDS: u32 = 1 << 31;

/// Why the test cannot be kept apart from the search.
#[derive(Debug, thiserror::Error)]
pub(super) enum TooFew {
    #[error(
        "the test needs openings that the search never saw, which takes {MIN_STARTS} different \
         ones, and the list has {0}; add more (`arena openings` makes some), or leave `openings` \
         out for random ones"
    )]
    Openings(u64),
    #[error(
        "the test needs values of `{keys}` that the search never saw, which takes {MIN_STARTS} \
         different ones, and the spec has {count}; add more, or set `over = []` under [tune] for \
         a verdict on just these"
    )]
    Starts { keys: String, count: usize },
}

/// How a spec's cells, deals and training seeds are shared out. Cells go by their numbers.
pub(super) struct HoldOut {
    /// The keys of the set-up whose values are a sample.
    pub over: Vec<String>,
    /// The cells of the test, each of which is played with each training seed.
    pub test_cells: Vec<usize>,
    /// There is none unless an agent learns.
    pub test_seeds: Vec<Value>,
    /// The cells of the search, for each of its values in `over`.
    pub search_starts: Vec<Vec<SearchCell>>,
}

/// A cell of the spec, and the deals that the search may play in it.
pub(super) struct SearchCell {
    pub number: usize,
    deals: SearchDeals,
}

enum SearchDeals {
    /// All from this one on.
    From(u64),
    /// Those at these places of a list that starts again after `length`.
    Listed { places: Vec<u64>, length: u64 },
}

/// Some of the search's deals, with the start and the training that they share.
pub struct Draw {
    pub(super) start: usize,
    /// Counted among the search's own.
    pub(super) deals: Range<u64>,
    pub(super) training_seed: Option<Value>,
}

/// Hands out the search's luck, which is new for each group of candidates.
pub struct Dealer<'a> {
    hold_out: &'a HoldOut,
    rng: Rng,
    deals: u64,
    draws: usize,
}

impl HoldOut {
    /// The `runs` of `plan` are at most its [`max_runs`]. `learns` is whether any candidate or
    /// opponent is a learner.
    pub fn new(plan: &Plan, over: Vec<String>, learns: bool) -> Result<Self, TooFew> {
        let starts = cells_by_start(plan, &over);
        let (test, search) = if over.is_empty() {
            (starts.clone(), starts)
        } else if starts.len() < MIN_STARTS {
            return Err(TooFew::Starts { keys: over.join("` and `"), count: starts.len() });
        } else {
            // In turn, as the list may be sorted by size or by difficulty.
            let every_other = |first| starts.iter().skip(first).step_by(2).cloned().collect_vec();
            (every_other(0), every_other(1))
        };

        let mut search_starts = Vec::new();
        for numbers in search {
            let cells = numbers.into_iter().map(|number| SearchCell::new(plan, number));
            search_starts.push(cells.try_collect()?);
        }
        let test_seeds = if learns { test_seeds(plan) } else { Vec::new() };
        Ok(Self { over, test_cells: test.concat(), test_seeds, search_starts })
    }

    /// The games in which a candidate meets one deal of the search.
    pub fn games_per_deal(&self, plan: &Plan) -> u64 {
        let games = |cells: &Vec<SearchCell>| {
            cells.iter().map(|cell| plan.cells[cell.number].games_per_deal()).sum()
        };
        self.search_starts.iter().map(games).max().unwrap_or(1)
    }

    pub fn dealer(&self, seed: u64) -> Dealer<'_> {
        Dealer { hold_out: self, rng: Rng::from_seed(seed), deals: 0, draws: 0 }
    }
}

impl SearchCell {
    fn new(plan: &Plan, number: usize) -> Result<Self, TooFew> {
        let cell = &plan.cells[number];
        let Some(first_alike) = opening_list(cell) else {
            return Ok(Self { number, deals: SearchDeals::From(plan.cells[0].runs) });
        };

        let distinct = distinct_starts(&first_alike);
        if distinct < MIN_STARTS as u64 {
            return Err(TooFew::Openings(distinct));
        }
        let length = first_alike.len() as u64;
        let after_test = cell.runs / cell.games_per_deal()..length;
        let places = after_test.filter(|&place| first_alike[place as usize] == place).collect();
        Ok(Self { number, deals: SearchDeals::Listed { places, length } })
    }

    /// The numbers of a draw's deals in this cell.
    pub fn deals(&self, draw: &Draw) -> Vec<Range<u64>> {
        match &self.deals {
            SearchDeals::From(first) => {
                std::iter::once(first + draw.deals.start..first + draw.deals.end).collect()
            }
            SearchDeals::Listed { places, length } => {
                let count = places.len() as u64;
                let mut ranges: Vec<Range<u64>> = Vec::new();
                for index in draw.deals.clone() {
                    let deal = index / count * length + places[(index % count) as usize];
                    match ranges.last_mut() {
                        Some(last) if last.end == deal => last.end += 1,
                        _ => ranges.push(deal..deal + 1),
                    }
                }
                ranges
            }
        }
    }
}

impl Dealer<'_> {
    /// The next deals, spread over several starts or trainings if there are any.
    pub fn draw(&mut self, deals: u64) -> Vec<Draw> {
        let starts = self.hold_out.search_starts.len();
        let learns = !self.hold_out.test_seeds.is_empty();
        let count = if learns {
            deals.div_ceil(DEALS_PER_TRAINING).min(SAMPLE_SIZE as u64)
        } else {
            deals.min(starts as u64)
        };

        let mut draws = Vec::new();
        for index in 0..count {
            draws.push(Draw {
                start: self.draws % starts,
                deals: self.deals + deals * index / count..self.deals + deals * (index + 1) / count,
                training_seed: learns.then(|| self.new_training_seed()),
            });
            self.draws += 1;
        }
        self.deals += deals;
        draws
    }

    fn new_training_seed(&mut self) -> Value {
        loop {
            let seed = Value::Int(self.rng.below(SEARCH_SEEDS).into());
            if !self.hold_out.test_seeds.contains(&seed) {
                return seed;
            }
        }
    }
}

/// The `runs` that leave half of each list of openings to the search, if the plan has more.
pub(super) fn max_runs(plan: &Plan) -> Option<u64> {
    let limit = |cell: &Cell| {
        let first_alike = opening_list(cell)?;
        let mut firsts = (0..).zip(&first_alike).filter(|(place, first)| place == *first);
        let (deals, _) = firsts.nth(distinct_starts(&first_alike) as usize / 2)?;
        Some(deals.max(1) * cell.games_per_deal()).filter(|&runs| runs < cell.runs)
    };
    plan.cells.iter().filter_map(limit).min()
}

/// A copy in which every learner has this training seed.
pub(super) fn with_training_seed(cell: &Cell, seed: Option<&Value>) -> Cell {
    let mut cell = cell.clone();
    for agent in cell.agents_mut() {
        if let Some(seed) = seed
            && agent.learner_seed().is_some()
        {
            agent.params.set(TRAINING_SEED, seed.clone());
        }
    }
    cell
}

/// For each opening of a cell's list, the first that is like it.
fn opening_list(cell: &Cell) -> Option<Vec<u64>> {
    let length = cell.starts.filter(|_| cell.has_opening_list())?;
    Some(cell.first_alike.as_deref().map_or_else(|| (0..length).collect(), <[u64]>::to_vec))
}

/// The cells by their values in `over`. Of those that differ only in training seeds, one is kept.
fn cells_by_start(plan: &Plan, over: &[String]) -> Vec<Vec<usize>> {
    let without_seeds = |&number: &usize| {
        let cell = &plan.cells[number];
        (plan.fingerprint(&with_training_seed(cell, Some(&Value::Int(0)))), cell.names())
    };
    let numbers = (0..plan.cells.len()).unique_by(without_seeds);
    let by_start = numbers.into_group_map_by(|&number| plan.cells[number].start(over));
    by_start.into_values().sorted().collect()
}

/// The seeds that the agent sweeps, or else its opponent, or else ten that follow the spec's seed.
fn test_seeds(plan: &Plan) -> Vec<Value> {
    let mut agents = plan.cells.iter().map(|cell| &cell.agent).collect_vec();
    let opponents = plan.cells.iter().flat_map(|cell| &cell.opponent).collect_vec();
    if plan.round_robin {
        agents.extend(&opponents);
    }

    for team in [agents, opponents] {
        let seeds = team.into_iter().filter_map(AgentConfig::learner_seed);
        let seeds = seeds.unique().cloned().collect_vec();
        if seeds.len() > 1 {
            return seeds;
        }
    }

    let first = plan.seed.wrapping_mul(SAMPLE_SIZE as u64);
    let seed = |index: u64| Value::Int(first.wrapping_add(index).cast_signed() & i64::MAX);
    (0..SAMPLE_SIZE as u64).map(seed).collect()
}
