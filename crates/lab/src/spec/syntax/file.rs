//! The text of a spec.

use std::path::{Path, PathBuf};

use arena_core::model::Error;
use arena_core::text::input;

use super::{Node, Place, SpecError, SpecResult};

/// The largest spec, whether it is a file or is made by a program.
const MAX_BYTES: u64 = 1 << 20;

/// A spec's text, and where it came from.
#[derive(Clone, Debug)]
pub struct SpecFile {
    /// Errors show it, and the paths in the spec start at its folder.
    pub path: PathBuf,
    /// TOML, with `\n` line ends.
    pub text: String,
}

impl SpecFile {
    /// Stands for the path of a spec that has no file.
    pub const NO_PATH: &str = "<spec>";

    /// Reads a file, without checking what is in it.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = input::read_loosely_within(path, MAX_BYTES)?;
        Ok(Self { path: path.to_owned(), text })
    }

    /// The top-level table.
    pub(crate) fn parse(&self) -> SpecResult<Node> {
        if self.text.len() as u64 > MAX_BYTES {
            return Err(Place::Unknown.error(format!(
                "the spec is over the limit of {} MiB; shorten its longest values",
                MAX_BYTES >> 20
            )));
        }
        Node::parse(&self.text)
    }

    /// The name of its file without the ending, if it has a file.
    pub(crate) fn stem(&self) -> Option<String> {
        let stem = self.path.file_stem().filter(|&stem| stem != Self::NO_PATH)?;
        Some(stem.to_string_lossy().into_owned())
    }

    /// Where the paths in it start.
    pub(crate) fn folder(&self) -> &Path {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        // Paths that a pattern matches lose a leading `./`, so the folder does too.
        folder.strip_prefix(".").unwrap_or(folder)
    }

    /// The error for a user, with the line that it points at.
    pub(crate) fn report(&self, error: SpecError) -> Error {
        error.in_file(&self.path, &self.text)
    }
}
