//! `arena grade`.

use std::path::{Path, PathBuf};

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::analysis::tables;
use arena_lab::class::Roster;
use arena_lab::tasks::{Assignment, CourseOptions, Due, GradeOptions, TaskContext};
use arena_report::export::CSV;
use arena_report::output::{Destination, Output, OutputOptions, StudentPages};

use crate::CS188_ADAPTER;
use crate::cli::console::{self, Console};
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::specs::SpecArgs;
use crate::cli::flags::work::WorkArgs;
use crate::cli::signals::Interrupt;
use crate::cli::stdout;

/// Mark a class, by a course's autograder or by specs that have [[marks]]
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena grade multiagent --submissions class.zip      The marks of that project's autograder
  arena grade snake.toml -o marks.xlsx --pages pages  By [[marks]], with a private page for each
  arena grade snake.toml --resume                     Mark only new and changed work
  arena grade snake.toml --roster in.csv -o out.csv   A file for Canvas or Moodle to import

An agent's fault is a result here, so it exits with 0 once the gradebook is written.")]
#[command(mut_arg("format", output::without_charts))]
#[command(mut_arg("paths", |paths| paths.help("The folder of a CS188 project, or TOML specs")))]
pub(crate) struct Args {
    #[command(flatten)]
    specs: SpecArgs,
    /// For a project: the class's work, as a folder or a zip [default: the project's own files]
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
    /// For a project: the time for each question of each student [default: 300]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    timeout: Option<f64>,
    /// The gradebook that Canvas or Moodle exports; a CSV file at -o is then that, with the marks
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's assignment [default: the one named as the project or spec, or else a new one]
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Work after this is late, where a download gives times: 2025-03-01 or "2025-03-01 17:00"
    #[arg(long, value_name = "TIME")]
    due: Option<Due>,
    /// Write each student a page into this folder, with their own results and no one else's
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
    /// Save the marks and the games to subfolders of this one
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
        let course_options = CourseOptions {
            submissions: self.submissions.clone(),
            timeout: self.timeout,
            shows_strength: self.pages.is_some(),
            adapter: CS188_ADAPTER,
        };
        let mut context = TaskContext::new(catalogue, &mut console);
        let assignment = Assignment::plan(
            &self.specs.sources(),
            &self.specs.options()?,
            course_options,
            &mut context,
        )?;
        let read_roster =
            |path: &Path| Roster::read(path, self.column.as_deref(), &assignment.title());
        let mut roster = self.roster.as_deref().map(read_roster).transpose()?;
        let (output, filled_roster) = self.open_outputs()?;
        if output.has_headings() {
            output.check_headings(assignment.columns(&context)?)?;
        }
        let pages = self.pages.as_deref().map(StudentPages::open).transpose()?;

        let folder = (!self.work.no_save).then_some(self.out);
        let options = GradeOptions { folder, resume: self.work.resume, due: self.due };
        let interrupt = Interrupt::catch();
        let mut context = self.work.context(catalogue, &mut console, &interrupt);
        let graded = assignment.grade(&options, &mut context)?;
        drop(interrupt);

        if graded.failure.is_some() {
            let next = if self.work.no_save { "" } else { "; add --resume to go on" };
            console::say("stopped", &format!("the work is unfinished, so nothing is marked{next}"));
        }
        let mut gradebook = graded.gradebook()?;
        if let Some(roster) = &mut roster {
            gradebook.enter_into(roster, &mut console);
            if let Some(destination) = filled_roster {
                destination.write(|out| roster.write(out))?;
            }
        }
        output.write_report(&tables::gradebook::gradebook(&gradebook))?;
        if let Some(pages) = pages {
            pages.write(&gradebook, &mut TaskContext::new(catalogue, &mut console))?;
        }
        Ok(())
    }

    /// Where the gradebook goes, and where the roster does. If that takes the file, the gradebook
    /// is printed, as only it tells of problems and late work.
    fn open_outputs(&self) -> Result<(Output, Option<Destination>), Error> {
        let options = self.output.options();
        let output = options.open_for_table()?;
        let takes_roster = self.roster.is_some() && output.format == &CSV;
        let Some(path) = options.path.filter(|_| takes_roster) else { return Ok((output, None)) };

        drop(output);
        let printed = OutputOptions {
            width: stdout::terminal_width(),
            wording: options.wording,
            ..OutputOptions::default()
        };
        Ok((printed.open_for_table()?, Some(Destination::file(&path)?)))
    }
}
