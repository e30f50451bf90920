//! The tuned agent with other values. Planning the whole spec for each candidate would cost more
//! than its few games.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::{GameInfo, Rules};
use arena_core::model::Lookup;

use crate::spec::grid::{AgentGrid, Grid, TOP_KEYS};
use crate::spec::plan::{AgentConfig, TRAINING_SEED};
use crate::spec::planner::{self, PlannedSpec, resolve};
use crate::spec::syntax::{Entry, Keys, Override, SpecResult};

/// The spec's first agent as it is written, before any of its values are computed.
pub(super) struct Template<'a> {
    agent: AgentGrid<'a>,
    folder: PathBuf,
    /// For each cell of the spec.
    rules: Vec<Arc<dyn Rules>>,
}

impl<'a> Template<'a> {
    /// `spec` has been planned with these `overrides`, from this `folder`.
    pub fn read(
        spec: &PlannedSpec,
        game: &'a GameInfo,
        overrides: &[Override],
        folder: &Path,
    ) -> SpecResult<Self> {
        let entries = planner::top_entries(game, &spec.root, overrides)?;
        let top = Keys::check(&entries, TOP_KEYS, "a spec")?;
        let mut grid = Grid::read(game, &top, overrides, folder)?;

        let rules: Result<_, _> =
            spec.plan.cells.iter().map(|cell| spec.game.rules(&cell.setup)).collect();
        let rules = rules.map_err(|problem| grid.setups[0].locate(problem))?;

        // A sweep of training seeds would make several agents of each candidate.
        let mut agent = grid.agents.remove(0);
        agent.submission.clone_from(&spec.plan.cells[0].agent.params.submission);
        if let Some(seed) = spec.plan.cells[0].agent.learner_seed() {
            let entry = Entry::scalar(TRAINING_SEED, seed.clone(), &agent.params.place);
            agent.params.set_if_declared(&entry)?;
        }
        Ok(Self { agent, folder: folder.to_owned(), rules })
    }

    /// The agent with `overrides`, as it plays in the spec's cell of this number.
    pub fn agent(
        &self,
        cell: usize,
        overrides: &[Override],
        label: &str,
    ) -> SpecResult<AgentConfig> {
        let mut agent = self.agent.clone();
        agent.label = Some(label.to_owned());
        for change in overrides {
            agent.params.set_if_declared(&change.entry)?;
        }

        let mut lookup = Lookup::default();
        Ok(resolve::agents(&[agent], &*self.rules[cell], &self.folder, &mut lookup)?.remove(0))
    }
}
