//! What arena does, as one function for each task: [`run`], [`compare`], [`tune`], [`review`],
//! [`grade`], [`train`], [`replay`], [`merge`], [`estimate`] and [`run_on_slurm`].
//!
//! A task takes what it works on, typed options and a [`TaskContext`], and returns a typed result
//! from which tables come. It prints nothing, and writes only the folders of runs and the
//! checkpoints of training. The command line and the Python package are thin over these functions.
//!
//! ```
//! use arena::Catalogue;
//! use arena::tasks::{self, RunOptions, SpecOptions, SpecSource, TaskContext};
//!
//! let catalogue = Catalogue::standard();
//! let mut listener = ();
//! let mut context = TaskContext::new(&catalogue, &mut listener);
//!
//! let source = SpecSource::Text("game = 'snake'\nruns = 20\nagents = ['cycle']".to_owned());
//! let specs = tasks::plan(&[source], &SpecOptions::default(), &mut context)?;
//! let outcome = tasks::run(&specs, &RunOptions::default(), &mut context)?;
//! assert_eq!(outcome.runs[0].game_count(), 20);
//! # Ok::<(), arena::Error>(())
//! ```

mod compare;
mod estimate;
mod grade;
mod merge;
mod plan;
mod replay;
mod review;
mod run;
mod slurm;
mod train;
mod tune;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

pub use crate::analysis::compare::Requirement;
pub use crate::class::Due;
pub use crate::spec::{CellChoice, SpecOptions};
use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
pub use arena_core::model::Listener;
use arena_core::text::shell;
pub use compare::{CompareOptions, Compared, compare};
pub use estimate::{Forecast, estimate};
pub use grade::{Assignment, Course, CourseOptions, GradeOptions, Graded, grade};
pub use merge::merge;
pub use plan::{PlannedSpec, SpecSource, plan, set_up};
pub use replay::{GameChoice, ReplayOptions, ReplayStart, replay};
pub use review::{Review, ReviewOptions, ReviewedGame, Verdict, review};
pub use run::{
    Detail, Experiment, GameUse, Row, Run, RunOptions, RunOutcome, check_faults, run, run_spec,
};
pub use slurm::{JobArray, SlurmOptions, run_on_slurm, slurm_script};
pub use train::{TrainOptions, TrainedAgent, train};
pub use tune::{
    Gain, GroupResult, KeyImportance, SearchRecord, TuneOptions, Tuned, plan_tuning, tune,
};

/// Holds the folders of runs for which the user names none.
const RESULTS: &str = "results";

/// A cancel flag that is never set.
static NEVER: AtomicBool = AtomicBool::new(false);

/// What every task is given besides its options. None of it changes a result.
pub struct TaskContext<'a> {
    /// The games and agents that specs may name.
    pub catalogue: &'a Catalogue,
    /// Ends the task within a second once it is set.
    pub cancel: &'a AtomicBool,
    /// Hears notes, warnings and progress, on the calling thread.
    pub listener: &'a mut dyn Listener,
    /// How many threads play. 0 means one for each core.
    pub threads: usize,
}

impl<'a> TaskContext<'a> {
    /// A context that uses every core, and is never cancelled.
    pub fn new(catalogue: &'a Catalogue, listener: &'a mut dyn Listener) -> Self {
        Self { catalogue, cancel: &NEVER, listener, threads: 0 }
    }

    /// Whether `cancel` is set.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(SeqCst)
    }
}

/// Where a task saves its games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SaveTo {
    /// Nothing is saved.
    #[default]
    Nowhere,
    /// A folder in `results/`, named after the spec.
    Results,
    /// This folder, or for several specs a subfolder each.
    Folder(PathBuf),
}

/// The command that shows a saved game.
fn replay_command(folder: &Path, cell: usize, run: u64) -> String {
    let folder = folder.to_string_lossy();
    format!("arena replay {} --cell {cell} --run {run}", shell::quote(&folder))
}

/// Fails with a copy of what ended some work early, if anything did.
fn check_failure(failure: Option<&Error>) -> Result<(), Error> {
    match failure {
        Some(Error::Interrupted) => Err(Error::Interrupted),
        Some(failure) => Err(Error::Failed(failure.to_string())),
        None => Ok(()),
    }
}

fn results_folder(name: &str) -> PathBuf {
    Path::new(RESULTS).join(name)
}
