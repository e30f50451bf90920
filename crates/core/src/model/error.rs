//! The ways in which a command can fail.

use crate::text::InputError;

/// Why an experiment did not run to its end. Each message names the place, the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A bad spec, flag or input. No game was played.
    #[error("{0}")]
    Usage(String),
    /// The work began and went wrong.
    #[error("{0}")]
    Failed(String),
    /// The user stopped it.
    #[error("interrupted")]
    Interrupted,
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::Usage(error.to_string())
    }
}
