//! Appending batches to a journal.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use arena_core::model::Error;

use super::header::{BatchType, HEADER_BYTES, Header};
use super::{JournalReader, SIGNATURE, VERSION, check_signature, codec};
use crate::runner::{Batch, Sink};
use crate::store::file::cannot_write;
use crate::store::versions::Provenance;

/// The most that a power cut can lose. A killed process loses only its unfinished batches.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);
/// A flag byte, a score and a number of steps.
const MIN_RECORD_BYTES: usize = 3;

/// Appends batches from any thread. A torn batch stays where it is, and readers step over it.
pub struct JournalWriter {
    path: PathBuf,
    /// In append mode, so that nothing can make a write land on another.
    file: Arc<File>,
    /// It is locked for each write, which keeps batches whole.
    last_sync: Mutex<Instant>,
}

impl JournalWriter {
    /// Opens or creates a journal.
    pub(in crate::store) fn open(path: &Path) -> Result<Self, Error> {
        let file = File::options().read(true).append(true).create(true).open(path);
        Self::new(file.map_err(|error| cannot_write(path, &error))?, path)
    }

    /// A journal that vanishes with the process, for output that needs each game of an unsaved run.
    pub fn temporary() -> Result<Self, Error> {
        let folder = std::env::temp_dir();
        let file = tempfile::Builder::new().append(true).tempfile();
        Self::new(file.map_err(|error| cannot_write(&folder, &error))?.into_file(), &folder)
    }

    fn new(mut file: File, path: &Path) -> Result<Self, Error> {
        let failed = |error| cannot_write(path, &error);
        if file.metadata().map_err(failed)?.len() == 0 {
            file.write_all(format!("{SIGNATURE}{VERSION}\n").as_bytes()).map_err(failed)?;
        } else {
            check_signature(&file).map_err(|error| error.in_file(path))?;
        }

        let last_sync = Mutex::new(Instant::now());
        Ok(Self { path: path.to_owned(), file: Arc::new(file), last_sync })
    }

    /// Reads back what has been written.
    pub fn reader(&self) -> Result<JournalReader, Error> {
        JournalReader::new(self.file.clone(), &self.path)
    }

    pub(in crate::store) fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(|error| cannot_write(&self.path, &error))
    }

    pub(in crate::store) fn save_provenance(
        &self,
        key: u64,
        provenance: &Provenance,
    ) -> Result<(), Error> {
        let mut bytes = vec![0; HEADER_BYTES];
        serde_json::to_writer(&mut bytes, provenance).expect("a provenance is plain JSON");
        self.append(BatchType::Provenance, key, 0..0, &mut bytes)
    }

    pub(crate) fn save_recording(&self, key: u64, run: u64, recording: &[u8]) -> Result<(), Error> {
        let mut bytes = [&[0; HEADER_BYTES], recording].concat();
        self.append(BatchType::Recording, key, run..run + 1, &mut bytes)
    }

    fn append_games(&self, batch_type: BatchType, key: u64, batch: &Batch) -> Result<(), Error> {
        let mut bytes =
            Vec::with_capacity(2 * HEADER_BYTES + MIN_RECORD_BYTES * batch.records.len());
        bytes.resize(HEADER_BYTES, 0);
        codec::encode(batch, &mut bytes);
        self.append(batch_type, key, batch.start..batch.end(), &mut bytes)
    }

    /// `bytes` has room for the header, and then the body.
    fn append(
        &self,
        batch_type: BatchType,
        key: u64,
        games: Range<u64>,
        bytes: &mut [u8],
    ) -> Result<(), Error> {
        let failed = |error| cannot_write(&self.path, &error);
        let (header_bytes, body) = bytes.split_at_mut(HEADER_BYTES);
        let Ok(body_length) = u32::try_from(body.len()) else {
            return Err(failed(io::ErrorKind::FileTooLarge.into()));
        };
        let body_checksum = crc32fast::hash(body);
        let header = Header { tag: batch_type.tag(), key, games, body_length, body_checksum };
        header_bytes.copy_from_slice(&header.to_bytes());

        let mut last_sync = self.last_sync.lock().unwrap_or_else(PoisonError::into_inner);
        (&*self.file).write_all(bytes).map_err(failed)?;
        if last_sync.elapsed() > SYNC_INTERVAL {
            *last_sync = Instant::now();
            drop(last_sync);
            self.sync()?;
        }
        Ok(())
    }
}

impl Sink for JournalWriter {
    fn save(&self, key: u64, batch: &Batch) -> Result<(), Error> {
        self.append_games(BatchType::Games, key, batch)
    }

    fn save_half_deal(&self, key: u64, game: &Batch) -> Result<(), Error> {
        self.append_games(BatchType::HalfDeal, key, game)
    }

    fn mark_unrepeatable(&self, key: u64) -> Result<(), Error> {
        self.append(BatchType::Unrepeatable, key, 0..0, &mut [0; HEADER_BYTES])
    }
}
