//! The arguments that name specs and change them.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::spec::{Options, Override, Plan};
use arena_lab::tasks::{self, Listener};

#[derive(clap::Args)]
pub(super) struct SpecArgs {
    /// TOML specs, or the folders of saved runs; `arena init` prints one to start from
    #[arg(value_name = "SPEC", required = true)]
    pub paths: Vec<PathBuf>,
    /// Games in each cell, in place of the spec's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    runs: Option<String>,
    /// The seed, in place of the spec's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Change a key: setup.size=12, agent.depth=[2,3], opponent.depth=1, stop.width=0.02
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Refuse to play a stand-in for a maze that is not installed
    #[arg(long)]
    strict_layouts: bool,
    /// Measure and save the time and the nodes of each move
    #[arg(long)]
    cost: bool,
}

impl SpecArgs {
    /// These arguments again, with full paths, for a process that starts elsewhere.
    pub fn to_words(&self) -> Result<Vec<String>, Error> {
        let paths =
            self.paths.iter().map(|path| Ok(std::path::absolute(path)?.display().to_string()));
        let mut words = paths.collect::<Result<Vec<_>, Error>>()?;
        words.extend(self.runs.iter().map(|runs| format!("--runs={runs}")));
        words.extend(self.seed.iter().map(|seed| format!("--seed={seed}")));
        words.extend(self.set.iter().map(|change| format!("--set={change}")));
        words.extend(self.strict_layouts.then(|| "--strict-layouts".to_owned()));
        words.extend(self.cost.then(|| "--cost".to_owned()));
        Ok(words)
    }

    pub fn options(&self) -> Result<Options, Error> {
        let mut overrides = parse_overrides(&self.set)?;
        for (key, value) in [("runs", &self.runs), ("seed", &self.seed)] {
            if let Some(value) = value {
                overrides.push(Override::from_flag(
                    &format!("--{key} {value}"),
                    &format!("{key}={value}"),
                )?);
            }
        }

        Ok(Options { overrides, strict_layouts: self.strict_layouts })
    }

    /// Checks every spec, and passes on its notes.
    pub fn plan(
        &self,
        catalogue: &Catalogue,
        listener: &mut dyn Listener,
    ) -> Result<Vec<Plan>, Error> {
        let mut plans = tasks::plan_paths(catalogue, &self.paths, &self.options()?)?;

        plans.iter_mut().for_each(|plan| plan.cost = self.cost);

        let mut notes: Vec<&String> = Vec::new();
        for note in plans.iter().flat_map(|plan| &plan.notes) {
            if !notes.contains(&note) {
                listener.note(note);
                notes.push(note);
            }
        }

        Ok(plans)
    }
}

pub(super) fn parse_overrides(texts: &[String]) -> Result<Vec<Override>, Error> {
    texts.iter().map(|text| Override::parse(text)).collect()
}
