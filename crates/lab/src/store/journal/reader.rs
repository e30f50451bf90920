//! Finding a cell's games in a journal.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Record};
use arena_core::play::Cost;

use super::index::{CellIndex, Extent, Index, Version};
use super::{FileCursor, ReadError, check_signature, codec, v1};
use crate::runner::{Batch, ForfeitCause};
use crate::store::file::cannot_write;
use crate::store::versions::Provenance;

/// Is given a game's number, record and move codes.
pub(in crate::store) type Visit<'a> = dyn FnMut(u64, &Record, &MoveCodes) -> Result<(), Error> + 'a;

/// Reads a journal, from any thread. Only the list of batches is held in memory.
#[derive(Clone)]
pub struct JournalReader {
    path: PathBuf,
    file: Arc<File>,
    /// How long the file was when it was opened.
    size: u64,
    /// Built when it is first needed, as that takes a pass over the file.
    index: Arc<OnceLock<Index>>,
    /// Once it is set, reading ends as interrupted.
    pub(in crate::store) cancel: Arc<AtomicBool>,
}

impl JournalReader {
    pub(in crate::store) fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|error| ReadError::from(error).in_file(path))?;
        check_signature(&file).map_err(|error| error.in_file(path))?;
        Self::new(Arc::new(file), path)
    }

    pub(super) fn new(file: Arc<File>, path: &Path) -> Result<Self, Error> {
        let metadata = file.metadata().map_err(|error| ReadError::from(error).in_file(path))?;
        let size = metadata.len();
        Ok(Self {
            path: path.to_owned(),
            file,
            size,
            index: Arc::default(),
            cancel: Arc::default(),
        })
    }

    /// A journal with these contents, in a file that vanishes with it.
    pub(in crate::store) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let folder = std::env::temp_dir();
        let mut file = tempfile::tempfile().map_err(|error| cannot_write(&folder, &error))?;
        file.write_all(bytes).map_err(|error| cannot_write(&folder, &error))?;
        check_signature(&file).map_err(|error| error.in_file(&folder))?;
        Self::new(Arc::new(file), &folder)
    }

    /// Appends its contents to `bytes`.
    pub(in crate::store) fn copy_to(&self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let read = FileCursor { file: &self.file, offset: 0 }.take(self.size).read_to_end(bytes);
        read.map(drop).map_err(|error| ReadError::from(error).in_file(&self.path))
    }

    /// Lists the batches now, unless `cancel` is set meanwhile.
    pub(in crate::store) fn build_index(&self, cancel: &AtomicBool) -> Result<(), Error> {
        self.index(cancel).map(drop)
    }

    pub(in crate::store) fn is_unrepeatable(&self, key: u64) -> Result<bool, Error> {
        Ok(self.cell(key)?.is_unrepeatable)
    }

    /// Whether anything is saved under a key.
    pub(in crate::store) fn has(&self, key: u64) -> Result<bool, Error> {
        Ok(self.index(&AtomicBool::new(false))?.has(key))
    }

    /// The earliest first.
    pub(in crate::store) fn keys_with_provenance(&self) -> Result<&[u64], Error> {
        Ok(&self.index(&AtomicBool::new(false))?.keys_with_provenance)
    }

    /// What a cell's games were played by, if that is saved.
    pub(in crate::store) fn provenance(&self, key: u64) -> Result<Option<Provenance>, Error> {
        let mut provenance: Option<Provenance> = None;
        let mut bytes = Vec::new();
        for extent in &self.cell(key)?.provenance {
            self.load(extent, &mut bytes)?;
            let part = serde_json::from_slice(&bytes).map_err(|_| self.invalid_data())?;
            provenance.get_or_insert_default().add(part);
        }
        Ok(provenance)
    }

    /// The games of a cell that have a recording.
    pub(crate) fn recorded_runs(&self, key: u64) -> Result<Vec<u64>, Error> {
        Ok(self.cell(key)?.recordings.keys().copied().collect())
    }

    /// A game's recording, if it has one.
    pub(crate) fn recording(&self, key: u64, run: u64) -> Result<Option<Vec<u8>>, Error> {
        let Some(extent) = self.cell(key)?.recordings.get(&run) else { return Ok(None) };
        let mut bytes = Vec::new();
        self.load(extent, &mut bytes)?;
        Ok(Some(bytes))
    }

    /// The number after a cell's last game.
    pub(in crate::store) fn end_of(&self, key: u64) -> Result<u64, Error> {
        Ok(self.cell(key)?.records.last().map_or(0, |extent| extent.max_end))
    }

    /// The games of each of a cell's batches.
    pub(in crate::store) fn ranges(
        &self,
        key: u64,
    ) -> Result<impl Iterator<Item = Range<u64>>, Error> {
        Ok(self.cell(key)?.records.iter().map(|extent| extent.games.clone()))
    }

    /// Visits each of a cell's `games` that is here once, in order, and returns those that are not.
    /// The visitor may swap the record for another, to keep it without a copy.
    pub(in crate::store) fn read_games(
        &self,
        key: u64,
        games: Range<u64>,
        mut visit: impl FnMut(u64, &mut Record, &MoveCodes) -> Result<(), Error>,
    ) -> Result<Vec<Range<u64>>, Error> {
        let mut record = Record::default();
        let mut moves = MoveCodes::default();
        self.read_in_order(&self.cell(key)?.records, games, |extent, mut bytes, wanted| {
            for run in extent.games.start..wanted.end {
                let taken = match extent.version {
                    Version::V1 => v1::take_record(&mut bytes, &mut record, &mut moves),
                    Version::V2 => codec::take_record(&mut bytes, &mut record, &mut moves),
                };
                taken.ok_or_else(|| self.invalid_data())?;
                if run >= wanted.start {
                    visit(run, &mut record, &moves)?;
                }
            }
            Ok(())
        })
    }

    /// Visits in order those of a cell's `games` that were measured.
    pub(in crate::store) fn read_costs(
        &self,
        key: u64,
        games: Range<u64>,
        visit: &mut dyn FnMut(u64, [Cost; 2]),
    ) -> Result<(), Error> {
        self.read_in_order(&self.cell(key)?.costs, games, |extent, mut bytes, wanted| {
            for run in extent.games.start..wanted.end {
                let costs = match extent.version {
                    Version::V1 => v1::take_costs(&mut bytes),
                    Version::V2 => codec::take_costs(&mut bytes),
                };
                let costs = costs.ok_or_else(|| self.invalid_data())?;
                if run >= wanted.start {
                    visit(run, costs);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// The causes of a cell's forfeits, as far as they were reported.
    pub(in crate::store) fn causes(&self, key: u64) -> Result<Vec<ForfeitCause>, Error> {
        let mut causes = Vec::new();
        let mut bytes = Vec::new();
        for extent in &self.cell(key)?.causes {
            self.load(extent, &mut bytes)?;
            causes.extend(codec::decode_causes(&bytes).ok_or_else(|| self.invalid_data())?);
        }
        Ok(causes)
    }

    /// The first games of a cell's pairs that were cut off. Some may have been completed since.
    pub(in crate::store) fn half_deals(&self, key: u64) -> Result<Vec<Batch>, Error> {
        let mut batches = Vec::new();
        let mut bytes = Vec::new();
        for extent in &self.cell(key)?.half_deals {
            self.load(extent, &mut bytes)?;
            let batch = codec::decode(&bytes, extent.games.clone());
            batches.push(batch.ok_or_else(|| self.invalid_data())?);
        }
        Ok(batches)
    }

    /// Hands `read` each extent that has some of `games` and no earlier one had, with its bytes
    /// and those games. Returns the games that none has.
    fn read_in_order(
        &self,
        extents: &[Extent],
        games: Range<u64>,
        mut read: impl FnMut(&Extent, &[u8], Range<u64>) -> Result<(), Error>,
    ) -> Result<Vec<Range<u64>>, Error> {
        let first = extents.partition_point(|extent| extent.max_end <= games.start);
        let mut next = games.start;
        let mut gaps = Vec::new();
        let mut bytes = Vec::new();
        for extent in extents[first..].iter().take_while(|extent| extent.games.start < games.end) {
            let wanted = next.max(extent.games.start)..games.end.min(extent.games.end);
            if wanted.is_empty() {
                continue;
            }

            if next < wanted.start {
                gaps.push(next..wanted.start);
            }
            next = wanted.end;
            self.load(extent, &mut bytes)?;
            read(extent, &bytes, wanted)?;
        }

        if next < games.end {
            gaps.push(next..games.end);
        }
        Ok(gaps)
    }

    fn load(&self, extent: &Extent, bytes: &mut Vec<u8>) -> Result<(), Error> {
        if self.cancel.load(Relaxed) {
            return Err(Error::Interrupted);
        }

        bytes.resize(extent.length as usize, 0);
        let mut cursor = FileCursor { file: &self.file, offset: extent.offset };
        cursor.read_exact(bytes).map_err(|error| ReadError::from(error).in_file(&self.path))
    }

    fn cell(&self, key: u64) -> Result<&CellIndex, Error> {
        Ok(self.index(&AtomicBool::new(false))?.cell(key))
    }

    fn index(&self, cancel: &AtomicBool) -> Result<&Index, Error> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let index = Index::scan(&self.file, self.size, cancel);
        let index = index.map_err(|error| error.in_file(&self.path))?;
        Ok(self.index.get_or_init(|| index))
    }

    #[cold]
    fn invalid_data(&self) -> Error {
        ReadError::invalid_data().in_file(&self.path)
    }
}
