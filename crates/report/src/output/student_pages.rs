//! A folder with a private page for each student of a gradebook.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::grading::Gradebook;
use arena_lab::class;
use arena_lab::tasks::TaskContext;
use itertools::Itertools;

use super::Destination;
use crate::pages::{self, Replayer};

/// The longest that one page waits for games to be played again.
const REPLAY_TIME: Duration = Duration::from_secs(10);

/// A folder that is known to be writable.
pub struct StudentPages {
    folder: PathBuf,
}

impl StudentPages {
    /// Creates the folder if need be.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Destination::file(&folder.join("page.html"))?;
        Ok(Self { folder: folder.to_owned() })
    }

    /// Writes each student a page, under the student's name, and removes those of anyone else.
    pub fn write(self, gradebook: &Gradebook, context: &mut TaskContext) -> Result<(), Error> {
        let replayer = Replayer::new(context.catalogue, REPLAY_TIME);
        let students =
            gradebook.students.iter().filter(|student| student.has_marks()).collect_vec();

        // Some file systems ignore letter case.
        let alike = students.iter().counts_by(|student| student.name.to_lowercase());
        let path_of = |name: &str| {
            let mut stem = class::file_stem(name);
            if alike[&name.to_lowercase()] > 1 {
                stem = class::with_digest(&stem, name);
            }
            self.folder.join(format!("{stem}.html"))
        };
        let paths = students.iter().map(|student| path_of(&student.name)).collect_vec();
        let removed = self.remove_pages_but(&paths.iter().collect())?;

        for (student, path) in students.iter().zip(&paths) {
            if context.is_cancelled() {
                return Err(Error::Interrupted);
            }
            Destination::file(path)?
                .write(|out| pages::student_page(gradebook, student, &replayer, out))?;
        }

        let count = words::counted(paths.len() as u64, "page");
        let mut note = format!("wrote {count} to {}", self.folder.display());
        if removed > 0 {
            note += &format!(", and removed {}", words::counted(removed, "old one"));
        }
        context.listener.note(&note);
        Ok(())
    }

    /// Returns how many there were. Files that are no student's page stay.
    fn remove_pages_but(&self, current: &HashSet<&PathBuf>) -> Result<u64, Error> {
        let is_page = |path: &Path| {
            path.extension().is_some_and(|ending| ending == "html")
                && fs::read_to_string(path).is_ok_and(|text| pages::is_student_page(&text))
        };
        let mut removed = 0;
        for entry in fs::read_dir(&self.folder).into_iter().flatten() {
            let path = entry?.path();
            if !current.contains(&path) && is_page(&path) {
                fs::remove_file(path)?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}
