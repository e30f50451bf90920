//! The other system's build must give what this system's gives.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::common::{Output, Scratch, project};

/// They need RLCard or a Gomocup engine.
const WITH_OTHER_PROGRAMS: [&str; 4] =
    ["doudizhu_expert_rlcard", "doudizhu_rlcard", "gomoku_rapfi", "gomoku_wine"];

const TABLE_ENDINGS: [&str; 11] =
    ["txt", "csv", "json", "jsonl", "md", "tex", "xlsx", "html", "svg", "png", "pdf"];
const REVIEW_ENDINGS: [&str; 8] = ["txt", "csv", "json", "jsonl", "md", "tex", "xlsx", "html"];
const REPLAY_ENDINGS: [&str; 8] = ["txt", "json", "sgf", "gif", "html", "svg", "png", "pdf"];

/// A folder for each of the two builds.
struct Pair {
    native: Scratch,
    other: Scratch,
}

impl Pair {
    fn new() -> Self {
        Self { native: Scratch::new(), other: Scratch::new() }
    }

    /// Runs a command in both, which must print the same.
    fn arena(&self, arguments: &str) {
        let native = Output::of(&mut self.native.native_command(arguments), "");
        assert_eq!(self.other.arena(arguments).ok(), native.ok(), "arena {arguments}");
    }

    /// The same for a command that writes `file`.
    fn write(&self, arguments: &str, file: &str) {
        self.arena(&format!("{arguments} -o '{file}'"));
        let read = |scratch: &Scratch| contents(&scratch.path(file));
        assert!(read(&self.other) == read(&self.native), "arena {arguments}: {file} differs");
    }
}

/// What must be the same in a file.
fn contents(path: &Path) -> Vec<u8> {
    match path.extension().unwrap().to_str() {
        Some("xlsx") => workbook_members(path),
        Some("pdf") => pixels(path),
        _ => fs::read(path).unwrap(),
    }
}

/// The last digits of a rotation in a PDF follow the system's maths library.
fn pixels(pdf: &Path) -> Vec<u8> {
    let output = Command::new("pdftoppm").arg(pdf).output().unwrap();
    assert!(output.status.success(), "Poppler cannot read {}", pdf.display());
    output.stdout
}

/// All but where and when it was made, which its zip and its properties record.
fn workbook_members(path: &Path) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let mut member = zip.by_index(index).unwrap();
        if member.name_raw() != b"docProps/core.xml" {
            std::io::copy(&mut member, &mut members).unwrap();
        }
    }
    members
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn every_bundled_experiment() {
    // These would take an emulator many minutes.
    let shortenings = BTreeMap::from([
        ("doudizhu_expert", "--runs 2 --set agent.budget=2000"),
        ("gomoku_expert", "--runs 2 --set agent.budget=2000"),
        ("snake_expert_30x30", "--runs 1"),
    ]);

    for entry in fs::read_dir(project("experiments")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if WITH_OTHER_PROGRAMS.contains(&name) {
            continue;
        }

        let pair = Pair::new();
        pair.write(&format!("init {name}"), "s.toml");
        let is_tuned = pair.native.read("s.toml").contains("\n[tune");
        let command = if is_tuned { "tune --games 40" } else { "run" };
        let shortening = shortenings.get(name).unwrap_or(&"--runs 2");
        pair.arena(&format!("{command} s.toml --out {name} {shortening}"));
        pair.arena(&format!("report {name} --per-game"));
    }
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn every_format_at_paths_with_spaces_and_chinese_letters() {
    let pair = Pair::new();
    let spec = "game = 'gomoku'\nruns = 4\nsetup.size = 9\n\
                agents = [{ type = 'alphabeta', depth = [1, 2] }]\nopponents = ['pattern']";
    // The spec's name is in the pictures, where Chinese would need the same font on both systems.
    for scratch in [&pair.native, &pair.other] {
        scratch.write("我的 实验/gomoku 1.toml", spec);
    }
    pair.arena("run '我的 实验/gomoku 1.toml' --out '结果 1'");

    for ending in TABLE_ENDINGS {
        pair.write("report '结果 1'", &format!("输出 文件/表 1.{ending}"));
    }
    for ending in REPLAY_ENDINGS {
        pair.write("replay '结果 1'", &format!("输出 文件/棋局 1.{ending}"));
    }
    for ending in REVIEW_ENDINGS {
        let review = "review '结果 1' --games 1 --judge pattern";
        pair.write(review, &format!("输出 文件/复盘 1.{ending}"));
    }

    // A run that one system saved goes on under the other.
    fs::rename(pair.native.path("结果 1"), pair.native.path("spare")).unwrap();
    fs::rename(pair.other.path("结果 1"), pair.native.path("结果 1")).unwrap();
    fs::rename(pair.native.path("spare"), pair.other.path("结果 1")).unwrap();
    pair.arena("run '我的 实验/gomoku 1.toml' --out '结果 1' --runs 6 --resume");
}
