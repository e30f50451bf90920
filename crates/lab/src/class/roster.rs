//! The gradebook that Canvas or Moodle exports, which takes the marks and is imported again.

use std::io::Write;
use std::path::Path;

use arena_core::model::Error;
use arena_core::text::{input, names};
use itertools::Itertools;

use super::{Platform, Receipt};
use crate::table::csv::output_error;
use crate::table::number::plain;

/// The columns besides the platform's id by which a folder may be named after its student.
const OTHER_IDS: [&str; 5] =
    ["SIS User ID", "SIS Login ID", "ID number", "Email address", "Username"];
const POINTS_POSSIBLE: &str = "Points Possible";
/// The last column of Moodle's gradebook.
const MOODLE_STAMP: &str = "Last downloaded from this course";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Canvas,
    /// The grading worksheet of one assignment.
    MoodleWorksheet,
    MoodleGradebook,
}

/// A class list, with a column for the marks.
pub struct Roster {
    format: Format,
    delimiter: u8,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// The place of the marks.
    column: usize,
}

/// Why some work has no row in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// No row has its name or id.
    #[error("is not on the roster")]
    Unknown,
    /// Several rows have.
    #[error("matches several students of the roster")]
    Namesakes,
    /// Other work claims the same row.
    #[error("matches the same student of the roster as other work")]
    Taken,
}

impl Roster {
    /// Reads an export. The marks go into the assignment that `column` names. By default that is
    /// the one called `title`, which is added if there is none.
    pub fn read(path: &Path, column: Option<&str>, title: &str) -> Result<Self, Error> {
        let refuse = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
        let text = input::read_text(path)?;
        let first_line = text.lines().next().unwrap_or_default();
        let count = |delimiter: &u8| first_line.bytes().filter(|byte| byte == delimiter).count();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');

        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true);
        let rows = reader.from_reader(text.as_bytes()).into_deserialize::<Vec<String>>();
        let mut rows: Vec<_> = rows.try_collect().map_err(|error| refuse(error.to_string()))?;
        let header = if rows.is_empty() { Vec::new() } else { rows.remove(0) };
        let format = Format::of(&header).ok_or_else(|| {
            let fix = "export the gradebook of Canvas or Moodle, or Moodle's grading worksheet, as \
                       CSV and in English";
            refuse(format!(
                "its first line has neither `Student` and `ID`, nor `Identifier` and \
                            `Grade`, nor `First name`; {fix}"
            ))
        })?;

