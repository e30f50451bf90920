//! The files in an upload, which may be a folder, a zip, or a zip in either.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use arena_agents::process::sandbox::{MAX_DISK_BYTES, MAX_FILES};
use arena_core::text::{InputError, glob, paths};
use itertools::Itertools;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::Upload;
use super::names::PlatformLabel;

/// What archivers, Python, editors and Windows leave beside people's files.
const LITTER: [&str; 6] =
    ["__MACOSX", "__pycache__", "site-packages", "venv", "Thumbs.db", "desktop.ini"];
/// How many zips within each other are opened.
const MAX_ZIP_DEPTH: usize = 2;
/// Longer names and paths in a zip could not be written.
const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 800;
/// The most that the zip of a whole class may unpack to.
const MAX_CLASS_BYTES: u64 = 8 << 30;

/// A file that was handed in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct File {
    /// From the top of its upload. A zip in it counts as a folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

pub(crate) fn is_litter(name: &OsStr) -> bool {
    glob::is_hidden(name) || LITTER.iter().any(|litter| name == *litter)
}

pub(crate) fn is_zip(path: &Path) -> bool {
    has_zip_ending(path) && path.is_file()
}

fn has_zip_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// All of an upload's files. Links in it are left out, as they may lead to anyone's.
pub(crate) fn files_in(upload: &Upload) -> Result<Vec<File>, InputError> {
    let is_one_file = !upload.path.is_dir();
    let mut reader = Reader { files: Vec::new(), bytes_left: MAX_DISK_BYTES, is_one_file };
    let name = paths::readable(&upload.name);
    let read = if !is_one_file {
        reader.add_folder(&upload.path)
    } else {
        let own_name = PathBuf::from(paths::from_text(&upload.name));
        fs::File::open(&upload.path).and_then(|mut file| reader.add(own_name, &mut file, 0))
    };
    read.map_err(|error| InputError::new(format!("cannot read {name}: {error}")))?;
    Ok(reader.files)
}

struct Reader {
    files: Vec<File>,
    bytes_left: u64,
    is_one_file: bool,
}

impl Reader {
    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()))
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                self.add(entry.relative_path().to_owned(), &mut fs::File::open(entry.path())?, 0)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, source: &mut dyn Read, zip_depth: usize) -> io::Result<()> {
        let mut bytes = Vec::new();
        let size = source.take(self.bytes_left + 1).read_to_end(&mut bytes)? as u64;
        if size > self.bytes_left || self.files.len() >= MAX_FILES {
            let most = MAX_DISK_BYTES >> 20;
            return Err(io::Error::other(format!("it holds over {most} MiB or {MAX_FILES} files")));
        }
        self.bytes_left -= size;

        // A damaged zip among other files must not spoil them.
        let is_whole_upload = zip_depth == 0 && self.is_one_file;
        let opens = || is_whole_upload || ZipArchive::new(Cursor::new(&bytes)).is_ok();
        if has_zip_ending(&path) && zip_depth < MAX_ZIP_DEPTH && opens() {
            let add = |inner, file: &mut dyn Read| self.add(path.join(inner), file, zip_depth + 1);
            return for_each_in_zip(Cursor::new(bytes), add);
        }
        self.files.push(File { path, bytes });
        Ok(())
    }
}

/// Visits the plain files of a zip, each with a path that stays inside it.
fn for_each_in_zip(
    zip: impl Read + Seek,
    mut visit: impl FnMut(PathBuf, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut archive = ZipArchive::new(zip)?;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        // macOS writes UTF-8 without saying so, and Windows may write backslashes.
        let name = match std::str::from_utf8(file.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => file.name()?.into_owned(),
        };
        let name = name.replace(|c: char| c.is_control() || r#":*?"<>|"#.contains(c), "_");
        let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        let path: PathBuf = parts.collect();
        // `..` counts as hidden.
        let is_usable = |part: &OsStr| !is_litter(part) && part.len() <= MAX_NAME_BYTES;
        if file.is_file()
            && (1..=MAX_PATH_BYTES).contains(&path.as_os_str().len())
            && path.iter().all(is_usable)
        {
            visit(path, &mut file)?;
        }
    }
    Ok(())
}

/// The paths of the files in a zip, as far as it can be read.
pub(super) fn names_in_zip(zip: &Path) -> Vec<PathBuf> {
    let mut names = Vec::new();
    let collect = |path, _: &mut dyn Read| {
        names.push(path);
        Ok(())
    };
    let _ = fs::File::open(zip).and_then(|file| for_each_in_zip(file, collect));
    names
}

/// Unpacks the zip of a whole class into `folder`, without a folder that wraps it all.
pub(crate) fn unpack_class(zip: &Path, folder: &Path) -> Result<(), InputError> {
    let names = names_in_zip(zip);
    let mut tops = names.iter().map(|path| path.iter().next().filter(|_| path.iter().count() > 1));
    let wrapper = tops.all_equal_value().ok().flatten();
    let wrapper = wrapper.filter(|name| PlatformLabel::read(&name.to_string_lossy()).is_none());

    let mut bytes_left = MAX_CLASS_BYTES;
    let write = |path: PathBuf, file: &mut dyn Read| {
        let target = folder.join(path.strip_prefix(wrapper.unwrap_or_default()).unwrap_or(&path));
        fs::create_dir_all(target.parent().unwrap_or(folder))?;
        bytes_left -= io::copy(&mut file.take(bytes_left), &mut fs::File::create_new(target)?)?;
        if bytes_left == 0 {
            return Err(io::Error::other(format!("it holds over {} GiB", MAX_CLASS_BYTES >> 30)));
        }
        Ok(())
    };
    fs::File::open(zip).and_then(|file| for_each_in_zip(file, write)).map_err(|error| {
        let zip = zip.display();
        InputError::new(format!("cannot unpack {zip}: {error}; unpack it, and name the folder"))
    })
}
