//! Where mazes are found: by path, by name in the folders of mazes, or among the bundled ones.

use std::path::{Path, PathBuf};

use arena_core::model::Lookup;
use arena_core::text::{InputError, input, names};
use itertools::Itertools;

use super::bundled::{BUNDLED, Bundled};
use super::{MAX_FILE_BYTES, Maze};

/// A maze that a spec can name.
pub struct ListedMaze {
    /// Its name in specs.
    pub name: String,
    /// Its folder, or which maze it is bundled for, in words.
    pub source: String,
    /// The maze, or what is wrong with its file.
    pub maze: Result<Maze, InputError>,
}

/// A maze, with the name to show for it.
pub(crate) struct NamedMaze {
    pub name: String,
    pub maze: Maze,
}

impl From<&Bundled> for NamedMaze {
    fn from(bundled: &Bundled) -> Self {
        Self { name: bundled.name.to_owned(), maze: bundled.maze() }
    }
}

/// A `.lay` file in one of the folders of mazes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MazeFile {
    name: String,
    path: PathBuf,
}

/// Where `arena mazes` installs.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("arena").join("layouts"))
}

/// Every maze that a spec in the working folder can name, in the order of look-up.
pub fn list() -> Vec<ListedMaze> {
    let files = installed(Path::new(".")).into_iter().map(|MazeFile { name, path }| ListedMaze {
        name,
        source: path.parent().unwrap_or(&path).display().to_string(),
        maze: read(&path),
    });
    let bundled = BUNDLED.iter().map(|bundled| ListedMaze {
        name: bundled.name.to_owned(),
        source: format!("bundled, like {}", bundled.stands_in_for),
        maze: Ok(bundled.maze()),
    });
    files.chain(bundled).unique_by(|listed| listed.name.clone()).collect()
}

/// The maze files that have a name for a spec in `spec_folder`, in the order of look-up.
fn installed(spec_folder: &Path) -> Vec<MazeFile> {
    let mut folders = vec![spec_folder.join("layouts"), Path::new(".").join("layouts")];
    folders.extend(folders_in_environment());
    folders.extend(data_folder());
    folders.iter().flat_map(|folder| files_in(folder)).collect()
}

fn files_in(folder: &Path) -> Vec<MazeFile> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let mut files = Vec::new();
    for entry in entries.flatten() {
        if let Some(name) = entry.file_name().to_str().and_then(lay_stem) {
            files.push(MazeFile { name: name.to_owned(), path: entry.path() });
        }
    }
    files.sort();
    files
}

fn folders_in_environment() -> Vec<PathBuf> {
    let value = std::env::var_os("ARENA_LAYOUTS").unwrap_or_default();
    std::env::split_paths(&value).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// The name of the maze in a `.lay` file that is not hidden.
pub(super) fn lay_stem(file_name: &str) -> Option<&str> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("lay") && !file_name.starts_with('.')).then_some(stem)
}

/// Reads a maze file. An error names the file, the place, the cause and the fix.
pub(super) fn read(path: &Path) -> Result<Maze, InputError> {
    let text = input::read_strictly_within(path, MAX_FILE_BYTES)?;
    Maze::parse(&text).map_err(|cause| format!("{}, {cause}", path.display()).into())
}

/// The maze that a `layout` value means: a path or a name.
pub(crate) fn find(
    layout: &str,
    spec_folder: &Path,
    lookup: &mut Lookup,
) -> Result<NamedMaze, InputError> {
    let layout = layout.trim();
    let path = spec_folder.join(layout.replace('\\', "/"));
    if layout.contains(['/', '\\']) || (layout.contains('.') && path.is_file()) {
        return Ok(NamedMaze { name: layout.to_owned(), maze: read(&path)? });
    }

    for missing in folders_in_environment().iter().filter(|folder| !folder.is_dir()) {
        lookup.note(format!("ARENA_LAYOUTS names {}, which is not a folder", missing.display()));
    }

    let wanted = lay_stem(layout).unwrap_or(layout);
    let files = installed(spec_folder);
    if let Some(file) = find_file(&files, wanted) {
        return Ok(NamedMaze { name: file.name.clone(), maze: read(&file.path)? });
    }
    if let Some(bundled) = BUNDLED.iter().find(|bundled| names::is_same(bundled.name, wanted)) {
        return Ok(bundled.into());
    }
    if let Some(bundled) =
        BUNDLED.iter().find(|bundled| names::is_same(bundled.stands_in_for, wanted))
    {
        return stand_in(bundled, lookup);
    }

    if spec_folder.join(format!("{wanted}.lay")).is_file() {
        let fix = format!("for the file, write \"{wanted}.lay\"");
        return Err(format!("there is no maze named `{layout}`; {fix}").into());
    }
    let mut known: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
    known.extend(BUNDLED.iter().flat_map(|bundled| [bundled.name, bundled.stands_in_for]));
    known.sort();
    known.dedup();
    Err(format!("there is no maze or file `{layout}`; {}", names::advice(wanted, &known)).into())
}

/// The first file with a name. If its folder has names that differ only in case or separators, the
/// exact one wins.
fn find_file<'a>(files: &'a [MazeFile], wanted: &str) -> Option<&'a MazeFile> {
    let first = files.iter().find(|file| names::is_same(&file.name, wanted))?;
    let is_exact =
        |file: &&MazeFile| file.name == wanted && file.path.parent() == first.path.parent();
    Some(files.iter().find(is_exact).unwrap_or(first))
}

/// Plays a bundled maze for one of Berkeley's that is missing, unless that is forbidden.
fn stand_in(bundled: &Bundled, lookup: &mut Lookup) -> Result<NamedMaze, InputError> {
    let Bundled { name, stands_in_for, .. } = bundled;
    let fix = bundled.how_to_install();
    if lookup.is_strict() {
        return Err(InputError::new(format!(
            "Berkeley's {stands_in_for} is not installed, and our {name} may not stand in for it \
             here; {fix}"
        )));
    }

    lookup.mark_stand_in();
    let swap = format!("{name} plays for {stands_in_for}");
    let advice = format!(
        ", and published figures are not compared. Berkeley's mazes are not ours to ship: to \
         install them, {fix}"
    );
    // Stand-ins with the same fix share one note.
    match lookup.notes.iter_mut().find(|note| note.ends_with(&advice)) {
        Some(note) if note.contains(&swap) => {}
        Some(note) => note.insert_str(note.len() - advice.len(), &format!(", {swap}")),
        None => lookup.note(format!("our {swap}{advice}")),
    }
    Ok(bundled.into())
}
