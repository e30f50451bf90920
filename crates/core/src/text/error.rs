//! The error of everything that reads what a user wrote.

use std::fmt::Display;

/// Why a file, a position or a move cannot be read. The message gives the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// The same error, preceded by where it was found: a file, a line or a key.
    pub fn at(self, place: impl Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

impl From<String> for InputError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for InputError {
    fn from(message: &str) -> Self {
        Self::new(message)
    }
}
