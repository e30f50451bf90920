//! The step before the tasks that play: from specs and saved runs to checked plans.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Defined, Error};
use itertools::Itertools;

use super::TaskContext;
use crate::spec::{self, AdHocCell, Override, Plan, SpecFile, SpecOptions};
use crate::store;

/// Where a spec comes from.
#[derive(Clone, Debug)]
pub enum SpecSource {
    /// A spec's file, or the folder of a saved run that is to be played again.
    Path(PathBuf),
    /// A spec's text. Paths in it are relative to the working folder, and its name is by default
    /// that of its game.
    Text(String),
}

/// A checked spec.
#[derive(Clone)]
pub struct PlannedSpec {
    /// Its file, or its saved run.
    pub path: PathBuf,
    /// Its cells.
    pub plan: Arc<Plan>,
}

/// Checks every spec, and passes on its notes.
pub fn plan(
    sources: &[SpecSource],
    options: &SpecOptions,
    context: &mut TaskContext,
) -> Result<Vec<PlannedSpec>, Error> {
    let files = sources.iter().filter(|source| source.saved_run().is_none());
    let files: Vec<_> = files.map(SpecSource::read).try_collect()?;
    let mut new_plans = Vec::new().into_iter();
    if !files.is_empty() {
        new_plans = spec::plan_all(context.catalogue, &files, options)?.into_iter();
    }

    let mut specs = Vec::new();
    for source in sources {
        let plan = match source.saved_run() {
            Some(folder) => {
                let saved = store::playable_plan(folder)?;
                spec::replan(context.catalogue, saved, folder, options)?
            }
            None => new_plans.next().expect("each file has a plan"),
        };

        specs.push(PlannedSpec { path: source.path().to_owned(), plan: Arc::new(plan) });
    }

    for note in specs.iter().flat_map(|spec| &spec.plan.notes).unique() {
        context.listener.note(note);
    }
    Ok(specs)
}

impl SpecSource {
    /// The folder, if it is a saved run.
    pub fn saved_run(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => store::run_folder(path),
            Self::Text(_) => None,
        }
    }

    /// The spec's text.
    pub fn read(&self) -> Result<SpecFile, Error> {
        match self {
            Self::Path(path) => SpecFile::read(path),
            Self::Text(text) => Ok(SpecFile { path: self.path().to_owned(), text: text.clone() }),
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Text(_) => Path::new(SpecFile::NO_PATH),
        }
    }
}

/// The rules of `G` under a set-up that is checked as a spec's is, for tests and own loops.
///
/// ```
/// let snake: arena::games::snake::Snake = arena::set_up(&["size=6"])?;
/// assert_eq!(snake.area(), 36);
/// # Ok::<(), arena::Error>(())
/// ```
pub fn set_up<G: Defined>(keys: &[&str]) -> Result<G, Error> {
    let changes = keys.iter().map(|key| Override::from_flag(key, &format!("setup.{key}")));
    let changes = changes.collect::<Result<Vec<_>, _>>()?;

    let definition = G::definition();
    let game =
        Catalogue::empty().with_definition(definition.clone()).game(&definition.facts().name)?;
    let setup = AdHocCell::resolve(&*game, &[], None, &changes, false)?.setup;
    definition.build(&setup).map_err(|problem| Error::Usage(problem.to_string()))
}
