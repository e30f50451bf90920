//! Standard output, or a file that is replaced only once the new one is complete.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use arena_core::model::Error;
use arena_lab::store::AtomicFile;

/// A place that is known to be writable.
pub struct Destination {
    file: Option<AtomicFile>,
}

impl Destination {
    /// Standard output.
    pub fn stdout() -> Self {
        Self { file: None }
    }

    /// Fails now if the file could not be written later. It is not touched until then, and
    /// is never a spec, a program or part of a saved run.
    pub fn file(path: &Path) -> Result<Self, Error> {
        Ok(Self { file: Some(AtomicFile::create(path)?) })
    }

    /// The same for a spec or a program. The caller must have decided that an old one may go.
    pub fn source_file(path: &Path) -> Result<Self, Error> {
        Ok(Self { file: Some(AtomicFile::create_source(path)?) })
    }

    /// The file, or without one standard output.
    pub fn file_or_stdout(path: Option<&Path>) -> Result<Self, Error> {
        path.map_or_else(|| Ok(Self::stdout()), Self::file)
    }

    /// Whether a person would see what is written as it is.
    pub fn is_terminal(&self) -> bool {
        match &self.file {
            Some(file) => file.is_terminal(),
            None => io::stdout().is_terminal(),
        }
    }

    /// Writes what `fill` gives. If that fails, a file stays as it was.
    pub fn write(
        self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(file) = self.file {
            return file.write(fill);
        }

        let mut out = BufWriter::new(io::stdout().lock());
        fill(&mut out)?;
        Ok(out.flush()?)
    }

    /// Writes a text.
    pub fn write_text(self, text: &str) -> Result<(), Error> {
        self.write(|out| Ok(out.write_all(text.as_bytes())?))
    }
}
