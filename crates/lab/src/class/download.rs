//! Sorting the files and folders of a download by student.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use arena_agents::process::sources::is_code;
use arena_core::text::{InputError, paths};
use itertools::Itertools;

use super::contents::{files_in, is_zip, names_in_zip};
use super::names::{PlatformLabel, in_blackboard_note, without_copy_number};
use super::{HandIn, Platform, Upload, gradescope};
use crate::table::group_in_order;

/// A file or a folder, and one of its owners.
struct Entry<'a> {
    path: &'a Path,
    /// Without one, its name is the student's.
    label: Option<PlatformLabel>,
}

/// What all of a student's entries share, and no other student's.
#[derive(PartialEq, Eq, Hash, Clone)]
enum Owner {
    OnPlatform {
        platform: Platform,
        id: String,
        name: String,
    },
    /// A path without its ending.
    Named(PathBuf),
}

/// The students whose work `paths` are, in the order of their first. It fails rather than guess.
pub(crate) fn students(paths: &[PathBuf]) -> Result<Vec<HandIn>, InputError> {
    let mut entries = label_all(paths)?;
    confirm_canvas(&mut entries)?;
    name_blackboard_students(&mut entries);
    if entries.iter().any(|entry| entry.is_from(Platform::Brightspace)) {
        entries.retain(|entry| !entry.path.ends_with("index.html"));
    }
    check_unlabelled(&entries)?;

    let groups = group_in_order(entries, Entry::owner);
    let namesakes = groups.iter().counts_by(|entries| entries[0].student());
    let hand_in = |mut entries: Vec<Entry>| {
        entries.sort_by_key(Entry::order);
        let last = entries.last().expect("a group has an entry");
        let mut name = last.student();
        if namesakes.get(&name).is_some_and(|&count| count > 1) {
            name = format!("{name} ({})", last.distinction());
        }
        let receipt = last.label.as_ref().map(|label| label.receipt.clone());
        HandIn { name, receipt, uploads: current_uploads(&entries) }
    };
    Ok(groups.into_iter().map(hand_in).collect())
}

impl Entry<'_> {
    fn is_from(&self, platform: Platform) -> bool {
        self.label.as_ref().is_some_and(|label| label.receipt.platform == platform)
    }

    fn owner(&self) -> Owner {
        match &self.label {
            Some(PlatformLabel { student, receipt, .. }) => Owner::OnPlatform {
                platform: receipt.platform,
                id: receipt.id.clone(),
                name: student.clone(),
            },
            None => Owner::Named(self.path.with_file_name(self.student())),
        }
    }

    fn student(&self) -> String {
        match &self.label {
            Some(label) => label.student.clone(),
            None if self.path.is_dir() => name_of(self.path),
            None => name_of(&self.path.with_extension("")),
        }
    }

    /// What tells its owner from a namesake.
    fn distinction(&self) -> String {
        match &self.label {
            Some(label) => label.receipt.id.clone(),
            None => name_of(self.path.parent().unwrap_or(self.path)),
        }
    }

    fn order(&self) -> u64 {
        self.label.as_ref().map_or(0, |label| label.order)
    }

    /// Whether the platform wrote it: a note, a link or a text.
    fn is_note(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.file.is_empty()) && self.path.is_file()
    }

    fn upload(&self) -> Upload {
        let name = self.label.as_ref().map(|label| label.file.clone());
        let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| name_of(self.path));
        Upload { path: self.path.to_owned(), name }
    }
}

fn name_of(path: &Path) -> String {
    paths::to_text(path.file_name().unwrap_or_default().as_ref())
}

