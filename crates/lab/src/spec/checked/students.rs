//! Whose a submission is, by the names that Canvas and Moodle give to what they hand out.

use std::collections::HashMap;

/// The owner of a file or a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Student<'a> {
    name: &'a str,
    /// The platform's number, which tells namesakes apart.
    id: Option<&'a str>,
}

impl<'a> Student<'a> {
    /// Moodle writes `Ada Byron_12_assignsubmission_file_…`, and Canvas `byronada_12_345_…`, with
    /// `_LATE` before the numbers if it was. Any other name is the student's as it stands.
    fn of(upload: &'a str) -> Self {
        let parts: Vec<_> = upload.split('_').collect();
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|c| c.is_ascii_digit());
        let is_id = |&at: &usize| match parts[at..] {
            [id, "assignsubmission", ..] => is_number(id),
            [id, file, _, ..] => is_number(id) && is_number(file),
            _ => false,
        };
        let Some(at) = (1..parts.len()).find(is_id) else { return Self { name: upload, id: None } };

        let is_late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
        let name = &parts[..at - usize::from(is_late)];
        let length = name.iter().map(|part| part.len() + 1).sum::<usize>() - 1;
        Self { name: &upload[..length], id: Some(parts[at]) }
    }
}

/// Each student's name, and which of the `uploads` are theirs.
pub(super) fn group(uploads: &[String]) -> Vec<(String, Vec<usize>)> {
    let mut students: Vec<(Student, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for (index, upload) in uploads.iter().enumerate() {
        let student = Student::of(upload);
        let place = *places.entry(student.clone()).or_insert_with(|| {
            *namesakes.entry(student.name).or_default() += 1;
            students.push((student, Vec::new()));
            students.len() - 1
        });
        students[place].1.push(index);
    }

    let label = |student: Student| match student.id {
        Some(id) if namesakes[student.name] > 1 => format!("{} ({id})", student.name),
        _ => student.name.to_owned(),
    };
    students.into_iter().map(|(student, uploads)| (label(student), uploads)).collect()
}
