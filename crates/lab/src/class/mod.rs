//! A class's work as a learning platform hands it out: whose each file is, and the class list.

mod contents;
mod download;
mod due;
mod gradescope;
mod names;
mod roster;

use std::path::PathBuf;

use arena_core::model::digest;
pub(crate) use contents::{File, files_in, is_litter, is_zip, unpack_class};
pub(crate) use download::students;
pub use due::Due;
use itertools::Itertools;
pub(crate) use names::without_copy_number;
pub use roster::{Mismatch, Roster};
use serde::{Deserialize, Serialize};

const MAX_FILE_NAME_CHARS: usize = 60;

/// A system through which students hand in their work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// What a platform says of one student's work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// Whose download it came in.
    pub platform: Platform,
    /// What the platform knows the student by.
    pub id: String,
    /// Whether it was late, if that is known.
    pub late: Option<bool>,
    /// When it was handed in, as `2025-03-01 23:59`, if that is known.
    pub time: Option<String>,
}

/// All that counts of what one student handed in.
#[derive(Clone, Debug)]
pub(crate) struct HandIn {
    /// With the id if another student has the same name.
    pub name: String,
    pub receipt: Option<Receipt>,
    /// The earliest first.
    pub uploads: Vec<Upload>,
}

/// A file or a folder in a download.
#[derive(Clone, Debug)]
pub(crate) struct Upload {
    pub path: PathBuf,
    /// Its name without what the platform put before it.
    pub name: String,
}

/// Says which platforms the receipts come from, if there are any.
pub(crate) fn note_on_platforms<'a>(receipts: impl Iterator<Item = &'a Receipt>) -> Option<String> {
    let platforms = receipts.map(|receipt| receipt.platform).unique();
    let names = platforms.map(|platform| format!("{platform:?}")).join(" and ");
    (!names.is_empty()).then(|| format!("the submissions are read as a download from {names}"))
}

/// A name for a student's file that any system takes. It depends on nobody else, and no other
/// student's name gives the same.
pub fn file_stem(student: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -_.()'".contains(c) { c } else { '_' };
    let stem: String = student.chars().map(safe).take(MAX_FILE_NAME_CHARS).collect();
    let stem = stem.trim_matches(['.', ' ']);
    if stem == student && !stem.is_empty() { stem.to_owned() } else { with_digest(stem, student) }
}

/// `stem`, made different for each student.
pub fn with_digest(stem: &str, student: &str) -> String {
    format!("{stem}~{}", &digest(student.as_bytes())[..8])
}
