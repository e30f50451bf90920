//! From a spec to a saved run.

mod examples;
mod library;
mod long_runs;
mod run;
mod saved_runs;
mod slurm;
mod specs;
mod tasks;
mod user_files;
