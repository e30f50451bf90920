//! Finding what there is to train in a spec.

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use itertools::Itertools;

use super::{CellChoice, SpecOptions, SpecSource, TaskContext, TrainOptions, plan};
use crate::spec::{self, Cell, Override};

impl TrainOptions {
    /// The options that train the agent of a spec's `cell`, or else its first that can be trained.
    /// Each of the `changes` is to one of its parameters, or to a setting of its training.
    pub fn of_spec(
        catalogue: &Catalogue,
        source: SpecSource,
        cell: Option<CellChoice>,
        changes: &[Override],
    ) -> Result<Self, Error> {
        let mut silence = ();
        let mut quiet = TaskContext::new(catalogue, &mut silence);
        let sources = std::slice::from_ref(&source);
        let plan = plan(sources, &SpecOptions::default(), &mut quiet)?.remove(0).plan;
        let game = plan.find_game(catalogue)?;
        let trainable = game.info().agents.iter().filter(|agent| agent.training.is_some());
        let trainable = trainable.collect_vec();

        let cells = match &cell {
            Some(choice) => std::slice::from_ref(&plan.cells[plan.find_cell(choice)?]),
            None => &plan.cells[..],
        };
        let type_of = |cell: &Cell| trainable.iter().find(|info| info.name == cell.agent.kind);
        let Some(agent) = cells.iter().find_map(type_of) else {
            let types = trainable.iter().map(|agent| format!("`{}`", agent.name)).join(" or ");
            return Err(Error::Usage(format!(
                "there is nothing to train: in {} that takes an agent of type {types}. An agent of \
                 your own learns in a run, if you give it `episodes`",
                plan.game
            )));
        };

        let (settings, overrides) = spec::training_settings(agent, changes)?;
        Ok(Self {
            game: plan.game.clone(),
            agent: agent.name.clone(),
            spec: Some(source),
            cell,
            changes: SpecOptions { overrides, ..SpecOptions::default() },
            settings,
            ..Self::default()
        })
    }
}
