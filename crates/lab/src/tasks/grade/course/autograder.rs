//! Running a course's autograder on one student's files. `autograde.py` is the other end.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arena_agents::process::{Deadline, Process, Program};
use arena_core::model::{Error, Fault, FaultKind, Params, Submission};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

use super::files::{FileSet, write_all};
use crate::analysis::grading::one_line_reason;
use crate::tasks::grade::seed::random_number;

const DRIVER: &str = include_str!("autograde.py");
pub(super) const SPEEDUPS: &str = include_str!("speedups.py");

/// What a course's autograder says of itself.
#[derive(Debug, Deserialize)]
pub(super) struct Project {
    /// The files that students fill in.
    pub student_files: Vec<String>,
    pub questions: Vec<ProjectQuestion>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ProjectQuestion {
    pub name: String,
    pub max_points: f64,
    /// Set if it is marked by how well an agent plays.
    pub games: Option<GamesTest>,
}

/// The keys of such a test.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GamesTest {
    pub layout_name: String,
    pub agent_name: String,
    pub agent_args: String,
    /// A list in Python, such as `[RandomGhost(1)]`.
    pub ghosts: String,
}

/// What came of one question. It is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Answer {
    pub points: f64,
    pub feedback: String,
    pub problem: Option<String>,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum End {
    /// The autograder gave the points.
    Marked,
    /// The homework ended the autograder.
    Crashed,
    /// It took longer than this many seconds.
    TimedOut(f64),
}

/// By question.
pub(super) type Answers = BTreeMap<String, Answer>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Project(Project),
    Began { question: String },
    Marked { question: String, points: f64, feedback: String, exception: Option<String> },
    Failed { cause: String, feedback: String },
}

/// A course's files, and how its autograder is run.
pub(super) struct Autograder<'a> {
    pub course: &'a FileSet,
    pub sandboxed: bool,
    /// The time for each question.
    pub timeout: Duration,
    pub cancel: &'a AtomicBool,
}

/// A running autograder.
struct Session {
    process: Process,
    token: String,
    _folder: TempDir,
}

impl Autograder<'_> {
    /// Fails if the autograder does not run on the course's own files.
    pub fn describe(&self, folder: &Path) -> Result<Project, Error> {
        let mut session = self.start(&FileSet::new(), true, &Answers::new())?;
        let cause = match self.next_event(&mut session) {
            Ok(Event::Project(project)) => return Ok(project),
            Ok(Event::Failed { cause, .. }) => cause,
            Ok(_) => "it does not list its questions".to_owned(),
            Err(fault) => self.stop(session, &fault)?.problem.unwrap_or_default(),
        };
        Err(Error::Failed(format!(
            "the autograder of {} does not run: {cause}; try running autograder.py there. It \
             needs a Python 3 edition of the course, and one that imports `imp` needs Python 3.11 \
             or older",
            folder.display()
        )))
    }

    /// Marks every question. If the homework ends the autograder in one, it is started again for
    /// the rest.
    pub fn mark(&self, project: &Project, work: &FileSet) -> Result<Answers, Error> {
        let mut answers = Answers::new();
        let open_questions = |answers: &Answers| {
            let names = project.questions.iter().map(|question| question.name.clone());
            names.filter(|name| !answers.contains_key(name)).collect::<Vec<_>>()
        };

        while !open_questions(&answers).is_empty() {
            let mut session = self.start(work, false, &answers)?;
            let mut current = None;
            let failure = loop {
                match self.next_event(&mut session) {
                    Ok(Event::Began { question }) => current = Some(question),
                    Ok(Event::Marked { question, points, feedback, exception }) => {
                        let answer =
                            Answer { points, feedback, problem: exception, end: End::Marked };
                        answers.entry(question).or_insert(answer);
                        if open_questions(&answers).is_empty() {
                            return Ok(answers);
                        }
                    }
                    Ok(Event::Failed { cause, feedback }) => {
                        break Answer { feedback, ..Answer::crashed(cause) };
                    }
                    Ok(Event::Project(_)) => {}
                    Err(fault) => break self.stop(session, &fault)?,
                }
            };

            // Homework that does not even load fails them all.
            let mut failed = open_questions(&answers);
            if let Some(question) = current.filter(|question| failed.contains(question)) {
                failed = vec![question];
            }
            answers.extend(failed.into_iter().map(|question| (question, failure.clone())));
        }
        Ok(answers)
    }

    fn start(&self, work: &FileSet, describe: bool, done: &Answers) -> Result<Session, Error> {
        let folder = tempfile::Builder::new().prefix("arena-marking-").tempdir()?;
        let project = folder.path().join("project");
        write_all(&project, self.course)?;
        write_all(&project, work)?;
        fs::create_dir(project.join(".arena"))?;
        fs::write(project.join(".arena/autograde.py"), DRIVER)?;
        fs::write(project.join(".arena/speedups.py"), SPEEDUPS)?;

        let mut params = Params::defaults(&Program::params())
            .with("command", "python3 -B .arena/autograde.py")
            .with("dir", "project");
        params.folder = folder.path().to_owned();
        params.submission = Some(Box::new(Submission {
            paths: vec!["project".to_owned()],
            class: "project".to_owned(),
            shared: Vec::new(),
            sandboxed: self.sandboxed,
        }));

        let token = format!("{:016x}", random_number()?);
        let done: BTreeMap<_, _> =
            done.iter().map(|(name, answer)| (name, answer.points)).collect();
        let request = json!({ "token": token, "describe": describe, "done": done });
        let started = Program::new(&params).and_then(|program| {
            let mut process = program.spawn()?;
            process.send(format!("{request}\n").as_bytes(), &self.deadline())?;
            Ok(process)
        });
        let process = started.map_err(|fault| self.cannot_run(&fault))?;
        Ok(Session { process, token, _folder: folder })
    }

    /// Lines without the token are the homework's.
    fn next_event(&self, session: &mut Session) -> Result<Event, Fault> {
        let deadline = self.deadline();
        loop {
            let line = session.process.receive(&deadline)?;
            if let Some(Ok(event)) = line.strip_prefix(&session.token).map(serde_json::from_str) {
                return Ok(event);
            }
        }
    }

    fn deadline(&self) -> Deadline<'_> {
        Deadline::new("--timeout", self.timeout, self.cancel)
    }

    /// Ends a session after a fault, which is the answer to its question.
    fn stop(&self, session: Session, fault: &Fault) -> Result<Answer, Error> {
        let fault = session.process.fail("the autograder", fault);
        if self.cancel.load(Relaxed) || !fault.kind().loses_the_game() {
            return Err(self.cannot_run(&fault));
        }

        let mut answer = Answer::crashed(one_line_reason(&fault.to_string()));
        fault.full_text().clone_into(&mut answer.feedback);
        if fault.kind() == FaultKind::Timeout {
            answer.end = End::TimedOut(self.timeout.as_secs_f64());
        }
        Ok(answer)
    }

    /// The error for a fault that is not the student's.
    fn cannot_run(&self, fault: &Fault) -> Error {
        if self.cancel.load(Relaxed) {
            return Error::Interrupted;
        }
        Error::Failed(format!("the autograder cannot be run: {fault}"))
    }
}

impl Answer {
    fn crashed(problem: String) -> Self {
        Self { points: 0.0, feedback: String::new(), problem: Some(problem), end: End::Crashed }
    }
}
