//! A folder with a private page for each agent of a gradebook.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::grading::Gradebook;
use arena_lab::tasks::TaskContext;

use super::Destination;
use crate::pages::{self, Replayer};

/// The longest that one page waits for games to be played again.
const REPLAY_TIME: Duration = Duration::from_secs(10);
const MAX_FILE_NAME_CHARS: usize = 60;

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

    /// Writes each student a page, under the student's name.
    pub fn write(self, gradebook: &Gradebook, context: &mut TaskContext) -> Result<(), Error> {
        let replayer = Replayer::new(context.catalogue, REPLAY_TIME);

        let mut taken = HashSet::new();
        for student in &gradebook.students {
            if context.is_cancelled() {
                return Err(Error::Interrupted);
            }
            let path = self.folder.join(file_name(&student.name, &mut taken));
            Destination::file(&path)?.write(|out| pages::student_page(student, &replayer, out))?;
        }

        let count = words::counted(gradebook.students.len() as u64, "page");
        context.listener.note(&format!("wrote {count} to {}", self.folder.display()));
        Ok(())
    }
}

/// A name that any system takes, and that no other page has in any letter case.
fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -_.()'".contains(c) { c } else { '_' };
    let stem: String = student.chars().map(safe).take(MAX_FILE_NAME_CHARS).collect();
    let stem = match stem.trim_matches(['.', ' ']) {
        "" => "_",
        stem => stem,
    };

    let mut name = format!("{stem}.html");
    let mut number = 1;
    while !taken.insert(name.to_lowercase()) {
        number += 1;
        name = format!("{stem}-{number}.html");
    }
    name
}