fn label_all(paths: &[PathBuf]) -> Result<Vec<Entry<'_>>, InputError> {
    let mut listed = HashMap::new();
    for folder in paths.iter().filter_map(|path| path.parent()).unique() {
        let metadata = folder.join(gradescope::METADATA);
        if metadata.is_file() {
            let labels = gradescope::labels(&metadata)?.into_iter();
            listed.extend(labels.map(|(name, labels)| (folder.join(name), labels)));
        }
    }

    let mut entries = Vec::new();
    for path in paths.iter().filter(|path| !path.ends_with(gradescope::METADATA)) {
        match listed.remove(path).filter(|labels| !labels.is_empty()) {
            Some(labels) => {
                entries.extend(labels.into_iter().map(|label| Entry { path, label: Some(label) }));
            }
            None => entries.push(Entry { path, label: PlatformLabel::read(&name_of(path)) }),
        }
    }
    Ok(entries)
}

/// People write names with two numbers too, such as `hw_2024_1_ada`. They are Canvas's only if all
/// of them together could be.
fn confirm_canvas(entries: &mut [Entry]) -> Result<(), InputError> {
    // Canvas writes only files. A folder is an unpacked one, unless that would merge it with others.
    let canvas = || entries.iter().filter(|entry| entry.is_from(Platform::Canvas));
    let files: HashSet<_> =
        canvas().filter(|entry| entry.path.is_file()).map(Entry::owner).collect();
    let namesakes = canvas().counts_by(Entry::student);
    for entry in entries.iter_mut().filter(|entry| entry.is_from(Platform::Canvas)) {
        if !files.contains(&entry.owner()) && namesakes[&entry.student()] > 1 {
            entry.label = None;
        }
    }

    let mut candidates = entries.iter_mut().filter(|it| it.is_from(Platform::Canvas)).collect_vec();
    let files = candidates.iter().filter(|entry| entry.path.is_file());
    let labels = files.filter_map(|entry| entry.label.as_ref()).collect_vec();
    let uploads = labels.iter().filter(|label| !label.file.is_empty());

    // It numbers each of a student's files, and gives each student one name.
    let has_own_numbers =
        uploads.clone().map(|label| (&label.receipt.id, label.order)).all_unique();
    let students = candidates.iter().filter_map(|entry| entry.label.as_ref());
    let students = students.map(|label| (&label.receipt.id, &label.student)).unique();
    if !has_own_numbers || !students.map(|(id, _)| id).all_unique() {
        for entry in &mut candidates {
            entry.label = None;
        }
        return Ok(());
    }

    // Without a second name, `hw_1_1_ada.py` and `hw_1_2_bob.py` may be by one student or by two.
    let has_one_name = labels.iter().map(|label| &label.student).all_equal();
    let is_late = labels.iter().any(|label| label.receipt.late == Some(true));
    let mut files = uploads.map(|label| &label.file);
    let has_one_file = files.clone().map(|file| without_copy_number(file)).all_equal();
    let has_numbered_copies = has_one_file && files.all_unique();
    if has_one_name && !is_late && !has_numbered_copies {
        return Err(InputError::new(format!(
            "it is unclear whether Canvas has named {} and {}, or each is another student's; \
             put each student's files into a folder with the student's name",
            name_of(candidates[0].path),
            name_of(candidates[candidates.len() - 1].path)
        )));
    }
    Ok(())
}

/// Takes each name and id from the student's note. Without one, the id is what follows the title
/// with which all the names start.
fn name_blackboard_students(entries: &mut [Entry]) {
    let mut entries =
        entries.iter_mut().filter(|it| it.is_from(Platform::Blackboard)).collect_vec();
    let heads = entries.iter().map(|entry| entry.student()).collect_vec();
    let Some(first) = heads.first() else { return };
    let mut titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let title = titles.find(|title| heads.iter().all(|head| head.starts_with(title)));

    let notes = entries.iter().filter(|entry| entry.is_note());
    let known: HashMap<_, _> =
        notes.filter_map(|note| Some((note.student(), in_blackboard_note(note.path)?))).collect();
    for label in entries.iter_mut().filter_map(|entry| entry.label.as_mut()) {
        let id = &label.student[title.map_or(0, str::len)..];
        let noted = known.get(&label.student).filter(|(_, id)| label.student.ends_with(id));
        let (student, id) = noted.cloned().unwrap_or_else(|| (id.to_owned(), id.to_owned()));
        label.student = student;
        label.receipt.id = id;
    }
}

