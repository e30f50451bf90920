//! Runs the real binary in a scratch folder.

#[cfg(unix)]
pub mod processes;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// A folder of the conformance data that lies beside the checkout. Tests that use it are ignored
/// by default.
pub fn shared(path: &str) -> PathBuf {
    let path = project("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A zip of files, each with its name and its contents.
pub fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An empty working folder that is also the user's home, so no installed maze leaks in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `spec` as `s.toml`.
    pub fn with_spec(spec: &str) -> Self {
        let scratch = Self::new();
        scratch.write("s.toml", spec);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arena` with arguments that are split as a shell would. `ARENA_UNDER_TEST` may name another
    /// build, as in `wine arena.exe`.
    pub fn command(&self, arguments: &str) -> Command {
        let Ok(other) = std::env::var("ARENA_UNDER_TEST") else {
            return self.native_command(arguments);
        };
        let words = shell_words::split(&other).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        self.with_arguments(command, arguments)
    }

    /// The same for the build that belongs to these tests.
    pub fn native_command(&self, arguments: &str) -> Command {
        self.with_arguments(Command::new(env!("CARGO_BIN_EXE_arena")), arguments)
    }

    fn with_arguments(&self, mut command: Command, arguments: &str) -> Command {
        command.args(shell_words::split(arguments).unwrap()).current_dir(self.0.path());
        command.env("HOME", self.0.path()).env("XDG_DATA_HOME", self.path("data"));
        command.env_remove("ARENA_LAYOUTS");
        #[cfg(unix)]
        processes::heed_hang_ups();
        command
    }

    pub fn arena(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }

    /// `arena`, started and left running.
    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// `arena` after a shell has run `prelude`.
    #[cfg(unix)]
    pub fn in_shell(&self, prelude: &str, arguments: &str) -> Output {
        let script = format!("{prelude}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_arena")]).current_dir(self.0.path());
        Output::of(shell.env("HOME", self.0.path()), "")
    }

    /// `arena` under a `ulimit`, such as `-n 30`.
    #[cfg(unix)]
    pub fn limited(&self, limit: &str, arguments: &str) -> Output {
        self.in_shell(&format!("ulimit {limit}"), arguments)
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Output {
        Output::of(&mut self.command(arguments), input)
    }
}

/// Runs a spec without saving it, and returns the rows of its summary.
pub fn summary(spec: &str) -> Vec<Row> {
    Scratch::with_spec(spec).arena("run s.toml --no-save").rows()
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command, input: &str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            Self::from(child.wait_with_output().unwrap())
        })
    }

    /// Stdout of a command that must have succeeded.
    #[track_caller]
    pub fn ok(&self) -> &str {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        &self.stdout
    }

    /// Checks the exit code, and that stderr holds every one of `words`.
    #[track_caller]
    pub fn expect(&self, code: i32, words: &[&str]) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in:\n{}", self.stderr);
        }
        self
    }

    /// The CSV rows of a command that must have succeeded.
    #[track_caller]
    pub fn rows(&self) -> Vec<Row> {
        rows(self.ok())
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(|row| Row(row.unwrap())).collect()
}

#[derive(Debug, PartialEq)]
pub struct Row(pub BTreeMap<String, String>);

impl Row {
    #[track_caller]
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("{column} is no number in {self:?}"))
    }

    /// Checks a figure against a reference, within 4 standard errors of their difference.
    #[track_caller]
    pub fn assert_near(&self, column: &str, reference: f64, reference_error: f64) {
        let width = self.number(&format!("{column}_hi")) - self.number(&format!("{column}_lo"));
        let allowed = 4.0 * (width / 3.92).hypot(reference_error);
        let found = self.number(column);
        assert!(
            (found - reference).abs() <= allowed,
            "{column} is {found}, not {reference} ± {allowed}"
        );
    }
}
