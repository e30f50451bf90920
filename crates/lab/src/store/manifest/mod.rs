//! `run.json`: the plan that a folder's games belong to, and how its run ended.

mod copies;
mod v1;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use arena_core::model::{Error, Json, digest};
use arena_core::text::input;
pub(super) use copies::{with_copies, with_texts, write_copies};
use serde::{Deserialize, Serialize};

use super::file::write_run_file;
use super::layout::MANIFEST;
use super::{JournalReader, Shard};
use crate::runner::{Failure, SavedStop};
use crate::spec::Plan;

/// The version of the folder's format. Every earlier one must stay readable.
const FORMAT: u64 = 2;
const MAX_BYTES: u64 = 256 << 20;

/// By a cell's key, how far it came under the `[stop]` rule of another release.
pub(super) type SavedStops = BTreeMap<String, SavedStop>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u64,
    /// The release that wrote it.
    arena: String,
    pub shard: Shard,
    pub finished: bool,
    /// By cell, why it could not be played.
    pub failures: BTreeMap<usize, Failure>,
    /// The digests of the files for people as arena wrote them, by which an edit is noticed.
    #[serde(default)]
    pub written: BTreeMap<String, String>,
    /// Read it through [`Manifest::stops`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    stops: SavedStops,
    /// Whether `stops` has yet to be found from the journal.
    #[serde(skip)]
    lacks_stops: bool,
    pub plan: Arc<Plan>,
}

/// Why a manifest cannot be used.
pub(super) enum ManifestError {
    Missing,
    Newer(u64),
    Damaged(String),
}

impl From<serde_json::Error> for ManifestError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl ManifestError {
    pub fn in_folder(&self, folder: &Path) -> Error {
        let path = folder.join(MANIFEST);
        let folder = folder.display();
        Error::Usage(match self {
            Self::Missing => format!(
                "{folder} holds no saved run ({MANIFEST}); name a folder such as results/NAME"
            ),
            Self::Newer(format) => format!(
                "{folder} is in format version {format}, and this arena reads up to {FORMAT}; \
                 use a newer arena"
            ),
            Self::Damaged(cause) => format!(
                "{} is damaged ({cause}); run the spec with --resume to restore it",
                path.display()
            ),
        })
    }
}

impl Manifest {
    /// That of a run that has just begun.
    pub fn new(plan: Arc<Plan>, shard: Shard, stops: SavedStops) -> Self {
        Self {
            format: FORMAT,
            arena: env!("CARGO_PKG_VERSION").to_owned(),
            shard,
            finished: false,
            failures: BTreeMap::new(),
            written: BTreeMap::new(),
            stops,
            lacks_stops: false,
            plan,
        }
    }

    /// Reads a manifest of any version up to the present one.
    pub fn read(folder: &Path) -> Result<Self, ManifestError> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Err(ManifestError::Missing);
        }

        let text = input::read_strictly_within(&path, MAX_BYTES)
            .map_err(|cause| ManifestError::Damaged(cause.to_string()))?;
        Self::parse(&text)
    }

    pub fn parse(text: &str) -> Result<Self, ManifestError> {
        let mut fields: serde_json::Map<String, Json> = serde_json::from_str(text)?;
        let format = fields.get("format").and_then(Json::as_u64).unwrap_or(FORMAT);
        if format > FORMAT {
            return Err(ManifestError::Newer(format));
        }

        // The rest of the program trusts a plan, so an altered one must not get in.
        let saved_checksum = fields.shift_remove("checksum");
        let json = Json::Object(fields);
        if saved_checksum != Some(checksum(&json)) {
            return Err(ManifestError::Damaged("its checksum does not match".to_owned()));
        }

        if format == 1 { Ok(v1::migrate(json)?) } else { Ok(serde_json::from_value(json)?) }
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        write_run_file(&folder.join(MANIFEST), self.to_text().as_bytes())
    }

    pub fn to_text(&self) -> String {
        let mut json = serde_json::json!(self);
        json["checksum"] = checksum(&json);
        format!("{json:#}\n")
    }

    /// How far the cells came under the `[stop]` rule of another release.
    pub fn stops(&self, journal: &JournalReader) -> Result<SavedStops, Error> {
        if self.lacks_stops { v1::find_stops(self, journal) } else { Ok(self.stops.clone()) }
    }
}

/// The plan of the run in `folder`, with the contents of its mazes, openings and policies.
pub fn playable_plan(folder: &Path) -> Result<Plan, Error> {
    let manifest = Manifest::read(folder).map_err(|error| error.in_folder(folder))?;
    with_copies(&manifest.plan, folder)
}

/// It covers the JSON as it is written again, so white space does not matter.
fn checksum(json: &Json) -> Json {
    digest(json.to_string().as_bytes()).into()
}
