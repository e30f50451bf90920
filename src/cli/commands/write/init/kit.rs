//! Writing what `init` gives, without replacing anyone's work.

use std::path::Path;

use arena_core::model::Error;
use arena_core::text::input::read_text;
use arena_report::output::Destination;
use itertools::Itertools;

use crate::cli::stdout::print;

/// Files that belong together, and what to do next.
pub(super) struct Kit {
    pub files: Vec<KitFile>,
    pub next_steps: Vec<String>,
}

pub(super) struct KitFile {
    pub name: String,
    pub text: String,
}

impl KitFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

impl Kit {
    /// Writes all of the files, or none if one is in the way.
    pub fn write(self, folder: Option<&Path>) -> Result<(), Error> {
        let root = folder.unwrap_or(Path::new(""));
        for file in &self.files {
            check_free(&root.join(&file.name), &file.text)?;
        }
        for file in &self.files {
            Destination::source_file(&root.join(&file.name))?.write_text(&file.text)?;
        }

        let names = self.files.iter().map(|file| &file.name).join(", ");
        let place = folder.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
        print(&format!("Wrote {names}. Next{place}:\n  {}\n", self.next_steps.join("\n  ")))
    }
}

/// Writes one file, or without a path prints it.
pub(super) fn write_or_print(text: &str, path: Option<&Path>) -> Result<(), Error> {
    let Some(path) = path else { return print(text) };
    check_free(path, text)?;
    Destination::source_file(path)?.write_text(text)
}

/// A starter is meant to be edited, so it never replaces a file that differs from it.
fn check_free(path: &Path, text: &str) -> Result<(), Error> {
    let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if has_content && read_text(path).as_deref() != Ok(text) {
        let path = path.display();
        return Err(Error::Usage(format!("{path} exists; write elsewhere with -o, or remove it")));
    }
    Ok(())
}
