//! The file that keeps an unfinished training: a line of JSON, and then the trainer's state.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use arena_core::model::{CheckpointStore, Error, Json, Listener, digest};
use serde::{Deserialize, Serialize};

use super::AtomicFile;
use super::file::cannot_write;

const FORMAT: &str = "arena-checkpoint";
/// Raised when the header or any trainer's state changes. Every earlier version must still open.
const VERSION: u64 = 1;
/// The most work that a killed training loses.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(default)]
    settings: BTreeMap<String, Json>,
    /// The digest of the state.
    #[serde(default)]
    checksum: String,
}

/// Where one training saves its checkpoints.
pub struct CheckpointFile {
    path: PathBuf,
    /// All that decides what the training learns.
    settings: BTreeMap<String, Json>,
    saved: Option<Vec<u8>>,
    last_save: Instant,
}

impl CheckpointFile {
    /// With `resume`, it reads the file if there is one. Without, it moves that out of the way.
    /// A release that lacked a setting trained by its value in `defaults`.
    pub fn open(
        path: &Path,
        settings: BTreeMap<String, Json>,
        defaults: &BTreeMap<String, Json>,
        resume: bool,
        listener: &mut dyn Listener,
    ) -> Result<Self, Error> {
        let mut file =
            Self { path: path.to_owned(), settings, saved: None, last_save: Instant::now() };
        if resume {
            file.saved = file.read(defaults)?;
            if file.saved.is_none() {
                let path = path.display();
                listener.note(&format!("there is no {path}, so the training starts from nothing"));
            }
        } else if path.exists() {
            let previous = path.with_added_extension("previous");
            fs::rename(path, &previous).map_err(|error| cannot_write(&previous, &error))?;
            listener.note(&format!(
                "an unfinished earlier training moved to {}; next time, --resume goes on with one",
                previous.display()
            ));
        }
        Ok(file)
    }

    fn read(&self, defaults: &BTreeMap<String, Json>) -> Result<Option<Vec<u8>>, Error> {
        let refuse = |cause: String| Err(Error::Usage(format!("{} {cause}", self.path.display())));
        let damaged = || refuse("is damaged; train without --resume".to_owned());
        let mut bytes = match fs::read(&self.path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return refuse(format!("cannot be read: {error}")),
        };

        let Some(line_end) = bytes.iter().position(|&byte| byte == b'\n') else { return damaged() };
        let state = bytes.split_off(line_end + 1);
        let Ok(mut header) = serde_json::from_slice::<Header>(&bytes) else { return damaged() };
        if header.version > VERSION {
            return refuse(format!(
                "has version {}, and this arena reads up to {VERSION}; update arena",
                header.version
            ));
        }
        if header.format != FORMAT || header.checksum != digest(&state) {
            return damaged();
        }

        for (key, default) in defaults.iter().filter(|(key, _)| self.settings.contains_key(*key)) {
            header.settings.entry(key.clone()).or_insert_with(|| default.clone());
        }
        let mut keys = self.settings.keys().chain(header.settings.keys());
        if let Some(key) = keys.find(|&key| header.settings.get(key) != self.settings.get(key)) {
            let show = |value: Option<&Json>| value.map_or("not set".to_owned(), Json::to_string);
            return refuse(format!(
                "is of another training: `{key}` was {}, and is now {}; give the same settings, or \
                 train without --resume",
                show(header.settings.get(key)),
                show(self.settings.get(key)),
            ));
        }
        Ok(Some(state))
    }
}

impl CheckpointStore for CheckpointFile {
    fn take_saved(&mut self) -> Option<Vec<u8>> {
        self.saved.take()
    }

    fn is_due(&self) -> bool {
        self.last_save.elapsed() >= SAVE_INTERVAL
    }

    fn save(&mut self, state: &[u8]) -> Result<(), Error> {
        let header = Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            settings: self.settings.clone(),
            checksum: digest(state),
        };
        let written = AtomicFile::create(&self.path).and_then(|file| {
            file.write(|out| {
                writeln!(out, "{}", serde_json::json!(header))?;
                Ok(out.write_all(state)?)
            })
        });
        self.last_save = Instant::now();
        written
    }
}
