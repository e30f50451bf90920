//! Marking a class with the autograder of one of UC Berkeley's CS188 projects.

mod autograder;
mod files;
mod saved;
mod strength;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc;
use std::time::Duration;

use arena_agents::process::sandbox;
use arena_core::model::Error;
use arena_core::text::{InputError, paths, words};
use autograder::{Answers, Autograder, End, Project};
use files::{FileSet, Handout, Work};
use itertools::Itertools;
use rayon::prelude::*;
use saved::SavingAutograder;
use strength::Benchmark;

use super::{GradeOptions, Graded, play_specs};
use crate::analysis::grading::{Gradebook, Mark, Question, Student};
use crate::analysis::tables::gradebook::strength_column;
use crate::class::{self, HandIn};
use crate::runner::thread_pool;
use crate::spec::Figure;
use crate::store::Folder;
use crate::table::Column;
use crate::tasks::{self, SpecOptions, SpecSource, TaskContext};

/// The seconds for a question, unless the user gives others.
const DEFAULT_TIMEOUT: f64 = 300.0;

/// Whose work a course's autograder marks, and how.
#[derive(Clone, Debug)]
pub struct CourseOptions {
    /// A folder or a zip with the work of a class. Without it the course's own files are marked.
    pub submissions: Option<PathBuf>,
    /// The seconds for each question of each student.
    pub timeout: Option<f64>,
    /// Also plays fresh games, for the questions that are marked by games. Any change to their
    /// specs, such as `runs`, asks for them too.
    pub shows_strength: bool,
    /// The text of `cs188_agent.py`, which plays those games.
    pub adapter: &'static str,
}

/// A project of a course, and the class to be marked.
pub struct Course {
    folder: PathBuf,
    options: CourseOptions,
    spec_options: SpecOptions,
    timeout: Duration,
}

/// One student, on the way to the gradebook.
struct Candidate {
    student: Student<'static>,
    /// None if there is nothing to mark.
    files: Option<FileSet>,
    answers: Option<Answers>,
}

impl Course {
    /// The source's path, if it is a folder with an autograder.
    pub(super) fn folder_of(source: &SpecSource) -> Option<&Path> {
        source.saved_run().filter(|folder| folder.join("autograder.py").is_file())
    }

    pub(super) fn new(
        folder: &Path,
        options: CourseOptions,
        specs: &SpecOptions,
    ) -> Result<Self, Error> {
        let seconds = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        if !(1.0..=1e6).contains(&seconds) {
            let message = format!("--timeout takes 1 to 1,000,000 seconds, not {seconds}");
            return Err(Error::Usage(message));
        }
        if !specs.no_sandbox {
            sandbox::check_support()?;
        }
        let timeout = Duration::from_secs_f64(seconds);
        Ok(Self { folder: folder.to_owned(), options, spec_options: specs.clone(), timeout })
    }

    /// The name of its folder.
    pub(super) fn name(&self) -> String {
        let folder = self.folder.canonicalize().unwrap_or_default();
        folder.file_name().unwrap_or("course".as_ref()).to_string_lossy().into_owned()
    }

    /// The gradebook's columns for each question: its points, and the figures of any fresh games.
    pub(super) fn columns(&self, context: &TaskContext) -> Result<Vec<Column>, Error> {
        let course = files::of_course(&self.folder)?;
        let project = self.autograder(&course, context.cancel).describe(&self.folder)?;
        let mut columns = Vec::new();
        for question in &project.questions {
            columns.push(Column::number(&question.name));
            if question.games.is_some() {
                let game = context.catalogue.game(strength::GAME)?;
                let figures = Figure::measured(&game.info().facts.scoring);
                columns.extend(
                    figures.iter().filter_map(|figure| strength_column(&question.name, figure)),
                );
            }
        }
        Ok(columns)
    }

    fn autograder<'a>(&self, course: &'a FileSet, cancel: &'a AtomicBool) -> Autograder<'a> {
        Autograder {
            course,
            sandboxed: !self.spec_options.no_sandbox,
            timeout: self.timeout,
            cancel,
        }
    }

