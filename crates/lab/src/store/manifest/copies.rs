//! `copies/`: the mazes, openings and policies of a plan, which its manifest knows by digest.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::model::{Attachment, Error, digest};

use crate::spec::{Cell, Plan};
use crate::store::file::write_run_file;
use crate::store::layout::COPIES;

const MAX_NAME_CHARS: usize = 100;

/// Saves the files that the plan's cells use.
pub(in crate::store) fn write_copies(plan: &Plan, folder: &Path) -> Result<(), Error> {
    let files = plan.cells.iter().flat_map(Cell::attachments);
    let files: HashMap<_, _> = files.map(|file| (copy_path(folder, file), file)).collect();
    for (path, file) in files {
        write_run_file(&path, file.text.as_bytes())?;
    }
    Ok(())
}

/// A plan with its files read back from the folder's copies.
pub(in crate::store) fn with_copies(plan: &Plan, folder: &Path) -> Result<Plan, Error> {
    let mut texts: HashMap<PathBuf, Arc<str>> = HashMap::new();
    with_texts(plan, |file| {
        let path = copy_path(folder, file);
        if !texts.contains_key(&path) {
            texts.insert(path.clone(), read_copy(&path, &file.digest)?);
        }
        Ok(texts[&path].clone())
    })
}

/// A plan whose files have the contents that `text_of` gives.
pub(in crate::store) fn with_texts(
    plan: &Plan,
    mut text_of: impl FnMut(&Attachment) -> Result<Arc<str>, Error>,
) -> Result<Plan, Error> {
    let mut plan = plan.clone();
    for cell in &mut plan.cells {
        let agents = std::iter::once(&mut cell.agent).chain(&mut cell.opponent);
        let params = agents.map(|agent| &mut agent.params).chain([&mut cell.setup]);
        for file in params.flat_map(|params| params.attachments.values_mut()) {
            file.text = text_of(file)?;
        }
    }

    Ok(plan)
}

fn read_copy(path: &Path, expected_digest: &str) -> Result<Arc<str>, Error> {
    match std::fs::read_to_string(path) {
        Ok(text) if digest(text.as_bytes()) == expected_digest => Ok(text.into()),
        _ => Err(Error::Usage(format!(
            "{} is missing or altered; run the spec with --resume to restore it",
            path.display()
        ))),
    }
}

/// The digest in the name keeps different files apart, and the rest helps a person.
fn copy_path(folder: &Path, file: &Attachment) -> PathBuf {
    let file_name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || "._-".contains(*c);
    let name = format!("{}-{file_name}", file.digest);
    let name: String = name.chars().filter(is_plain).take(MAX_NAME_CHARS).collect();
    folder.join(COPIES).join(name)
}
