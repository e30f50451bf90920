//! Finding the agent to train, in a spec or from flags alone.

use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Catalogue, Rules};
use arena_core::model::{Error, Params};
use arena_core::text::{names, words};
use itertools::Itertools;

use crate::spec::{self, AdHocCell, Cell, Override};
use crate::tasks::{
    CellChoice, PlannedSpec, SpecOptions, SpecSource, TaskContext, TrainOptions, plan,
};

impl TrainOptions {
    /// The options that train the agent of a spec's `cell`, or else its first that can be trained.
    /// Each of the `changes` is to one of its parameters, or to a setting of its training.
    pub fn of_spec(
        catalogue: &Catalogue,
        source: SpecSource,
        cell: Option<CellChoice>,
        changes: &[Override],
    ) -> Result<Self, Error> {
        let plan = plan_quietly(catalogue, &source, &SpecOptions::default())?.plan;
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

/// The agent to train, with the rules that it trains under.
pub(super) struct Trainee {
    pub game: Arc<dyn AnyGame>,
    pub rules: Arc<dyn Rules>,
    pub params: Params,
    pub notes: Vec<String>,
}

impl Trainee {
    pub fn from_defaults(game: Arc<dyn AnyGame>, options: &TrainOptions) -> Result<Self, Error> {
        let SpecOptions { overrides, strict_layouts, .. } = &options.changes;
        let cell =
            AdHocCell::resolve(&*game, &[], Some(&options.agent), overrides, *strict_layouts)?;
        let params = cell.agent.expect("an agent was named").params;
        Ok(Self { game, rules: cell.rules, params, notes: cell.notes })
    }

    pub fn from_spec(
        source: &SpecSource,
        options: &TrainOptions,
        context: &TaskContext,
    ) -> Result<Self, Error> {
        let spec = plan_quietly(context.catalogue, source, &options.changes)?;
        let plan = &spec.plan;

        let refuse = |cause: String| Err(Error::Usage(format!("{}: {cause}", spec.path.display())));
        if names::fold(&plan.game) != names::fold(&options.game) {
            return refuse(format!("its game is {0}; run `arena train {0}`", plan.game));
        }

        let agent = &options.agent;
        let cells: Vec<_> =
            (0..plan.cells.len()).filter(|&cell| plan.cells[cell].agent.kind == *agent).collect();
        let chosen = options.cell.as_ref().map(|choice| plan.find_cell(choice)).transpose()?;
        let cell = match (chosen, &cells[..]) {
            (_, []) => return refuse(format!("it has no agent of type `{agent}`; add one")),
            (None, &[only]) => &plan.cells[only],
            (Some(cell), _) if cells.contains(&cell) => &plan.cells[cell],
            _ => {
                let cells = words::numbered("cell", &cells);
                return refuse(format!("`{agent}` plays in {cells}; choose one with --cell"));
            }
        };

        let game = plan.find_game(context.catalogue)?;
        let rules = game.rules(&cell.setup).map_err(|problem| Error::Usage(problem.message))?;
        Ok(Self { game, rules, params: cell.agent.params.clone(), notes: plan.notes.clone() })
    }
}

/// Plans a spec, and keeps its notes from the listener.
fn plan_quietly(
    catalogue: &Catalogue,
    source: &SpecSource,
    options: &SpecOptions,
) -> Result<PlannedSpec, Error> {
    let sources = std::slice::from_ref(source);
    Ok(plan(sources, options, &mut TaskContext::new(catalogue, &mut ()))?.remove(0))
}