    /// Runs the autograder for each student.
    pub(super) fn grade(
        &self,
        options: &GradeOptions,
        context: &mut TaskContext,
    ) -> Result<Graded, Error> {
        let course = files::of_course(&self.folder)?;
        let autograder = self.autograder(&course, context.cancel);
        let project = autograder.describe(&self.folder)?;
        let handout = Handout { course: &course, student_files: &project.student_files };
        let mut candidates = match &self.options.submissions {
            Some(path) => read_class(path, &handout, context)?,
            None => vec![Candidate::new("me", Ok(handout.own_work()))],
        };

        let mut graded = Graded::new(options)?;
        let folder = Folder::lock(&graded.folder.join(format!("{}-marks", self.name())))?;
        let marker = SavingAutograder::new(&autograder, &project, folder.path(), options.resume);
        graded.failure = fill_gaps(&mut candidates, &project, &marker)
            .and_then(|()| mark_all(&mut candidates, &marker, context))
            .err();
        if graded.failure.is_none() {
            check_autograder(&candidates)?;
        }

        let shows_strength = self.options.shows_strength || !self.spec_options.overrides.is_empty();
        let benchmarks = benchmarks(&project, &candidates, &course);
        if shows_strength && !benchmarks.is_empty() && graded.failure.is_none() {
            let specs =
                strength::write_specs(&benchmarks, &course, self.options.adapter, folder.path())?;
            let specs = tasks::plan(&specs, &self.spec_options, context)?;
            let options =
                GradeOptions { folder: Some(folder.path().to_owned()), ..options.clone() };
            let played = play_specs(&specs, &options, context)?;
            graded.runs = played.runs;
            graded.failure = played.failure;
        }

        let question = |it: &autograder::ProjectQuestion| Question {
            name: it.name.clone(),
            max_points: it.max_points,
        };
        graded.autograded = Some(Gradebook {
            questions: project.questions.iter().map(question).collect(),
            students: candidates.into_iter().map(|it| it.into_student(&project)).collect(),
        });
        Ok(graded)
    }
}

fn read_class(
    path: &Path,
    handout: &Handout,
    context: &mut TaskContext,
) -> Result<Vec<Candidate>, Error> {
    let unpacked = tempfile::tempdir()?;
    let mut folder = path;
    if class::is_zip(path) {
        class::unpack_class(path, unpacked.path())?;
        folder = unpacked.path();
    }

    let refuse = |cause: &dyn std::fmt::Display| {
        let fix = "name the folder or the zip that holds the work of the whole class";
        Error::Usage(format!("--submissions {}: {cause}; {fix}", path.display()))
    };
    let entries = fs::read_dir(folder).map_err(|error| refuse(&error))?.flatten();
    let entries = entries.filter(|entry| !class::is_litter(&entry.file_name()));
    let entries = entries.map(|entry| entry.path()).sorted().collect_vec();
    if let Some(name) = handout.student_files.iter().find(|name| folder.join(name).is_file()) {
        return Err(refuse(&format!("it is unclear whose {name} is")));
    }

    let students = class::students(&entries)?;
    if students.is_empty() {
        return Err(refuse(&"it is empty"));
    }
    let works = students.iter().map(|hand_in| handout.work_of(hand_in)).collect_vec();
    let with_work =
        students.iter().zip(&works).filter_map(|(it, work)| Some((it, work.as_ref().ok()?)));
    if let Ok((only, work)) = with_work.exactly_one()
        && only.receipt.is_none()
        && work.has_several_copies
    {
        return Err(refuse(&format!("`{}` seems to hold several students' work", only.name)));
    }

    let note = class::note_on_platforms(students.iter().filter_map(|it| it.receipt.as_ref()));
    let plain = "each folder or file of the submissions is read as the student of that name";
    context.listener.note(note.as_deref().unwrap_or(plain));
    Ok(students
        .into_iter()
        .zip(works)
        .map(|(hand_in, work)| Candidate::of(hand_in, work))
        .collect())
}

impl Candidate {
    fn new(name: &str, work: Result<Work, InputError>) -> Self {
        let (files, problems) = match work {
            Ok(work) => (Some(work.files), work.remarks),
            Err(error) => (None, vec![error.to_string()]),
        };
        let student = Student {
            name: words::printable(&paths::readable(name)),
            receipt: None,
            problems: problems.iter().map(|text| words::printable(text)).collect(),
            marks: Vec::new(),
        };
        Self { student, files, answers: None }
    }

    fn of(hand_in: HandIn, work: Result<Work, InputError>) -> Self {
        let mut candidate = Self::new(&hand_in.name, work);
        candidate.student.receipt = hand_in.receipt;
        candidate
    }

