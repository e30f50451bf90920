//! Which files of a course and of a student the autograder is given.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use arena_agents::process::sandbox::{MAX_DISK_BYTES, MAX_FILES};
use arena_core::model::{Error, digest};
use arena_core::text::InputError;
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use crate::class::{self, File, HandIn};

/// The folders of a course that its autograder reads, besides Python packages.
const COURSE_FOLDERS: [&str; 2] = ["test_cases", "layouts"];

/// The contents of files, by their paths in the project's folder.
pub(super) type FileSet = BTreeMap<PathBuf, Vec<u8>>;

pub(super) fn write_all(folder: &Path, files: &FileSet) -> Result<(), Error> {
    for (name, bytes) in files {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, bytes));
        written
            .map_err(|error| Error::Failed(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(())
}

pub(super) fn digest_of(files: &FileSet) -> String {
    let lines = files.iter().map(|(name, bytes)| format!("{} {}\n", digest(bytes), name.display()));
    digest(lines.collect::<String>().as_bytes())
}

/// The code, the tests and the mazes of a course. All else in its folder may be the teacher's own.
pub(super) fn of_course(folder: &Path) -> Result<FileSet, Error> {
    let is_wanted = |entry: &DirEntry| {
        let path = entry.path();
        let is_part = path.extension().is_some_and(|ending| ending == "py" || ending == "lay")
            || COURSE_FOLDERS.iter().any(|name| entry.file_name() == *name)
            || path.join("__init__.py").is_file();
        entry.depth() == 0 || !class::is_litter(entry.file_name()) && (entry.depth() > 1 || is_part)
    };
    let unreadable = |error| Error::Usage(format!("cannot read {}: {error}", folder.display()));

    let mut files = FileSet::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| unreadable(error.into()))?;
        // The autograder writes these beside the tests that fail.
        let is_output = entry.path().extension().is_some_and(|ending| ending == "test_output");
        if entry.file_type().is_file() && !is_output {
            files.insert(entry.relative_path().into(), fs::read(entry.path()).map_err(unreadable)?);
        }
    }
    Ok(files)
}

/// What a student's uploads add to the course.
#[derive(Default)]
pub(super) struct Work {
    pub files: FileSet,
    /// What the teacher should know of how they were chosen.
    pub remarks: Vec<String>,
    /// Whether one upload holds different copies of a file to fill in.
    pub has_several_copies: bool,
}

impl Work {
    /// The sandbox also needs room for the course, and for what the autograder writes.
    fn check_size(&self) -> Result<(), InputError> {
        let bytes: usize = self.files.values().map(Vec::len).sum();
        let entries = self.files.keys().flat_map(|path| path.ancestors()).unique().count();
        if bytes as u64 > MAX_DISK_BYTES / 2 || entries > MAX_FILES / 2 {
            return Err(InputError::new(format!(
                "the work is larger than {} MiB or {} files",
                (MAX_DISK_BYTES / 2) >> 20,
                MAX_FILES / 2
            )));
        }
        Ok(())
    }
}

/// The files that students fill in, and the course that they belong to.
pub(super) struct Handout<'a> {
    pub course: &'a FileSet,
    pub student_files: &'a [String],
}

