//! The file in which Gradescope says whose each folder is.

use std::collections::HashMap;
use std::path::Path;

use arena_core::text::{InputError, input};
use yaml_rust2::{Yaml, YamlLoader};

use super::Platform;
use super::names::PlatformLabel;

pub(super) const METADATA: &str = "submission_metadata.yml";
/// It also holds the output of every run of Gradescope's own autograder.
const MAX_BYTES: u64 = 512 << 20;

/// By a folder's name, a label for each student of the group that handed it in.
pub(super) fn labels(metadata: &Path) -> Result<HashMap<String, Vec<PlatformLabel>>, InputError> {
    let text = input::read_loosely_within(metadata, MAX_BYTES)?;
    let documents = YamlLoader::load_from_str(&text).map_err(|error| {
        InputError::new(format!("{} is damaged: {error}; export it again", metadata.display()))
    })?;

    let submissions = documents.iter().filter_map(Yaml::as_hash).flatten();
    let entry = |(folder, submission): (&Yaml, &Yaml)| {
        let students = submission[":submitters"].as_vec()?.iter();
        let labels = students.map(|student| label(student, submission)).collect::<Option<_>>()?;
        Some((text_of(folder)?, labels))
    };
    Ok(submissions.filter_map(entry).collect())
}

fn label(student: &Yaml, submission: &Yaml) -> Option<PlatformLabel> {
    let name = text_of(&student[":name"])?;
    let id = text_of(&student[":sid"]).or_else(|| text_of(&student[":email"]))?;
    let mut label = PlatformLabel::new(Platform::Gradescope, &name, &id);
    let time = text_of(&submission[":created_at"]);
    label.receipt.time = time.and_then(|time| Some(time.get(.."2025-03-01 23:59".len())?.into()));
    Some(label)
}

fn text_of(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) if !text.is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
