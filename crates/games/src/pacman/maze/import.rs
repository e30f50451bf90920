//! Reads Berkeley's mazes out of a course folder, its zip, or the `edq-pacai` wheel.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use arena_core::text::{InputError, input};
use itertools::Itertools;
use walkdir::WalkDir;

use super::library::{self, lay_stem};
use super::{MAX_FILE_BYTES, Maze};

/// The most files that are looked at in one folder tree or archive.
const MAX_ENTRIES: usize = 100_000;
/// The most mazes in one import.
const MAX_MAZES: usize = 1000;

/// The mazes that an import has found.
#[derive(Debug, Default)]
pub struct ImportedMazes {
    /// The text of each valid maze, by name.
    pub mazes: BTreeMap<String, String>,
    /// What is wrong with each of the other maze files.
    pub skipped: Vec<InputError>,
    /// Whether any maze is one of `edq-pacai`'s boards, which have a licence of their own.
    pub has_boards: bool,
}

/// A maze to install.
#[derive(Debug)]
pub struct NewFile<'a> {
    /// Where it belongs.
    pub path: PathBuf,
    /// What to write there.
    pub text: &'a str,
}

impl ImportedMazes {
    /// Reads every maze in a folder, an archive or a single file. It fails if none is valid.
    pub fn read(source: &Path) -> Result<Self, InputError> {
        let shown = source.display();
        let mut imported = Self::default();
        if source.is_dir() {
            imported.add_folder(source)?;
        } else if !source.is_file() {
            return Err(format!("there is no file or folder {shown}; check the path").into());
        } else if SourceFile::from_path(&source.to_string_lossy()).is_some() {
            imported.add_file(&source.to_string_lossy(), || File::open(source))?;
        } else {
            let file =
                File::open(source).map_err(|error| format!("cannot read {shown}: {error}"))?;
            imported.add_archive(BufReader::new(file)).map_err(|error| error.at(&shown))?;
        }

        if !imported.mazes.is_empty() {
            return Ok(imported);
        }
        let fix = "name the course's multiagent folder, its zip, or the edq-pacai wheel";
        let first_error = imported.skipped.into_iter().next();
        Err(first_error.unwrap_or_else(|| format!("{shown} holds no .lay file; {fix}").into()))
    }

    /// The files to write so that `folder` has all the mazes. Those that it has already are left
    /// out. It fails if any name there belongs to a different maze, which would be lost.
    pub fn new_files(&self, folder: &Path) -> Result<Vec<NewFile<'_>>, InputError> {
        let mut files = Vec::new();
        let mut conflicts = Vec::new();
        for (name, text) in &self.mazes {
            let path = folder.join(format!("{name}.lay"));
            if !path.exists() {
                files.push(NewFile { path, text });
            } else if !library::read(&path).is_ok_and(|old| old.text == *text) {
                conflicts.push(name);
            }
        }

        if conflicts.is_empty() {
            return Ok(files);
        }
        Err(InputError::new(format!(
            "{} already holds a different {}, so nothing was installed; rename or remove the old \
             or the new, and import again",
            folder.display(),
            conflicts.iter().map(|name| format!("{name}.lay")).join(", ")
        )))
    }

    fn add_folder(&mut self, root: &Path) -> Result<(), InputError> {
        // Links to folders are not followed, as they may form a loop.
        let entries = WalkDir::new(root).sort_by_file_name().into_iter().flatten();
        for (count, entry) in entries.enumerate() {
            if count > MAX_ENTRIES {
                let cause = format!("{} holds over {MAX_ENTRIES} files", root.display());
                return Err(format!("{cause}; name the course folder itself").into());
            }
            let path = entry.path();
            if path.is_file() {
                self.add_file(&path.to_string_lossy(), || File::open(path))?;
            }
        }

        Ok(())
    }

    pub(crate) fn add_archive(&mut self, archive: impl Read + Seek) -> Result<(), InputError> {
        let damaged = |error| {
            let fix = "download it again, or unpack it and name the folder";
            InputError::new(format!("this is not a readable zip or wheel ({error}); {fix}"))
        };
        let mut archive = zip::ZipArchive::new(archive).map_err(damaged)?;
        if archive.len() > MAX_ENTRIES {
            return Err(
                format!("it holds over {MAX_ENTRIES} files; is it the right archive?").into()
            );
        }

        for index in 0..archive.len() {
            let path = archive.by_index_raw(index).map_err(damaged)?.name_raw().to_owned();
            self.add_file(&String::from_utf8_lossy(&path), || Ok(archive.by_index(index)?))?;
        }

        Ok(())
    }

    /// Adds the file at `path`, if its name is a maze's.
    fn add_file<R: Read>(
        &mut self,
        path: &str,
        open: impl FnOnce() -> io::Result<R>,
    ) -> Result<(), InputError> {
        let Some(SourceFile { name, is_board }) = SourceFile::from_path(path) else {
            return Ok(());
        };
        // A course's projects have mazes of the same name, and ours is the multi-agent one.
        if self.mazes.contains_key(&name) && !path.to_lowercase().contains("multiagent") {
            return Ok(());
        }
        if self.mazes.len() + self.skipped.len() == MAX_MAZES {
            return Err(format!("there are over {MAX_MAZES} mazes; import a smaller folder").into());
        }

        match read_maze(open(), is_board) {
            Ok(maze) => {
                self.mazes.insert(name, maze.text);
                self.has_boards |= is_board;
            }
            Err(cause) => self.skipped.push(format!("{path}, {cause}").into()),
        }

        Ok(())
    }
}

/// What the name of a maze's file tells.
struct SourceFile {
    /// The name to install it under. It has no part of a path, so it cannot lead out of the folder.
    name: String,
    /// Whether it is one of `edq-pacai`'s boards.
    is_board: bool,
}

impl SourceFile {
    fn from_path(path: &str) -> Option<Self> {
        let file = path.rsplit(['/', '\\', ':']).next()?;
        match file.strip_prefix("classic-").and_then(|rest| rest.strip_suffix(".board")) {
            Some(name) => Some(Self { name: format!("{name}Classic"), is_board: true }),
            None => Some(Self { name: lay_stem(file)?.to_owned(), is_board: false }),
        }
    }
}

/// An error continues a sentence that starts with the file's path.
fn read_maze(file: io::Result<impl Read>, is_board: bool) -> Result<Maze, InputError> {
    let unreadable = |error| format!("which cannot be read: {error}");
    let mut bytes = Vec::new();
    file.map_err(unreadable)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("which is over the limit of {} KiB", MAX_FILE_BYTES >> 10).into());
    }
    let text = input::decode(&bytes)?;
    if !is_board {
        return Maze::parse(&text);
    }

    // A board numbers its ghosts in reading order. Plain `G`s restore Berkeley's order.
    let grid = text.rsplit("\n---\n").next().unwrap_or_default();
    Maze::parse(&grid.replace('0', "P").replace(|c: char| c.is_ascii_digit(), "G"))
}
