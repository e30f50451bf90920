//! The files that no output may replace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::store::layout;

/// The endings of source code, in lower case.
const PROGRAM_ENDINGS: [&str; 27] = [
    "bat", "c", "cc", "class", "cpp", "cs", "exe", "go", "h", "hpp", "hs", "ipynb", "jar", "java",
    "jl", "js", "kt", "lua", "mjs", "pl", "ps1", "py", "r", "rb", "rs", "sh", "ts",
];
/// How scripts, and the executables of Linux and macOS, start. The permission to execute says
/// nothing, as some file systems give it to every file.
const PROGRAM_SIGNATURES: [&[u8]; 4] =
    [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// What is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    /// Results of any kind.
    Data,
    /// A spec or a program, which may replace another.
    Source,
}

/// Why a file must not be replaced. It displays as what follows the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("is a spec")]
    Spec,
    #[error("is a program")]
    Program,
    #[error("is part of a saved run")]
    PartOfRun,
    #[error("is read-only")]
    ReadOnly,
    #[error("is named for two outputs")]
    NamedTwice,
}

/// Fails if `path`, which has no links left in it, must not be replaced.
pub(super) fn check(path: &Path, contents: Contents) -> Result<(), Refusal> {
    if layout::is_part_of_run(path) {
        return Err(Refusal::PartOfRun);
    }

    let Ok(metadata) = path.metadata() else { return Ok(()) };
    if metadata.permissions().readonly() {
        return Err(Refusal::ReadOnly);
    }
    if contents == Contents::Source {
        return Ok(());
    }

    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ending == "toml" {
        return Err(Refusal::Spec);
    }
    if PROGRAM_ENDINGS.contains(&ending.as_str()) || starts_as_program(path) {
        return Err(Refusal::Program);
    }
    Ok(())
}

fn starts_as_program(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && PROGRAM_SIGNATURES.iter().any(|signature| start.starts_with(signature))
}
