//! From written values to usable ones: reading the files that they name, and letting the game or
//! the agent check them and compute the rest.

use std::path::Path;
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Rules};
use arena_core::model::{Lookup, Params};
use arena_core::text::words;

use crate::spec::grid::{AgentGrid, ParamGrid};
use crate::spec::plan::AgentConfig;
use crate::spec::syntax::SpecResult;

/// Resolves `setup`, which is one combination of `grid`, and returns the rules under it.
pub(super) fn setup(
    game: &dyn AnyGame,
    grid: &ParamGrid,
    setup: &mut Params,
    lookup: &mut Lookup,
) -> SpecResult<Arc<dyn Rules>> {
    grid.check_required("the set-up")?;
    let locate = |problem| grid.locate(problem);
    setup.attach_files(grid.declared, lookup).map_err(locate)?;
    game.resolve(setup, lookup).map_err(locate)?;
    game.rules(setup).map_err(locate)
}

/// Every combination of each of the `grids`, in order.
pub(crate) fn agents(
    grids: &[AgentGrid],
    rules: &dyn Rules,
    folder: &Path,
    lookup: &mut Lookup,
) -> SpecResult<Vec<AgentConfig>> {
    let mut agents = Vec::new();
    for grid in grids {
        let info = grid.info;
        let locate = |problem| grid.params.locate(problem);
        grid.params.check_required(&format!("the agent `{}`", info.name))?;
        for mut params in grid.params.combinations(folder) {
            params.attach_files(&info.params, lookup).map_err(locate)?;
            params.submission.clone_from(&grid.submission);
            lookup.clocked = false;
            rules.resolve_agent(&info.name, &mut params, lookup).map_err(locate)?;
            if let Some(build) = &info.build {
                params.watch(&info.name, build.clone());
            }
            let label = words::printable(grid.label());
            let agent = AgentConfig::new(info, label, params, lookup.clocked);
            agents.push(AgentConfig {
                labels: grid.label_values(),
                receipt: grid.receipt.clone(),
                ..agent
            });
        }
    }
    Ok(agents)
}
