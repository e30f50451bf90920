//! A saved plan, made ready to be played again without its spec.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use arena_core::catalogue::{AnyGame, Catalogue, MeasureSource};
use arena_core::model::{Error, Lookup, Params, Problem};
use arena_core::text::InputError;

use super::SpecOptions;
use crate::spec::plan::{AgentConfig, Cell, Plan, RUNS, SEEDS};
use crate::spec::syntax::{Override, Scope, SpecResult, value};

/// The most missing files that an error lists.
const MAX_LISTED: usize = 12;

/// Why a saved run cannot be played again.
#[derive(Debug, thiserror::Error)]
enum Unplayable {
    #[error("it was played on a stand-in maze; leave --strict-layouts out")]
    StandIn,
    #[error("a run keeps no copy of the Python agent `{0}`; pass the agent to `arena.run` again")]
    PythonAgent(String),
    #[error(
        "a run keeps no copy of the function of the measure `{0}`; pass it to `arena.run` again"
    )]
    MeasureFunction(String),
    /// Its game or one of its agents is not in the catalogue.
    #[error(transparent)]
    Unknown(#[from] InputError),
    /// Its parameters are no longer valid.
    #[error(transparent)]
    Invalid(#[from] Problem),
}

/// `plan`, which was saved in `folder`, as this program would play it now.
pub fn replan(
    catalogue: &Catalogue,
    mut plan: Plan,
    folder: &Path,
    options: &SpecOptions,
) -> Result<Plan, Error> {
    let refuse =
        |cause: Unplayable| Error::Usage(format!("{} cannot be played: {cause}", folder.display()));
    let game = plan.find_game(catalogue).or_else(|_| catalogue.game(&plan.game));
    let game = game.map_err(|error| refuse(error.into()))?;
    if options.strict_layouts && plan.cells.iter().any(|cell| cell.stand_in) {
        return Err(refuse(Unplayable::StandIn));
    }
    for change in &options.overrides {
        apply_override(&mut plan, change)?;
    }

    let is_python = |agent: &&AgentConfig| agent.outside && game.info().agent(&agent.kind).is_err();
    if let Some(agent) = plan.cells.iter().flat_map(Cell::agents).find(is_python) {
        return Err(refuse(Unplayable::PythonAgent(agent.label.clone())));
    }

    let is_function =
        |(_, source): &(_, &MeasureSource)| matches!(source, MeasureSource::Function(_));
    if let Some((name, _)) = plan.measure_sources().find(is_function) {
        return Err(refuse(Unplayable::MeasureFunction(name.clone())));
    }

    let programs = find_programs(&plan, folder)?;
    let mut lookup = Lookup::default();
    update_revision(&plan.game, &mut plan.revision, game.info().facts.revision, &mut lookup);
    for cell in &mut plan.cells {
        for agent in std::iter::once(&mut cell.agent).chain(&mut cell.opponent) {
            update_agent(agent, &cell.setup, &*game, &programs, &mut lookup).map_err(refuse)?;
        }
    }

    plan.set_sandboxed(!options.no_sandbox);
    plan.cost = options.cost;
    plan.assign_keys();
    plan.notes = lookup.notes;
    Ok(plan)
}

/// Only what is the same in every cell can change, as the sweeps have been expanded.
fn apply_override(plan: &mut Plan, change: &Override) -> SpecResult<()> {
    let entry = &change.entry;
    match change.scope {
        Scope::Top if entry.is_named("seed") => {
            plan.seed = value::count("seed", SEEDS, &entry.node)?;
            plan.is_seed_given = true;
        }
        Scope::Top if entry.is_named("runs") => {
            let runs = value::count("runs", RUNS, &entry.node)?;
            for cell in &mut plan.cells {
                cell.set_runs(runs);
            }
        }
        _ => {
            return Err(entry.place.error(
                "a saved run takes only --runs and --seed; for other changes run its spec, which \
                 run.json holds as `text`",
            ));
        }
    }

    plan.overrides.push(change.text.clone());
    Ok(())
}

/// Where the outside programs run: the first likely folder that has all their files.
fn find_programs(plan: &Plan, run_folder: &Path) -> Result<PathBuf, Error> {
    let programs = plan.cells.iter().flat_map(Cell::agents).filter(|agent| agent.outside);
    let files: BTreeSet<_> = programs.flat_map(|agent| agent.params.watched.keys()).collect();
    let missing_in = |folder: &Path| -> Vec<&str> {
        files.iter().filter(|name| !folder.join(name).is_file()).map(|name| name.as_str()).collect()
    };

    // A run is usually saved in results/NAME, below its spec.
    let candidates = [PathBuf::new(), run_folder.to_owned(), run_folder.join("../..")];
    let best = candidates.into_iter().min_by_key(|folder| missing_in(folder).len());
    let best = best.unwrap_or_default();
    let missing = missing_in(&best);
    if missing.is_empty() {
        return Ok(best);
    }

    let mut listed = missing[..missing.len().min(MAX_LISTED)].join(", ");
    if missing.len() > MAX_LISTED {
        listed += &format!(" and {} more", missing.len() - MAX_LISTED);
    }
    Err(Error::Usage(format!(
        "{} runs outside programs, of which a run keeps no copy, and these files are missing: \
         {listed}; put them all in that folder, or all in the working folder",
        run_folder.display()
    )))
}

/// Takes over what the agent's type declares now. A program's files are read from `programs`.
fn update_agent(
    agent: &mut AgentConfig,
    setup: &Params,
    game: &dyn AnyGame,
    programs: &Path,
    lookup: &mut Lookup,
) -> Result<(), Unplayable> {
    let info = game.info().agent(&agent.kind)?;
    update_revision(&info.name, &mut agent.revision, info.revision, lookup);
    agent.counters = info.counters.clone();
    agent.memoryless = info.memoryless;
    agent.unseeded = info.unseeded;
    if !agent.outside {
        let saved_build = agent.params.watched.remove(&info.name);
        if saved_build != info.build {
            lookup.note(format!("{} is from another build, so its games may differ", info.name));
        }
        if let Some(build) = &info.build {
            agent.params.watch(&info.name, build.clone());
        }
        return Ok(());
    }

    agent.params = agent.params.completed(&info.params);
    agent.params.folder = programs.to_owned();
    let saved_digests = std::mem::take(&mut agent.params.watched);
    game.rules(setup)?.resolve_agent(&info.name, &mut agent.params, lookup)?;
    for (name, digest) in saved_digests {
        if agent.params.watched.get(&name) != Some(&digest) {
            lookup.note(format!("{name} differs from the file that the saved run used"));
        }
    }
    Ok(())
}

fn update_revision(name: &str, saved: &mut u32, present: u32, lookup: &mut Lookup) {
    if *saved != present {
        lookup.note(format!(
            "{name} was at revision {saved} and is now at {present}, so its games may differ"
        ));
        *saved = present;
    }
}