impl Handout<'_> {
    /// A student's files with the expected names, and what lies beside them and is not the course's.
    pub fn work_of(&self, hand_in: &HandIn) -> Result<Work, InputError> {
        let mut work = Work::default();
        let mut others = Vec::new();
        for upload in &hand_in.uploads {
            let files = class::files_in(upload)?;
            let earlier = self.filled_in(&work.files);
            self.add_upload(&files, &mut work);
            // Without a platform, nothing tells which upload is the later.
            if hand_in.receipt.is_none()
                && !earlier.iter().all(|(name, it)| work.files[name] == *it)
            {
                let names = hand_in.uploads.iter().map(|upload| &upload.name).join(" and ");
                return Err(InputError::new(format!("{names} differ; keep the one that counts")));
            }
            others.extend(files);
        }

        if let [expected] = self.student_files
            && !work.files.contains_key(Path::new(expected))
            && let Ok(file) = others.iter().filter(|file| self.is_new_code(file)).exactly_one()
        {
            work.remarks.push(format!("{} was taken for {expected}", file.path.display()));
            work.files.insert(expected.into(), file.bytes.clone());
        }
        if !self.student_files.iter().any(|name| work.files.contains_key(Path::new(name))) {
            let expected = self.student_files.join(" or ");
            return Err(InputError::new(format!("there is no {expected} in what was handed in")));
        }
        work.check_size()?;
        Ok(work)
    }

    /// The work in the course's folder itself.
    pub fn own_work(&self) -> Work {
        Work { files: self.filled_in(self.course), ..Work::default() }
    }

    /// Those of the files that students fill in.
    fn filled_in(&self, files: &FileSet) -> FileSet {
        let found = self.student_files.iter().filter_map(|it| files.get_key_value(Path::new(it)));
        found.map(|(name, bytes)| (name.clone(), bytes.clone())).collect()
    }

    fn add_upload(&self, files: &[File], work: &mut Work) {
        // Of several copies of the project: the most complete, and then the nearest to the top.
        let expected = files.iter().filter(|file| self.expected_name(file).is_some());
        let counts = expected.map(folder_of).counts();
        let rank = |folder: &&Path| (usize::MAX - counts[folder], folder.iter().count());
        let root = counts.keys().copied().sorted().min_by_key(rank).unwrap_or(Path::new(""));

        // `helper-1.py` also serves as `helper.py`, unless that is there too.
        let beside =
            files.iter().filter_map(|file| Some((file.path.strip_prefix(root).ok()?, file)));
        let renamed = beside.clone().map(|(name, file)| {
            (PathBuf::from(class::without_copy_number(&name.to_string_lossy())), file)
        });
        for (name, file) in renamed.chain(beside.map(|(name, file)| (name.to_owned(), file))) {
            if !self.is_the_courses(&name) && !is_in_the_way(&name, &work.files) {
                work.files.insert(name, file.bytes.clone());
            }
        }

        for name in self.student_files {
            let copies = files.iter().filter(|file| self.expected_name(file) == Some(name));
            let preference = |file: &&File| {
                (folder_of(file) != root, !file.path.ends_with(name), file.path.iter().count())
            };
            let Some(chosen) = copies.clone().min_by_key(preference) else { continue };
            if copies.into_iter().any(|copy| copy.bytes != chosen.bytes) {
                let chosen = chosen.path.display();
                work.remarks.push(format!("of several different copies, {chosen} was marked"));
                work.has_several_copies = true;
            }
            work.files.insert(name.into(), chosen.bytes.clone());
        }
    }

    /// Which of the files that students fill in this is, if any.
    fn expected_name(&self, file: &File) -> Option<&String> {
        let name = class::without_copy_number(&file.path.file_name()?.to_string_lossy());
        self.student_files.iter().find(|expected| expected.eq_ignore_ascii_case(&name))
    }

    fn is_new_code(&self, file: &File) -> bool {
        let name = Path::new(file.path.file_name().unwrap_or_default());
        name.extension().is_some_and(|ending| ending == "py") && !self.is_the_courses(name)
    }

    /// Whether a path would replace or hide anything of the course. A folder `game` or a file
    /// `game.so` would be imported in place of `game.py`.
    fn is_the_courses(&self, path: &Path) -> bool {
        let top = path.iter().next().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_module = path.iter().count() > 1 || top.ends_with(".so") || top.ends_with(".pyd");
        let module = format!("{}.py", top.split('.').next().unwrap_or_default());
        let mut names = self.course.keys().filter_map(|own| own.iter().next());
        names.any(|own| {
            own.eq_ignore_ascii_case(&top) || is_module && own.eq_ignore_ascii_case(&module)
        })
    }
}

fn folder_of(file: &File) -> &Path {
    file.path.parent().unwrap_or(Path::new(""))
}

/// Whether one of the `files` lies where `path` needs a folder, or the other way round.
fn is_in_the_way(path: &Path, files: &FileSet) -> bool {
    let mut later = files.range(path.to_owned()..).filter(|(other, _)| *other != path);
    path.ancestors().skip(1).any(|folder| files.contains_key(folder))
        || later.next().is_some_and(|(next, _)| next.starts_with(path))
}
