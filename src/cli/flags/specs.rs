//! The arguments that name specs and change them.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::spec::Override;
use arena_lab::tasks::{self, Listener, PlannedSpec, SpecOptions, SpecSource, TaskContext};

use super::wildcards;

#[derive(clap::Args)]
pub(crate) struct SpecArgs {
    /// TOML specs, or the folders of saved runs; `arena init` prints one to start from
    #[arg(value_name = "SPEC", required = true)]
    pub paths: Vec<PathBuf>,
    /// Games in each cell, in place of the spec's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    runs: Option<String>,
    /// The seed, in place of the spec's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Change a key of the spec: setup.size=12, agent.depth=[2,3], opponent.depth=1, stop.width=0.02
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Fail if a maze is not installed, where a bundled one would stand in for it
    #[arg(long)]
    strict_layouts: bool,
    /// Measure and save the time and the nodes of each move
    #[arg(long)]
    cost: bool,
    /// Run students' code, and any agent that a spec's `each` finds, outside the sandbox
    #[arg(long)]
    no_sandbox: bool,
}

impl SpecArgs {
    /// These arguments again, with full paths, for a process that starts elsewhere.
    pub fn to_words(&self) -> Result<Vec<String>, Error> {
        let mut words = Vec::new();
        for path in &self.paths {
            words.push(std::path::absolute(path)?.display().to_string());
        }
        if let Some(runs) = &self.runs {
            words.push(format!("--runs={runs}"));
        }
        if let Some(seed) = &self.seed {
            words.push(format!("--seed={seed}"));
        }
        for change in &self.set {
            words.push(format!("--set={change}"));
        }
        if self.strict_layouts {
            words.push("--strict-layouts".to_owned());
        }
        if self.cost {
            words.push("--cost".to_owned());
        }
        if self.no_sandbox {
            words.push("--no-sandbox".to_owned());
        }
        Ok(words)
    }

    pub fn sources(&self) -> Vec<SpecSource> {
        wildcards::expand(&self.paths).into_iter().map(SpecSource::Path).collect()
    }

    pub fn options(&self) -> Result<SpecOptions, Error> {
        let mut overrides = parse_overrides(&self.set)?;
        for (key, value) in [("runs", &self.runs), ("seed", &self.seed)] {
            if let Some(value) = value {
                let flag = format!("--{key} {value}");
                overrides.push(Override::from_flag(&flag, &format!("{key}={value}"))?);
            }
        }
        Ok(SpecOptions {
            overrides,
            strict_layouts: self.strict_layouts,
            cost: self.cost,
            no_sandbox: self.no_sandbox,
        })
    }

    /// Checks every spec, and passes on its notes.
    pub fn plan(
        &self,
        catalogue: &Catalogue,
        listener: &mut dyn Listener,
    ) -> Result<Vec<PlannedSpec>, Error> {
        tasks::plan(&self.sources(), &self.options()?, &mut TaskContext::new(catalogue, listener))
    }
}

/// Reads the values of `--set`.
pub(crate) fn parse_overrides(texts: &[String]) -> Result<Vec<Override>, Error> {
    texts.iter().map(|text| Override::parse(text)).collect()
}
