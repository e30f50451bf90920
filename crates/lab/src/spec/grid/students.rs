//! Whose a submission is, by the names that Canvas and Moodle give to what they hand out.

use std::collections::HashMap;

use itertools::Itertools;

/// A student, and all that they handed in.
pub(super) struct Student {
    /// With the platform's id if another student has the same name.
    pub name: String,
    /// Indices into the list that [`group`] was given.
    pub uploads: Vec<usize>,
}

/// The students whose `uploads` these are, in the order of their first.
pub(super) fn group(uploads: &[&str]) -> Vec<Student> {
    let owners: Vec<_> = uploads.iter().map(|upload| Owner::of(upload)).collect();
    let mut uploads_of: HashMap<Owner, Vec<usize>> = HashMap::new();
    for (index, owner) in owners.iter().enumerate() {
        uploads_of.entry(*owner).or_default().push(index);
    }

    let namesakes = uploads_of.keys().counts_by(|owner| owner.name);
    let student = |owner: &Owner| Student {
        name: match owner.id {
            Some(id) if namesakes[owner.name] > 1 => format!("{} ({id})", owner.name),
            _ => owner.name.to_owned(),
        },
        uploads: uploads_of[owner].clone(),
    };
    owners.iter().unique().map(student).collect()
}

/// What the name of a file or a folder says of whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Owner<'a> {
    name: &'a str,
    /// The platform's number, which tells namesakes apart.
    id: Option<&'a str>,
}

impl<'a> Owner<'a> {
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
