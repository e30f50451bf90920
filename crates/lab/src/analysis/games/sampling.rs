//! Which of a cell's games are played again for its heat maps.

use std::collections::BTreeMap;

use arena_core::model::{Ending, Error, Outcome, Team};

use crate::analysis::pool::Member;
use crate::store::Results;

/// The most games of each kind for one map.
pub const MAX_GAMES: usize = 200;
/// A cell gets this many games even if they take more than its budget.
const MIN_GAMES: usize = 3;

/// Some games of a cell, each as its run and its ending for one of its sides.
pub struct SampledGames {
    /// The first games.
    pub first: BTreeMap<u64, Ending>,
    /// The first that the agent lost in play.
    pub lost: BTreeMap<u64, Ending>,
}

/// How much of one cell may be played again, for each kind of game.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// The most games.
    pub games: usize,
    /// The most steps and nodes.
    pub work: u128,
}

/// Games that are chosen for as long as a budget lasts.
#[derive(Default)]
struct BudgetedGames {
    endings_by_run: BTreeMap<u64, Ending>,
    spent: u128,
}

impl BudgetedGames {
    fn offer(&mut self, run: u64, ending: Ending, cost: u128, budget: Allowance) {
        let games = self.endings_by_run.len();
        if games < MIN_GAMES || games < budget.games && self.spent < budget.work {
            self.endings_by_run.insert(run, ending);
            self.spent += cost;
        }
    }
}

/// The first games of a cell, and the first that the member's side lost in play, each as far as
/// `budget` goes. A game costs `overhead` and its steps.
pub fn first_and_lost(
    results: &Results,
    member: Member,
    overhead: u128,
    budget: Allowance,
) -> Result<SampledGames, Error> {
    let mut first = BudgetedGames::default();
    let mut lost = BudgetedGames::default();
    let team = member.map_team(Team::Agent);
    results.for_each_game(member.cell, &mut |run, record, _| {
        let Outcome { ending, steps, .. } = results.outcome_for(team, record);
        let cost = overhead + u128::from(steps);
        first.offer(run, ending, cost, budget);

        if results.plan.is_loss(ending) && record.forfeit.is_none() {
            lost.offer(run, ending, cost, budget);
        }
        Ok(())
    })?;

    Ok(SampledGames { first: first.endings_by_run, lost: lost.endings_by_run })
}
