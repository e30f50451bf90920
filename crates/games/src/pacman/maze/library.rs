//! Where mazes are found: by path, by name in the folders of mazes, or among the bundled ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use arena_core::model::Lookup;
use arena_core::text::{input, names};

use super::{MAX_FILE_BYTES, Maze};

/// The maze that plays when a spec names none.
pub(crate) const DEFAULT: &str = "courtyard";

/// One of our own mazes.
pub(crate) struct Bundled {
    pub name: &'static str,
    /// The Berkeley maze of like size and character, for which it plays when that is missing.
    pub stands_in_for: &'static str,
    text: &'static str,
}

impl Bundled {
    const fn new(name: &'static str, stands_in_for: &'static str, text: &'static str) -> Self {
        Self { name, stands_in_for, text }
    }

    /// How to install the maze that it stands in for. `arena mazes get` does not have them all.
    fn how_to_install(&self) -> &'static str {
        match self.stands_in_for {
            "smallGrid" | "mediumGrid" => {
                "run `arena mazes import PATH` with the folder or zip of CS188's reinforcement project"
            }
            "powerClassic" => "run `arena mazes import PATH` with a CS188 course folder",
            _ => "run `arena mazes get`, or `arena mazes import PATH` with a CS188 course folder",
        }
    }

    pub fn maze(&self) -> Maze {
        // A checkout on Windows may have changed the line ends, which `parse` trims.
        Maze::parse(self.text).expect("bundled mazes are valid")
    }
}

pub(crate) const BUNDLED: [Bundled; 13] = [
    Bundled::new("courtyard", "smallClassic", include_str!("bundled/courtyard.lay")),
    Bundled::new("cloister", "mediumClassic", include_str!("bundled/cloister.lay")),
    Bundled::new("citadel", "originalClassic", include_str!("bundled/citadel.lay")),
    Bundled::new("meadow", "openClassic", include_str!("bundled/meadow.lay")),
    Bundled::new("closet", "testClassic", include_str!("bundled/closet.lay")),
    Bundled::new("pincer", "trappedClassic", include_str!("bundled/pincer.lay")),
    Bundled::new("standoff", "minimaxClassic", include_str!("bundled/standoff.lay")),
    Bundled::new("gauntlet", "contestClassic", include_str!("bundled/gauntlet.lay")),
    Bundled::new("cellar", "capsuleClassic", include_str!("bundled/cellar.lay")),
    Bundled::new("pantry", "powerClassic", include_str!("bundled/pantry.lay")),
    Bundled::new("warren", "trickyClassic", include_str!("bundled/warren.lay")),
    Bundled::new("nook", "smallGrid", include_str!("bundled/nook.lay")),
    Bundled::new("terrace", "mediumGrid", include_str!("bundled/terrace.lay")),
];

/// Where `arena mazes` installs.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("arena").join("layouts"))
}

/// Every maze that a spec in the working folder can name, with where it is from.
pub fn all() -> Vec<(String, String, Result<Maze, String>)> {
    let files = installed(Path::new("."));
    let files = files.into_iter().map(|(name, path)| {
        (name, path.parent().unwrap_or(&path).display().to_string(), read(&path))
    });
    let bundled = BUNDLED.iter().map(|own| {
        (own.name.to_owned(), format!("bundled, like {}", own.stands_in_for), Ok(own.maze()))
    });
    let mut seen = BTreeSet::new();
    files.chain(bundled).filter(|(name, ..)| seen.insert(name.clone())).collect()
}

/// The maze files that have a name for a spec in `spec_folder`, in the order of look-up.
fn installed(spec_folder: &Path) -> Vec<(String, PathBuf)> {
    let mut folders = vec![spec_folder.join("layouts"), Path::new(".").join("layouts")];
    folders.extend(folders_in_environment());
    folders.extend(data_folder());

    let in_folder = |folder: &PathBuf| {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let named = |path: PathBuf| Some((lay_stem(path.file_name()?.to_str()?)?.to_owned(), path));
        let mut files: Vec<_> = entries.filter_map(|entry| named(entry.path())).collect();
        files.sort();
        files
    };
    folders.iter().flat_map(in_folder).collect()
}

