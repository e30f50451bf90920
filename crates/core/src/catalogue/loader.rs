//! Games that no catalogue lists, and that are loaded when a spec names them.

use std::path::Path;
use std::sync::Arc;

use super::AnyGame;
use crate::model::InputError;

/// Where a game in Python is to come from.
#[derive(Clone, Copy, Debug)]
pub enum GameSource<'a> {
    /// Its code as it is now, with paths from this folder.
    Folder(&'a Path),
    /// The code that this user has played as this revision. A saved run may come from anywhere, so
    /// no file that it names is run.
    Played(u32),
}

/// Loads games in Python.
pub trait GameLoader: Send + Sync {
    /// The game that a name such as `connect4.py:ConnectFour` or `openspiel:kuhn_poker` means.
    fn load(&self, name: &str, source: GameSource) -> Result<Arc<dyn AnyGame>, InputError>;
}

pub(super) fn is_in_python(name: &str) -> bool {
    name.contains(':') || name.to_lowercase().ends_with(".py")
}

/// The error for such a game in a program that has no Python.
pub fn needs_python(name: &str) -> InputError {
    let version = env!("CARGO_PKG_VERSION");
    format!(
        "`{name}` is a game in Python, which needs version {version} of arena's Python package; \
         install it with `pip install .` in arena's source folder"
    )
    .into()
}
