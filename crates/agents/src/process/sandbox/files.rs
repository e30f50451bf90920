//! Which of the user's files a submitted program may see.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use arena_core::model::Params;
use arena_core::text::{glob, paths};
use itertools::Itertools;

use crate::process::program::dir;
use crate::process::python_code;
use crate::process::sources::is_code;

/// All paths are absolute, and have no `..`.
#[derive(Debug)]
pub(in crate::process) struct Files {
    /// What was handed in.
    pub own: Vec<PathBuf>,
    /// What else the spec names for it, such as an adapter and a course. None holds another.
    pub shared: Vec<PathBuf>,
    pub working_folder: PathBuf,
    /// What the whole class has handed in.
    class: Vec<PathBuf>,
    /// The spec's folder, the working folder and the home, which are never shared whole.
    private_folders: Vec<PathBuf>,
}

impl Files {
    /// Those of an agent that runs in a sandbox. `spec_folder` is absolute.
    pub fn of(params: &Params, spec_folder: &Path) -> Option<Self> {
        let submission = params.submission.as_ref().filter(|it| it.sandboxed)?;
        let in_spec_folder = |text: &String| normalised(&spec_folder.join(paths::from_text(text)));
        let class = glob::matching(spec_folder, &submission.class).unwrap_or_default();
        let private_folders = [Some(spec_folder.into()), env::current_dir().ok(), env::home_dir()];
        let mut files = Self {
            own: submission.paths.iter().map(in_spec_folder).collect(),
            shared: Vec::new(),
            working_folder: normalised(&spec_folder.join(dir(params).unwrap_or_default())),
            class: class.iter().map(|path| real(path)).collect(),
            private_folders: private_folders.iter().flatten().map(|path| real(path)).collect(),
        };

        let mut named = Vec::new();
        if params.get(python_code::KEY).is_some() {
            named.extend(python_code::package());
        }
        for pattern in &submission.shared {
            let folders = [&files.working_folder, spec_folder].into_iter();
            let mut found = folders.map(|folder| matches_in(folder, pattern));
            named.extend(found.find(|paths| !paths.is_empty()).into_iter().flatten());
        }

        for path in named.into_iter().sorted() {
            let is_covered = files.all().any(|known| path.starts_with(known));
            if !is_covered && files.may_share(&path) {
                files.shared.push(path);
            }
        }
        Some(files)
    }

    /// Its own, then the shared ones.
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.own.iter().chain(&self.shared)
    }

    pub(super) fn is_own(&self, path: &Path) -> bool {
        let path = normalised(path);
        self.own.iter().any(|own| path.starts_with(own))
    }

    /// Whether the private copy holds the thing itself. Shared folders and data may be large, so it
    /// has links to those. A linked script would not find the modules beside it.
    pub(super) fn is_copied(&self, path: &Path) -> bool {
        self.is_own(path)
            || is_code(path) && path.is_file() && self.shared.iter().any(|it| it == path)
    }

    /// Whether a path neither leads into the class's work, nor holds that or a private folder.
    pub(super) fn is_apart(&self, path: &Path) -> bool {
        let path = real(path);
        let touches = |work: &PathBuf| work.starts_with(&path) || path.starts_with(work);
        !self.class.iter().any(touches) && !self.holds_private_folder(&path)
    }

    fn holds_private_folder(&self, path: &Path) -> bool {
        let path = real(path);
        self.private_folders.iter().any(|folder| folder.starts_with(&path))
    }

    /// Whether a file or a folder is also apart from saved runs, which hold seeds and results.
    fn may_share(&self, path: &Path) -> bool {
        let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
        (path.is_file() || path.is_dir())
            && self.is_apart(path)
            && !path.ancestors().any(|it| is_saved_run(it) && !self.holds_private_folder(it))
            && !entries.any(|entry| is_saved_run(&entry.path()))
    }
}

/// A plain path may hold characters that mean something in a pattern.
fn matches_in(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let plain = folder.join(paths::from_text(pattern));
    let found = if plain.exists() { Ok(vec![plain]) } else { glob::matching(folder, pattern) };
    found.iter().flatten().map(|path| normalised(path)).collect()
}

fn is_saved_run(folder: &Path) -> bool {
    ["journal.bin", "run.lock"].iter().any(|name| folder.join(name).exists())
}

/// The path without links, if it exists.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The path without `.` and `..`, and with its links.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}
