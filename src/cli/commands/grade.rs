//! `arena grade`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::grading::{self, Gradebook};
use arena_lab::spec::Plan;
use arena_lab::store::{AtomicFile, Folder, Results};
use arena_lab::tasks::{self, Experiment, Listener};
use arena_report::pages::Replayer;

use crate::cli::console::{self, Console};
use crate::cli::output::{self, OutputArgs};
use crate::cli::signals::Interrupt;
use crate::cli::specs::SpecArgs;
use crate::cli::work::WorkArgs;

/// The longest that one page waits for games to be played again.
const REPLAY_TIME: Duration = Duration::from_secs(10);
const MAX_FILE_NAME_CHARS: usize = 60;

/// Play specs that have [[marks]], and print a gradebook
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena grade q1.toml q5.toml                              One row an agent, one column a spec
  arena grade q1.toml q5.toml -o marks.xlsx --pages pages  With a private page for each
  arena grade q1.toml q5.toml --resume                     Play only new and changed work

An agent's fault is a result here, so it exits with 0 once the gradebook is written.")]
#[command(mut_arg("format", output::without_charts))]
pub(crate) struct Args {
    #[command(flatten)]
    specs: SpecArgs,
    /// Write each agent a page into this folder, with its own results and no one else's
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
    /// Save each spec's games to a subfolder of this one
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let mut console = Console::new(self.work.quiet);
        let plans: Vec<_> =
            self.specs.plan(catalogue, &mut console)?.into_iter().map(Arc::new).collect();
        check(&plans, &self.specs.paths)?;

        let output = self.output.open()?;
        if let Some(pages) = &self.pages {
            // A folder that cannot be written is found now, and not after the games.
            AtomicFile::create(&pages.join("page.html"))?;
        }

        // The texts of faults are read back from a run's folder, so there always is one.
        let scratch = self.work.no_save.then(tempfile::tempdir).transpose()?;
        let home = scratch.as_ref().map_or(&*self.out, |scratch| scratch.path());
        let folders = plans.iter().map(|plan| Folder::lock(&home.join(&plan.name)));
        let folders = folders.collect::<Result<Vec<_>, _>>()?;

        let interrupt = Interrupt::catch();
        let mut runs = Vec::new();
        for (plan, folder) in plans.into_iter().zip(folders) {
            let path = folder.path().to_owned();
            let run = Experiment::of_plan(catalogue, plan)
                .threads(self.work.threads())
                .save_in(Some(folder))
                .resume(self.work.resume)
                .keep_games(true)
                .cancel_on(interrupt.flag())
                .listener(&mut WithoutFaults(&mut console))
                .run()?;
            console.clear();

            if let Some(failure) = run.failure {
                let next = if self.work.no_save { "" } else { "; add --resume to go on" };
                console::say("stopped", &format!("games are missing, so nothing is marked{next}"));
                return Err(failure);
            }
            grading::check_playable(&run.results)?;
            runs.push(Results { folder: Some(path), ..run.results });
        }
        drop(interrupt);

        let gradebook = Gradebook::new(&runs)?;
        output.write(&arena_lab::analysis::tables::gradebook::gradebook(&gradebook))?;
        self.pages.map_or(Ok(()), |pages| write_pages(&gradebook, &pages, catalogue, &mut console))
    }
}

fn check(plans: &[Arc<Plan>], paths: &[PathBuf]) -> Result<(), Error> {
    let mut columns = HashSet::from(grading::OWN_COLUMNS.map(str::to_owned));
    for (plan, path) in plans.iter().zip(paths) {
        let path = path.display();
        let name = &*plan.name;
        if plan.marks.is_empty() {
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

/// The gradebook tells of the agents' faults, so they need not scroll past as well.
struct WithoutFaults<'a>(&'a mut Console);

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
}

fn write_pages(
    gradebook: &Gradebook,
    folder: &Path,
    catalogue: &Catalogue,
    console: &mut Console,
) -> Result<(), Error> {
    let replay = |results: &Results, cell, run, limit| {
        Ok(tasks::replay_within(catalogue, results, cell, run, limit)?.0)
    };
    let replayer = Replayer { replay: &replay, time: REPLAY_TIME };

    let mut taken = HashSet::new();
    for student in &gradebook.students {
        let file = AtomicFile::create(&folder.join(file_name(&student.name, &mut taken)))?;
        file.write(|out| arena_report::pages::student_page(student, &replayer, out))?;
    }

    let pages = words::counted(gradebook.students.len() as u64, "page");
    console.note(&format!("wrote {pages} to {}", folder.display()));
    Ok(())
}

/// A name that any system takes, and that no other page has in any letter case.
fn file_name(agent: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -_.()'".contains(c) { c } else { '_' };
    let stem: String = agent.chars().map(safe).take(MAX_FILE_NAME_CHARS).collect();
    let stem = Some(stem.trim_matches(['.', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("_");

    let numbered = (2..).map(|number| format!("{stem}-{number}.html"));
    let mut names = std::iter::once(format!("{stem}.html")).chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
