//! A saved plan, made ready to be played again without its spec's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use arena_core::catalogue::{AnyGame, Catalogue};
use arena_core::model::{Error, Lookup};
use arena_core::text::names;

use super::checked::value;
use super::error::{Checked, SpecError};
use super::overrides::{Override, Scope};
use super::{Cell, Entrant, MAX_RUNS, Options, Plan, planner};

/// The most missing files that an error lists.
const MAX_NAMED: usize = 12;

/// `plan`, which was saved in `folder`, as this program would play it now.
pub fn renew(
    catalogue: &Catalogue,
    mut plan: Plan,
    folder: &Path,
    options: &Options,
) -> Result<Plan, Error> {
    let refuse =
        |cause: String| Error::Usage(format!("{} cannot be played: {cause}", folder.display()));
    let game = catalogue.game(&plan.game).map_err(|cause| refuse(cause.to_string()))?;
    if options.strict_layouts && plan.cells.iter().any(|cell| cell.stand_in) {
        return Err(refuse("it was played on a stand-in maze; leave --strict-layouts out".into()));
    }

    for change in &options.overrides {
        apply(&mut plan, change).map_err(SpecError::without_file)?;
    }

    let is_foreign = |it: &&Entrant| it.outside && game.info().agent(&it.kind).is_err();
    if let Some(entrant) = plan.cells.iter().flat_map(Cell::entrants).find(is_foreign) {
        return Err(refuse(format!(
            "a run keeps no copy of the Python agent `{}`; pass the agent to `arena.run` again",
            entrant.label
        )));
    }

    let home = home_of_programs(&plan, folder)?;
    let mut lookup = Lookup::default();
    note_revision(&plan.game, &mut plan.revision, game.info().facts.revision, &mut lookup);
    for cell in &mut plan.cells {
        renew_entrants(cell, &*game, &home, &mut lookup)
            .map_err(|cause| refuse(cause.to_string()))?;
    }

    planner::assign_keys(&mut plan);
    plan.notes = lookup.notes;
    Ok(plan)
}

/// Only what is the same in every cell can change, as the sweeps have been expanded.
fn apply(plan: &mut Plan, change: &Override) -> Checked<()> {
    let entry = &change.entry;
    let is_top = change.scope == Scope::Top;
    match names::find(&entry.key, ["runs", "seed"]).filter(|_| is_top) {
        Some("seed") => plan.seed = value::count("seed", 0..=i64::MAX, &entry.node)?,
        Some(_) => {
            let runs = value::count("runs", 1..=MAX_RUNS, &entry.node)?;
            for cell in &mut plan.cells {
                cell.runs = runs.next_multiple_of(cell.games_per_deal());
            }
        }
        None => {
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
fn home_of_programs(plan: &Plan, folder: &Path) -> Result<PathBuf, Error> {
    let params = plan.cells.iter().flat_map(Cell::params);
    let files: BTreeSet<&String> = params.flat_map(|params| params.watched.keys()).collect();
    let lacking = |home: &Path| -> Vec<&str> {
        files.iter().filter(|name| !home.join(name).is_file()).map(|name| name.as_str()).collect()
    };

    // A run is usually saved in results/NAME, below its spec.
    let homes = [PathBuf::new(), folder.to_owned(), folder.join("../..")];
    let home = homes.into_iter().min_by_key(|home| lacking(home).len()).unwrap_or_default();
    let lacking = lacking(&home);
    if lacking.is_empty() {
        return Ok(home);
    }

    let mut named = lacking[..lacking.len().min(MAX_NAMED)].join(", ");
    if lacking.len() > MAX_NAMED {
        named += &format!(" and {} more", lacking.len() - MAX_NAMED);
    }
    Err(Error::Usage(format!(
        "{} runs outside programs, of which a run keeps no copy, and these files are missing: \
         {named}; put them all in that folder, or all in the working folder",
        folder.display()
    )))
}

fn renew_entrants(
    cell: &mut Cell,
    game: &dyn AnyGame,
    home: &Path,
    lookup: &mut Lookup,
) -> Result<(), String> {
    for entrant in std::iter::once(&mut cell.agent).chain(&mut cell.opponent) {
        let info = game.info().agent(&entrant.kind)?;
        note_revision(&info.name, &mut entrant.revision, info.revision, lookup);
        entrant.counters = info.counters.clone();
        entrant.memoryless = info.memoryless;
        entrant.unseeded = info.unseeded;
        if !entrant.outside {
            continue;
        }

        entrant.params = entrant.params.completed(&info.params);
        entrant.params.folder = home.to_owned();
        let before = std::mem::take(&mut entrant.params.watched);
        let rules = game.rules(&cell.setup).map_err(|problem| problem.message)?;
        let resolved = rules.resolve_agent(&info.name, &mut entrant.params, lookup);
        resolved.map_err(|problem| problem.message)?;

        for (name, digest) in before {
            if entrant.params.watched.get(&name) != Some(&digest) {
                lookup.note(format!("{name} differs from the file that the saved run used"));
            }
        }
    }

    Ok(())
}

fn note_revision(name: &str, saved: &mut u32, present: u32, lookup: &mut Lookup) {
    if *saved != present {
        lookup.note(format!(
            "{name} was at revision {saved} and is now at {present}, so its games may differ"
        ));
        *saved = present;
    }
}
