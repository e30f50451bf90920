//! The spec that `tune` writes. It may replace an earlier one, but never a person's.

use std::path::Path;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, digest};
use arena_lab::spec::Tuning;

use super::Destination;

/// Opens the first line. The digest of the other lines follows, which shows a later edit.
const HEADER: &str = "# Tuned by arena: ";

/// A place for a spec with tuned values.
pub struct TunedSpecFile(Destination);

impl TunedSpecFile {
    /// Fails if the tuned spec could not be written there, or would play other games from there.
    pub fn open(path: &Path, tuning: &Tuning, catalogue: &Catalogue) -> Result<Self, Error> {
        if path.is_file() && !is_unedited(path) {
            let path = path.display();
            return Err(Error::Usage(format!("--write would replace {path}; name a new file")));
        }

        tuning.spec_with(&[])?;
        if !tuning.can_move_to(path, catalogue) {
            return Err(Error::Usage(format!(
                "{} would not find the spec's files or programs from there; give --write a file \
                 beside the spec",
                path.display()
            )));
        }
        Destination::source_file(path).map(Self)
    }

    /// Writes the spec below its header.
    pub fn write(self, spec: &str) -> Result<(), Error> {
        self.0.write_text(&format!("{HEADER}{}\n{spec}", digest(spec.as_bytes())))
    }
}

/// Whether a file is a tuned spec, as it was written.
fn is_unedited(path: &Path) -> bool {
    let Ok(text) = std::fs::read_to_string(path) else { return false };
    let parts = text.strip_prefix(HEADER).and_then(|rest| rest.split_once('\n'));
    parts.is_some_and(|(saved, spec)| saved == digest(spec.as_bytes()))
}
