//! Starting cells anew when their programs' files change during a run, but not for ever.

use std::collections::BTreeMap;

use arena_core::model::Listener;

use crate::runner::{Failure, FailureKind, IncidentListener};
use crate::store::{Changes, Results};

/// After so many changes in one run, the cells that a further one touches fail.
const MAX_RESTARTS: u32 = 4;

/// The changes that a run has met so far.
#[derive(Default)]
pub(super) struct Restarts {
    count: u32,
    latest: Changes,
    /// By cell, why it is not started again.
    failures: BTreeMap<usize, Failure>,
}

impl Restarts {
    /// Notes the changes that ended an attempt.
    pub fn add(&mut self, changes: Changes, listener: &mut dyn Listener) {
        self.count += 1;
        if let Some(name) = changes.inputs.keys().next() {
            listener.note(&format!("{name} changed during the run, so its games start again"));
        }
        if self.count > MAX_RESTARTS {
            for (name, cells) in &changes.inputs {
                self.failures.extend(cells.iter().map(|&cell| (cell, keeps_changing(name))));
            }
        }
        self.latest = changes;
    }

    /// What ended the last attempt.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.latest)
    }

    /// Fails the cells whose files have changed too often.
    pub fn fail_unsettled(&self, results: &mut Results, listener: &mut dyn IncidentListener) {
        results.mark_failures(&self.failures);
        for (&cell, failure) in &self.failures {
            listener.incident(cell, failure.clone().into());
        }
    }
}

fn keeps_changing(name: &str) -> Failure {
    let message = format!(
        "the file {name} keeps changing, so the games would be of different agents; play a copy \
         that stays as it is or, if the program writes it, give it the ending .log"
    );
    Failure { team: None, kind: FailureKind::Unusable, message }
}
