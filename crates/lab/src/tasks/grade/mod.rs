//! The `grade` task: marks a class, by specs that have `[[marks]]` or by a course's autograder.

mod course;
mod seed;

use std::collections::HashSet;
use std::path::PathBuf;

use arena_core::model::Error;
pub use course::{Course, CourseOptions};
use itertools::Itertools;
use tempfile::TempDir;

use super::run::play::{PlayOptions, Storage, play};
use super::{Listener, PlannedSpec, SpecOptions, SpecSource, TaskContext, check_failure, plan};
use crate::analysis::grading::{self, Gradebook};
use crate::analysis::tables::gradebook;
use crate::class::{self, Due};
use crate::spec::HeadedColumns;
use crate::store::{Folder, Results, Shard};
use crate::table::Column;

/// How the marks and the games behind them are kept.
#[derive(Clone, Debug, Default)]
pub struct GradeOptions {
    /// Gets a subfolder for each spec or course. Without it nothing is saved.
    pub folder: Option<PathBuf>,
    /// Keeps what is saved, and marks only new and changed work.
    pub resume: bool,
    /// Decides who is late, where a download gives times.
    pub due: Option<Due>,
}

/// What gives the points.
pub enum Assignment {
    /// The `[[marks]]` of specs.
    Specs(Vec<PlannedSpec>),
    /// The autograder of a course's project.
    Course(Course),
}

impl Assignment {
    /// Checks the sources, which are one project's folder or else specs.
    pub fn plan(
        sources: &[SpecSource],
        options: &SpecOptions,
        course_options: CourseOptions,
        context: &mut TaskContext,
    ) -> Result<Self, Error> {
        let mut courses = sources.iter().filter_map(Course::folder_of);
        let refuse = |message: &str| Err(Error::Usage(message.to_owned()));
        match courses.next() {
            Some(_) if sources.len() > 1 => {
                refuse("a project is marked by itself; name only its folder")
            }
            Some(folder) => Ok(Self::Course(Course::new(folder, course_options, options)?)),
            None if course_options.submissions.is_some() || course_options.timeout.is_some() => {
                refuse(
                    "--submissions and --timeout are for a project, which is a folder with \
                 autograder.py; a spec names its class with `each`",
                )
            }
            None => {
                // Marks on a stand-in maze would pass for marks on the real one.
                let options = SpecOptions { strict_layouts: true, ..options.clone() };
                Ok(Self::Specs(plan(sources, &options, context)?))
            }
        }
    }

    /// What a roster calls it.
    pub fn title(&self) -> String {
        match self {
            Self::Specs(specs) => specs.iter().map(|spec| &spec.plan.name).join(" + "),
            Self::Course(course) => course.name(),
        }
    }

    /// The columns that its gradebook may have. A course's autograder is started to list them.
    pub fn columns(&self, context: &TaskContext) -> Result<HeadedColumns, Error> {
        let of_questions = match self {
            Self::Specs(specs) => {
                specs.iter().map(|spec| Column::number(&spec.plan.name)).collect()
            }
            Self::Course(course) => course.columns(context)?,
        };
        Ok(HeadedColumns::of(&of_questions).with(&gradebook::own_columns()))
    }

    /// Marks every student.
    pub fn grade(
        &self,
        options: &GradeOptions,
        context: &mut TaskContext,
    ) -> Result<Graded, Error> {
        match self {
            Self::Specs(specs) => grade(specs, options, context),
            Self::Course(course) => course.grade(options, context),
        }
    }
}

/// What is behind a gradebook.
pub struct Graded {
    /// One for each spec that was played to its end.
    pub runs: Vec<Results>,
    /// What ended the work early. An agent's fault does not: it is a result.
    pub failure: Option<Error>,
    /// An autograder's marks. The runs then only show the agents' strength.
    autograded: Option<Gradebook<'static>>,
    due: Option<Due>,
    folder: PathBuf,
    /// Holds the runs that are not saved, as the texts of faults are read from a run's folder.
    _temporary: Option<TempDir>,
}

impl Graded {
    /// With nothing marked yet.
    fn new(options: &GradeOptions) -> Result<Self, Error> {
        let (folder, temporary) = match &options.folder {
            Some(folder) => (folder.clone(), None),
            None => {
                let temporary = tempfile::tempdir()?;
                (temporary.path().to_owned(), Some(temporary))
            }
        };
        let due = options.due.clone();
        Ok(Self {
            runs: Vec::new(),
            failure: None,
            autograded: None,
            due,
            folder,
            _temporary: temporary,
        })
    }

    /// Every student's marks. It fails if some are missing.
    pub fn gradebook(&self) -> Result<Gradebook<'_>, Error> {
        check_failure(self.failure.as_ref())?;
        let mut book = match &self.autograded {
            Some(book) => book.clone().with_games(&self.runs, class::file_stem)?,
            None => Gradebook::of_runs(&self.runs)?,
        };
        if let Some(due) = &self.due {
            book.set_deadline(due);
        }
        Ok(book)
    }
}

/// Plays the specs, each of which is a column of the gradebook.
pub fn grade(
    specs: &[PlannedSpec],
    options: &GradeOptions,
    context: &mut TaskContext,
) -> Result<Graded, Error> {
    check_marks(specs)?;
    play_specs(specs, options, context)
}

fn play_specs(
    specs: &[PlannedSpec],
    options: &GradeOptions,
    context: &mut TaskContext,
) -> Result<Graded, Error> {
    let mut graded = Graded::new(options)?;
    let folders = specs.iter().map(|spec| Folder::lock(&graded.folder.join(&spec.plan.name)));
    let folders: Vec<_> = folders.try_collect()?;

    let mut listener = WithoutFaults(context.listener);
    let mut context = TaskContext { listener: &mut listener, ..*context };
    for (spec, folder) in specs.iter().zip(folders) {
        let path = folder.path().to_owned();
        let mut plan = spec.plan.clone();
        seed::hide(&mut plan, &path, context.listener)?;
        let play_options = PlayOptions {
            storage: Storage::Folder(folder),
            shard: Shard::WHOLE,
            resume: options.resume,
            keep_games: true,
        };
        let played = play(plan, play_options, &mut context)?;
        context.listener.progress_ended();
        if played.failure.is_some() {
            graded.failure = played.failure;
            break;
        }

        if !spec.plan.marks.is_empty() {
            grading::check_playable(&played.results)?;
        }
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

    fn time_left(&mut self, time: std::time::Duration) {
        self.0.time_left(time);
    }

    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.0.progress(done, total, task);
    }

    fn progress_ended(&mut self) {
        self.0.progress_ended();
    }
}
