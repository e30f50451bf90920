//! The ways in which a running program fails to exchange a line.

use std::process::ExitStatus;

use arena_core::model::{Fault, FaultKind};

use super::lines::MAX_LINE_BYTES;
use crate::process::deadline::TimeLimit;

/// Each message is a predicate, whose subject [`Process::fail`](super::Process::fail) adds.
#[derive(Debug, thiserror::Error)]
pub(super) enum ProcessError {
    #[error("did not read its input within {0}")]
    NotReading(TimeLimit),
    #[error("wrote {partial_line} but no line end within {limit}")]
    NoLineEnd { partial_line: String, limit: TimeLimit },
    #[error("wrote a line of over {} MiB", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    #[error("was stopped, as it went over the sandbox's limit of {0}")]
    OverLimit(String),
    /// Without a `status`, it is still running but has closed its stdout.
    #[error("{}", describe_end(*status, partial_line.as_deref()))]
    Ended { status: Option<ExitStatus>, partial_line: Option<String> },
}

impl From<ProcessError> for Fault {
    fn from(error: ProcessError) -> Self {
        use ProcessError::*;
        let kind = match error {
            NotReading(_) | NoLineEnd { .. } => FaultKind::Timeout,
            LineTooLong | OverLimit(_) | Ended { .. } => FaultKind::Crash,
        };
        Self::new(kind, error.to_string())
    }
}

fn describe_end(status: Option<ExitStatus>, partial_line: Option<&str>) -> String {
    let end = match status {
        Some(status) => match status.code() {
            Some(code) => format!("exited with code {code}"),
            None => format!("was ended by {status}"),
        },
        None => "closed its stdout".to_owned(),
    };
    match partial_line {
        Some(line) => format!("{end} after writing {line} but no line end"),
        None => end,
    }
}
