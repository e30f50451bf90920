//! `run.json`: what a folder's games are the games of.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::model::{Attachment, Error, Json, digest};
use arena_core::text::input;
use serde::{Deserialize, Serialize};

use super::file::write_run_file;
use super::{COPIES, MANIFEST, Shard};
use crate::spec::Plan;

/// The version of the folder's format. Every earlier one must stay readable.
const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u64,
    /// The release that wrote it.
    arena: String,
    pub shard: Shard,
    pub finished: bool,
    /// By cell, why it could not be played.
    pub failures: BTreeMap<usize, String>,
    /// The digests of the files for people as arena wrote them, by which an edit is noticed.
    #[serde(default)]
    pub written: BTreeMap<String, String>,
    pub plan: Arc<Plan>,
}

/// Why a manifest cannot be used.
pub(super) enum Unreadable {
    Missing,
    Newer(u64),
    Damaged(String),
}

impl Unreadable {
    pub fn error(&self, folder: &Path) -> Error {
        let path = folder.join(MANIFEST);
        let folder = folder.display();
        Error::Usage(match self {
            Self::Missing => format!(
                "{folder} holds no saved run ({MANIFEST}); name a folder such as results/NAME"
            ),
            Self::Newer(format) => format!(
                "{folder} is in format version {format}, and this arena reads up to {FORMAT}; use a newer arena"
            ),
            Self::Damaged(cause) => format!(
                "{} is damaged ({cause}); run the spec with --resume to restore it",
                path.display()
            ),
        })
    }
}

impl Manifest {
    pub fn new(plan: Arc<Plan>, shard: Shard) -> Self {
        let arena = env!("CARGO_PKG_VERSION").to_owned();
        let (failures, written) = Default::default();
        Self { format: FORMAT, arena, shard, finished: false, failures, written, plan }
    }

    pub fn read(folder: &Path) -> Result<Self, Unreadable> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Err(Unreadable::Missing);
        }

        let damaged = |error: serde_json::Error| Unreadable::Damaged(error.to_string());
        let text = input::read_text_within(&path, MAX_BYTES)
            .map_err(|cause| Unreadable::Damaged(cause.to_string()))?;
        let mut json: serde_json::Map<String, Json> =
            serde_json::from_str(&text).map_err(damaged)?;
        if let Some(format) =
            json.get("format").and_then(Json::as_u64).filter(|&format| format > FORMAT)
        {
            return Err(Unreadable::Newer(format));
        }

        // The rest of the program trusts a plan, so an altered one must not get in.
        let saved = json.shift_remove("checksum");
        let json = Json::Object(json);
        if saved != Some(checksum(&json)) {
            return Err(Unreadable::Damaged("its checksum does not match".to_owned()));
        }

        serde_json::from_value(json).map_err(damaged)
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let mut json = serde_json::json!(self);
        json["checksum"] = checksum(&json);
        write_run_file(&folder.join(MANIFEST), format!("{json:#}\n").as_bytes())
    }

    /// Saves the files that the plan's cells use.
    pub fn write_copies(&self, folder: &Path) -> Result<(), Error> {
        let params = self.plan.cells.iter().flat_map(|cell| cell.params());
        let files = params.flat_map(|params| params.attachments.values());
        let files: HashMap<_, _> = files.map(|file| (copy_path(folder, file), file)).collect();
        files.iter().try_for_each(|(path, file)| write_run_file(path, file.text.as_bytes()))
    }
}

/// The plan of the run in `folder`, with the contents of its mazes, openings and policies.
pub fn playable_plan(folder: &Path) -> Result<Plan, Error> {
    with_copies(&Manifest::read(folder).map_err(|cause| cause.error(folder))?.plan, folder)
}

/// A plan with its files read back from the folder's copies.
pub(super) fn with_copies(plan: &Plan, folder: &Path) -> Result<Plan, Error> {
    let mut plan = plan.clone();
    let mut texts: HashMap<PathBuf, Arc<str>> = HashMap::new();
    for cell in &mut plan.cells {
        let entrants = std::iter::once(&mut cell.agent).chain(&mut cell.opponent);
        let params = entrants.map(|entrant| &mut entrant.params).chain([&mut cell.setup]);
        for file in params.flat_map(|params| params.attachments.values_mut()) {
            let path = copy_path(folder, file);
            if !texts.contains_key(&path) {
                let text = std::fs::read_to_string(&path)
                    .ok()
                    .filter(|text| digest(text.as_bytes()) == file.digest);
                let text = text.ok_or_else(|| {
                    let path = path.display();
                    Error::Usage(format!(
                        "{path} is missing or altered; run the spec with --resume to restore it"
                    ))
                })?;
                texts.insert(path.clone(), text.into());
            }

            file.text = texts[&path].clone();
        }
    }

    Ok(plan)
}

fn checksum(json: &Json) -> Json {
    digest(json.to_string().as_bytes()).into()
}

/// The digest in the name keeps different files apart, and the rest helps a person.
fn copy_path(folder: &Path, file: &Attachment) -> PathBuf {
    let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = |c: &char| c.is_ascii_alphanumeric() || "._-".contains(*c);
    let name: String = format!("{}-{name}", file.digest).chars().filter(plain).take(100).collect();
    folder.join(COPIES).join(name)
}
