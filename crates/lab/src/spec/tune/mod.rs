//! `[tune]`: what `arena tune` may change in a spec's agent, and the plans of its candidates.

mod range;
mod rewrite;
mod settings;
mod template;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Value};
pub use range::TunedKey;
use settings::Settings;
use template::Template;

use super::plan::{Cell, Plan};
use super::planner::{self, PlanOptions, PlannedSpec};
use super::syntax::{Entry, Override, Scope, SpecFile};

/// The label of the agent as the spec has it.
const START_LABEL: &str = "start";
/// The label of the agent with the best values.
pub const TUNED_LABEL: &str = "tuned";

/// The one key that the agent may sweep: a learner is then tuned over several trainings.
const TRAINING_SEED: &str = "training_seed";

/// A spec with a checked `[tune]`.
pub struct Tuning<'a> {
    file: SpecFile,
    overrides: Vec<Override>,
    template: Template<'a>,
    /// The agent as the spec has it, in all of its cells.
    pub start: Plan,
    /// The budget of the search.
    pub games: u64,
    /// The name of the figure to improve.
    pub figure: String,
    /// What the search may change.
    pub keys: Vec<TunedKey>,
}

impl<'a> Tuning<'a> {
    /// Checks a spec and its `[tune]`. `budget` replaces the spec's `games`.
    pub fn read(
        catalogue: &'a Catalogue,
        file: SpecFile,
        options: PlanOptions,
        budget: Option<u64>,
    ) -> Result<Self, Error> {
        let spec = planner::plan_files(catalogue, std::slice::from_ref(&file), &options)?.remove(0);
        let info = catalogue.games().find(|info| info.facts.name == spec.plan.game);
        let info = info.expect("the catalogue has the plan's game");
        let overrides = options.overrides;

        let report = |error| file.report(error);
        let template = Template::read(&spec, info, &overrides, file.folder()).map_err(report)?;
        let PlannedSpec { plan, root, .. } = spec;
        let Settings { games, figure, keys } =
            Settings::read(&root, info, &plan, budget).map_err(report)?;
        let start = start_plan(plan, &keys);
        Ok(Self { file, overrides, template, start, games, figure, keys })
    }

    /// Whether a spec has a `[tune]`.
    pub fn is_in(file: &SpecFile) -> bool {
        file.parse().is_ok_and(|root| root.find("tune").is_some())
    }

    /// The games in which one candidate meets one deal.
    pub fn games_per_deal(&self) -> u64 {
        games_per_deal(&self.start)
    }

    /// Whether each candidate needs a training, or a program of its own, before its first game.
    pub fn is_slow_to_start(&self) -> bool {
        let cells = &self.start.cells;
        cells[0].agent.params.get("episodes").is_some() || cells.iter().any(Cell::is_outside)
    }

    /// The values of the tuned keys at the start, if all of them have one.
    pub fn start_values(&self) -> Option<Vec<Value>> {
        let params = &self.start.cells[0].agent.params;
        self.keys.iter().map(|tuned| params.get(&tuned.key).cloned()).collect()
    }

    /// The cells of the agent with these values. Fails if the agent refuses them.
    pub fn cells_with(&self, values: &[Value], label: &str) -> Result<Vec<Cell>, Error> {
        let cells = self.template.cells(&self.start.cells, &self.overrides_for(values), label);
        cells.map_err(|error| self.file.report(error))
    }

    /// A plan like the start's, with other cells and another seed.
    pub fn plan_of(&self, cells: Vec<Cell>, seed: u64) -> Plan {
        let mut plan = Plan { cells, seed, round_robin: false, ..self.start.clone() };
        plan.assign_keys();
        plan
    }

    /// The spec's text with its overrides and the tuned values written in.
    pub fn spec_with(&self, values: &[Value]) -> Result<String, Error> {
        let overrides = [self.overrides.clone(), self.overrides_for(values)].concat();
        rewrite::apply(&self.file.text, &overrides).map_err(|error| {
            Error::Usage(format!("{} cannot be rewritten: {error}", self.file.path.display()))
        })
    }

    /// The overrides that give the tuned keys these values.
    fn overrides_for(&self, values: &[Value]) -> Vec<Override> {
        let to_override = |(TunedKey { key, place, .. }, value): (&TunedKey, &Value)| Override {
            scope: Scope::Agent,
            entry: Entry::scalar(key, value.clone(), place),
            text: format!("agent.{key}={value}"),
        };
        self.keys.iter().zip(values).map(to_override).collect()
    }
}

/// The plan of the untuned agent. Without `[[opponents]]`, every candidate meets that agent.
fn start_plan(mut plan: Plan, keys: &[TunedKey]) -> Plan {
    plan.stop = None;
    plan.published.clear();
    for cell in &mut plan.cells {
        cell.agent.label = START_LABEL.to_owned();
        if plan.round_robin
            && let Some(opponent) = &mut cell.opponent
        {
            opponent.label = START_LABEL.to_owned();
        }
    }

    if plan.round_robin {
        plan.shown.opponent.clear();
    }
    for TunedKey { key, .. } in keys {
        if !plan.shown.agent.contains(key) {
            plan.shown.agent.push(key.clone());
        }
    }
    plan
}

fn games_per_deal(plan: &Plan) -> u64 {
    plan.cells.iter().map(Cell::games_per_deal).sum()
}
