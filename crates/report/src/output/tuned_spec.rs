//! The spec that `tune` writes. It may replace an earlier one, but never a person's.

use std::path::{Path, PathBuf};

use arena_core::model::{Error, Listener, digest};

use super::Destination;

/// Opens the first line. The digest of the other lines follows, which shows a later edit.
const HEADER: &str = "# Tuned by arena: ";

/// A place for a spec with tuned values.
pub struct TunedSpecFile(Destination);

impl TunedSpecFile {
    /// `original` is the spec that is being tuned.
    pub fn open(path: &Path, original: &Path, listener: &mut dyn Listener) -> Result<Self, Error> {
        if path.is_file() && !is_unedited(path) {
            let path = path.display();
            return Err(Error::Usage(format!("--write would replace {path}; name a new file")));
        }

        if folder_of(path) != folder_of(original) {
            listener
                .note("the tuned spec goes to another folder, where its paths may need mending");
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

fn folder_of(file: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(file).ok()?.parent()?.to_owned())
}
