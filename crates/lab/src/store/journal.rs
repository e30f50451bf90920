//! The journal: checksummed batches of games, in the order in which they finished.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Record};

use super::file::cannot_write;
use super::{codec, costs};
use crate::runner::{Batch, Sink};

/// Opens the file, and carries the format's version.
const SIGNATURE: &[u8] = b"arena journal 1\n";
/// Opens each batch, so that reading can find its way again after damage.
const MARKER: [u8; 4] = *b"\xFFgam";
const HEADER_BYTES: usize = 36;
/// The most that a power cut can lose. A killed process loses only its unfinished batches.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);
/// So much of a journal is read in a moment, and thus even after an interrupt.
const QUICK_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
struct Header {
    key: u64,
    games: Range<u64>,
    length: u32,
    checksum: u32,
}

impl Header {
    fn to_bytes(&self) -> Vec<u8> {
        let count = (self.games.end - self.games.start) as u32;
        let mut bytes = MARKER.to_vec();
        bytes.extend([self.key, self.games.start].iter().flat_map(|wide| wide.to_le_bytes()));
        bytes
            .extend([count, self.length, self.checksum].iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn parse(bytes: &[u8; HEADER_BYTES]) -> Option<Self> {
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        let wide = |index: usize| u64::from(word(index)) | u64::from(word(index + 1)) << 32;
        if !bytes.starts_with(&MARKER) || crc32fast::hash(&bytes[..32]) != word(8) {
            return None;
        }
        let games = wide(3)..wide(3).checked_add(word(5).into())?;
        Some(Self { key: wide(1), games, length: word(6), checksum: word(7) })
    }
}

/// Appends batches from any thread. A torn batch stays where it is, and readers step over it.
pub struct Writer {
    path: PathBuf,
    /// In append mode, so that nothing can make a write land on another.
    file: Arc<File>,
    /// When the file was last synced. It is locked for each write, which keeps batches whole.
    synced: Mutex<Instant>,
}

impl Writer {
    /// Opens or creates a journal.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        Self::new(File::options().read(true).append(true).create(true).open(path), path)
    }

    /// A journal that vanishes with the process, for output that needs each game of an unsaved run.
    pub fn temporary() -> Result<Self, Error> {
        let named = tempfile::Builder::new().append(true).tempfile();
        Self::new(named.map(|named| named.into_file()), &std::env::temp_dir())
    }

    fn new(file: io::Result<File>, path: &Path) -> Result<Self, Error> {
        let signed = file.and_then(|mut file| {
            if file.metadata()?.len() == 0 {
                file.write_all(SIGNATURE)?;
            }
            Ok(Arc::new(file))
        });
        let file = signed.map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path: path.to_owned(), file, synced: Mutex::new(Instant::now()) })
    }

    /// Reads back what has been written.
    pub fn reader(&self) -> Result<Reader, Error> {
        Reader::new(Ok(self.file.clone()), &self.path)
    }

    pub(super) fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(|error| cannot_write(&self.path, &error))
    }

    fn append(&self, key: u64, batch: &Batch) -> io::Result<()> {
        let mut bytes = vec![0; HEADER_BYTES];
        codec::encode(batch, &mut bytes);
        let (head, body) = bytes.split_at_mut(HEADER_BYTES);
        let games = batch.start..batch.start + batch.records.len() as u64;
        let length = u32::try_from(body.len()).map_err(|_| io::ErrorKind::FileTooLarge)?;
        head.copy_from_slice(
            &Header { key, games, length, checksum: crc32fast::hash(body) }.to_bytes(),
        );

        let mut synced = self.synced.lock().unwrap_or_else(PoisonError::into_inner);
        (&*self.file).write_all(&bytes)?;
        if synced.elapsed() > SYNC_INTERVAL {
            *synced = Instant::now();
            drop(synced);
            self.file.sync_data()?;
        }

        Ok(())
    }
}

impl Sink for Writer {
    fn save(&self, key: u64, batch: &Batch) -> Result<(), String> {
        // The costs go first, so that no game of a killed run is saved without its own.
        let costs = (!batch.costs.is_empty()).then(|| costs::batch(batch.start, &batch.costs));
        let saved = costs.map_or(Ok(()), |costs| self.append(costs::key(key), &costs));
        let saved = saved.and_then(|()| self.append(key, batch));
        saved.map_err(|error| cannot_write(&self.path, &error).to_string())
    }

    /// The mark is an empty batch under the key's complement, which older releases pass over.
    fn mark_unrepeatable(&self, key: u64) -> Result<(), String> {
        self.save(!key, &Batch::default())
    }
}

/// Hears a game's number, record and move codes.
pub(crate) type Visit<'a> = dyn FnMut(u64, &Record, &MoveCodes) -> Result<(), Error> + 'a;

/// Finds games in a journal, from any thread. Only the list of batches is held in memory.
pub struct Reader {
    path: PathBuf,
    file: Arc<File>,
    /// How long the file was when it was opened.
    size: u64,
    /// Made when it is first needed, as that takes a pass over the file.
    index: OnceLock<Index>,
}

/// By key, the batches in the order of their first games.
type Index = HashMap<u64, Vec<Entry>>;