fn folders_in_environment() -> Vec<PathBuf> {
    let value = std::env::var_os("ARENA_LAYOUTS").unwrap_or_default();
    std::env::split_paths(&value).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// The name of the maze in a `.lay` file that is not hidden.
pub(crate) fn lay_stem(file_name: &str) -> Option<&str> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("lay") && !file_name.starts_with('.')).then_some(stem)
}

/// Reads a maze file. An error names the file, the place, the cause and the fix.
pub fn read(path: &Path) -> Result<Maze, String> {
    let text = input::read_text_within(path, MAX_FILE_BYTES)?;
    Maze::parse(&text).map_err(|cause| format!("{}, {cause}", path.display()))
}

/// The maze that a `layout` value means, with the name to show for it.
pub(crate) fn find(
    layout: &str,
    spec_folder: &Path,
    lookup: &mut Lookup,
) -> Result<(String, Maze), String> {
    let layout = layout.trim();
    let path = spec_folder.join(layout.replace('\\', "/"));
    if layout.contains(['/', '\\']) || (layout.contains('.') && path.is_file()) {
        return Ok((layout.to_owned(), read(&path)?));
    }

    for missing in folders_in_environment().iter().filter(|folder| !folder.is_dir()) {
        lookup.note(format!("ARENA_LAYOUTS names {}, which is not a folder", missing.display()));
    }

    let wanted = lay_stem(layout).unwrap_or(layout);
    let is_wanted = |name: &str| names::fold(name) == names::fold(wanted);
    let files = installed(spec_folder);
    if let Some(first) = files.iter().find(|(name, _)| is_wanted(name)) {
        // Names that differ only in case or separators may share a folder.
        let is_exact =
            |file: &&(String, PathBuf)| file.0 == wanted && file.1.parent() == first.1.parent();
        let (name, path) = files.iter().find(is_exact).unwrap_or(first);
        return Ok((name.clone(), read(path)?));
    }
    if let Some(own) = BUNDLED.iter().find(|own| is_wanted(own.name)) {
        return Ok((own.name.to_owned(), own.maze()));
    }
    if let Some(own) = BUNDLED.iter().find(|own| is_wanted(own.stands_in_for)) {
        if lookup.is_strict() {
            let real = own.stands_in_for;
            let install = own.how_to_install();
            let own = own.name;
            return Err(format!(
                "Berkeley's {real} is not installed, and our {own} may not stand in for it here; {install}"
            ));
        }
        note_stand_in(own, lookup);
        return Ok((own.name.to_owned(), own.maze()));
    }
    if spec_folder.join(format!("{wanted}.lay")).is_file() {
        return Err(format!(
            "there is no maze named `{layout}`; for the file, write \"{wanted}.lay\""
        ));
    }

    let mut known: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    known.extend(BUNDLED.iter().flat_map(|own| [own.name, own.stands_in_for]));
    known.sort();
    known.dedup();
    Err(format!("there is no maze or file `{layout}`; {}", names::advice(wanted, &known)))
}

/// Marks the cell, and adds the maze to the note that lists the stand-ins with the same remedy.
fn note_stand_in(own: &Bundled, lookup: &mut Lookup) {
    lookup.mark_stand_in();
    let swap = format!("{} plays for {}", own.name, own.stands_in_for);
    let advice = format!(
        ", and published figures are not compared. Berkeley's mazes are not ours to ship: to \
         install them, {}",
        own.how_to_install()
    );

    match lookup.notes.iter_mut().find(|note| note.ends_with(&advice)) {
        Some(note) if note.contains(&swap) => {}
        Some(note) => note.insert_str(note.len() - advice.len(), &format!(", {swap}")),
        None => lookup.note(format!("our {swap}{advice}")),
    }
}
