//! The flags of `arena run` that send it to a Slurm cluster.

use arena_core::model::Error;
use arena_lab::store::Shard;
use arena_lab::tasks::JobArray;

use super::specs::SpecArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Slurm")]
pub(crate) struct SlurmArgs {
    /// Play as a job array of N shards, with -j cores each, then merge them; N%M runs M at a time
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "no_save"], value_parser = parse_size)]
    slurm: Option<ArraySize>,
    /// Options for sbatch, such as "--partition=short --time=30"
    #[arg(long, value_name = "OPTIONS", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Print the batch script, and submit nothing
    #[arg(long, requires = "slurm")]
    pub dry_run: bool,
}

/// How many shards there are, and how many may run at a time.
#[derive(Clone, Copy)]
struct ArraySize {
    count: u64,
    throttle: Option<u64>,
}

fn parse_size(text: &str) -> Result<ArraySize, Error> {
    Ok(match text.split_once('%') {
        Some((count, throttle)) => {
            ArraySize { count: parse_count(count)?, throttle: Some(parse_count(throttle)?) }
        }
        None => ArraySize { count: parse_count(text)?, throttle: None },
    })
}

fn parse_count(text: &str) -> Result<u64, Error> {
    let most = Shard::MAX_COUNT;
    text.parse().ok().filter(|count| (1..=most).contains(count)).ok_or_else(|| {
        Error::Usage(format!("give 1 to {most} shards, such as 8, or 100%10 for ten at a time"))
    })
}

/// The words that started arena. Inside Python these are the interpreter and its script or module.
fn program() -> Result<Vec<String>, Error> {
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let words: Vec<_> = words.take_while(|word| word != "run").collect();
    if words.len() > 1 {
        return Ok(words);
    }

    let path = std::env::current_exe()
        .map_err(|error| Error::Failed(format!("cannot tell where arena is: {error}")))?;
    Ok(vec![path.display().to_string()])
}

impl SlurmArgs {
    /// The job array, if one is asked for.
    pub fn array(&self, specs: &SpecArgs, threads: Option<u16>) -> Result<Option<JobArray>, Error> {
        let Some(ArraySize { count, throttle }) = self.slurm else { return Ok(None) };
        if specs.paths.len() > 1 {
            return Err(Error::Usage(
                "--slurm takes one spec; submit each with a command of its own".to_owned(),
            ));
        }

        let options = shell_words::split(&self.sbatch.join(" "))
            .map_err(|error| Error::Usage(format!("--sbatch: {error}")))?;
        if options.first().is_some_and(|word| !word.starts_with('-')) {
            return Err(Error::Usage(
                "--sbatch takes options with their dashes, such as --sbatch=--time=30".to_owned(),
            ));
        }
        if options.iter().any(|word| word.starts_with("--array") || word.starts_with("-a")) {
            return Err(Error::Usage(
                "--sbatch: arena sets --array itself; give --slurm the number of shards, or N%M for M at a time"
                    .to_owned(),
            ));
        }

        Ok(Some(JobArray {
            count,
            throttle,
            program: program()?,
            cores: threads.unwrap_or(1).max(1),
            options,
            arguments: specs.to_words()?,
        }))
    }
}
