//! The temporary folder in which a submitted program runs.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::files::{Files, normalised};
use super::{MAX_DISK_BYTES, MAX_FILES};

/// Large, and of no use to a program as it plays.
const SKIPPED_FOLDERS: [&str; 4] = [".git", ".venv", "venv", "__pycache__"];

/// Each file lies at its whole original path below the root, so relative paths work as before.
pub(super) struct PrivateCopy(TempDir);

impl PrivateCopy {
    pub fn of(files: &Files) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let copy = Self(builder.prefix("arena-sandbox-").tempdir()?);

        for path in files.all() {
            let target = copy.path_of(path);
            fs::create_dir_all(target.parent().unwrap_or(copy.root()))?;
            if files.is_copied(path) {
                copy.add(path)?;
            } else {
                link(path, &target)?;
            }
        }
        fs::create_dir_all(copy.path_of(&files.working_folder))?;
        fs::create_dir_all(copy.home())?;
        Ok(copy)
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// An empty folder for its caches and temporary files.
    pub fn home(&self) -> PathBuf {
        self.root().join("arena-home")
    }

    /// Where the copy of an absolute path lies.
    pub fn path_of(&self, original: &Path) -> PathBuf {
        let original = normalised(original);
        let names = original.components().filter(|part| matches!(part, Component::Normal(_)));
        self.root().join(names.collect::<PathBuf>())
    }

    /// Links below `original` stay links, as they may lead to anyone's files.
    fn add(&self, original: &Path) -> io::Result<()> {
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name)
        };
        let mut bytes = 0;
        for (count, entry) in WalkDir::new(original).into_iter().filter_entry(is_wanted).enumerate()
        {
            let entry = entry?;
            let source = entry.path();
            let metadata =
                if entry.depth() == 0 { source.metadata()? } else { source.symlink_metadata()? };
            bytes += metadata.len();
            if bytes > MAX_DISK_BYTES || count >= MAX_FILES {
                return Err(io::Error::other(format!(
                    "the submission is larger than {} MiB or {MAX_FILES} files",
                    MAX_DISK_BYTES >> 20
                )));
            }

            let target = self.path_of(source);
            if metadata.is_dir() {
                fs::create_dir_all(target)?;
            } else if metadata.is_file() {
                fs::copy(source, target)?;
            } else if metadata.is_symlink() {
                link(&source.read_link()?, &target)?;
            }
        }
        Ok(())
    }
}

impl Drop for PrivateCopy {
    fn drop(&mut self) {
        // The program may have made folders that not even their owner can list.
        #[cfg(unix)]
        while fs::remove_dir_all(self.root()).is_err() && unlock_a_folder(self.root()) {}
    }
}

/// Whether there was a folder that its owner could not use, and now can.
#[cfg(unix)]
fn unlock_a_folder(root: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    let is_locked = |entry: &DirEntry| {
        let metadata = entry.path().symlink_metadata();
        metadata.is_ok_and(|it| it.is_dir() && it.permissions().mode() & 0o700 != 0o700)
    };
    let locked = WalkDir::new(root).into_iter().flatten().find(is_locked);
    locked
        .is_some_and(|it| fs::set_permissions(it.path(), PermissionsExt::from_mode(0o700)).is_ok())
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(not(unix))]
fn link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
