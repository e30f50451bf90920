//! The names that the platforms give to the files and folders of a download.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::{Platform, Receipt};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The parts of `text`, if it matches the pattern.
macro_rules! captures {
    ($pattern:expr, $text:expr) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        PATTERN.captures($text)
    }};
}

/// What a platform says of one file or folder.
#[derive(Clone, Debug)]
pub(super) struct PlatformLabel {
    pub student: String,
    pub receipt: Receipt,
    /// Higher for a later upload.
    pub order: u64,
    /// The file's own name, or nothing for a folder of them or a note of the platform's.
    pub file: String,
}

impl PlatformLabel {
    pub fn new(platform: Platform, student: &str, id: &str) -> Self {
        let receipt = Receipt { platform, id: id.to_owned(), late: None, time: None };
        Self { student: student.to_owned(), receipt, order: 0, file: String::new() }
    }

    /// The label in a name, if it has the form of any platform's.
    pub fn read(name: &str) -> Option<Self> {
        moodle(name)
            .or_else(|| blackboard(name))
            .or_else(|| brightspace(name))
            .or_else(|| canvas(name))
    }

    fn of_file(self, parts: &Captures) -> Self {
        Self { file: part(parts, "file").to_owned(), ..self }
    }

    /// `time` has the year, the month and so on down to the second.
    fn at(mut self, time: [u64; 6]) -> Self {
        let [year, month, day, hour, minute, _] = time;
        self.receipt.time = Some(format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}"));
        self.order = time.iter().fold(0, |order, number| order * 100 + number);
        self
    }
}

fn part<'a>(parts: &Captures<'a>, name: &str) -> &'a str {
    parts.name(name).map_or("", |found| found.as_str())
}

/// `byronada_LATE_12_345_bot.py`, `LATE_anon_aB3xZ_345_bot.py` or `byronada_12_text.html`.
fn canvas(name: &str) -> Option<PlatformLabel> {
    let anonymous = captures!(
        r"^(?<late>LATE_)?(?<student>anon_(?<id>[[:alnum:]]{5}))_(?:(?<order>[1-9]\d*)_(?<file>.+)|(?:text|link)\.html)$",
        name
    );
    let parts = anonymous.or_else(|| {
        captures!(
            r"^(?<student>.+?)(?<late>_LATE|_late)?_(?<id>[1-9]\d*)_(?:(?<order>[1-9]\d*)_(?<file>.+)|(?:text|link)\.html)$",
            name
        )
    })?;

    let mut label =
        PlatformLabel::new(Platform::Canvas, &parts["student"], &parts["id"]).of_file(&parts);
    label.receipt.late = Some(parts.name("late").is_some());
    label.order = part(&parts, "order").parse().unwrap_or(0);
    Some(label)
}

/// `Ada Byron_12_assignsubmission_file`, as a folder or before a file's name.
fn moodle(name: &str) -> Option<PlatformLabel> {
    let parts =
        captures!(r"^(?<student>.+?)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$", name)?;
    Some(PlatformLabel::new(Platform::Moodle, &parts["student"], &parts["id"]).of_file(&parts))
}

/// `Project 2_ab101_attempt_2025-03-01-10-00-00_bot.py`, and a note that ends in `.txt` after the
/// time. The name does not show where the assignment's title ends, so the id still has it in front.
fn blackboard(name: &str) -> Option<PlatformLabel> {
    let parts =
        captures!(r"^(?<id>.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))?$", name)?;
    let time: Vec<_> = parts["time"].split('-').flat_map(str::parse).collect();
    let label = PlatformLabel::new(Platform::Blackboard, &parts["id"], &parts["id"]);
    Some(label.of_file(&parts).at(time.try_into().ok()?))
}

/// The student's name and id in a note of Blackboard's, which starts `Name: Ada Byron (ab101)`.
pub(super) fn in_blackboard_note(note: &Path) -> Option<(String, String)> {
    let text = fs::read_to_string(note).ok()?;
    let parts = captures!(r"^[^:]+: *(?<student>.+) \((?<id>.+)\)\s*$", text.lines().next()?)?;
    Some((parts["student"].to_owned(), parts["id"].to_owned()))
}

/// `4001-88 - Ada Byron - Apr 2, 2025 905 AM`, as a folder or before ` - bot.py`.
fn brightspace(name: &str) -> Option<PlatformLabel> {
    let parts = captures!(
        r"(?x)^(?<id>\d+)-\d+\ -\ (?<student>.+?)\ -\ (?<date>\w+\.?\ \w+\.?,?\ \d{4})
          \ (?<hour>\d\d?)[_:]?(?<minute>\d\d)(?:\ (?<half>[AP]M))?(?:\ -\ (?<file>.+))?$",
        name
    )?;
    // The month may come before the day or after it.
    let date: Vec<_> = parts["date"].split([' ', ',', '.']).collect();
    let month = MONTHS.iter().position(|month| date.iter().any(|word| word.starts_with(month)))?;
    let numbers: Vec<u64> = date.iter().flat_map(|word| word.parse()).collect();
    let [day, year] = numbers.try_into().ok()?;

    let hour: u64 = parts["hour"].parse().ok()?;
    let hour = match part(&parts, "half") {
        "AM" => hour % 12,
        "PM" => hour % 12 + 12,
        _ => hour,
    };
    let time = [year, month as u64 + 1, day, hour, parts["minute"].parse().ok()?, 0];
    Some(
        PlatformLabel::new(Platform::Brightspace, &parts["student"], &parts["id"])
            .of_file(&parts)
            .at(time),
    )
}

/// A file's name without what Canvas and browsers add to a second copy: `-1`, ` (1)` or a UUID. Nor
/// has it what people add to a new version, such as `_v2` or `_final`.
pub(crate) fn without_copy_number(name: &str) -> String {
    let parts = captures!(
        r"^(.+?)(?:-\d+| ?\(\d+\)|(?i:[ _-](?:v\d+|final|fixed|new))|-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})+(\.\w+)$",
        name
    );
    parts.map_or_else(|| name.to_owned(), |parts| format!("{}{}", &parts[1], &parts[2]))
}
