//! The tuned agent with other values. Planning the whole spec for each candidate would cost more
//! than its few games.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Rules};
use arena_core::model::{Lookup, Submission, Value};

use crate::spec::grid::{AgentGrid, Grid, TOP_KEYS};
use crate::spec::plan::{AgentConfig, TRAINING_SEED};
use crate::spec::planner::{self, CheckedSpec, resolve};
use crate::spec::syntax::{Entry, Keys, Override, SpecResult};

/// The spec's first agent as it is written, before any of its values are computed.
pub(super) struct Template {
    pub game: Arc<dyn AnyGame>,
    /// The spec's top-level table, and the overrides that it has been planned with.
    entries: Vec<Entry>,
    overrides: Vec<Override>,
    folder: PathBuf,
    training_seed: Option<Value>,
    submission: Option<Box<Submission>>,
    /// For each cell of the spec.
    rules: Vec<Arc<dyn Rules>>,
}

impl Template {
    /// `spec` has been planned with these `overrides`, from this `folder`.
    pub fn read(spec: &CheckedSpec, overrides: &[Override], folder: &Path) -> SpecResult<Self> {
        let cells = &spec.plan.cells;
        let rules: Result<_, _> = cells.iter().map(|cell| spec.game.rules(&cell.setup)).collect();
        Ok(Self {
            game: spec.game.clone(),
            entries: planner::top_entries(spec.game.info(), &spec.root, overrides)?,
            overrides: overrides.to_vec(),
            folder: folder.to_owned(),
            training_seed: cells[0].agent.learner_seed().cloned(),
            submission: cells[0].agent.params.submission.clone(),
            rules: rules.map_err(|problem| spec.root.place.problem(problem))?,
        })
    }

    fn grid(&self) -> SpecResult<AgentGrid<'_>> {
        let top = Keys::check(&self.entries, TOP_KEYS, "a spec")?;
        let mut agent = Grid::first_agent(self.game.info(), &top, &self.overrides, &self.folder)?;
        agent.submission.clone_from(&self.submission);

        // A sweep of training seeds would make several agents of each candidate.
        if let Some(seed) = &self.training_seed {
            let entry = Entry::scalar(TRAINING_SEED, seed.clone(), &agent.params.place);
            agent.params.set_if_declared(&entry)?;
        }
        Ok(agent)
    }

    /// The agent with `overrides`, as it plays in the spec's cell of this number.
    pub fn agent(
        &self,
        cell: usize,
        overrides: &[Override],
        label: &str,
    ) -> SpecResult<AgentConfig> {
        let mut agent = self.grid()?;
        agent.label = Some(label.to_owned());
        for change in overrides {
            agent.params.set_if_declared(&change.entry)?;
        }

        let mut lookup = Lookup::default();
        Ok(resolve::agents(&[agent], &*self.rules[cell], &self.folder, &mut lookup)?.remove(0))
    }
}
