//! Which of a cell's games are played again for its heat maps.

use std::collections::BTreeMap;

use arena_core::model::{Ending, Error};

use crate::store::Results;

/// The most games of each kind.
const MAX_GAMES: usize = 200;
/// A cell gets this many games even if they take more than its budget.
const MIN_GAMES: usize = 3;

/// Some games of a cell, each as its run and its ending.
pub struct SampledGames {
    /// The first games.
    pub first: BTreeMap<u64, Ending>,
    /// The first that the agent lost in play.
    pub lost: BTreeMap<u64, Ending>,
}

/// Games that are chosen for as long as a budget lasts.
#[derive(Default)]
struct Chosen {
    endings_by_run: BTreeMap<u64, Ending>,
    spent: u128,
}

impl Chosen {
    fn offer(&mut self, run: u64, ending: Ending, cost: u128, budget: u128) {
        let games = self.endings_by_run.len();
        if games < MAX_GAMES && (games < MIN_GAMES || self.spent < budget) {
            self.endings_by_run.insert(run, ending);
            self.spent += cost;
        }
    }
}

/// The first games of a cell, and the first that its agent lost in play, each as far as `budget`
/// goes. A game costs `overhead` and its steps.
pub fn first_and_lost(
    results: &Results,
    cell: usize,
    overhead: u128,
    budget: u128,
) -> Result<SampledGames, Error> {
    let mut first = Chosen::default();
    let mut lost = Chosen::default();
    results.for_each_game(cell, &mut |run, record, _| {
        let ending = record.outcome.ending;
        let cost = overhead + u128::from(record.outcome.steps);
        first.offer(run, ending, cost, budget);

        let is_drawn = ending == Ending::DRAW && results.plan.scoring.is_match();
        if ending != Ending::WIN && !is_drawn && record.forfeit.is_none() {
            lost.offer(run, ending, cost, budget);
        }
        Ok(())
    })?;

    Ok(SampledGames { first: first.endings_by_run, lost: lost.endings_by_run })
}
