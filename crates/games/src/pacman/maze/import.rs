//! Reads Berkeley's mazes out of a course folder, its zip, or the `edq-pacai` wheel.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::Path;

use arena_core::text::input;

use super::library::lay_stem;
use super::{MAX_FILE_BYTES, Maze};

/// The most files that are looked at in one folder tree or archive.
const MAX_ENTRIES: usize = 100_000;
/// The most mazes in one import.
const MAX_MAZES: usize = 1000;

/// What an import found.
#[derive(Debug, Default)]
pub struct Haul {
    /// The text of each valid maze, by name.
    pub mazes: BTreeMap<String, String>,
    /// What is wrong with each of the other maze files.
    pub skipped: Vec<String>,
    /// Whether any maze is one of `edq-pacai`'s boards, which have a licence of their own.
    pub has_boards: bool,
}

/// Reads every maze in a folder, an archive or a single file.
pub fn gather(source: &Path) -> Result<Haul, String> {
    let shown = source.display();
    let mut haul = Haul::default();
    if source.is_dir() {
        haul.walk(source)?;
    } else if !source.is_file() {
        return Err(format!("there is no file or folder {shown}; check the path"));
    } else if maze_name(&source.to_string_lossy()).is_some() {
        haul.add(&source.to_string_lossy(), || File::open(source))?;
    } else {
        let file = File::open(source).map_err(|error| format!("cannot read {shown}: {error}"))?;
        haul.unzip(BufReader::new(file)).map_err(|cause| format!("{shown}: {cause}"))?;
    }

    match haul.skipped.first() {
        _ if !haul.mazes.is_empty() => Ok(haul),
        Some(cause) => Err(cause.clone()),
        None => Err(format!(
            "{shown} holds no .lay file; name the course's multiagent folder, its zip, or the edq-pacai wheel"
        )),
    }
}

impl Haul {
    fn walk(&mut self, root: &Path) -> Result<(), String> {
        let mut folders = vec![root.to_owned()];
        let mut seen = 0;
        while let Some(folder) = folders.pop() {
            let mut entries: Vec<_> =
                folder.read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES + 1).collect();
            seen += entries.len();
            if seen > MAX_ENTRIES {
                return Err(format!(
                    "{} holds over {MAX_ENTRIES} files; name the course folder itself",
                    root.display()
                ));
            }

            entries.sort_by_key(|entry| entry.file_name());
            for entry in entries {
                let path = entry.path();
                // Links to folders are not followed, as they may form a loop.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if path.is_file() {
                    self.add(&path.to_string_lossy(), || File::open(&path))?;
                }
            }
        }

        Ok(())
    }

    pub(crate) fn unzip(&mut self, archive: impl Read + Seek) -> Result<(), String> {
        let damaged = |error| {
            format!(
                "this is not a readable zip or wheel ({error}); download it again, or unpack it and name the folder"
            )
        };
        let mut archive = zip::ZipArchive::new(archive).map_err(damaged)?;
        if archive.len() > MAX_ENTRIES {
            return Err(format!("it holds over {MAX_ENTRIES} files; is it the right archive?"));
        }

        for index in 0..archive.len() {
            let path =
                String::from_utf8_lossy(archive.by_index_raw(index).map_err(damaged)?.name_raw())
                    .into_owned();
            self.add(&path, || Ok(archive.by_index(index)?))?;
        }

        Ok(())
    }

    /// Takes in the file at `path`, if it is a maze by its name.
    fn add<R: Read>(
        &mut self,
        path: &str,
        open: impl FnOnce() -> std::io::Result<R>,
    ) -> Result<(), String> {
        let Some((name, is_board)) = maze_name(path) else { return Ok(()) };
        // A course's projects have mazes of the same name, and ours is the multi-agent one.
        if self.mazes.contains_key(&name) && !path.to_lowercase().contains("multiagent") {
            return Ok(());
        }
        if self.mazes.len() + self.skipped.len() == MAX_MAZES {
            return Err(format!("there are over {MAX_MAZES} mazes; import a smaller folder"));
        }

        match read_maze(open(), is_board) {
            Ok(maze) => {
                self.mazes.insert(name, maze.text);
                self.has_boards |= is_board;
            }
            Err(cause) => self.skipped.push(format!("{path}, {cause}")),
        }

        Ok(())
    }
}

/// The name under which a file is installed, and whether it is one of `edq-pacai`'s boards. The
/// name has no part of a path, so it cannot lead out of the folder of mazes.
fn maze_name(path: &str) -> Option<(String, bool)> {
    let file = path.rsplit(['/', '\\', ':']).next()?;
    match file.strip_prefix("classic-").and_then(|rest| rest.strip_suffix(".board")) {
        Some(name) => Some((format!("{name}Classic"), true)),
        None => Some((lay_stem(file)?.to_owned(), false)),
    }
}

fn read_maze(file: std::io::Result<impl Read>, is_board: bool) -> Result<Maze, String> {
    let mut bytes = Vec::new();
    let read = file.and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("which cannot be read: {error}"))? as u64 > MAX_FILE_BYTES {
        return Err(format!("which is over the limit of {} KiB", MAX_FILE_BYTES >> 10));
    }
    let text = input::decode(&bytes)?;
    if !is_board {
        return Maze::parse(&text);
    }

    // A board numbers its ghosts in reading order. Plain `G`s restore Berkeley's order.
    let grid = text.rsplit("\n---\n").next().unwrap_or_default();
    Maze::parse(&grid.replace('0', "P").replace(|c: char| c.is_ascii_digit(), "G"))
}
