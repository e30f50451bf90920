//! `report` and `replay` on a run that is in memory, for the Python package.

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::tasks::Run;
use clap::Parser;

use super::commands::Command;

/// Does what `arena report` or `arena replay` would do with `flags` on the run's folder. The run
/// need not have one.
pub fn export(
    catalogue: &Catalogue,
    run: &Run,
    command: &str,
    flags: &[String],
) -> Result<(), Error> {
    let words = ["arena", command, "DIR"].into_iter().chain(flags.iter().map(String::as_str));
    let refused = |error: clap::Error| {
        let text = error.to_string();
        let cause = text.split("\nUsage:").next().unwrap_or_default();
        Error::Usage(cause.trim_start_matches("error:").trim().to_owned())
    };

    match Command::try_parse_from(words).map_err(refused)? {
        Command::Report(args) => args.write(catalogue, std::slice::from_ref(&run.results)),
        Command::Replay(args) => args.show(catalogue, &run.results),
        _ => Err(Error::Usage(format!("`{command}` is neither `report` nor `replay`"))),
    }
}