        for row in &mut rows {
            row.resize(row.len().max(header.len()), String::new());
        }
        let mut roster = Self { format, delimiter, header, rows, column: 0 };
        let default = if format == Format::MoodleWorksheet { "Grade" } else { title };
        roster.column = match (&roster.assignments(column.unwrap_or(default))[..], column) {
            (&[place], _) => place,
            ([], None) => roster.add_column(title),
            ([], Some(column)) => {
                let advice =
                    names::advice(column, &roster.header.iter().map(|it| &**it).collect_vec());
                return Err(refuse(format!("there is no column `{column}`; {advice}")));
            }
            (places, _) => {
                let headings = places.iter().map(|&place| &roster.header[place]).join("` or `");
                return Err(refuse(format!("name one of `{headings}` with --column")));
            }
        };
        Ok(roster)
    }

    /// The columns of a title. Canvas writes `Title (123)`, and Moodle `Assignment: Title (Real)`.
    fn assignments(&self, title: &str) -> Vec<usize> {
        let has_title = |heading: &String| {
            let bare = heading.rsplit_once(" (").map_or(&**heading, |(start, _)| start);
            let bare = bare.strip_prefix("Assignment: ").unwrap_or(bare);
            [heading, bare].iter().any(|text| text.to_lowercase() == title.to_lowercase())
        };
        match self.position(title) {
            Some(place) => vec![place],
            None => self.header.iter().positions(has_title).collect(),
        }
    }

    fn add_column(&mut self, title: &str) -> usize {
        let place = self.position(MOODLE_STAMP).unwrap_or(self.header.len());
        self.header.insert(place, title.to_owned());
        for row in &mut self.rows {
            row.insert(place, String::new());
        }
        place
    }

    fn position(&self, heading: &str) -> Option<usize> {
        self.header.iter().position(|own| own == heading)
    }

    fn value(&self, row: usize, heading: &str) -> &str {
        self.position(heading).map_or("", |place| self.rows[row][place].trim())
    }

    /// The heading of the column that takes the marks.
    pub fn heading(&self) -> &str {
        &self.header[self.column]
    }

    /// The rows that are students. Canvas has others, which say how an assignment is marked.
    pub fn students(&self) -> impl Iterator<Item = usize> {
        let is_student = |&row: &usize| !["", POINTS_POSSIBLE].contains(&&*self.name(row));
        (0..self.rows.len()).filter(is_student)
    }

    /// The name of a row's student.
    pub fn name(&self, row: usize) -> String {
        let headings =
            ["Student", "Full name", "LastName", "FirstName", "First name", "Last name", "Surname"];
        let parts = headings.iter().map(|heading| self.value(row, heading));
        parts.filter(|part| !part.is_empty()).join(" ")
    }

    /// What the roster knows of a row's student. Only a worksheet tells of late work.
    pub fn receipt(&self, row: usize) -> Option<Receipt> {
        let (platform, id) = match self.format {
            Format::Canvas => (Platform::Canvas, self.value(row, "ID")),
            Format::MoodleWorksheet => {
                let identifier = self.value(row, "Identifier");
                (Platform::Moodle, identifier.trim_start_matches(|c: char| !c.is_ascii_digit()))
            }
            Format::MoodleGradebook => return None,
        };
        let status = self.value(row, "Status");
        let late = status.starts_with("Submitted").then(|| status.contains(" late"));
        Some(Receipt { platform, id: id.to_owned(), late, time: None })
    }

    /// The row of the student who has this name and receipt.
    pub fn find(&self, name: &str, receipt: Option<&Receipt>) -> Result<usize, Mismatch> {
        let rows_where =
            |holds: &dyn Fn(usize) -> bool| self.students().filter(|&row| holds(row)).collect_vec();
        let platform = self.students().find_map(|row| self.receipt(row)).map(|it| it.platform);
        let rows = match receipt {
            // With the platform's own id, a namesake is never taken for the student.
            Some(own) if Some(own.platform) == platform => {
                rows_where(&|row| self.receipt(row).is_some_and(|listed| listed.id == own.id))
            }
            _ => {
                // The other platforms' ids are numbers of their own, which mean nothing here.
                let is_schools = |it: &&Receipt| {
                    matches!(it.platform, Platform::Blackboard | Platform::Gradescope)
                };
                let id = receipt.filter(is_schools).map_or(name, |receipt| &receipt.id);
                Some(rows_where(&|row| self.has_other_id(row, id)))
                    .filter(|rows| !rows.is_empty())
                    .unwrap_or_else(|| rows_where(&|row| is_same_name(&self.name(row), name)))
            }
        };
        match rows[..] {
            [row] => Ok(row),
            [] => Err(Mismatch::Unknown),
            _ => Err(Mismatch::Namesakes),
        }
    }

    fn has_other_id(&self, row: usize, id: &str) -> bool {
        let values = OTHER_IDS.iter().map(|heading| self.value(row, heading));
        let mut ids = values.flat_map(|value| [value, value.split('@').next().unwrap_or(value)]);
        ids.any(|own| own.eq_ignore_ascii_case(id))
    }

    /// Gives a row its mark.
    pub fn set_mark(&mut self, row: usize, points: f64) {
        self.rows[row][self.column] = plain(points);
    }

    /// The most points that the platform expects. A new column of Canvas's is given `ours`.
    pub fn settle_max_points(&mut self, ours: f64) -> Option<f64> {
        let stated = if self.format == Format::MoodleWorksheet {
            self.value(self.students().next()?, "Maximum Grade")
        } else {
            let row = self.rows.iter().position(|row| row[0].trim() == POINTS_POSSIBLE)?;
            if self.rows[row][self.column].trim().is_empty() {
                self.set_mark(row, ours);
            }
            self.rows[row][self.column].trim()
        };
        stated.replace(',', ".").parse().ok()
    }

    /// Writes it as it came, but for the marks.
    pub fn write(&self, out: &mut dyn Write) -> Result<(), Error> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).flexible(true).from_writer(out);
        for row in std::iter::once(&self.header).chain(&self.rows) {
            writer.write_record(row).map_err(output_error)?;
        }
        Ok(writer.flush()?)
    }
}

impl Format {
    fn of(header: &[String]) -> Option<Self> {
        let has = |heading: &str| header.iter().any(|own| own == heading);
        if has("ID") && (has("Student") || has("LastName")) {
            Some(Self::Canvas)
        } else if has("Identifier") && has("Grade") {
            Some(Self::MoodleWorksheet)
        } else {
            has("First name").then_some(Self::MoodleGradebook)
        }
    }
}

/// Whether two names are the same but for case, spaces, signs, and which part comes first.
fn is_same_name(listed: &str, name: &str) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.map(str::to_lowercase).collect_vec()
    };
    let wanted = words(name).concat();
    let listed = words(listed);
    (0..listed.len()).any(|first| listed[first..].concat() + &listed[..first].concat() == wanted)
}
