//! The `grade` task: plays specs that have `[[marks]]`, for a gradebook.

use std::collections::HashSet;
use std::path::PathBuf;

use arena_core::model::Error;
use itertools::Itertools;
use tempfile::TempDir;

use super::run::play::{PlayOptions, Storage, play};
use super::{Listener, PlannedSpec, TaskContext};
use crate::analysis::grading::{self, Gradebook};
use crate::store::{Folder, Results, Shard};

/// How the games behind the marks are kept.
#[derive(Clone, Debug, Default)]
pub struct GradeOptions {
    /// Gets a subfolder for each spec. Without it nothing is saved.
    pub folder: Option<PathBuf>,
    /// Keeps the saved games, and plays only new and changed work.
    pub resume: bool,
}

/// The games behind a gradebook.
pub struct Graded {
    /// One for each spec that was played to its end.
    pub runs: Vec<Results>,
    /// What ended the games early. An agent's fault does not: it is a result.
    pub failure: Option<Error>,
    /// Holds the runs that are not saved, as the texts of faults are read from a run's folder.
    _temporary: Option<TempDir>,
}

impl Graded {
    /// Every agent's marks. It fails if games are missing.
    pub fn gradebook(&self) -> Result<Gradebook<'_>, Error> {
        match &self.failure {
            Some(Error::Interrupted) => Err(Error::Interrupted),
            Some(failure) => Err(Error::Failed(failure.to_string())),
            None => Gradebook::new(&self.runs),
        }
    }
}

/// Plays the specs, each of which is a column of the gradebook.
pub fn grade(
    specs: &[PlannedSpec],
    options: &GradeOptions,
    context: &mut TaskContext,
) -> Result<Graded, Error> {
    check_marks(specs)?;
    let (root, temporary) = match &options.folder {
        Some(folder) => (folder.clone(), None),
        None => {
            let temporary = tempfile::tempdir()?;
            (temporary.path().to_owned(), Some(temporary))
        }
    };
    let folders = specs.iter().map(|spec| Folder::lock(&root.join(&spec.plan.name)));
    let folders: Vec<_> = folders.try_collect()?;

    let mut listener = WithoutFaults(context.listener);
    let mut context = TaskContext { listener: &mut listener, ..*context };
    let mut graded = Graded { runs: Vec::new(), failure: None, _temporary: temporary };
    for (spec, folder) in specs.iter().zip(folders) {
        let path = folder.path().to_owned();
        let play_options = PlayOptions {
            storage: Storage::Folder(folder),
            shard: Shard::WHOLE,
            resume: options.resume,
            keep_games: true,
        };
        let played = play(spec.plan.clone(), play_options, &mut context)?;
        context.listener.progress_ended();
        if played.failure.is_some() {
            graded.failure = played.failure;
            break;
        }

        grading::check_playable(&played.results)?;
        graded.runs.push(Results { folder: Some(path), ..played.results });
    }
    Ok(graded)
}

/// Fails unless each spec gives points, under a name of its own.
fn check_marks(specs: &[PlannedSpec]) -> Result<(), Error> {
    let mut columns = HashSet::from(grading::OWN_COLUMNS.map(str::to_owned));
    for spec in specs {
        let path = spec.path.display();
        let name = &spec.plan.name;
        if spec.plan.marks.is_empty() {
            return Err(Error::Usage(format!(
                "{path} gives no points; add [[marks]] with a `figure` and `at_least`, such as \
                 figure = \"avg_score\" and at_least = [500, 1000]"
            )));
        }
        if !columns.insert(name.to_lowercase()) {
            return Err(Error::Usage(format!(
                "the gradebook already has a column `{name}`; give {path} another `name`"
            )));
        }
    }
    Ok(())
}

/// The gradebook tells of the agents' faults, so the listener need not hear them as well.
struct WithoutFaults<'a>(&'a mut dyn Listener);

impl Listener for WithoutFaults<'_> {
    fn note(&mut self, note: &str) {
        self.0.note(note);
    }

    fn warn(&mut self, warning: &str) {
        self.0.warn(warning);
    }

    fn fault(&mut self, _: &str) {}

    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.0.progress(done, total, task);
    }

    fn progress_ended(&mut self) {
        self.0.progress_ended();
    }
}
