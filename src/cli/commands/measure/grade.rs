//! `arena grade`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::analysis::tables;
use arena_lab::tasks::{self, GradeOptions, TaskContext};
use arena_report::output::StudentPages;

use crate::cli::console::{self, Console};
use crate::cli::flags::output::{self, OutputArgs};
use crate::cli::flags::specs::SpecArgs;
use crate::cli::flags::work::WorkArgs;
use crate::cli::signals::Interrupt;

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
        let specs = self.specs.plan(catalogue, &mut console)?;
        let output = self.output.options().open_for_table()?;
        let pages = self.pages.as_deref().map(StudentPages::open).transpose()?;

        let folder = (!self.work.no_save).then_some(self.out);
        let options = GradeOptions { folder, resume: self.work.resume };
        let interrupt = Interrupt::catch();
        let mut context = self.work.context(catalogue, &mut console, &interrupt);
        let graded = tasks::grade(&specs, &options, &mut context)?;
        drop(interrupt);

        if graded.failure.is_some() {
            let next = if self.work.no_save { "" } else { "; add --resume to go on" };
            console::say("stopped", &format!("games are missing, so nothing is marked{next}"));
        }
        let gradebook = graded.gradebook()?;
        output.write_report(&tables::gradebook::gradebook(&gradebook))?;
        if let Some(pages) = pages {
            pages.write(&gradebook, &mut TaskContext::new(catalogue, &mut console))?;
        }
        Ok(())
    }
}
