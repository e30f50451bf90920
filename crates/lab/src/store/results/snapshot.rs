//! A whole run as bytes, which Python pickles: one line of JSON, and then the journal.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::model::Error;
use serde::{Deserialize, Serialize};

use super::Results;
use crate::spec::Cell;
use crate::store::JournalReader;
use crate::store::manifest::{self, Manifest, ManifestError};

/// The version of the first line. The manifest and the journal have their own.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    /// The text of `run.json`.
    manifest: String,
    /// The plan's mazes, openings and policies, by their digests.
    copies: BTreeMap<String, Arc<str>>,
}

impl Results {
    /// All that its folder would hold. Its games must have been kept.
    pub fn to_snapshot(&self) -> Result<Vec<u8>, Error> {
        let plan = self.playable_plan()?;
        let cells = plan.cells.iter().zip(&self.cells);
        let stops =
            cells.filter_map(|(cell, progress)| Some((cell.key.clone(), progress.saved_stop?)));
        let mut manifest = Manifest::new(plan.clone(), self.shard, stops.collect());
        manifest.finished = self.is_complete();
        manifest.failures = self.failures();

        let files = plan.cells.iter().flat_map(Cell::attachments);
        let copies = files.map(|file| (file.digest.clone(), file.text.clone())).collect();
        let header = Header { format: FORMAT, manifest: manifest.to_text(), copies };

        let mut bytes = serde_json::to_vec(&header).expect("a header is plain JSON");
        bytes.push(b'\n');
        if let Some(journal) = &self.journal {
            journal.copy_to(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// Reads a snapshot of any version up to the present one.
    pub fn from_snapshot(bytes: &[u8], cancel: &AtomicBool) -> Result<Self, Error> {
        let damaged = || Error::Usage("these results are damaged; pickle them again".to_owned());
        let newer = || Error::Usage("these results are from a newer arena; use that".to_owned());

        let line_end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
        let header: Header = serde_json::from_slice(&bytes[..line_end]).map_err(|_| damaged())?;
        if header.format > FORMAT {
            return Err(newer());
        }
        let mut manifest = Manifest::parse(&header.manifest).map_err(|error| match error {
            ManifestError::Newer(_) => newer(),
            ManifestError::Missing | ManifestError::Damaged(_) => damaged(),
        })?;

        let plan = manifest::with_texts(&manifest.plan, |file| {
            header.copies.get(&file.digest).cloned().ok_or_else(damaged)
        })?;
        manifest.plan = Arc::new(plan);
        Self::from_saved(manifest, JournalReader::from_bytes(&bytes[line_end + 1..])?, cancel)
    }
}
