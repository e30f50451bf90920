//! A spec and its keywords, as the tasks that play are given them.

use std::path::PathBuf;

use arena::tasks::{SaveTo, SpecOptions, SpecSource};
use arena_lab::spec::Override;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::keywords::exception;
use crate::convert::{to_settings, to_spec, whole};

/// A spec's keys, or the path of a spec or of a saved run.
#[derive(FromPyObject)]
pub enum Spec<'py> {
    Keys(Bound<'py, PyDict>),
    File(PathBuf),
}

impl Spec<'_> {
    pub fn source(self) -> PyResult<SpecSource> {
        Ok(match self {
            Self::Keys(keys) => SpecSource::Text(to_spec(&keys)?),
            Self::File(path) => SpecSource::Path(path),
        })
    }
}

/// `PlayOptions` of `_spec.py`.
#[derive(FromPyObject)]
pub struct PlayOptions<'py> {
    /// They replace keys at the top of the spec.
    changes: Bound<'py, PyDict>,
    threads: i128,
    pub out: Option<PathBuf>,
    pub resume: bool,
    sandbox: bool,
}

impl PlayOptions<'_> {
    pub fn spec_options(&self) -> PyResult<SpecOptions> {
        Ok(SpecOptions {
            overrides: overrides("", &self.changes)?,
            no_sandbox: !self.sandbox,
            ..SpecOptions::default()
        })
    }

    pub fn threads(&self) -> PyResult<usize> {
        whole("threads", self.threads)
    }

    pub fn save_to(&self) -> SaveTo {
        self.out.clone().map_or(SaveTo::Nowhere, SaveTo::Folder)
    }
}

/// A change for each key that is not `None`, in the table that `prefix` names, such as `agent.`.
pub fn overrides(prefix: &str, keys: &Bound<'_, PyDict>) -> PyResult<Vec<Override>> {
    // Errors name the key, so no flag need stand before them.
    let read = |change| Override::from_flag("", &format!("{prefix}{change}")).map_err(exception);
    to_settings(keys)?.into_iter().map(read).collect()
}
