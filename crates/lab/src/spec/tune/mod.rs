//! `[tune]`: what `arena tune` may change in a spec's agent, and the plans of its candidates.

mod hold_out;
mod range;
mod rewrite;
mod settings;
mod template;

use std::path::Path;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Value};
use arena_core::text::words;
pub use hold_out::{Dealer, Draw};
use hold_out::{HoldOut, with_training_seed};
use itertools::Itertools;
pub use range::{RangeEnd, TunedKey};
use settings::Settings;
use template::Template;

use super::plan::{Cell, Plan, TRAINING_SEED};
use super::planner::{self, CheckedSpec, SpecOptions};
use super::syntax::{Override, Place, Scope, SpecFile};

/// The label of the agent as the spec has it.
const START_LABEL: &str = "start";
/// The label of the agent with the best values.
const TUNED_LABEL: &str = "tuned";
const CANDIDATE_LABEL: &str = "a candidate";

/// A spec with a checked `[tune]`.
pub struct Tuning {
    file: SpecFile,
    overrides: Vec<Override>,
    template: Template,
    hold_out: HoldOut,
    /// The agent as the spec has it, in the spec's cells.
    pub start: Plan,
    /// The budget of the search.
    pub games: u64,
    /// The name of the figure to improve.
    pub figure: String,
    /// What the search may change.
    pub keys: Vec<TunedKey>,
}

impl Tuning {
    /// Checks a spec and its `[tune]`. `budget` replaces the spec's `games`.
    pub fn read(
        catalogue: &Catalogue,
        file: SpecFile,
        options: SpecOptions,
        budget: Option<u64>,
    ) -> Result<Self, Error> {
        let spec = plan_with_room_for_search(catalogue, &file, &options)?;
        let game = spec.game.clone();
        let info = game.info();
        let overrides = options.overrides;

        let report = |error| file.report(error);
        let template = Template::read(&spec, &overrides, file.folder()).map_err(report)?;
        let CheckedSpec { plan, root, .. } = spec;
        let settings = Settings::read(&root, info, &plan, budget).map_err(report)?;

        // A program becomes a learner by `episodes`, which its start may lack.
        let agent_learns = plan.cells[0].agent.learner_seed().is_some()
            || settings.keys.iter().any(|tuned| tuned.key == "episodes");
        let mut opponents = plan.cells.iter().flat_map(|cell| &cell.opponent);
        let learns = agent_learns || opponents.any(|opponent| opponent.learner_seed().is_some());
        let setup = root.find("setup").map_or(&root.place, |entry| &entry.place);
        let hold_out = HoldOut::new(&plan, settings.over.clone(), learns)
            .map_err(|too_few| report(setup.error(too_few)))?;
        settings.check_budget(hold_out.games_per_deal(&plan)).map_err(report)?;

        let Settings { games, figure, keys, .. } = settings;
        let mut start = start_plan(plan, &keys);
        if learns {
            show_training_seed(&mut start, agent_learns);
        }
        Ok(Self { file, overrides, template, hold_out, start, games, figure, keys })
    }

    /// Whether a spec has a `[tune]`.
    pub fn is_in(file: &SpecFile) -> bool {
        file.parse().is_ok_and(|root| root.find("tune").is_some())
    }

    /// The games in which one candidate meets one deal.
    pub fn games_per_deal(&self) -> u64 {
        self.hold_out.games_per_deal(&self.start)
    }

    /// Whether each candidate needs a training, or a program of its own, before its first game.
    pub fn is_slow_to_start(&self) -> bool {
        !self.hold_out.test_seeds.is_empty() || self.start.cells.iter().any(Cell::is_outside)
    }

    /// The values of the tuned keys at the start, if all of them have one.
    pub fn start_values(&self) -> Option<Vec<Value>> {
        let params = &self.start.cells[0].agent.params;
        self.keys.iter().map(|tuned| params.get(&tuned.key).cloned()).collect()
    }

    /// The keys of the set-up whose values are a sample.
    pub fn over(&self) -> &[String] {
        &self.hold_out.over
    }

    /// The test's trainings, openings and starts, each as a phrase such as `10 trainings`.
    pub fn held_out(&self) -> Vec<String> {
        let HoldOut { over, test_cells, test_seeds, .. } = &self.hold_out;
        let cells = || test_cells.iter().map(|&number| &self.start.cells[number]);

        let mut phrases = Vec::new();
        if !test_seeds.is_empty() {
            phrases.push(words::counted(test_seeds.len() as u64, "training"));
        }
        if let Some(cell) = cells().find(|cell| cell.has_opening_list()) {
            phrases.push(words::counted(cell.runs / cell.games_per_deal(), "opening"));
        }
        if !over.is_empty() {
            let count = cells().map(|cell| cell.start(over)).unique().count();
            phrases.push(format!("{count} values of {}", over.join(" and ")));
        }
        phrases
    }

