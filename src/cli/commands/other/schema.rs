//! `arena schema`.

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::spec;

use crate::cli::stdout::print;

/// Print a JSON Schema of specs, with which editors complete and check them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  arena schema > arena.schema.json
  Then start a spec with the line `#:schema ./arena.schema.json`.")]
pub(crate) struct Args {}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        print(&format!("{:#}\n", spec::schema(catalogue)))
    }
}
