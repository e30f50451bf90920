//! Which of a cell's games are played again for its heat maps.

use std::collections::BTreeMap;

use arena_core::model::{Ending, Error};

use crate::store::Results;

/// The most games of each kind.
const MAX_GAMES: u128 = 200;
/// A cell gets this many games even if they take more than its share of the work.
const MIN_GAMES: u128 = 3;

/// The first games of a cell, and the first that its agent lost in play, as far as `work` goes.
/// A game takes `effort` of it, and its steps.
pub fn first_and_lost(
    results: &Results,
    cell: usize,
    effort: u128,
    work: u128,
) -> Result<[BTreeMap<u64, Ending>; 2], Error> {
    let mut first = BTreeMap::new();
    let mut lost = BTreeMap::new();
    let mut spent = [0; 2];
    results.for_each_game(cell, &mut |run, record, _| {
        let ending = record.outcome.ending;
        let is_drawn = ending == Ending::DRAW && results.plan.scoring.is_match();
        let is_lost = ending != Ending::WIN && !is_drawn && record.forfeit.is_none();
        let cost = effort + u128::from(record.outcome.steps);
        for (runs, spent) in
            [&mut first, &mut lost].into_iter().zip(&mut spent).take(1 + usize::from(is_lost))
        {
            let games = runs.len() as u128;
            if games < MAX_GAMES && (games < MIN_GAMES || *spent < work) {
                runs.insert(run, ending);
                *spent += cost;
            }
        }
        Ok(())
    })?;

    Ok([first, lost])
}
