//! What only playing a few games can tell of a game in Python.

use std::path::Path;

use arena_core::catalogue::{AnyGame, Rules};
use arena_core::model::{Lookup, ScoreSum, Scoring, Survey, rules_failure};
use itertools::Itertools;

use super::resolve;
use crate::spec::grid::{Grid, ParamGrid};
use crate::spec::syntax::SpecResult;

/// What the game counts under all of a grid's set-ups.
pub(super) fn scoring(game: &dyn AnyGame, grid: &Grid, folder: &Path) -> SpecResult<Scoring> {
    let mut scoring = game.info().facts.scoring.clone();
    if scoring.sum.is_none() {
        return Ok(scoring);
    }

    let mut sums = Vec::new();
    for setup_grid in &grid.setups {
        for mut setup in setup_grid.combinations(folder) {
            let rules = resolve::setup(game, setup_grid, &mut setup, &mut Lookup::default())?;
            sums.extend(of_setup(&*rules, setup_grid)?.map(|survey| survey.score_sum));
            if rules.seats() > 2 {
                scoring.roles = Some(["first", "other"].map(str::to_owned));
            }
        }
    }
    scoring.sum = Some(sums.into_iter().all_equal_value().unwrap_or(ScoreSum::General));
    Ok(scoring)
}

/// Tries the rules under one of the set-ups of `grid`, if they are of a kind that needs it.
pub(super) fn of_setup(rules: &dyn Rules, grid: &ParamGrid) -> SpecResult<Option<Survey>> {
    rules_failure::catch(|| rules.survey()).map_err(|error| grid.place.error(error))
}
