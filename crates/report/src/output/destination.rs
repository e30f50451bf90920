//! Standard output, or a file that is replaced only once the new one is complete.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::model::Error;
use arena_lab::store::AtomicFile;

/// A place that is known to be writable.
pub struct Destination {
    file: Option<AtomicFile>,
    cancel: Arc<AtomicBool>,
}

/// A writer that fails once a flag is set.
struct Cancellable<'a> {
    out: &'a mut dyn Write,
    cancel: &'a AtomicBool,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.cancel.load(Relaxed) {
            // The kind `Interrupted` would ask for another try.
            return Err(io::Error::other("cancelled"));
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Destination {
    /// Standard output.
    pub fn stdout() -> Self {
        Self { file: None, cancel: Arc::default() }
    }

    /// Fails now if the file could not be written later. It is not touched until then, and
    /// is never a spec, a program or part of a saved run.
    pub fn file(path: &Path) -> Result<Self, Error> {
        Ok(Self { file: Some(AtomicFile::create(path)?), cancel: Arc::default() })
    }

    /// The same for a spec or a program. The caller must have decided that an old one may go.
    pub fn source_file(path: &Path) -> Result<Self, Error> {
        Ok(Self { file: Some(AtomicFile::create_source(path)?), cancel: Arc::default() })
    }

    /// The file, or without one standard output.
    pub fn file_or_stdout(path: Option<&Path>) -> Result<Self, Error> {
        path.map_or_else(|| Ok(Self::stdout()), Self::file)
    }

    /// Makes the writing end as interrupted once `cancel` is set.
    pub fn cancel_on(self, cancel: &Arc<AtomicBool>) -> Self {
        Self { cancel: cancel.clone(), ..self }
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
        let cancel = &*self.cancel;
        let fill = |out: &mut dyn Write| {
            let filled = fill(&mut Cancellable { out, cancel });
            if cancel.load(Relaxed) { Err(Error::Interrupted) } else { filled }
        };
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