struct Entry {
    header: Header,
    /// Where its body starts.
    offset: u64,
    /// The end of the games of this batch and of all before it.
    reach: u64,
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        Self::new(File::open(path).map(Arc::new), path)
    }

    fn new(file: io::Result<Arc<File>>, path: &Path) -> Result<Self, Error> {
        let sized = file.and_then(|file| Ok((file.metadata()?.len(), file)));
        let (size, file) = sized.map_err(|error| cannot_read(path, &error))?;
        Ok(Self { path: path.to_owned(), file, size, index: OnceLock::new() })
    }

    /// Lists the batches now, unless `cancel` is set meanwhile.
    pub(super) fn make_index(&self, cancel: &AtomicBool) -> Result<(), Error> {
        if self.index.get().is_none() {
            let index = self.scan(cancel).map_err(|error| cannot_read(&self.path, &error))?;
            let _ = self.index.set(index.ok_or(Error::Interrupted)?);
        }
        Ok(())
    }

    fn entries(&self, key: u64) -> Result<&[Entry], Error> {
        self.make_index(&AtomicBool::new(false))?;
        Ok(self.index.get().and_then(|index| index.get(&key)).map_or(&[], Vec::as_slice))
    }

    /// Lists every batch whose checksums hold, and steps over all else. The manifest has already
    /// vouched for the version, so even a damaged signature costs no game.
    fn scan(&self, cancel: &AtomicBool) -> io::Result<Option<Index>> {
        let mut input = BufReader::new(FileAt { file: &self.file, offset: 0 });
        let mut head = [0; HEADER_BYTES];
        let mut body = Vec::new();
        let mut index = Index::new();
        let mut offset = 0;
        while offset + HEADER_BYTES as u64 <= self.size {
            if offset > QUICK_BYTES && cancel.load(Relaxed) {
                return Ok(None);
            }

            input.read_exact(&mut head)?;
            let start = offset + HEADER_BYTES as u64;
            let fits = |header: &Header| start + u64::from(header.length) <= self.size;
            let header = Header::parse(&head).filter(fits);
            body.resize(header.as_ref().map_or(0, |header| header.length as usize), 0);
            input.read_exact(&mut body)?;

            if let Some(header) = header.filter(|header| crc32fast::hash(&body) == header.checksum)
            {
                offset = start + u64::from(header.length);
                let entry = Entry { reach: header.games.end, header, offset: start };
                index.entry(entry.header.key).or_default().push(entry);
            } else {
                offset += 1;
                input.seek_relative(1 - (HEADER_BYTES + body.len()) as i64)?;
            }
        }

        for entries in index.values_mut() {
            entries.sort_by_key(|entry| entry.header.games.start);
            for next in 1..entries.len() {
                entries[next].reach = entries[next].reach.max(entries[next - 1].reach);
            }
        }
        Ok(Some(index))
    }

    pub(super) fn is_marked_unrepeatable(&self, key: u64) -> Result<bool, Error> {
        Ok(!self.entries(!key)?.is_empty())
    }

    /// When the last games were added.
    pub fn modified(&self) -> Option<SystemTime> {
        self.file.metadata().and_then(|metadata| metadata.modified()).ok()
    }

    /// The number after a cell's last game.
    pub(super) fn end_of(&self, key: u64) -> Result<u64, Error> {
        Ok(self.entries(key)?.last().map_or(0, |entry| entry.reach))
    }

    /// The games of each of a cell's batches.
    pub(super) fn batches(&self, key: u64) -> Result<impl Iterator<Item = Range<u64>>, Error> {
        Ok(self.entries(key)?.iter().map(|entry| entry.header.games.clone()))
    }

    /// Visits each of a cell's `games` that is here once, in order, and returns those that are not.
    pub fn read(
        &self,
        key: u64,
        games: Range<u64>,
        visit: &mut Visit,
    ) -> Result<Vec<Range<u64>>, Error> {
        let mut next = games.start;
        let mut gaps = Vec::new();
        let mut body = Vec::new();
        let mut moves = MoveCodes::default();
        let entries = self.entries(key)?;
        let entries = &entries[entries.partition_point(|entry| entry.reach <= games.start)..];
        let entries = entries.iter().take_while(|entry| entry.header.games.start < games.end);

        for Entry { header, offset, .. } in entries {
            let wanted = next.max(header.games.start)..games.end.min(header.games.end);
            if wanted.is_empty() {
                continue;
            }

            gaps.push(next..wanted.start);
            body.resize(header.length as usize, 0);
            let read = FileAt { file: &self.file, offset: *offset }.read_exact(&mut body);
            read.map_err(|error| cannot_read(&self.path, &error))?;

            let mut rest = &body[..];
            for run in header.games.start..wanted.end {
                let record = codec::decode(&mut rest, &mut moves);
                let record = record
                    .ok_or_else(|| cannot_read(&self.path, &io::ErrorKind::InvalidData.into()))?;
                if run >= wanted.start {
                    visit(run, &record, &moves)?;
                }
            }

            next = wanted.end;
        }

        gaps.push(next..games.end);
        gaps.retain(|gap| !gap.is_empty());
        Ok(gaps)
    }
}

/// A file with a position of its own, where the handles of one file share theirs.
struct FileAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FileAt<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, bytes, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, bytes, self.offset)?;

        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for FileAt<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.file.metadata()?.len().checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

fn cannot_read(path: &Path, error: &io::Error) -> Error {
    Error::Failed(format!(
        "cannot read {}: {error}; run the spec with --resume to restore it",
        path.display()
    ))
}