/// A folder or a zip that lies beside a platform's files is late work, under the student's name.
fn check_unlabelled(entries: &[Entry]) -> Result<(), InputError> {
    let (labelled, others): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.label.is_some());
    let has_platform = !labelled.is_empty();
    for entry @ Entry { path, .. } in others {
        let shown = path.display();
        if is_zip(path) && is_download(&names_in_zip(path)) {
            return Err(InputError::new(format!(
                "{shown} holds a whole class; name that file itself, or move it out of the folder"
            )));
        }
        if has_platform && path.is_file() && !is_zip(path) {
            return Err(InputError::new(format!(
                "it is unclear whose {shown} is, as its name is unlike the others; remove it, or \
                 put it into a folder with the student's name"
            )));
        }

        let student = entry.student().to_lowercase();
        if let Some(upload) = labelled.iter().find(|it| it.student().to_lowercase() == student) {
            return Err(InputError::new(format!(
                "it is unclear whether {shown} replaces {}; remove what does not count, or rename \
                 it if it is another student's",
                name_of(upload.path)
            )));
        }
    }
    Ok(())
}

/// Whether the files of a zip are those of several students on a platform.
fn is_download(files: &[PathBuf]) -> bool {
    let top_names = files.iter().filter_map(|file| file.iter().next()?.to_str());
    let students = top_names.filter_map(PlatformLabel::read).map(|label| label.student).unique();
    students.count() > 1 || files.iter().any(|file| file.ends_with(gradescope::METADATA))
}

/// The uploads that no later one has replaced. `entries` are one student's, the earliest first.
fn current_uploads(entries: &[Entry]) -> Vec<Upload> {
    // On Blackboard each attempt is whole.
    let last_order = entries.iter().map(Entry::order).max();
    let is_old_attempt =
        |entry: &&Entry| entry.is_from(Platform::Blackboard) && Some(entry.order()) != last_order;
    let mut entries = entries.iter().filter(|entry| !is_old_attempt(entry)).collect_vec();
    if !entries.iter().all(|entry| entry.is_note()) {
        entries.retain(|entry| !entry.is_note());
    }
    if let [only] = entries[..] {
        return vec![only.upload()];
    }

    let contents = entries.iter().map(|entry| Contents::of(entry)).collect_vec();
    let is_current = |own: &&Contents| !contents.iter().any(|other| other.replaces(own));
    contents.iter().filter(is_current).map(|contents| contents.upload.clone()).collect()
}

/// What decides whether one upload replaces another.
struct Contents {
    upload: Upload,
    order: u64,
    is_archive: bool,
    /// Its own name and those of the code in it, without the numbers of copies.
    names: HashSet<String>,
}

impl Contents {
    fn of(entry: &Entry) -> Self {
        let upload = entry.upload();
        let is_archive = is_zip(entry.path) || entry.path.is_dir();
        // `data-1.txt` and `data-2.txt` may both be meant.
        let mut names = HashSet::from([upload.name.clone()]);
        if is_archive || is_code(entry.path) {
            names.insert(without_copy_number(&upload.name));
        }
        if is_archive {
            let files = files_in(&upload).unwrap_or_default();
            let code = files.iter().map(|file| &file.path).filter(|path| is_code(path));
            names.extend(code.map(|path| name_of(path)));
        }
        let names = names.iter().map(|name| name.to_lowercase()).collect();
        Self { upload, order: entry.order(), is_archive, names }
    }

    /// A single file does not replace an archive, whose other files it may need.
    fn replaces(&self, other: &Self) -> bool {
        self.order > other.order
            && (self.is_archive || !other.is_archive)
            && !self.names.is_disjoint(&other.names)
    }
}