    /// What hands out the search's deals, starts and training seeds.
    pub fn dealer(&self, seed: u64) -> Dealer<'_> {
        self.hold_out.dealer(seed)
    }

    /// The cells in which a candidate meets some draws. Fails if the agent refuses its values.
    pub fn search_cells(&self, values: &[Value], draws: &[Draw]) -> Result<Vec<Cell>, Error> {
        let mut cells = Vec::new();
        for draw in draws {
            for source in &self.hold_out.search_starts[draw.start] {
                let cell = self.cell_with(source.number, values, CANDIDATE_LABEL)?;
                for deals in source.deals(draw) {
                    cells.push(Cell {
                        first_deal: deals.start,
                        runs: (deals.end - deals.start) * cell.games_per_deal(),
                        ..with_training_seed(&cell, draw.training_seed.as_ref())
                    });
                }
            }
        }
        Ok(cells)
    }

    /// The test: the cells of the start, and then those of the agent with these values.
    pub fn test_plan(&self, values: &[Value]) -> Result<Plan, Error> {
        let HoldOut { test_cells, test_seeds, .. } = &self.hold_out;
        let mut cells = test_cells.iter().map(|&at| self.start.cells[at].clone()).collect_vec();
        for &number in test_cells {
            cells.push(self.cell_with(number, values, TUNED_LABEL)?);
        }

        if !test_seeds.is_empty() {
            let trainings = cells.iter().cartesian_product(test_seeds);
            cells = trainings.map(|(cell, seed)| with_training_seed(cell, Some(seed))).collect();
        }
        Ok(self.plan_of(cells, self.start.seed))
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
        rewrite::apply(&self.file.text, &overrides, self.template.game.info()).map_err(|error| {
            Error::Usage(format!("{} cannot be rewritten: {error}", self.file.path.display()))
        })
    }

    /// Whether the spec would play the same games if it were saved as `path`. Its files are found,
    /// and its programs run, in its own folder.
    pub fn can_move_to(&self, path: &Path, catalogue: &Catalogue) -> bool {
        let folder = |file: &Path| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
        if folder(path) == folder(&self.file.path) {
            return true;
        }

        let plan_at = |path: &Path| {
            let file = SpecFile { path: path.to_owned(), text: self.spec_with(&[]).ok()? };
            planner::plan_all(catalogue, &[file], &SpecOptions::default()).ok()?.pop()
        };
        let plans = plan_at(&self.file.path).zip(plan_at(path));
        plans.is_some_and(|(here, there)| !here.is_outside() && here.plays_as(&there))
    }

    /// The spec's cell of this number, for the agent with these values.
    fn cell_with(&self, number: usize, values: &[Value], label: &str) -> Result<Cell, Error> {
        let agent = self.template.agent(number, &self.overrides_for(values), label);
        let agent = agent.map_err(|error| self.file.report(error))?;
        Ok(Cell { agent, ..self.start.cells[number].clone() })
    }

    /// The overrides that give the tuned keys these values.
    fn overrides_for(&self, values: &[Value]) -> Vec<Override> {
        let to_override = |(TunedKey { key, place, .. }, value): (&TunedKey, &Value)| {
            Override::scalar(Scope::Agent, key, value, place)
        };
        self.keys.iter().zip(values).map(to_override).collect()
    }
}

/// Plans a spec, with fewer `runs` if the test would use up a list of openings.
fn plan_with_room_for_search(
    catalogue: &Catalogue,
    file: &SpecFile,
    options: &SpecOptions,
) -> Result<CheckedSpec, Error> {
    let files = std::slice::from_ref(file);
    let spec = planner::plan_files(catalogue, files, options)?.remove(0);
    let Some(runs) = hold_out::max_runs(&spec.plan) else { return Ok(spec) };

    let mut options = options.clone();
    let fewer = Value::Int(runs as i64);
    options.overrides.push(Override::scalar(Scope::Top, "runs", &fewer, &Place::FILE_START));
    let mut spec = planner::plan_files(catalogue, files, &options)?.remove(0);
    spec.plan.notes.push(format!("`runs` is cut to {runs}, as the search gets half the openings"));
    Ok(spec)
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

/// Gives the training seed one column, as both teams have the same.
fn show_training_seed(plan: &mut Plan, agent_learns: bool) {
    let shown = &mut plan.shown;
    shown.agent.retain(|key| key != TRAINING_SEED);
    shown.opponent.retain(|key| key != TRAINING_SEED);
    let keys = if agent_learns { &mut shown.agent } else { &mut shown.opponent };
    keys.push(TRAINING_SEED.to_owned());
}
