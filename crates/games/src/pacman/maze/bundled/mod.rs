//! The mazes that ship with arena.

use super::Maze;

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
    pub fn how_to_install(&self) -> &'static str {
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
    Bundled::new("courtyard", "smallClassic", include_str!("courtyard.lay")),
    Bundled::new("cloister", "mediumClassic", include_str!("cloister.lay")),
    Bundled::new("citadel", "originalClassic", include_str!("citadel.lay")),
    Bundled::new("meadow", "openClassic", include_str!("meadow.lay")),
    Bundled::new("closet", "testClassic", include_str!("closet.lay")),
    Bundled::new("pincer", "trappedClassic", include_str!("pincer.lay")),
    Bundled::new("standoff", "minimaxClassic", include_str!("standoff.lay")),
    Bundled::new("gauntlet", "contestClassic", include_str!("gauntlet.lay")),
    Bundled::new("cellar", "capsuleClassic", include_str!("cellar.lay")),
    Bundled::new("pantry", "powerClassic", include_str!("pantry.lay")),
    Bundled::new("warren", "trickyClassic", include_str!("warren.lay")),
    Bundled::new("nook", "smallGrid", include_str!("nook.lay")),
    Bundled::new("terrace", "mediumGrid", include_str!("terrace.lay")),
];