    fn into_student(self, project: &Project) -> Student<'static> {
        let mut answers = self.answers.unwrap_or_default();
        let mark = |question: &autograder::ProjectQuestion| match answers.remove(&question.name) {
            Some(answer) => Mark {
                points: answer.points,
                reasons: answer.problem.iter().map(|text| words::printable(text)).collect(),
                feedback: Some(answer.feedback),
                games: None,
            },
            None => Mark::default(),
        };
        Student { marks: project.questions.iter().map(mark).map(Some).collect(), ..self.student }
    }
}

/// The course's file stands in for one that a student lacks, unless the course's files earn points
/// themselves, as the teacher's solutions would.
fn fill_gaps(
    candidates: &mut [Candidate],
    project: &Project,
    marker: &SavingAutograder,
) -> Result<(), Error> {
    let mut known_to_be_solved = None;
    for Candidate { student, files, .. } in candidates {
        let Some(files) = files else { continue };
        for name in &project.student_files {
            if files.contains_key(Path::new(name)) {
                continue;
            }
            if known_to_be_solved.is_none() {
                let nothing = FileSet::new();
                let answers = marker.saved(&nothing).map_or_else(|| marker.mark(&nothing), Ok)?;
                known_to_be_solved = Some(answers.values().any(|answer| answer.points > 0.0));
            }

            let mut stand_in = "the course's";
            if known_to_be_solved == Some(true) {
                files.insert(name.into(), Vec::new());
                stand_in = "an empty one";
            }
            student.problems.push(format!("there is no {name}, so {stand_in} was used"));
        }
    }
    Ok(())
}

fn mark_all(
    candidates: &mut [Candidate],
    marker: &SavingAutograder,
    context: &mut TaskContext,
) -> Result<(), Error> {
    let mut waiting = Vec::new();
    let mut kept = 0;
    for Candidate { files, answers, .. } in candidates {
        let Some(files) = files else { continue };
        *answers = marker.saved(files);
        match answers {
            Some(_) => kept += 1,
            None => waiting.push((&*files, answers)),
        }
    }
    if kept > 0 {
        let students = words::counted(kept, "student");
        context.listener.note(&format!("resuming with {students} already marked"));
    }

    // Students who have the same files are marked once.
    let groups = waiting.into_iter().into_group_map();
    let total = groups.len() as u64;
    let pool = thread_pool(context.threads)?;
    let (sender, receiver) = mpsc::channel();
    let mark = move |(files, places): (&FileSet, Vec<&mut Option<Answers>>)| {
        let answers = marker.mark(files)?;
        for place in places {
            *place = Some(answers.clone());
        }
        let _ = sender.send(());
        Ok(())
    };

    std::thread::scope(|scope| {
        let marking =
            scope.spawn(|| pool.install(|| groups.into_iter().par_bridge().try_for_each(mark)));
        for done in 0.. {
            context.listener.progress(done, total, "marking students");
            if receiver.recv().is_err() {
                break;
            }
        }
        context.listener.progress_ended();
        marking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Fails if the autograder has ended in one and the same way on all of several different works,
/// which is then not the students' doing.
fn check_autograder(candidates: &[Candidate]) -> Result<(), Error> {
    let has_one_work = candidates.iter().filter_map(|it| it.files.as_ref()).all_equal();
    let answers = candidates.iter().filter_map(|it| it.answers.as_ref()).flat_map(Answers::values);
    let mut crashes = answers.map(|it| it.problem.as_ref().filter(|_| it.end == End::Crashed));
    match crashes.all_equal_value() {
        Ok(Some(cause)) if !has_one_work => Err(Error::Failed(format!(
            "the autograder fails for every student: {}; it may need another version of Python",
            words::printable(cause)
        ))),
        _ => Ok(()),
    }
}

/// The questions that are marked by games, each with the work that came through it.
fn benchmarks<'a>(
    project: &'a Project,
    candidates: &'a [Candidate],
    course: &FileSet,
) -> Vec<Benchmark<'a>> {
    let benchmark = |question: &'a autograder::ProjectQuestion| {
        let test = question.games.as_ref()?;
        let has_maze =
            course.contains_key(&Path::new("layouts").join(format!("{}.lay", test.layout_name)));
        let plays = |candidate: &'a Candidate| {
            let answer = candidate.answers.as_ref()?.get(&question.name)?;
            let files = candidate.files.as_ref().filter(|_| answer.end == End::Marked)?;
            Some((&*candidate.student.name, files))
        };
        let work = candidates.iter().filter_map(plays).collect_vec();
        (has_maze && !work.is_empty()).then_some(Benchmark { question: &question.name, test, work })
    };
    project.questions.iter().filter_map(benchmark).collect()
}
