//! The journal: checksummed batches of games, in the order in which they finished.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::atomic::cannot_write;
use super::codec;
use crate::model::{Error, Record};
use crate::runner::{Batch, Sink};

/// Opens the file, and carries the format's version.
const SIGNATURE: &[u8] = b"arena journal 1\n";
/// Opens each batch, so that reading can find its way again after damage.
const MARKER: [u8; 4] = *b"\xFFgam";
const HEADER_BYTES: usize = 36;
/// The most that a power cut can lose. A killed process loses only its unfinished batches.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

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

/// Appends batches from any thread.
pub(crate) struct Writer {
    path: PathBuf,
    file: Mutex<(File, Instant)>,
}

impl Writer {
    /// Goes on after the last whole batch that `reader` found, dropping a torn one.
    pub(super) fn after(reader: &Reader) -> Result<Self, Error> {
        let open = || {
            let mut file = reader.file.try_clone()?;
            file.set_len(reader.sound_bytes)?;
            file.seek(SeekFrom::End(0))?;
            if reader.sound_bytes == 0 {
                file.write_all(SIGNATURE)?;
            }
            Ok(file)
        };
        let file = open().map_err(|error| cannot_write(&reader.path, &error))?;
        Ok(Self { path: reader.path.clone(), file: Mutex::new((file, Instant::now())) })
    }

    /// A journal that vanishes with the process, for output that needs each game of an unsaved run.
    pub fn temporary() -> Result<Self, Error> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(|error| cannot_write(&path, &error))?;
        Self::after(&Reader::index(file, &path)?)
    }

    /// Reads back what has been written.
    pub fn reader(&self) -> Result<Reader, Error> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner).0.try_clone();
        Reader::index(file.map_err(|error| cannot_read(&self.path, &error))?, &self.path)
    }

    pub(super) fn sync(&self) -> Result<(), Error> {
        let synced = self.file.lock().unwrap_or_else(PoisonError::into_inner).0.sync_data();
        synced.map_err(|error| cannot_write(&self.path, &error))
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

        let (file, synced) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner);
        // A reader of the same handle may have moved the position.
        file.seek(SeekFrom::End(0))?;
        file.write_all(&bytes)?;
        if synced.elapsed() > SYNC_INTERVAL {
            *synced = Instant::now();
            file.sync_data()?;
        }

        Ok(())
    }
}

impl Sink for Writer {
    fn save(&self, key: u64, batch: &Batch) -> Result<(), String> {
        self.append(key, batch).map_err(|error| cannot_write(&self.path, &error).to_string())
    }
}

/// Hears a game's number, record and move codes.
pub(crate) type Visit<'a> = dyn FnMut(u64, &Record, &[u64]) -> Result<(), Error> + 'a;

/// Finds games in a journal. Only the list of batches is held in memory.
pub(crate) struct Reader {
    path: PathBuf,
    file: File,
    /// By key, each batch with the offset of its body, in the order of their first games.
    batches: HashMap<u64, Vec<(Header, u64)>>,
    /// Where the last whole batch ends.
    sound_bytes: u64,
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        Self::index(File::open(path).map_err(|error| cannot_read(path, &error))?, path)
    }

    /// Opens or creates a journal for a [`Writer`] to follow.
    pub(super) fn open_for_writing(path: &Path) -> Result<Self, Error> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        Self::index(file.map_err(|error| cannot_write(path, &error))?, path)
    }

    fn index(file: File, path: &Path) -> Result<Self, Error> {
        let mut reader =
            Self { path: path.to_owned(), file, batches: HashMap::new(), sound_bytes: 0 };
        reader.scan().map_err(|error| cannot_read(path, &error))?;
        reader
            .batches
            .values_mut()
            .for_each(|list| list.sort_by_key(|(header, _)| header.games.start));
        Ok(reader)
    }

    /// Lists every batch whose checksums hold, and steps over all else. The manifest has already
    /// vouched for the version, so even a damaged signature costs no game.
    fn scan(&mut self) -> io::Result<()> {
        let size = self.file.metadata()?.len();
        let mut input = BufReader::new(&self.file);
        let mut offset = input.seek(SeekFrom::Start(0))?;
        let (mut head, mut body) = ([0; HEADER_BYTES], Vec::new());
        while offset + HEADER_BYTES as u64 <= size {
            input.read_exact(&mut head)?;
            let start = offset + HEADER_BYTES as u64;
            let header =
                Header::parse(&head).filter(|header| start + u64::from(header.length) <= size);
            body.resize(header.as_ref().map_or(0, |header| header.length as usize), 0);
            input.read_exact(&mut body)?;

            if let Some(header) = header.filter(|header| crc32fast::hash(&body) == header.checksum)
            {
                offset = start + u64::from(header.length);
                self.sound_bytes = offset;
                self.batches.entry(header.key).or_default().push((header, start));
            } else {
                offset += 1;
                input.seek_relative(1 - (HEADER_BYTES + body.len()) as i64)?;
            }
        }

        Ok(())
    }

    /// Visits each of a cell's `games` that is here once, in order, and returns those that are not.
    pub fn read(
        &self,
        key: u64,
        games: Range<u64>,
        visit: &mut Visit,
    ) -> Result<Vec<Range<u64>>, Error> {
        let (mut next, mut gaps) = (games.start, Vec::new());
        let (mut body, mut moves) = (Vec::new(), Vec::new());
        for (header, offset) in self.batches.get(&key).into_iter().flatten() {
            let wanted = next.max(header.games.start)..games.end.min(header.games.end);
            if wanted.is_empty() {
                continue;
            }

            gaps.push(next..wanted.start);
            body.resize(header.length as usize, 0);
            let mut file = &self.file;
            let read = file.seek(SeekFrom::Start(*offset)).and_then(|_| file.read_exact(&mut body));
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

fn cannot_read(path: &Path, error: &io::Error) -> Error {
    Error::Failed(format!(
        "cannot read {}: {error}; run the spec with --resume to restore it",
        path.display()
    ))
}
