//! Where plans come from: spec files, and the folders of saved runs.

use std::path::{Path, PathBuf};

use arena_core::catalogue::Catalogue;
use arena_core::model::{Defined, Error};

use crate::spec::{self, Options, Override, Plan, Single, Source};
use crate::store;

/// A plan for each path, which is a spec or a saved run.
pub fn plan_paths(
    catalogue: &Catalogue,
    paths: &[PathBuf],
    options: &Options,
) -> Result<Vec<Plan>, Error> {
    let files = paths.iter().filter(|path| store::run_folder(path).is_none());
    let sources = files.map(|path| Source::read(path)).collect::<Result<Vec<_>, _>>()?;
    let mut of_specs = if sources.is_empty() {
        Vec::new().into_iter()
    } else {
        spec::plan_all(catalogue, &sources, options)?.into_iter()
    };

    let plan = |path: &PathBuf| match store::run_folder(path) {
        Some(folder) => plan_again(catalogue, folder, options),
        None => Ok(of_specs.next().expect("each spec has a plan")),
    };
    paths.iter().map(plan).collect()
}

fn plan_again(catalogue: &Catalogue, folder: &Path, options: &Options) -> Result<Plan, Error> {
    spec::renew(catalogue, store::playable_plan(folder)?, folder, options)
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
    let setup = Single::resolve(&*game, &[], None, &changes, false)?.setup;
    definition.build(&setup).map_err(|problem| Error::Usage(problem.to_string()))
}
