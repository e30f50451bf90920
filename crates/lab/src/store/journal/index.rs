//! Where each cell's batches lie in a journal.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::codec::Sections;
use super::header::{BatchType, HEADER_BYTES, Header};
use super::{FileCursor, ReadError, v1};

/// So much of a journal is read in a moment, and thus even after an interrupt.
const QUICK_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    V1,
    V2,
}

/// A stretch of the file that is about some games.
#[derive(Clone)]
pub(super) struct Extent {
    pub games: Range<u64>,
    pub offset: u64,
    pub length: u32,
    pub version: Version,
    /// The highest end of the games of this extent and of all before it in its list.
    pub max_end: u64,
}

/// What a journal has of one cell. Games and costs are in the order of their first games.
#[derive(Default)]
pub(super) struct CellIndex {
    pub records: Vec<Extent>,
    pub costs: Vec<Extent>,
    pub causes: Vec<Extent>,
    /// Each is a whole body.
    pub half_deals: Vec<Extent>,
    pub provenance: Vec<Extent>,
    /// By game.
    pub recordings: BTreeMap<u64, Extent>,
    pub is_unrepeatable: bool,
}

#[derive(Default)]
pub(super) struct Index {
    cells: HashMap<u64, CellIndex>,
    /// The cells that have a provenance, in the order in which they began.
    pub keys_with_provenance: Vec<u64>,
    /// Stands for every cell that the journal lacks.
    empty: CellIndex,
}

impl Index {
    /// Lists every batch in the first `size` bytes whose checksums hold, and steps over all else.
    pub fn scan(file: &File, size: u64, cancel: &AtomicBool) -> Result<Self, ReadError> {
        let mut index = Self::default();
        let mut input = BufReader::new(FileCursor { file, offset: 0 });
        let mut header_bytes = [0; HEADER_BYTES];
        let mut body = Vec::new();
        let mut offset = 0;
        while offset + HEADER_BYTES as u64 <= size {
            if offset > QUICK_BYTES && cancel.load(Relaxed) {
                return Err(ReadError::Cancelled);
            }

            input.read_exact(&mut header_bytes)?;
            let body_offset = offset + HEADER_BYTES as u64;
            let fits = |header: &Header| body_offset + u64::from(header.body_length) <= size;
            let header = Header::parse(&header_bytes).filter(fits);
            body.resize(header.as_ref().map_or(0, |header| header.body_length as usize), 0);
            input.read_exact(&mut body)?;

            if let Some(header) = header
                && crc32fast::hash(&body) == header.body_checksum
            {
                index.add(&header, body_offset, &body)?;
                offset = body_offset + body.len() as u64;
            } else {
                input.seek_relative(1 - (HEADER_BYTES + body.len()) as i64)?;
                offset += 1;
            }
        }

        for cell in index.cells.values_mut() {
            sort(&mut cell.records);
            sort(&mut cell.costs);
        }
        Ok(index)
    }

    pub fn cell(&self, key: u64) -> &CellIndex {
        self.cells.get(&key).unwrap_or(&self.empty)
    }

    pub fn has(&self, key: u64) -> bool {
        self.cells.contains_key(&key)
    }

    fn cell_mut(&mut self, key: u64) -> &mut CellIndex {
        self.cells.entry(key).or_default()
    }

    fn add(&mut self, header: &Header, offset: u64, body: &[u8]) -> Result<(), ReadError> {
        let extent = |part: Range<usize>, version| Extent {
            games: header.games.clone(),
            offset: offset + part.start as u64,
            length: part.len() as u32,
            version,
            max_end: header.games.end,
        };

        if let Some(version) = header.newer_version() {
            return Err(ReadError::Newer(version.into()));
        }
        if let Some(meaning) = v1::meaning(header, body) {
            self.add_v1(meaning, extent(0..body.len(), Version::V1));
            return Ok(());
        }

        let Some(batch_type) = header.batch_type() else { return Ok(()) };
        let cell = self.cell_mut(header.key);
        match batch_type {
            BatchType::Games => {
                let sections = Sections::of(body).ok_or_else(ReadError::invalid_data)?;
                cell.records.push(extent(sections.records, Version::V2));
                if !sections.costs.is_empty() {
                    cell.costs.push(extent(sections.costs, Version::V2));
                }
                if !sections.causes.is_empty() {
                    cell.causes.push(extent(sections.causes, Version::V2));
                }
            }
            BatchType::HalfDeal => cell.half_deals.push(extent(0..body.len(), Version::V2)),
            BatchType::Recording => {
                cell.recordings.insert(header.games.start, extent(0..body.len(), Version::V2));
            }
            BatchType::Unrepeatable => cell.is_unrepeatable = true,
            BatchType::Provenance => {
                cell.provenance.push(extent(0..body.len(), Version::V2));
                if cell.provenance.len() == 1 {
                    self.keys_with_provenance.push(header.key);
                }
            }
        }
        Ok(())
    }

    fn add_v1(&mut self, meaning: v1::Meaning, extent: Extent) {
        match meaning {
            v1::Meaning::Games(key) => self.cell_mut(key).records.push(extent),
            v1::Meaning::GamesOrCosts { games_key, costs_key } => {
                self.cell_mut(games_key).records.push(extent.clone());
                self.cell_mut(costs_key).costs.push(extent);
            }
            v1::Meaning::Unrepeatable(key) => self.cell_mut(key).is_unrepeatable = true,
        }
    }
}

fn sort(extents: &mut [Extent]) {
    extents.sort_by_key(|extent| extent.games.start);
    let mut max_end = 0;
    for extent in extents {
        max_end = max_end.max(extent.games.end);
        extent.max_end = max_end;
    }
}
