//! What sets someone else's agent apart from the user's own.

use serde::{Deserialize, Serialize};

/// The files of an agent that `each` found. Paths start at the spec's folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Submission {
    /// Its own files and folders.
    pub paths: Vec<String>,
    /// The pattern that matches these, and those of its classmates.
    pub class: String,
    /// Patterns for what else its spec names, such as a course. No student has chosen them.
    pub shared: Vec<String>,
    /// Whether its programs run in a sandbox.
    pub sandboxed: bool,
}
