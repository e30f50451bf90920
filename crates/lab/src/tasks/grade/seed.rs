//! A seed that homework cannot guess, so that it cannot deal its games in advance.

use std::path::Path;
use std::sync::Arc;

use arena_core::model::Error;

use crate::spec::{AgentConfig, Cell, DEFAULT_SEED, Plan};
use crate::store;
use crate::tasks::Listener;

/// Homework could try all the seeds below this.
const SMALLEST_SECRET: u64 = 1 << 40;

/// Replaces the default seed of a plan that has submissions. The run in `folder` keeps its secret
/// seed, so that late work meets the same games.
pub(super) fn hide(
    plan: &mut Arc<Plan>,
    folder: &Path,
    listener: &mut dyn Listener,
) -> Result<(), Error> {
    let is_submitted = |agent: &AgentConfig| agent.outside && agent.params.submission.is_some();
    let has_submissions = plan.cells.iter().flat_map(Cell::agents).any(is_submitted);
    if !has_submissions || plan.seed >= SMALLEST_SECRET {
        return Ok(());
    }

    // The saved runs of earlier releases do not say whether their seed was given.
    if plan.is_seed_given || plan.seed != DEFAULT_SEED {
        listener.warn(&format!(
            "homework can guess the seed {}, and so know the games of {} in advance; without a \
             seed, a secret one is used",
            plan.seed, plan.name
        ));
        return Ok(());
    }

    let saved = store::playable_plan(folder).ok().map(|saved| saved.seed);
    let plan = Arc::make_mut(plan);
    plan.seed = match saved.filter(|&seed| seed >= SMALLEST_SECRET) {
        Some(seed) => seed,
        // JSON's readers keep 53 bits.
        None => random_number()? >> 11 | SMALLEST_SECRET,
    };
    plan.assign_keys();
    Ok(())
}

pub(super) fn random_number() -> Result<u64, Error> {
    getrandom::u64().map_err(|error| Error::Failed(format!("cannot draw a secret number: {error}")))
}
