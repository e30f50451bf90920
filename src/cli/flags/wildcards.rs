//! Arguments such as `results/*`, which Windows' shells pass on as they are.

use std::path::{Path, PathBuf};

use arena_core::text::glob;

/// The paths, with each pattern replaced by its matches. One without any stays, as in `sh`.
pub(crate) fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().flat_map(|path| matches(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    let pattern = path.to_str().filter(|_| cfg!(windows) && !path.exists())?;
    glob::matching(Path::new(""), pattern).ok().filter(|found| !found.is_empty())
}
