//! The autograder's answers on disk, each under a digest of all that decided it.

use std::fs;
use std::path::{Path, PathBuf};

use arena_core::model::{Error, digest};
use serde::{Deserialize, Serialize};

use super::autograder::{Answers, Autograder, End, Project};
use super::files::{FileSet, digest_of};
use crate::store::write_file;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    answers: Answers,
}

/// An autograder that saves its answers, and may use those that it has saved before.
pub(super) struct SavingAutograder<'a> {
    autograder: &'a Autograder<'a>,
    project: &'a Project,
    folder: PathBuf,
    course_digest: String,
    resume: bool,
}

impl<'a> SavingAutograder<'a> {
    pub fn new(
        autograder: &'a Autograder,
        project: &'a Project,
        folder: &Path,
        resume: bool,
    ) -> Self {
        let course_digest = digest_of(autograder.course);
        Self { autograder, project, folder: folder.join("answers"), course_digest, resume }
    }

    /// The saved answers for this work, unless another time limit might give other ones.
    pub fn saved(&self, work: &FileSet) -> Option<Answers> {
        let text = fs::read(self.path(work)).ok().filter(|_| self.resume)?;
        let Saved { version, answers } = serde_json::from_slice(&text).ok()?;
        let limit = self.autograder.timeout.as_secs_f64();
        let holds = |name: &String| match answers.get(name).map(|answer| answer.end) {
            Some(End::TimedOut(seconds)) => seconds >= limit,
            other => other.is_some(),
        };
        let all_hold = self.project.questions.iter().all(|question| holds(&question.name));
        (version == VERSION && all_hold).then_some(answers)
    }

    /// Runs the autograder, and saves what it says.
    pub fn mark(&self, work: &FileSet) -> Result<Answers, Error> {
        let saved = Saved { version: VERSION, answers: self.autograder.mark(self.project, work)? };
        write_file(
            &self.path(work),
            &serde_json::to_vec_pretty(&saved).expect("it is plain JSON"),
        )?;
        Ok(saved.answers)
    }

    fn path(&self, work: &FileSet) -> PathBuf {
        let all =
            format!("{} {} {}", self.course_digest, digest_of(work), self.autograder.sandboxed);
        self.folder.join(digest(all.as_bytes())).with_extension("json")
    }
}
